/* Private to this folder. The objects that a host hands to the controller, in place of a source. */
#ifndef CDNS_CONTROLLER_OBJECT_STORE_H
#define CDNS_CONTROLLER_OBJECT_STORE_H

#include <pthread.h>

#include "base/context.h"
#include "controller/host_object.h"
#include "model/incremental_state.h"
#include "model/sync_config.h"

typedef struct {
    /* Any thread may use these, with the mutex. It is never held for long. */
    pthread_mutex_t mutex;
    pthread_cond_t arrived;
    cdns_table inbox; /* of cdns_host_object: the newest version that the loop has not seen */
    bool listing_finished;

    atomic_bool used;    /* the host has handed over some object */
    atomic_bool damaged; /* memory ran out and an object was lost, so no cycle may run again */

    /* Only the loop uses these. */
    cdns_table objects;              /* a removed one stays until its records are gone */
    cdns_table changed;              /* those of them that the desired state does not have yet */
    bool complete;                   /* `objects` holds the whole first listing */
    bool needs_rebuild;              /* a change affects more than the object's own names */
    cdns_table kinds;                /* of every object that there has been */
    char removed_tag[CDNS_TAG_SIZE]; /* of the object that was removed last */
    cdns_arena arena;
} cdns_object_store;

clouddns_status cdns_object_store_init(cdns_object_store *store, clouddns_error **err);
void cdns_object_store_destroy(cdns_object_store *store);

/* For any thread. `endpoints` is NULL for a removed object. An object that is refused is stored as
 * invalid, so that its records are kept also if the host ignores the error. */
clouddns_status cdns_object_store_put(cdns_object_store *store, const char *source,
                                      const clouddns_endpoints *endpoints, bool removed,
                                      const char *const *settings, clouddns_error **err);
void cdns_object_store_finish_listing(cdns_object_store *store);

/* Sets *changed if cdns_object_store_wait() would return at once. */
clouddns_status cdns_object_store_poll(cdns_object_store *store, bool *changed,
                                       clouddns_error **err);

/* Waits until an object has changed, or the first listing is complete. */
clouddns_status cdns_object_store_wait(cdns_object_store *store, const clouddns_context *context,
                                       clouddns_error **err);
clouddns_status cdns_object_store_wait_for_listing(cdns_object_store *store,
                                                   const clouddns_context *context,
                                                   clouddns_error **err);

/* Updates an open incremental state, or closes it if cdns_object_store_read() is needed. */
clouddns_status cdns_object_store_update_incremental(cdns_object_store *store,
                                                     cdns_incremental_state *incremental,
                                                     clouddns_error **err);

/* Returns the whole desired state, as of the last update. */
clouddns_status cdns_object_store_read(cdns_object_store *store, cdns_registry_id registry,
                                       clouddns_endpoints **out, clouddns_error **err);

/* Drops a removed object whose records are gone. */
void cdns_object_store_forget(cdns_object_store *store, const char *source);

#endif
