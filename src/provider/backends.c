/* Describing backends, and applying a plan for them. */
#include "loadbalancer/parts.h"
#include "loadbalancer/steps.h"
#include "provider/provider.h"

typedef struct {
    clouddns_backends *backends;
    size_t parts_before;
} query;

typedef struct {
    clouddns_provider *provider;
    const clouddns_context *context;
    clouddns_steps *steps;
    clouddns_step *step;
} sender;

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

static clouddns_status attempt_step(clouddns_provider *provider, clouddns_context *context,
                                    void *step, clouddns_error **err)
{
    return provider->backends.apply_step(provider->self, context, step, err);
}

static clouddns_status send_slice(const sender *to, size_t from, size_t count, clouddns_error **err)
{
    cdns_list items = {0};
    for (size_t i = 0; i < count; i++)
        cdns_list_push(&items, to->step->items[from + i]);
    clouddns_step slice = *to->step;
    slice.items = cdns_list_strings(&items);
    slice.item_count = count;
    /* A stop lets the write in flight finish. */
    clouddns_context shielded;
    cdns_context_child(&shielded, to->context);
    shielded.shielded = true;
    clouddns_status status =
        items.failed ? cdns_no_memory(err)
                     : cdns_provider_call(to->provider, &shielded, attempt_step, &slice, err);
    cdns_list_free(&items);
    return status;
}

/* Halves what is rejected, until each bad item stands alone. A rejection becomes a problem. */
static clouddns_status send_items(const sender *to, size_t from, size_t count, clouddns_error **err)
{
    clouddns_step *step = to->step;
    clouddns_error *cause = NULL;
    CDNS_TRY(clouddns_context_check(to->context, err));
    clouddns_status status = send_slice(to, from, count, &cause);
    if (status != CLOUDDNS_ERR_REJECTED) {
        step->took_effect |= !status;
        return cdns_error_pass(err, status, cause);
    }
    if (step->divisible && count > 1) {
        clouddns_error_free(cause);
        CDNS_TRY(send_items(to, from, count / 2, err));
        return send_items(to, from + count / 2, count - count / 2, err);
    }
    bool alone = step->divisible && count == 1;
    step->result = CLOUDDNS_RESULT_FAILED;
    cdns_problems_add(&to->steps->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_REJECTED,
                      alone ? step->items[from] : step->target, NULL, "%s %s: %s", step->action,
                      step->target, clouddns_error_message(cause));
    clouddns_error_free(cause);
    return alone ? cdns_list_add(&step->refused, step->items[from], err) : CLOUDDNS_OK;
}

static clouddns_status send_step(const sender *to, clouddns_error **err)
{
    clouddns_step *step = to->step;
    clouddns_error *cause = NULL;
    step->result = CLOUDDNS_RESULT_APPLIED;
    clouddns_status status = send_items(to, 0, step->item_count, &cause);
    if (status) {
        bool outcome_unknown = status == CLOUDDNS_ERR_UNKNOWN || cdns_status_is_fatal(status);
        step->result = outcome_unknown ? CLOUDDNS_RESULT_UNKNOWN : CLOUDDNS_RESULT_FAILED;
        cdns_problems_add(&to->steps->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_STEP_FAILED,
                          step->target, NULL, "%s: %s", step->action,
                          clouddns_error_message(cause));
    }
    return cdns_error_pass(err, status, cause);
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
            status = send_step(&(sender){provider, context, steps, step}, &cause);
        bool is_worse = status && (!worst || cdns_status_is_fatal(status));
        clouddns_error_free(is_worse ? worst_cause : cause);
        worst_cause = is_worse ? cause : worst_cause;
        worst = is_worse ? status : worst;
    }
    if (!worst)
        worst = cdns_problems_check(&steps->problems, &worst_cause);
    return cdns_error_pass(err, worst, worst_cause);
}
