/* The loop: a cycle on each change, a timed one at each interval, and another after a failure. */
#include "controller/controller.h"

#include <stdlib.h>

#include "base/settings.h"
#include "plan/plan.h"
#include "source/source.h"
#include "sync/sync.h"

enum {
    DEFAULT_INTERVAL_MS = 60000,
    FIRST_RETRY_MS = 500,
    LONGEST_RETRY_MS = 60000,
};

typedef struct {
    clouddns_controller *controller;
    clouddns_context *context;
    clouddns_source *source;
    clouddns_sync *sync;
    bool first;
    uint64_t timed_at; /* the next timed cycle */
    cdns_backoff backoff;
    enum {
        WENT_WELL,
        PARTLY_FAILED, /* another try may help some names; the others need not wait */
        FAILED,
    } last;
    cdns_incremental_state incremental; /* open while the next cycle may be one for a few names */
    cdns_name_status name_status;
    bool partial; /* this cycle is such a one */
} loop;

static clouddns_status configure(clouddns_controller *controller, const char *const *settings,
                                 clouddns_error **err)
{
    static const char *const keys[] = {"interval", "once", "dry_run", "timed_only", NULL};
    controller->interval_ms = DEFAULT_INTERVAL_MS;
    CDNS_TRY(cdns_settings_check(settings, keys, "controller", err));
    CDNS_TRY(cdns_settings_duration(settings, "interval", &controller->interval_ms, err));
    CDNS_TRY(cdns_settings_bool(settings, "once", &controller->once, err));
    CDNS_TRY(cdns_settings_bool(settings, "dry_run", &controller->dry_run, err));
    CDNS_TRY(cdns_settings_bool(settings, "timed_only", &controller->timed_only, err));
    if (!controller->interval_ms)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "interval is 0; use a duration such as 60s");
    CDNS_TRY(cdns_lock_init(&controller->lock, err));
    if (pthread_mutex_init(&controller->metrics_mutex, NULL) == 0)
        return CLOUDDNS_OK;
    cdns_lock_destroy(&controller->lock);
    return cdns_no_memory(err);
}

static clouddns_status make(const char *const *settings, clouddns_controller **out,
                            clouddns_error **err)
{
    clouddns_controller *controller = calloc(1, sizeof *controller);
    clouddns_status status =
        controller ? configure(controller, settings, err) : cdns_no_memory(err);
    if (status == CLOUDDNS_OK)
        *out = controller;
    else
        free(controller);
    return status;
}

clouddns_status clouddns_controller_new(const char *const *settings,
                                        const clouddns_controller_ops *listener, void *self,
                                        clouddns_controller **out, clouddns_error **err)
{
    if (out)
        *out = NULL;
    clouddns_controller_ops ops;
    CDNS_TRY(cdns_copy_ops(&ops, sizeof ops, listener, offsetof(clouddns_controller_ops, appeared),
                           "clouddns_controller_ops", err));
    clouddns_status status = out ? make(settings, out, err) : CLOUDDNS_ERR_INVALID;
    if (status != CLOUDDNS_OK) {
        if (ops.destroy)
            ops.destroy(self);
        CDNS_REQUIRE(out, err);
        return status;
    }
    (*out)->listener = ops;
    (*out)->self = self;
    return CLOUDDNS_OK;
}

void clouddns_controller_free(clouddns_controller *controller)
{
    if (!controller)
        return;
    if (controller->listener.destroy)
        controller->listener.destroy(controller->self);
    cdns_problem_log_free(&controller->problem_log);
    cdns_lock_destroy(&controller->lock);
    pthread_mutex_destroy(&controller->metrics_mutex);
    free(controller);
}

static clouddns_status reconcile_touched(loop *run, clouddns_plan **plan, clouddns_error **err)
{
    const cdns_incremental_state *incremental = &run->incremental;
    cdns_log(run->context, CLOUDDNS_LEVEL_DEBUG, "planning %zu of %zu names",
             incremental->touched.count, incremental->endpoints->names.count);
    clouddns_status status = cdns_sync_apply_names(run->sync, run->context, incremental->endpoints,
                                                   &incremental->touched, plan, err);
    clouddns_status completed =
        *plan ? cdns_name_status_complete(&run->name_status, &incremental->touched, *plan,
                                          status ? NULL : err)
              : CLOUDDNS_OK;
    return status ? status : completed;
}

/* The zones come first, so that the source is as fresh as can be when it is acted on. */
static clouddns_status reconcile(loop *run, clouddns_plan **plan, clouddns_error **err)
{
    if (cdns_now() >= run->timed_at) {
        run->timed_at = cdns_now() + run->controller->interval_ms;
        cdns_incremental_close(&run->incremental);
        if (!run->first)
            CDNS_TRY(clouddns_sync_refresh(run->sync, run->context, err));
    }
    CDNS_TRY(cdns_source_update_incremental(run->source, run->context, &run->incremental, err));
    run->partial = run->incremental.endpoints;
    if (run->partial)
        return reconcile_touched(run, plan, err);
    clouddns_endpoints *endpoints;
    CDNS_TRY((run->first ? clouddns_source_read
                         : cdns_source_read_partial)(run->source, run->context, &endpoints, err));
    run->first = false;
    clouddns_status status = (run->controller->dry_run ? clouddns_sync_plan : clouddns_sync_apply)(
        run->sync, run->context, endpoints, plan, err);
    clouddns_endpoints_free(endpoints);
    return status;
}

