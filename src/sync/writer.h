/* Private to this folder. Sends one round of a call's name changes, to all zones side by side. */
#ifndef CDNS_SYNC_WRITER_H
#define CDNS_SYNC_WRITER_H

#include "sync/zone_round.h"

/* Sends the plan's name changes from `first` on. One that is stale stays CLOUDDNS_RESULT_PLANNED.
 * If a controller's cycle is to end early, it sets `stopped`, and those that were not sent stay so
 * too. */
clouddns_status cdns_send_round(cdns_writer *writer, size_t first, clouddns_error **err);

/* Waits, without the lock, until the provider calls the writes done. */
clouddns_status cdns_await_writes(cdns_writer *writer, clouddns_error **err);

#endif
