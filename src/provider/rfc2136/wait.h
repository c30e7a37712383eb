/* Waits until the secondary servers have caught up with the primary. */
#ifndef CDNS_PROVIDER_RFC2136_WAIT_H
#define CDNS_PROVIDER_RFC2136_WAIT_H

#include "provider/rfc2136/transfer.h"

/* `secondaries` holds cdns_name_server. If it is empty, the hosts of the zone's NS records are
 * asked, at `port`. */
clouddns_status cdns_rfc2136_wait(cdns_rfc2136_zone *zone, clouddns_context *context,
                                  const cdns_list *secondaries, uint64_t port,
                                  clouddns_error **err);

#endif
