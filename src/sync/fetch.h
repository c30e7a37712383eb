/* The one loop that runs a pure step, fetches the data that it lacked, and runs it again. */
#ifndef CDNS_SYNC_FETCH_H
#define CDNS_SYNC_FETCH_H

#include "sync/cycle.h"

/* A step that adds to `missing` must leave no result behind, because it will run again. */
typedef clouddns_status cdns_pure_step(cdns_cycle *cycle, void *argument, cdns_missing *missing,
                                       clouddns_error **err);

/* A zone that cannot be read is reported as `zone-failed`, and the step then runs without it. */
clouddns_status cdns_fetch_and_run(cdns_cycle *cycle, cdns_pure_step *step, void *argument,
                                   clouddns_error **err);

/* Runs cdns_plan_zones() in that loop. The last two arguments before `err` may be NULL. */
clouddns_status cdns_cycle_plan_zones(cdns_cycle *cycle, const char *terraform_comment,
                                      cdns_list *matches, clouddns_error **err);

/* Runs cdns_plan_names() in that loop. */
clouddns_status cdns_cycle_plan_names(cdns_cycle *cycle, const cdns_plan_request *request,
                                      clouddns_error **err);

/* Lists every usable zone that exists, also one whose records are cached. */
clouddns_status cdns_cycle_read_zones(cdns_cycle *cycle, clouddns_error **err);

#endif