static bool deserves_retry(const clouddns_plan *plan)
{
    for (size_t i = 0; i < clouddns_plan_change_count(plan); i++) {
        clouddns_result result = clouddns_change_result(clouddns_plan_change(plan, i));
        if (result == CLOUDDNS_RESULT_UNKNOWN || result == CLOUDDNS_RESULT_SKIPPED)
            return true;
    }
    return cdns_plan_has_problem(plan, CDNS_CODE_ZONE_FAILED) ||
           cdns_plan_has_problem(plan, CDNS_CODE_LOOKUP_FAILED);
}

/* The next cycle may leave out the names that stay the same only if this one has left nothing to do
 * for them. Other registries cannot count what the mass-delete guard needs without a whole pass. */
static void prepare_next_cycle(loop *run, const clouddns_plan *plan)
{
    const clouddns_controller *controller = run->controller;
    bool follows_changes = run->source->cluster && !controller->once && !controller->timed_only;
    bool settled = run->last == WENT_WELL && !controller->dry_run &&
                   !cdns_plan_has_problem(plan, CDNS_CODE_MASS_DELETE);
    bool kept = plan && follows_changes && run->sync->config.registry == CDNS_REGISTRY_CLOUDDNS &&
                cdns_name_status_update(&run->name_status,
                                        run->partial ? &run->incremental.touched : NULL, plan);
    if (!kept || !settled)
        cdns_incremental_close(&run->incremental);
    else if (!run->partial)
        cdns_incremental_open(&run->incremental, plan->endpoints);
}

static bool ends_the_run(const loop *run, clouddns_status status)
{
    return run->first || run->controller->once || status == CLOUDDNS_ERR_NO_MEMORY ||
           status == CLOUDDNS_ERR_CALLBACK || clouddns_context_check(run->context, NULL);
}

static clouddns_status run_cycle(loop *run, clouddns_error **err)
{
    clouddns_controller *controller = run->controller;
    uint64_t began = cdns_now();
    clouddns_plan *plan = NULL;
    clouddns_error *cause = NULL;
    run->partial = false;
    clouddns_status status = reconcile(run, &plan, &cause);
    bool failed = status != CLOUDDNS_OK;
    run->last = failed ? FAILED : deserves_retry(plan) ? PARTLY_FAILED : WENT_WELL;
    prepare_next_cycle(run, plan);
    if (plan || status != CLOUDDNS_ERR_CANCELLED)
        cdns_metrics_update(controller, plan, run->partial ? &run->name_status : NULL,
                            failed && status != CLOUDDNS_ERR_CANCELLED, cdns_now() - began);
    if (plan && controller->listener.cycle)
        controller->listener.cycle(controller->self, plan);
    if (!failed || !ends_the_run(run, status)) {
        status = cdns_problem_log_update(controller, run->context, plan,
                                         failed ? clouddns_error_message(cause) : NULL, err);
        cdns_error_clear(&cause);
    }
    clouddns_plan_free(plan);
    return cdns_error_pass(err, status, cause);
}

static uint64_t time_to_next_cycle(loop *run)
{
    uint64_t now = cdns_now();
    uint64_t timed = run->timed_at > now ? run->timed_at - now : 0;
    uint64_t retry = UINT64_MAX;
    if (run->last == WENT_WELL)
        run->backoff.tries = 0;
    else
        (void)cdns_backoff_next(&run->backoff, &retry);
    return retry < timed ? retry : timed;
}

/* The watches run all the while, also when a change may not start a cycle. */
static clouddns_status rest(loop *run, clouddns_error **err)
{
    clouddns_context limited;
    cdns_context_child(&limited, run->context);
    clouddns_context_set_timeout(&limited, time_to_next_cycle(run) + 1);
    clouddns_error *cause = NULL;
    clouddns_status status = run->last == FAILED || run->controller->timed_only
                                 ? cdns_source_idle(run->source, &limited, &cause)
                                 : clouddns_source_wait(run->source, &limited, &cause);
    if (status != CLOUDDNS_ERR_TIMEOUT)
        return cdns_error_pass(err, status, cause);
    clouddns_error_free(cause);
    return clouddns_context_check(run->context, err);
}

clouddns_status clouddns_controller_run(clouddns_controller *controller, clouddns_context *context,
                                        clouddns_source *source, clouddns_sync *sync,
                                        clouddns_error **err)
{
    CDNS_REQUIRE(controller, err);
    CDNS_REQUIRE(source, err);
    CDNS_REQUIRE(sync, err);
    CDNS_TRY(cdns_lock_acquire(&controller->lock, context, err));
    loop run = {
        controller,    context,
        source,        sync,
        .first = true, .backoff = {.first_ms = FIRST_RETRY_MS, .longest_ms = LONGEST_RETRY_MS}};
    clouddns_error *cause = NULL;
    clouddns_status status = run_cycle(&run, &cause);
    while (status == CLOUDDNS_OK && !controller->once) {
        status = rest(&run, &cause);
        if (status == CLOUDDNS_OK)
            status = run_cycle(&run, &cause);
    }
    cdns_incremental_close(&run.incremental);
    cdns_name_status_clear(&run.name_status);
    cdns_lock_release(&controller->lock);
    if (status == CLOUDDNS_ERR_CANCELLED && cdns_context_was_stopped(context) && !controller->once)
        status = CLOUDDNS_OK;
    return cdns_error_pass(err, status, cause);
}
