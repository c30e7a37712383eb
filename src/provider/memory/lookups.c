#include "provider/memory/lookups.h"

#include "base/text.h"
#include "model/endpoint.h"
#include "model/lookup.h"

typedef struct {
    const char *reference;
    const char *const *targets;
    const char *const *settings;
} answer;

static clouddns_status fill(clouddns_lookup *lookup, const answer *canned, clouddns_error **err)
{
    size_t count = cdns_strings_count(canned->targets);
    if (count == 1 && cdns_target_kind_of(*canned->targets) == CDNS_TARGET_HOST)
        return clouddns_lookup_set_host(lookup, *canned->targets, canned->settings, err);
    if (cdns_strings_count(canned->settings))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: only one host name takes settings",
                         canned->reference);
    for (size_t i = 0; i < count; i++)
        CDNS_TRY(
            clouddns_lookup_add_address(lookup, canned->targets[i], CLOUDDNS_VISIBILITY_ANY, err));
    return CLOUDDNS_OK;
}

/* A bare host name is looked up with the scheme `elb`. */
static bool keep(cdns_canned_lookups *lookups, const answer *given)
{
    cdns_arena *arena = &lookups->arena;
    const char *colon = strchr(given->reference, ':');
    const char *scheme =
        colon ? cdns_arena_strndup(arena, given->reference, (size_t)(colon - given->reference))
              : "elb";
    answer copy = {cdns_arena_strdup(arena, given->reference),
                   cdns_arena_strings(arena, given->targets),
                   cdns_arena_strings(arena, given->settings)};
    return !arena->failed && cdns_table_intern(&lookups->schemes, arena, scheme) &&
           cdns_table_put(&lookups->answers, cdns_arena_copy(arena, &copy, sizeof copy));
}

clouddns_status cdns_canned_lookups_set(cdns_canned_lookups *lookups, const char *reference,
                                        const char *const *targets, const char *const *settings,
                                        clouddns_error **err)
{
    const answer given = {reference, targets, settings};
    clouddns_lookup *trial = cdns_lookup_new(reference);
    clouddns_status status = trial ? fill(trial, &given, err) : cdns_no_memory(err);
    clouddns_lookup_free(trial);
    CDNS_TRY(status);
    pthread_mutex_lock(&lookups->mutex);
    bool kept = keep(lookups, &given);
    pthread_mutex_unlock(&lookups->mutex);
    return kept ? CLOUDDNS_OK : cdns_no_memory(err);
}

bool cdns_canned_lookups_have_scheme(cdns_canned_lookups *lookups, const char *scheme)
{
    pthread_mutex_lock(&lookups->mutex);
    bool found = cdns_table_get(&lookups->schemes, scheme);
    pthread_mutex_unlock(&lookups->mutex);
    return found;
}

clouddns_status cdns_canned_lookups_resolve(cdns_canned_lookups *lookups, clouddns_lookup *lookup,
                                            clouddns_error **err)
{
    pthread_mutex_lock(&lookups->mutex);
    const answer *canned = cdns_table_get(&lookups->answers, lookup->reference);
    pthread_mutex_unlock(&lookups->mutex);
    if (!canned)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "memory: no lookup was set for %s",
                         lookup->reference);
    return fill(lookup, canned, err);
}

void cdns_canned_lookups_free(cdns_canned_lookups *lookups)
{
    cdns_table_free(&lookups->answers);
    cdns_table_free(&lookups->schemes);
    cdns_arena_free(&lookups->arena);
    pthread_mutex_destroy(&lookups->mutex);
}
