/* Sends a batch as one update, whose prerequisites make it a compare-and-swap. */
#ifndef CDNS_PROVIDER_RFC2136_UPDATE_H
#define CDNS_PROVIDER_RFC2136_UPDATE_H

#include "provider/rfc2136/transfer.h"

clouddns_status cdns_rfc2136_update(cdns_rfc2136_zone *zone, clouddns_context *context,
                                    clouddns_batch *batch, clouddns_error **err);

#endif
