/* Private to this folder. Queries the name servers once, and compares their answers with the
 * targets. It exists in builds with the feature `resolver`. */
#ifndef CDNS_WAIT_DNS_CHECK_H
#define CDNS_WAIT_DNS_CHECK_H

#include "wait/waiter.h"

/* Reads the settings that choose the servers. */
clouddns_status cdns_waiter_configure(clouddns_waiter *waiter, const char *const *settings,
                                      clouddns_error **err);

/* Checks once whether the name resolves to one of each list of strings in `wanted`. If not,
 * CLOUDDNS_ERR_RETRY says what it gives; if so, `seen` does. */
clouddns_status cdns_waiter_check_dns(const clouddns_waiter *waiter,
                                      const clouddns_context *context, const cdns_list *wanted,
                                      cdns_buf *seen, clouddns_error **err);

#endif
