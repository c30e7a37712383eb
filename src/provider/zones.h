/* A provider's operations on zones. Those that take `into` replace what it holds. */
#ifndef CDNS_PROVIDER_ZONES_H
#define CDNS_PROVIDER_ZONES_H

#include "model/zone.h"
#include "provider/provider.h"

clouddns_status cdns_zones_list(clouddns_provider *provider, const clouddns_context *context,
                                clouddns_zones *into, clouddns_error **err);

/* These two give exactly one zone. A provider without `get_zone` finds none. */
clouddns_status cdns_zones_get(clouddns_provider *provider, const clouddns_context *context,
                               const char *id, clouddns_zones *into, clouddns_error **err);
clouddns_status cdns_zones_create(clouddns_provider *provider, const clouddns_context *context,
                                  const clouddns_zone *wanted, clouddns_zones *into,
                                  clouddns_error **err);

clouddns_status cdns_zones_attach(clouddns_provider *provider, const clouddns_context *context,
                                  const clouddns_zone *zone, const char *network,
                                  clouddns_error **err);

/* The provider refuses a zone that holds more than its SOA and NS with CLOUDDNS_ERR_REJECTED. A
 * zone that is gone already is a success. It does not check who created the zone. */
clouddns_status cdns_provider_delete_zone(clouddns_provider *provider,
                                          const clouddns_context *context,
                                          const clouddns_zone *zone, clouddns_error **err);

#endif
