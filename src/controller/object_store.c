#include "controller/object_store.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/settings.h"
#include "base/text.h"
#include "ownership/registry.h"

/* No source has this kind, since a kind cannot be empty. */
#define NO_KIND ""

clouddns_status cdns_object_store_init(cdns_object_store *store, clouddns_error **err)
{
    *store = (cdns_object_store){0};
    CDNS_TRY(cdns_cond_init(&store->arrived, err));
    if (pthread_mutex_init(&store->mutex, NULL) == 0)
        return CLOUDDNS_OK;
    pthread_cond_destroy(&store->arrived);
    return cdns_no_memory(err);
}

static void free_objects(cdns_table *objects)
{
    cdns_host_object *object;
    for (size_t at = 0; (object = cdns_table_next(objects, &at));)
        free(object);
    cdns_table_free(objects);
}

void cdns_object_store_destroy(cdns_object_store *store)
{
    free_objects(&store->inbox);
    free_objects(&store->objects);
    cdns_table_free(&store->changed);
    cdns_table_free(&store->kinds);
    cdns_arena_free(&store->arena);
    pthread_cond_destroy(&store->arrived);
    pthread_mutex_destroy(&store->mutex);
}

/* A plain removal does not cancel the fresh read that an earlier one has asked for. */
static void inherit_fresh_read(cdns_host_object *object, const cdns_host_object *older)
{
    object->needs_fresh_read |= object->removed && older && older->needs_fresh_read;
}

static clouddns_status put(cdns_object_store *store, const char *source,
                           const clouddns_endpoints *endpoints, uint64_t generation, bool fresh,
                           clouddns_error **err)
{
    cdns_host_object *object;
    CDNS_TRY(cdns_host_object_new(source, endpoints, generation, &object, err));
    object->needs_fresh_read = fresh;
    pthread_mutex_lock(&store->mutex);
    cdns_host_object *older = cdns_table_get(&store->inbox, source);
    inherit_fresh_read(object, older);
    bool kept = cdns_table_put(&store->inbox, object);
    pthread_cond_signal(&store->arrived);
    pthread_mutex_unlock(&store->mutex);
    free(kept ? older : object);
    return kept ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status put_invalid(cdns_object_store *store, const char *source,
                                   uint64_t generation, const clouddns_error *cause)
{
    clouddns_endpoints *endpoints;
    CDNS_TRY(clouddns_endpoints_new(&endpoints, NULL));
    const char *settings[] = {
        cdns_arena_printf(&endpoints->arena, "invalid=%s", clouddns_error_message(cause)), NULL};
    clouddns_status status = *settings ? clouddns_endpoints_add(endpoints, "", NULL, settings, NULL)
                                       : CLOUDDNS_ERR_NO_MEMORY;
    if (!status)
        status = put(store, source, endpoints, generation, false, NULL);
    clouddns_endpoints_free(endpoints);
    return status;
}

clouddns_status cdns_object_store_put(cdns_object_store *store, const char *source,
                                      const clouddns_endpoints *endpoints, bool removed,
                                      const char *const *settings, clouddns_error **err)
{
    const char *const keys[] = {"generation", removed ? "fresh" : NULL, NULL};
    bool fresh = false;
    if (!cdns_source_is_valid(source) || cdns_equal(source, CDNS_FILE_SOURCE))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "the source \"%s\" is not KIND/NAME or KIND/NAMESPACE/NAME", source);
    store->used = true;
    uint64_t generation = 0;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_settings_check(settings, keys, source, &cause);
    if (!status)
        status = cdns_settings_uint(settings, "generation", UINT64_MAX, &generation, &cause);
    if (!status)
        status = cdns_settings_bool(settings, "fresh", &fresh, &cause);
    if (!status && !removed)
        status = endpoints ? cdns_endpoints_check(endpoints, source, &cause)
                           : cdns_fail(&cause, CLOUDDNS_ERR_INVALID,
                                       "%s was set with no usable endpoints", source);
    if (!status)
        status = put(store, source, endpoints, generation, fresh, &cause);
    if (status && put_invalid(store, source, generation, cause))
        store->damaged = true;
    return cdns_error_pass(err, status, cause);
}

void cdns_object_store_finish_listing(cdns_object_store *store)
{
    pthread_mutex_lock(&store->mutex);
    store->listing_finished = true;
    pthread_cond_signal(&store->arrived);
    pthread_mutex_unlock(&store->mutex);
}

static bool note_kind(cdns_object_store *store, const char *source)
{
    char kind[CDNS_TAG_SIZE] = "";
    memcpy(kind, source, strcspn(source, "/"));
    return cdns_table_intern(&store->kinds, &store->arena, kind) != NULL;
}

/* Takes over `object`. False if memory ran out. */
static bool accept_object(cdns_object_store *store, cdns_host_object *object)
{
    cdns_host_object *older = cdns_table_get(&store->objects, object->source);
    inherit_fresh_read(object, older);
    bool same = older && cdns_host_objects_equal(older, object);
    if (same || !note_kind(store, object->source) || !cdns_table_put(&store->objects, object)) {
        free(object);
        return same;
    }
    if (object->removed)
        cdns_source_tag(object->source, store->removed_tag);
    else if (older && older->removed)
        *store->removed_tag = '\0';
    cdns_table_remove(&store->changed, object->source);
    store->needs_rebuild |= object->declares_zones || (older && older->declares_zones);
    free(older);
    return cdns_table_put(&store->changed, object);
}

