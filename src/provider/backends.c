/* Describing backends, and applying a plan for them. */
#include "loadbalancer/parts.h"
#include "provider/send_step.h"

typedef struct {
    clouddns_backends *backends;
    size_t parts_before;
} query;

static clouddns_status attempt_describe(clouddns_provider *provider, clouddns_context *context,
                                        void *argument, clouddns_error **err)
{
    const query *request = argument;
    cdns_list_truncate(&request->backends->parts, request->parts_before);
    CDNS_TRY(provider->backends.describe(provider->self, context, request->backends, err));
    return cdns_provider_check_sticky_error(provider, request->backends->sticky_error, err);
}

clouddns_status clouddns_provider_describe(clouddns_provider *provider, clouddns_context *context,
                                           clouddns_backends *backends, clouddns_error **err)
{
    CDNS_REQUIRE(provider, err);
    CDNS_REQUIRE(backends, err);
    if (!provider->backends.describe)
        return cdns_provider_lacks(provider, "describe backends", err);
    query request = {backends, backends->parts.count};
    clouddns_status status = cdns_provider_call(provider, context, attempt_describe, &request, err);
    /* A partial description would look like a complete one. */
    if (status)
        cdns_list_truncate(&backends->parts, request.parts_before);
    return status;
}

static bool is_ready(const clouddns_step *step)
{
    CDNS_EACH (const clouddns_step, earlier, &step->needs)
        if (!earlier->took_effect)
            return false;
    return true;
}

clouddns_status clouddns_provider_apply_steps(clouddns_provider *provider,
                                              clouddns_context *context, clouddns_steps *steps,
                                              clouddns_error **err)
{
    CDNS_REQUIRE(provider, err);
    CDNS_REQUIRE(steps, err);
    if (!provider->backends.apply_step)
        return cdns_provider_lacks(provider, "change backends", err);
    if (steps->applied)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "these steps were applied before; plan again");
    steps->applied = true;
    clouddns_status worst = CLOUDDNS_OK;
    clouddns_error *worst_cause = NULL;
    CDNS_EACH (clouddns_step, step, &steps->list) {
        step->result = CLOUDDNS_RESULT_SKIPPED;
        if (cdns_status_is_fatal(worst) || worst == CLOUDDNS_ERR_CREDENTIALS || !is_ready(step))
            continue;
        clouddns_error *cause = NULL;
        clouddns_status status = clouddns_context_check(context, &cause);
        if (!status)
            status = cdns_send_step(provider, context, step, &steps->problems, &cause);
        bool is_worse = status && (!worst || cdns_status_is_fatal(status));
        clouddns_error_free(is_worse ? worst_cause : cause);
        worst_cause = is_worse ? cause : worst_cause;
        worst = is_worse ? status : worst;
    }
    if (!worst)
        worst = cdns_problems_check(&steps->problems, &worst_cause);
    return cdns_error_pass(err, worst, worst_cause);
}
