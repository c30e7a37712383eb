/* Private to this folder. What one cycle of the controller leaves to the next. */
#ifndef CDNS_SYNC_BACKLOG_H
#define CDNS_SYNC_BACKLOG_H

#include "sync/cycle.h"

/* Sets `waited` in the cycle's name changes, so that fresh ones go first. */
void cdns_backlog_set_ages(const cdns_cycle *cycle);

/* Keeps changes that were applied after their cycle had ended, for the next cycle to report. */
void cdns_backlog_add_applied(clouddns_sync *sync, const cdns_list *changes);

/* Remembers the cycle's withdrawn name changes in place of the last cycle's. It moves the applied
 * changes into the cycle's plan. */
clouddns_status cdns_backlog_hand_over(cdns_cycle *cycle, clouddns_error **err);
void cdns_backlog_free(clouddns_sync *sync);

#endif
