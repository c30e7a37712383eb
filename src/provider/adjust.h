/* Asking a provider how it would store record sets. */
#ifndef CDNS_PROVIDER_ADJUST_H
#define CDNS_PROVIDER_ADJUST_H

#include "cache/adjusted.h"
#include "provider/provider.h"

/* Gives each cdns_adjusted in the list its set or its refusal, in `arena`. */
clouddns_status cdns_provider_adjust(clouddns_provider *provider, const clouddns_context *context,
                                     const clouddns_zone *zone, const cdns_list *items,
                                     cdns_arena *arena, clouddns_error **err);

#endif
