/* Reads a provider's capabilities from its settings. */
#ifndef CDNS_PROVIDER_CAPABILITIES_H
#define CDNS_PROVIDER_CAPABILITIES_H

#include "model/capabilities.h"

clouddns_status cdns_capabilities_parse(const char *const *settings, cdns_capabilities *out,
                                        clouddns_error **err);

#endif
