#include "provider/provider.h"

#include <stdlib.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/lookup.h"
#include "model/record_type.h"
#include "provider/capabilities.h"

static clouddns_status copy_groups(clouddns_provider *provider, const clouddns_provider_ops *ops,
                                   clouddns_error **err)
{
    CDNS_TRY(cdns_copy_ops(&provider->dns, sizeof provider->dns, ops->dns,
                           offsetof(clouddns_dns_ops, wait), "clouddns_dns_ops", err));
    CDNS_TRY(cdns_copy_ops(&provider->lookup, sizeof provider->lookup, ops->lookup,
                           offsetof(clouddns_lookup_ops, forget), "clouddns_lookup_ops", err));
    CDNS_TRY(cdns_copy_ops(&provider->backends, sizeof provider->backends, ops->backends,
                           offsetof(clouddns_backends_ops, apply_step), "clouddns_backends_ops",
                           err));
    if (ops->dns && !(provider->dns.list_zones && provider->dns.read_page && provider->dns.apply))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s: a DNS provider needs list_zones, read_page and apply",
                         provider->name);
    if (ops->lookup &&
        !(provider->lookup.resolve && cdns_settings_get(provider->settings, "scheme")))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s: a lookup provider needs resolve, and the setting scheme",
                         provider->name);
    if (!ops->dns && !ops->lookup && !ops->backends)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: the provider has no operations",
                         provider->name);
    return CLOUDDNS_OK;
}

static clouddns_status set_up(clouddns_provider *provider, const char *name,
                              const clouddns_provider_ops *ops, const char *const *settings,
                              clouddns_error **err)
{
    if (!name || !*name)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "a provider needs a name");
    provider->name = cdns_arena_strdup(&provider->arena, name);
    provider->settings = cdns_arena_strings(&provider->arena, settings);
    if (provider->arena.failed)
        return cdns_no_memory(err);
    CDNS_TRY(copy_groups(provider, ops, err));
    CDNS_TRY(cdns_capabilities_parse(settings, &provider->capabilities, err));
    provider->capabilities.adjusts = provider->dns.adjust != NULL;
    return cdns_lock_init(&provider->lock, err);
}

clouddns_status clouddns_provider_new(const char *name, const clouddns_provider_ops *ops,
                                      void *self, const char *const *settings,
                                      clouddns_provider **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(ops, err);
    clouddns_provider_ops mine;
    CDNS_TRY(cdns_copy_ops(&mine, sizeof mine, ops, offsetof(clouddns_provider_ops, lookup),
                           "clouddns_provider_ops", err));
    clouddns_provider *provider = calloc(1, sizeof *provider);
    clouddns_status status =
        provider ? set_up(provider, name, &mine, settings, err) : cdns_no_memory(err);
    if (status) {
        if (mine.destroy)
            mine.destroy(self);
        if (provider)
            cdns_arena_free(&provider->arena);
        free(provider);
        return status;
    }
    provider->references = 1;
    provider->destroy = mine.destroy;
    provider->self = self;
    *out = provider;
    return CLOUDDNS_OK;
}

clouddns_provider *cdns_provider_retain(clouddns_provider *provider)
{
    provider->references++;
    return provider;
}

cdns_lock *cdns_provider_share_lock(clouddns_provider *provider)
{
    provider->shares_lock = true;
    return &provider->lock;
}

void clouddns_provider_free(clouddns_provider *provider)
{
    if (!provider || --provider->references > 0)
        return;
    if (provider->destroy)
        provider->destroy(provider->self);
    cdns_origin_free(provider->origin);
    cdns_lock_destroy(&provider->lock);
    cdns_arena_free(&provider->arena);
    free(provider);
}

static clouddns_status attempt_locked(clouddns_provider *provider, clouddns_context *context,
                                      cdns_attempt *attempt, void *argument, clouddns_error **cause)
{
    CDNS_TRY(provider->capabilities.concurrent
                 ? clouddns_context_check(context, cause)
                 : cdns_lock_acquire(&provider->lock, context, cause));
    clouddns_status status = attempt(provider, context, argument, cause);
    cdns_lock_release(&provider->lock);
    if ((unsigned)status > CLOUDDNS_ERR_CALLBACK)
        return cdns_fail(cause, CLOUDDNS_ERR_CALLBACK, "%s answered with the unknown status %d",
                         provider->name, (int)status);
    if (status)
        cdns_error_format(cause, status, "%s failed, and gave no cause", provider->name);
    return status;
}