/* The flag is read together with the inbox, so a complete listing lacks no object. */
static clouddns_status empty_inbox(cdns_object_store *store, clouddns_error **err)
{
    pthread_mutex_lock(&store->mutex);
    cdns_table inbox = store->inbox;
    store->inbox = (cdns_table){0};
    bool finished = store->listing_finished;
    pthread_mutex_unlock(&store->mutex);
    cdns_host_object *object;
    for (size_t at = 0; (object = cdns_table_next(&inbox, &at));)
        if (!accept_object(store, object))
            store->damaged = true;
    cdns_table_free(&inbox);
    store->needs_rebuild |= finished != store->complete;
    store->complete = finished;
    return store->damaged ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status wait_briefly(cdns_object_store *store, const clouddns_context *context,
                                    clouddns_error **err)
{
    CDNS_TRY(clouddns_context_check(context, err));
    pthread_mutex_lock(&store->mutex);
    if (!store->inbox.count && store->listing_finished == store->complete)
        cdns_cond_wait(&store->arrived, &store->mutex, CDNS_POLL_MS);
    pthread_mutex_unlock(&store->mutex);
    return empty_inbox(store, err);
}

clouddns_status cdns_object_store_poll(cdns_object_store *store, bool *changed,
                                       clouddns_error **err)
{
    /* The running cycle's results are about the objects as they were, so the inbox stays as it is.
     */
    pthread_mutex_lock(&store->mutex);
    *changed = store->listing_finished != store->complete;
    const cdns_host_object *object;
    for (size_t at = 0; !*changed && (object = cdns_table_next(&store->inbox, &at));) {
        const cdns_host_object *known = cdns_table_get(&store->objects, object->source);
        *changed = !known || !cdns_host_objects_equal(known, object);
    }
    pthread_mutex_unlock(&store->mutex);
    return store->damaged ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_object_store_wait(cdns_object_store *store, const clouddns_context *context,
                                       clouddns_error **err)
{
    while (!store->changed.count && !store->needs_rebuild)
        CDNS_TRY(wait_briefly(store, context, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_object_store_wait_for_listing(cdns_object_store *store,
                                                   const clouddns_context *context,
                                                   clouddns_error **err)
{
    while (!store->complete)
        CDNS_TRY(wait_briefly(store, context, err));
    return CLOUDDNS_OK;
}

/* Sorted, so that the same objects always give the same plan. */
static void list_sources(const cdns_table *objects, cdns_list *sources)
{
    const cdns_host_object *object;
    for (size_t at = 0; (object = cdns_table_next(objects, &at));)
        cdns_list_push(sources, object->source);
    cdns_list_sort_unique(sources);
}

static clouddns_status add_objects(const cdns_object_store *store, const cdns_list *sources,
                                   clouddns_endpoints *into, clouddns_error **err)
{
    if (sources->failed)
        return cdns_no_memory(err);
    CDNS_EACH (const char, source, sources)
        CDNS_TRY(cdns_host_object_add_to(cdns_table_get(&store->objects, source), into, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_object_store_update_incremental(cdns_object_store *store,
                                                     cdns_incremental_state *incremental,
                                                     clouddns_error **err)
{
    clouddns_status status = empty_inbox(store, err);
    if (!status && incremental->endpoints && !store->needs_rebuild) {
        cdns_list sources = {0};
        list_sources(&store->changed, &sources);
        cdns_incremental_remove_sources(incremental, &sources);
        status = add_objects(store, &sources, incremental->endpoints, err);
        cdns_incremental_index_added(incremental);
        cdns_list_free(&sources);
    }
    if (status || store->needs_rebuild || incremental->needs_full_plan)
        cdns_incremental_close(incremental);
    cdns_table_free(&store->changed);
    store->needs_rebuild = false;
    return status;
}

/* The objects that are not listed yet are not reported one by one: no kind counts as read. */
static clouddns_status mark_incomplete(clouddns_endpoints *endpoints, clouddns_error **err)
{
    endpoints->incomplete = true;
    cdns_problems_add(&endpoints->problems, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_PENDING, NULL, NULL,
                      "nothing is removed until the first listing of the objects is complete");
    CDNS_TRY(cdns_problems_check(&endpoints->problems, err));
    return clouddns_endpoints_cover_kind(endpoints, NO_KIND, err);
}

/* A registry that speaks for a few kinds by default must also cover those of the host. */
static clouddns_status cover_kinds(const cdns_object_store *store, cdns_registry_id registry,
                                   clouddns_endpoints *endpoints, clouddns_error **err)
{
    const char *const *kind = cdns_registry_default_kinds(registry);
    if (!kind)
        return CLOUDDNS_OK;
    for (; *kind; kind++)
        CDNS_TRY(clouddns_endpoints_cover_kind(endpoints, *kind, err));
    for (size_t at = 0; (kind = cdns_table_next(&store->kinds, &at));)
        CDNS_TRY(clouddns_endpoints_cover_kind(endpoints, *kind, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_object_store_read(cdns_object_store *store, cdns_registry_id registry,
                                       clouddns_endpoints **out, clouddns_error **err)
{
    CDNS_TRY(clouddns_endpoints_new(out, err));
    cdns_list sources = {0};
    list_sources(&store->objects, &sources);
    clouddns_status status = add_objects(store, &sources, *out, err);
    cdns_list_free(&sources);
    if (!status)
        status =
            store->complete ? cover_kinds(store, registry, *out, err) : mark_incomplete(*out, err);
    if (status) {
        clouddns_endpoints_free(*out);
        *out = NULL;
    }
    return status;
}

void cdns_object_store_forget(cdns_object_store *store, const char *source)
{
    cdns_table_remove(&store->changed, source);
    free(cdns_table_remove(&store->objects, source));
}
