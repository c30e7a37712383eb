#include "provider/memory/testing.h"

#include "provider/provider.h"

clouddns_status cdns_memory_resolve(void *self, clouddns_context *context, clouddns_lookup *lookup,
                                    clouddns_error **err)
{
    cdns_memory_controls *controls = self;
    cdns_fault_target target = {CLOUDDNS_OPERATION_LOOKUP,
                                .reference = clouddns_lookup_reference(lookup)};
    CDNS_TRY(cdns_faults_check(&controls->faults, context, target, err));
    return cdns_canned_lookups_resolve(&controls->lookups, lookup, err);
}

bool cdns_memory_has_scheme(void *self, const char *scheme)
{
    return cdns_canned_lookups_have_scheme(&((cdns_memory_controls *)self)->lookups, scheme);
}

static clouddns_status controls_of(clouddns_provider *provider, cdns_memory_controls **out,
                                   clouddns_error **err)
{
    if (!provider)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the provider is NULL");
    if (provider->lookup.resolve != cdns_memory_resolve)
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "only the provider memory takes canned lookups and faults, and this is %s",
                         provider->name);
    *out = provider->self;
    return CLOUDDNS_OK;
}

clouddns_status clouddns_provider_set_lookup(clouddns_provider *provider, const char *reference,
                                             const char *const *targets,
                                             const char *const *settings, clouddns_error **err)
{
    cdns_memory_controls *controls;
    CDNS_TRY(controls_of(provider, &controls, err));
    CDNS_REQUIRE(reference, err);
    return cdns_canned_lookups_set(&controls->lookups, reference, targets, settings, err);
}

clouddns_status clouddns_provider_inject_fault(clouddns_provider *provider,
                                               clouddns_operation operation, clouddns_status status,
                                               const char *const *settings, clouddns_error **err)
{
    cdns_memory_controls *controls;
    CDNS_TRY(controls_of(provider, &controls, err));
    return cdns_faults_add(&controls->faults, operation, status, settings, err);
}

clouddns_status clouddns_provider_clear_faults(clouddns_provider *provider, clouddns_error **err)
{
    cdns_memory_controls *controls;
    CDNS_TRY(controls_of(provider, &controls, err));
    cdns_faults_clear(&controls->faults);
    return CLOUDDNS_OK;
}