clouddns_status cdns_provider_call(clouddns_provider *provider, const clouddns_context *context,
                                   cdns_attempt *attempt, void *argument, clouddns_error **err)
{
    clouddns_context child;
    cdns_context_child(&child, context);
    /* A cloud's HTTP client has used up its own tries by the time that it answers. */
    cdns_backoff backoff = {.max_tries = provider->origin && provider->origin->cloud ? 1 : 0,
                            .first_ms = 10};
    clouddns_error *cause = NULL;
    clouddns_status status;
    do
        status = attempt_locked(provider, &child, attempt, argument, &cause);
    while (cdns_retry(&child, &backoff, &status, &cause));
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_provider_lacks(const clouddns_provider *provider, const char *what,
                                    clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "the provider %s cannot %s", provider->name,
                     what);
}

clouddns_status cdns_provider_check_sticky_error(const clouddns_provider *provider,
                                                 clouddns_status sticky_error, clouddns_error **err)
{
    if (sticky_error == CLOUDDNS_ERR_NO_MEMORY)
        return cdns_no_memory(err);
    if (sticky_error)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "%s reported success, but part of its answer was refused", provider->name);
    return CLOUDDNS_OK;
}

bool cdns_provider_has_scheme(const clouddns_provider *provider, const char *scheme)
{
    const char *known;
    for (size_t i = 0;
         provider->lookup.resolve && (known = cdns_settings_nth(provider->settings, "scheme", i));
         i++)
        if (cdns_equal_nocase(known, scheme))
            return true;
    return provider->has_scheme && provider->has_scheme(provider->self, scheme);
}

static clouddns_status attempt_lookup(clouddns_provider *provider, clouddns_context *context,
                                      void *argument, clouddns_error **err)
{
    clouddns_lookup *lookup = argument;
    cdns_lookup_reset(lookup);
    CDNS_TRY(provider->lookup.resolve(provider->self, context, lookup, err));
    return cdns_provider_check_sticky_error(provider, lookup->sticky_error, err);
}

clouddns_status cdns_provider_lookup(clouddns_provider *provider, const clouddns_context *context,
                                     clouddns_lookup *lookup, clouddns_error **err)
{
    if (!provider->lookup.resolve)
        return cdns_provider_lacks(provider, "look references up", err);
    return cdns_provider_call(provider, context, attempt_lookup, lookup, err);
}

clouddns_status cdns_provider_forget(clouddns_provider *provider, const clouddns_context *context,
                                     clouddns_error **err)
{
    if (!provider->lookup.forget)
        return CLOUDDNS_OK;
    CDNS_TRY(cdns_lock_acquire(&provider->lock, context, err));
    provider->lookup.forget(provider->self);
    cdns_lock_release(&provider->lock);
    return CLOUDDNS_OK;
}

clouddns_status clouddns_provider_resolve(clouddns_provider *provider, clouddns_context *context,
                                          const char *reference, clouddns_lookup **out,
                                          clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(provider, err);
    CDNS_REQUIRE(reference, err);
    CDNS_TRY(cdns_provider_forget(provider, context, err));
    clouddns_lookup *lookup = cdns_lookup_new(reference);
    clouddns_status status =
        lookup ? cdns_provider_lookup(provider, context, lookup, err) : cdns_no_memory(err);
    if (status)
        clouddns_lookup_free(lookup);
    else
        *out = lookup;
    return status;
}

uint64_t clouddns_provider_requests(const clouddns_provider *provider)
{
    return provider && provider->origin ? provider->origin->traffic.requests : 0;
}

uint64_t clouddns_provider_throttles(const clouddns_provider *provider)
{
    return provider && provider->origin ? provider->origin->traffic.throttles : 0;
}

const char *clouddns_provider_name(const clouddns_provider *provider)
{
    return provider ? provider->name : NULL;
}

bool clouddns_provider_is_atomic(const clouddns_provider *provider)
{
    return provider && provider->capabilities.atomic;
}

bool clouddns_provider_has_exact_deletes(const clouddns_provider *provider)
{
    return provider && provider->capabilities.exact_deletes;
}

bool clouddns_provider_stores_type(const clouddns_provider *provider, const char *type)
{
    return provider && (provider->capabilities.types >> cdns_type_parse(type) & 1U);
}
