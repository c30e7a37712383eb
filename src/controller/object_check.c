#include "controller/object_check.h"

#include "base/text.h"
#include "plan/plan.h"

static clouddns_status add_copy(clouddns_endpoints *into, const clouddns_endpoint *endpoint)
{
    cdns_list targets = {0};
    cdns_list settings = {0};
    CDNS_EACH_PACKED (target, cdns_endpoint_targets(endpoint))
        cdns_list_push(&targets, target);
    cdns_endpoint_list_settings(endpoint, &into->arena, &settings);
    clouddns_status status =
        targets.failed || settings.failed
            ? CLOUDDNS_ERR_NO_MEMORY
            : clouddns_endpoints_add(into, endpoint->name, cdns_list_strings(&targets),
                                     cdns_list_strings(&settings), NULL);
    cdns_list_free(&targets);
    cdns_list_free(&settings);
    return status;
}

/* A change of the marker alone does not count. */
static bool would_write(const clouddns_plan *plan, const char *name)
{
    CDNS_EACH (const clouddns_change, change, &plan->changes)
        if (cdns_equal(change->name_change->name, name) && change->after &&
            !(change->before && cdns_record_includes(change->before, change->after)))
            return true;
    for (size_t i = 0; i < plan->verdict_count; i++)
        if (cdns_equal(plan->verdicts[i].name, name))
            return plan->verdicts[i].outcome >= CLOUDDNS_OUTCOME_HELD;
    return false;
}

bool cdns_object_lacks_records(clouddns_sync *sync, clouddns_context *context, const char *source,
                               const clouddns_endpoint *first)
{
    clouddns_endpoints *own = NULL;
    clouddns_plan *plan = NULL;
    clouddns_status status = clouddns_endpoints_new(&own, NULL);
    for (const clouddns_endpoint *endpoint = first; !status && endpoint; endpoint = endpoint->next)
        if (cdns_equal(endpoint->options->source, source))
            status = add_copy(own, endpoint);
    if (!status)
        status = clouddns_sync_plan_source(sync, context, source, own, &plan, NULL);
    bool lacks = status ? status != CLOUDDNS_ERR_UNSUPPORTED
                        : would_write(plan, clouddns_endpoint_name(first));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(own);
    return lacks;
}
