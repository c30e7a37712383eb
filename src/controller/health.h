/* Private to this folder. Tells any thread whether the loop and the watches are alive. */
#ifndef CDNS_CONTROLLER_HEALTH_H
#define CDNS_CONTROLLER_HEALTH_H

#include "base/context.h"

/* Times are on the monotonic clock, and 0 stands for never. */
typedef struct {
    uint64_t stuck_after_ms;
    _Atomic uint64_t loop_stuck_at;
    _Atomic uint64_t watch_stuck_at;
} cdns_health;

/* Sets up the context of a run. Each request or step that is logged in it shows that the loop is
 * alive, so a long sync does not count as stuck. */
void cdns_health_begin(cdns_health *health, const clouddns_context *parent,
                       clouddns_context *context);

/* Notes that the loop is alive, and that it may now be silent for this long. */
void cdns_health_beat(cdns_health *health, uint64_t idle_ms);
void cdns_health_note_watches(cdns_health *health, bool stalled);
void cdns_health_end(cdns_health *health);

#endif
