/* What stops a saved plan as a whole, where a sync would hold back one zone. */
#ifndef CDNS_SAVED_GUARD_H
#define CDNS_SAVED_GUARD_H

#include "sync/sync.h"

/* Like cdns_read_misses(), but a zone that cannot be read is a failure. */
clouddns_status cdns_saved_read_misses(cdns_cycle *cycle, clouddns_error **err);

/* Fails if the cycle's plan removes more of a zone than the rules allow. */
clouddns_status cdns_saved_check_removals(cdns_cycle *cycle, clouddns_error **err);

#endif
