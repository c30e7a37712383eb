/* Private to this folder. Turns the results of objects into Kubernetes Events. */
#ifndef CDNS_CONTROLLER_OBJECT_EVENTS_H
#define CDNS_CONTROLLER_OBJECT_EVENTS_H

#include "controller/object_result.h"
#include "source/source.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    const clouddns_source *source; /* it has a cluster */
    const char *owner;
    cdns_table reported; /* what the last Events have said about each object */
} cdns_object_events;

/* Queues the Events that tell how a result differs from the object's last one. */
clouddns_status cdns_object_events_add(cdns_object_events *events,
                                       const clouddns_object_result *result, clouddns_error **err);
void cdns_object_events_free(cdns_object_events *events);

#endif
