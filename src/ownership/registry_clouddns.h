/* Private to this folder. Questions about markers in our own format. */
#ifndef CDNS_OWNERSHIP_REGISTRY_CLOUDDNS_H
#define CDNS_OWNERSHIP_REGISTRY_CLOUDDNS_H

#include "ownership/name_state.h"

bool cdns_clouddns_marker_is_future(const cdns_name_state *state);

#endif
