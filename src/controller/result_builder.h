/* Private to this folder. Builds one object's result from a cycle's plan and its last result. */
#ifndef CDNS_CONTROLLER_RESULT_BUILDER_H
#define CDNS_CONTROLLER_RESULT_BUILDER_H

#include "controller/object_tracker.h"
#include "controller/plan_index.h"

typedef struct cdns_item_link {
    const void *item;
    struct cdns_item_link *next;
} cdns_item_link;

/* An object that this cycle may have affected. */
typedef struct {
    const char *source;
    cdns_item_link *names; /* those that it wants, of the names that were planned */
    cdns_item_link *problems;
} cdns_affected_object;

typedef struct {
    cdns_object_tracker *tracker;
    const clouddns_plan *plan;
    const cdns_table *planned; /* NULL if all names were */
    cdns_plan_index index;
} cdns_result_input;

/* `given` is NULL for an object of a source. *out stays NULL if there is nothing to say yet. */
clouddns_status cdns_result_build(cdns_result_input *now, const cdns_affected_object *object,
                                  cdns_host_object *given, clouddns_object_result **out,
                                  clouddns_error **err);

#endif
