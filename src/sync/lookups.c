#include "sync/lookups.h"

#include <stdio.h>

#include "model/lookup.h"

enum {
    SCHEME_SIZE = 64
};

static clouddns_status provider_for(clouddns_sync *sync, const char *reference,
                                    clouddns_provider **out, clouddns_error **err)
{
    /* A bare host name is a load balancer's that the table of alias zones does not know. */
    char scheme[SCHEME_SIZE] = "elb";
    if (strchr(reference, ':'))
        (void)snprintf(scheme, sizeof scheme, "%.*s", (int)strcspn(reference, ":"), reference);
    const cdns_list *const lists[] = {&sync->providers, &sync->opened};
    for (size_t i = 0; i < CDNS_COUNT(lists); i++) {
        CDNS_EACH (clouddns_provider, provider, lists[i]) {
            *out = provider;
            if (cdns_provider_has_scheme(provider, scheme))
                return CLOUDDNS_OK;
        }
    }
    if (sync->config.no_auto_lookup)
        return cdns_provider_refuse_scheme(scheme, err);
    CDNS_TRY(cdns_provider_open_for_scheme(scheme,
                                           (clouddns_provider *const *)sync->providers.items,
                                           sync->providers.count, out, err));
    if (cdns_list_push(&sync->opened, *out))
        return CLOUDDNS_OK;
    clouddns_provider_free(*out);
    return cdns_no_memory(err);
}

static void free_lookup(void *lookup)
{
    clouddns_lookup_free(lookup);
}

static bool expire(clouddns_sync *sync, const char *reference)
{
    clouddns_lookup *old = cdns_table_get(&sync->lookups, reference);
    if (old && !cdns_free_later(sync, old, free_lookup))
        return false;
    cdns_table_remove(&sync->lookups, reference);
    return true;
}

bool cdns_expire_lookups(clouddns_sync *sync)
{
    for (size_t slot = 0; slot < sync->lookups.capacity;) {
        const clouddns_lookup *lookup = cdns_table_at(&sync->lookups, slot);
        /* A removal moves another item into this slot. */
        if (!lookup)
            slot++;
        else if (!expire(sync, lookup->reference))
            return false;
    }
    return true;
}

void cdns_free_lookups(clouddns_sync *sync)
{
    clouddns_lookup *lookup;
    for (size_t at = 0; (lookup = cdns_table_next(&sync->lookups, &at));)
        clouddns_lookup_free(lookup);
    cdns_table_free(&sync->lookups);
}

/* A provider may keep a listing for all the lookups of one cycle. */
static clouddns_status ask_provider(cdns_cycle *cycle, clouddns_lookup *lookup,
                                    clouddns_error **err)
{
    clouddns_provider *provider = NULL;
    CDNS_TRY(provider_for(cycle->sync, lookup->reference, &provider, err));
    bool first = !cdns_list_has(&cycle->lookup_providers, provider);
    if (first)
        CDNS_TRY(cdns_list_add(&cycle->lookup_providers, provider, err));
    cdns_cycle_unlock(cycle);
    clouddns_status status =
        first ? cdns_provider_forget(provider, cycle->context, err) : CLOUDDNS_OK;
    status = status ? status : cdns_provider_lookup(provider, cycle->context, lookup, err);
    cdns_cycle_relock(cycle);
    return status;
}

/* Takes over the lookup. One without a target yet is not kept, because a caller waits for that. */
static bool keep(cdns_cycle *cycle, clouddns_lookup *lookup)
{
    clouddns_sync *sync = cycle->sync;
    bool lasts = !lookup->failure && (lookup->host || lookup->addresses.count);
    if (expire(sync, lookup->reference) && (lasts ? cdns_table_put(&sync->lookups, lookup)
                                                  : cdns_free_later(sync, lookup, free_lookup)))
        return cdns_table_put(&cycle->lookups, lookup);
    clouddns_lookup_free(lookup);
    return false;
}

static clouddns_status resolve(cdns_cycle *cycle, const char *reference, clouddns_error **err)
{
    const clouddns_lookup *trusted = cdns_table_get(&cycle->sync->lookups, reference);
    if (trusted && !cdns_context_reads_afresh(cycle->context))
        return cdns_table_put(&cycle->lookups, trusted) ? CLOUDDNS_OK : cdns_no_memory(err);
    clouddns_lookup *lookup = cdns_lookup_new(reference);
    if (!lookup)
        return cdns_no_memory(err);
    clouddns_error *cause = NULL;
    clouddns_status status = ask_provider(cycle, lookup, &cause);
    if (status && !cdns_status_is_fatal(status)) {
        lookup->cause = status;
        lookup->failure = cdns_arena_strdup(&lookup->arena, clouddns_error_message(cause));
        cdns_error_clear(&cause);
        status = lookup->failure ? CLOUDDNS_OK : cdns_no_memory(&cause);
    }
    if (status)
        clouddns_lookup_free(lookup);
    else if (!keep(cycle, lookup))
        status = cdns_no_memory(&cause);
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_resolve_references(cdns_cycle *cycle, const cdns_list *references,
                                        clouddns_error **err)
{
    CDNS_EACH (const char, reference, references)
        if (!cdns_table_get(&cycle->lookups, reference))
            CDNS_TRY(resolve(cycle, reference, err));
    return CLOUDDNS_OK;
}
