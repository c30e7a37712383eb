/* Private to this folder. Turns the plan of each cycle into results for single objects, and hands
 * on those that are news. */
#ifndef CDNS_CONTROLLER_OBJECT_TRACKER_H
#define CDNS_CONTROLLER_OBJECT_TRACKER_H

#include <clouddns/sync.h>

#include "controller/object_result.h"
#include "controller/object_store.h"

typedef clouddns_status cdns_result_receiver(void *self, clouddns_object_result *result,
                                             clouddns_error **err);

/* Set the first six members, and zero the rest. */
typedef struct {
    clouddns_sync *sync;
    clouddns_context *context;
    cdns_object_store *store; /* NULL if the objects come from a source */
    bool dry_run;
    cdns_result_receiver *receive;
    void *self;

    cdns_table results;     /* the last clouddns_object_result of each object */
    cdns_table lingering;   /* those of them with a name that is no longer wanted, but stays */
    bool has_held_names;    /* some name is held or has failed, so it may keep an old record */
    bool has_leftovers;     /* some zone may still hold a record that no object wants */
    bool fresh_read_failed; /* in the last update */
} cdns_object_tracker;

/* After a cycle that ran to its end. `incremental` is NULL unless it planned only a few names. */
clouddns_status cdns_object_tracker_update(cdns_object_tracker *tracker, const clouddns_plan *plan,
                                           const cdns_incremental_state *incremental,
                                           clouddns_error **err);

/* After a cycle that failed: tells the host's objects that wait for a result. */
clouddns_status cdns_object_tracker_fail(cdns_object_tracker *tracker, const clouddns_error *cause,
                                         clouddns_error **err);
void cdns_object_tracker_free(cdns_object_tracker *tracker);

#endif
