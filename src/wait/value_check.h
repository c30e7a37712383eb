/* Private to this folder. Queries the name servers once for the waiter's record type. It exists in
 * builds with the feature `resolver`. */
#ifndef CDNS_WAIT_VALUE_CHECK_H
#define CDNS_WAIT_VALUE_CHECK_H

#include "wait/waiter.h"

/* Checks whether every server that answers has all the targets. If not, CLOUDDNS_ERR_RETRY says
 * what one of them has; if so, `seen` does. */
clouddns_status cdns_waiter_check_values(const clouddns_waiter *waiter,
                                         const clouddns_context *context, cdns_buf *seen,
                                         clouddns_error **err);

#endif
