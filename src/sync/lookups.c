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

static clouddns_status resolve(cdns_cycle *cycle, const char *reference, clouddns_error **err)
{
    clouddns_lookup *lookup = cdns_lookup_new(reference);
    if (!cdns_table_put(&cycle->lookups, lookup)) {
        clouddns_lookup_free(lookup);
        return cdns_no_memory(err);
    }
    clouddns_provider *provider = NULL;
    clouddns_error *cause = NULL;
    clouddns_status status = provider_for(cycle->sync, reference, &provider, &cause);
    if (!status)
        status = cdns_provider_lookup(provider, cycle->context, lookup, &cause);
    if (!status || cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    lookup->cause = status;
    lookup->failure = cdns_arena_strdup(&lookup->arena, clouddns_error_message(cause));
    clouddns_error_free(cause);
    return lookup->failure ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status cdns_resolve_references(cdns_cycle *cycle, const cdns_list *references,
                                        clouddns_error **err)
{
    if (references->count && !cycle->lookups_begun) {
        cycle->lookups_begun = true;
        CDNS_EACH (clouddns_provider, provider, &cycle->sync->providers)
            CDNS_TRY(cdns_provider_forget(provider, cycle->context, err));
        CDNS_EACH (clouddns_provider, provider, &cycle->sync->opened)
            CDNS_TRY(cdns_provider_forget(provider, cycle->context, err));
    }
    CDNS_EACH (const char, reference, references)
        if (!cdns_table_get(&cycle->lookups, reference))
            CDNS_TRY(resolve(cycle, reference, err));
    return CLOUDDNS_OK;
}
