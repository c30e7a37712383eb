/* The loop: a cycle on each change, a timed one at each interval, and another after a failure. */
#include "controller/controller.h"

#include <stdlib.h>

#include "base/settings.h"
#include "controller/object_events.h"
#include "controller/object_tracker.h"
#include "plan/plan.h"
#include "source/kubernetes/cluster/status_writer.h"
#include "source/source.h"
#include "sync/sync.h"

enum {
    DEFAULT_INTERVAL_MS = 60000,
    DEFAULT_STUCK_AFTER_MS = 300000, /* a throttled request is tried for two minutes */
    FIRST_RETRY_MS = 500,
    LONGEST_RETRY_MS = 60000,
};

typedef struct {
    clouddns_controller *controller;
    clouddns_context *context;
    clouddns_source *source; /* NULL if the host hands over its objects */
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
    bool partial;           /* this cycle is such a one */
    bool unfinished;        /* the last cycle left work to the next */
    uint64_t events_before; /* the sync object's `background_events` when that cycle began */
    clouddns_error *poll_failure;
    clouddns_context *rest; /* ends the wait between two cycles */
    cdns_object_tracker tracker;
    cdns_object_events events;
    cdns_sync_delay delay;
    uint64_t changed_at; /* when the changes that no cycle has planned yet were first seen */
} loop;

static clouddns_status configure(clouddns_controller *controller, const char *const *settings,
                                 clouddns_error **err)
{
    static const char *const keys[] = {"interval",
                                       "once",
                                       "dry_run",
                                       "timed_only",
                                       "queue_results",
                                       "emit_events",
                                       "write_status",
                                       "stuck_after",
                                       "undo_folder",
                                       "undo_max_bytes",
                                       "external_dns_metrics",
                                       NULL};
    bool queue_results = false;
    controller->interval_ms = DEFAULT_INTERVAL_MS;
    CDNS_TRY(cdns_settings_check(settings, keys, "controller", err));
    CDNS_TRY(cdns_settings_duration(settings, "interval", &controller->interval_ms, err));
    CDNS_TRY(cdns_settings_bool(settings, "once", &controller->once, err));
    CDNS_TRY(cdns_settings_bool(settings, "dry_run", &controller->dry_run, err));
    CDNS_TRY(cdns_settings_bool(settings, "timed_only", &controller->timed_only, err));
    CDNS_TRY(cdns_settings_bool(settings, "emit_events", &controller->emit_events, err));
    CDNS_TRY(cdns_settings_bool(settings, "write_status", &controller->write_status, err));
    CDNS_TRY(cdns_undo_folder_configure(&controller->undo_folder, settings, err));
    uint64_t stuck_after = 0;
    CDNS_TRY(cdns_settings_duration(settings, "stuck_after", &stuck_after, err));
    controller->health.stuck_after_ms = stuck_after ? stuck_after : DEFAULT_STUCK_AFTER_MS;
    if (!controller->interval_ms)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "interval is 0; use a duration such as 60s");
    CDNS_TRY(cdns_settings_bool(settings, "external_dns_metrics", &controller->external_dns_metrics,
                                err));
    CDNS_TRY(cdns_settings_bool(settings, "queue_results", &queue_results, err));
    return queue_results ? cdns_result_queue_new(&controller->result_queue, err) : CLOUDDNS_OK;
}

static clouddns_status init_locks(clouddns_controller *controller, clouddns_error **err)
{
    CDNS_TRY(cdns_lock_init(&controller->lock, err));
    if (cdns_object_store_init(&controller->store, err) == CLOUDDNS_OK) {
        if (pthread_mutex_init(&controller->metrics_mutex, NULL) == 0)
            return CLOUDDNS_OK;
        cdns_object_store_destroy(&controller->store);
    }
    cdns_lock_destroy(&controller->lock);
    return cdns_no_memory(err);
}

static clouddns_status make(const char *const *settings, clouddns_controller **out,
                            clouddns_error **err)
{
    clouddns_controller *controller = calloc(1, sizeof *controller);
    if (!controller || init_locks(controller, err)) {
        free(controller);
        return cdns_no_memory(err);
    }
    clouddns_status status = configure(controller, settings, err);
    if (status == CLOUDDNS_OK)
        *out = controller;
    else
        clouddns_controller_free(controller);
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
    cdns_object_store_destroy(&controller->store);
    cdns_result_queue_free(controller->result_queue);
    free(controller->undo_folder.path);
    cdns_lock_destroy(&controller->lock);
    pthread_mutex_destroy(&controller->metrics_mutex);
    free(controller);
}

/* A failure ends the cycle early too, and is returned after it. */
static bool input_changed(void *self)
{
    loop *run = self;
    bool changed = false;
    if (run->source)
        (void)cdns_source_poll(run->source, run->context, &changed, &run->poll_failure);
    else
        (void)cdns_object_store_poll(&run->controller->store, &changed, &run->poll_failure);
    return (changed && !run->controller->timed_only) || run->poll_failure;
}

static cdns_loop_options options_for(loop *run, const cdns_table *changed_names)
{
    return (cdns_loop_options){changed_names, run->controller->once ? NULL : input_changed, run,
                               run->source ? NULL : run->controller->store.removed_tag};
}

static clouddns_status reconcile_touched(loop *run, clouddns_plan **plan, clouddns_error **err)
{
    const cdns_incremental_state *incremental = &run->incremental;
    cdns_log(run->context, CLOUDDNS_LEVEL_DEBUG, "planning %zu of %zu names",
             incremental->touched.count, incremental->endpoints->names.count);
    cdns_loop_options options = options_for(run, &incremental->touched);
    clouddns_status status = cdns_sync_apply_in_loop(run->sync, run->context,
                                                     incremental->endpoints, &options, plan, err);
    clouddns_status completed =
        *plan ? cdns_name_status_complete(&run->name_status, &incremental->touched, *plan,
                                          status ? NULL : err)
              : CLOUDDNS_OK;
    return status ? status : completed;
}

static clouddns_status update_incremental(loop *run, clouddns_error **err)
{
    if (run->source)
        return cdns_source_update_incremental(run->source, run->context, &run->incremental, err);
    return cdns_object_store_update_incremental(&run->controller->store, &run->incremental, err);
}

static clouddns_status read_all(loop *run, clouddns_endpoints **out, clouddns_error **err)
{
    if (!run->source)
        return cdns_object_store_read(&run->controller->store, run->sync->config.registry, out,
                                      err);
    return (run->first ? clouddns_source_read : cdns_source_read_partial)(run->source, run->context,
                                                                          out, err);
}

/* The zones come first, so that the source is as fresh as can be when it is acted on. */
static clouddns_status reconcile(loop *run, clouddns_plan **plan, clouddns_error **err)
{
    cdns_loop_options options = options_for(run, NULL);
    run->events_before = run->sync->background_events;
    if (cdns_now() >= run->timed_at) {
        run->timed_at = cdns_now() + run->controller->interval_ms;
        cdns_incremental_close(&run->incremental);
        if (!run->first)
            CDNS_TRY(cdns_sync_refresh_in_loop(run->sync, run->context, &options, err));
    }
    CDNS_TRY(update_incremental(run, err));
    run->partial = run->incremental.endpoints;
    if (run->partial)
        return reconcile_touched(run, plan, err);
    clouddns_endpoints *endpoints;
    CDNS_TRY(read_all(run, &endpoints, err));
    run->first = false;
    clouddns_status status =
        run->controller->dry_run
            ? clouddns_sync_plan(run->sync, run->context, endpoints, plan, err)
            : cdns_sync_apply_in_loop(run->sync, run->context, endpoints, &options, plan, err);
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

/* Returns whether `name_status` is up to date. Other registries cannot count what the mass-delete
 * guard needs without a whole pass. */
static bool count_names(loop *run, const clouddns_plan *plan)
{
    const clouddns_controller *controller = run->controller;
    bool follows_changes =
        (!run->source || run->source->cluster) && !controller->once && !controller->timed_only;
    return plan && follows_changes && run->sync->config.registry == CDNS_REGISTRY_CLOUDDNS &&
           cdns_name_status_update(&run->name_status,
                                   run->partial ? &run->incremental.touched : NULL, plan);
}

/* The next cycle may leave out the names that stay the same only if this one has left nothing to do
 * for them. */
static void prepare_next_cycle(loop *run, const clouddns_plan *plan, bool counted)
{
    bool settled = run->last == WENT_WELL && !run->unfinished && !run->controller->dry_run &&
                   !cdns_plan_has_problem(plan, CDNS_CODE_MASS_DELETE);
    if (!plan || !counted || !settled)
        cdns_incremental_close(&run->incremental);
    else if (!run->partial)
        cdns_incremental_open(&run->incremental, plan->endpoints);
}

static bool ends_the_run(const loop *run, clouddns_status status)
{
    return run->first || run->controller->once || status == CLOUDDNS_ERR_NO_MEMORY ||
           status == CLOUDDNS_ERR_CALLBACK || clouddns_context_check(run->context, NULL);
}

static clouddns_status deliver_result(void *self, clouddns_object_result *result,
                                      clouddns_error **err)
{
    loop *run = self;
    const clouddns_controller *controller = run->controller;
    if (controller->emit_events && !controller->dry_run)
        CDNS_TRY(cdns_object_events_add(&run->events, result, err));
    if (controller->listener.object_result)
        controller->listener.object_result(controller->self, result);
    return controller->result_queue ? cdns_result_queue_push(controller->result_queue, result, err)
                                    : CLOUDDNS_OK;
}

/* `failure` is why the cycle failed, or NULL. */
static clouddns_status report_objects(loop *run, const clouddns_plan *plan,
                                      const clouddns_error *failure, clouddns_error **err)
{
    const clouddns_controller *controller = run->controller;
    /* The watches may have seen newer generations during the cycle. */
    if (controller->write_status && !controller->dry_run && !failure && !run->unfinished &&
        !run->source->changed)
        CDNS_TRY(CDNS_WITH_CLUSTER(run->source,
                                   cdns_cluster_add_generations(run->source->cluster, err)));
    /* The results also tell when a removed object of the host can be forgotten. */
    if (run->source && !controller->listener.object_result && !controller->result_queue &&
        !controller->emit_events)
        return CLOUDDNS_OK;
    if (failure)
        return cdns_object_tracker_fail(&run->tracker, failure, err);
    return cdns_object_tracker_update(&run->tracker, plan, run->partial ? &run->incremental : NULL,
                                      err);
}

/* Returns the time. */
static uint64_t begin_cycle(loop *run)
{
    uint64_t now = cdns_now();
    uint64_t seen_at = run->source ? run->source->changed_at : 0;
    if (!run->changed_at)
        run->changed_at = seen_at ? seen_at : now;
    if (run->source)
        run->source->changed_at = 0;
    cdns_health_beat(&run->controller->health, 0);
    return now;
}

static void update_metrics(loop *run, const clouddns_plan *plan, bool failed, uint64_t began)
{
    cdns_cycle_summary cycle = {plan, failed, began, run->changed_at};
    if (run->partial) {
        cycle.planned = &run->incremental.touched;
        cycle.name_status = &run->name_status;
    }
    cdns_metrics_update(run->controller, &run->delay, &cycle);
    run->changed_at = plan ? 0 : run->changed_at;
    cdns_health_note_watches(&run->controller->health,
                             CDNS_WITH_KUBERNETES && run->source && run->source->cluster &&
                                 cdns_cluster_is_stalled(run->source->cluster));
}

static clouddns_status run_cycle(loop *run, clouddns_error **err)
{
    clouddns_controller *controller = run->controller;
    uint64_t began = begin_cycle(run);
    clouddns_plan *plan = NULL;
    clouddns_error *cause = NULL;
    run->partial = false;
    clouddns_status status = reconcile(run, &plan, &cause);
    if (status)
        clouddns_error_free(run->poll_failure);
    else
        status =
            cdns_error_pass(&cause, clouddns_error_status(run->poll_failure), run->poll_failure);
    run->poll_failure = NULL;
    run->unfinished = plan && plan->unfinished;
    bool failed = status != CLOUDDNS_OK;
    run->last = failed ? FAILED : deserves_retry(plan) ? PARTLY_FAILED : WENT_WELL;
    bool counted = count_names(run, plan);
    if (plan || status != CLOUDDNS_ERR_CANCELLED)
        update_metrics(run, plan, failed && status != CLOUDDNS_ERR_CANCELLED, began);
    if (plan && controller->listener.cycle)
        controller->listener.cycle(controller->self, plan);
    if (!failed || !ends_the_run(run, status)) {
        status =
            cdns_problem_log_update(controller, run->context, plan, failed ? cause : NULL, err);
        if (!status)
            status = report_objects(run, plan, failed ? cause : NULL, err);
        cdns_error_clear(&cause);
    }
    if (run->last == WENT_WELL && run->tracker.fresh_read_failed)
        run->last = PARTLY_FAILED;
    if (!controller->dry_run)
        cdns_undo_folder_add(&controller->undo_folder, run->context, run->sync, plan);
    prepare_next_cycle(run, plan, counted);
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
static clouddns_status wait_for_change(loop *run, clouddns_context *context, clouddns_error **err)
{
    bool idles = run->last == FAILED || run->controller->timed_only;
    if (run->source)
        return idles ? cdns_source_idle(run->source, context, err)
                     : clouddns_source_wait(run->source, context, err);
    return idles ? cdns_sleep(context, UINT64_MAX, err)
                 : cdns_object_store_wait(&run->controller->store, context, err);
}

static void end_rest_if_work_can_go_on(void *self)
{
    loop *run = self;
    if (run->unfinished && run->events_before != run->sync->background_events)
        run->rest->deadline = 1;
}

static clouddns_status rest(loop *run, clouddns_error **err)
{
    clouddns_context limited;
    cdns_context_child(&limited, run->context);
    limited.observer.poll = end_rest_if_work_can_go_on;
    limited.self = run;
    run->rest = &limited;
    uint64_t pause = time_to_next_cycle(run);
    clouddns_context_set_timeout(&limited, pause + 1);
    cdns_health_beat(&run->controller->health, pause);
    clouddns_error *cause = NULL;
    clouddns_status status = wait_for_change(run, &limited, &cause);
    run->rest = NULL;
    if (status != CLOUDDNS_ERR_TIMEOUT)
        return cdns_error_pass(err, status, cause);
    clouddns_error_free(cause);
    return clouddns_context_check(run->context, err);
}

static clouddns_status run_loop(clouddns_controller *controller, clouddns_context *context,
                                clouddns_source *source, clouddns_sync *sync, clouddns_error **err)
{
    loop run = {controller,
                context,
                source,
                sync,
                .first = true,
                .backoff = {.first_ms = FIRST_RETRY_MS, .longest_ms = LONGEST_RETRY_MS},
                .tracker = {sync, context, source ? NULL : &controller->store, controller->dry_run,
                            deliver_result, &run},
                .events = {source, sync->config.owner}};
    clouddns_status status = CLOUDDNS_OK;
    if (!source && controller->once)
        status = cdns_object_store_wait_for_listing(&controller->store, context, err);
    if (status == CLOUDDNS_OK)
        status = run_cycle(&run, err);
    /* A fresh read leaves what it finds to another cycle. */
    while (status == CLOUDDNS_OK && controller->once && !source && controller->store.needs_rebuild)
        status = run_cycle(&run, err);
    while (status == CLOUDDNS_OK && !controller->once) {
        status = rest(&run, err);
        if (status == CLOUDDNS_OK)
            status = run_cycle(&run, err);
    }
    if (status == CLOUDDNS_OK && source)
        status =
            CDNS_WITH_CLUSTER(source, cdns_cluster_flush_writes(source->cluster, context, err));
    cdns_object_events_free(&run.events);
    cdns_sync_delay_free(&run.delay);
    cdns_incremental_close(&run.incremental);
    cdns_name_status_clear(&run.name_status);
    cdns_object_tracker_free(&run.tracker);
    return status;
}

static clouddns_status run_until_stopped(clouddns_controller *controller, clouddns_context *context,
                                         clouddns_source *source, clouddns_sync *sync,
                                         clouddns_error **err)
{
    if ((controller->emit_events || controller->write_status) && !(source && source->cluster))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`%s` needs a live cluster as the source",
                         controller->emit_events ? "emit_events" : "write_status");
    CDNS_TRY(cdns_undo_folder_prepare(&controller->undo_folder, err));
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_lock_acquire(&controller->lock, context, &cause);
    if (status == CLOUDDNS_OK) {
        controller->runs_source = source != NULL;
        clouddns_context watched;
        cdns_health_begin(&controller->health, context, &watched);
        cdns_metrics_watch_queue(controller, &sync->queued_names);
        status = run_loop(controller, &watched, source, sync, &cause);
        cdns_metrics_watch_queue(controller, NULL);
        cdns_health_end(&controller->health);
        controller->runs_source = false;
        cdns_lock_release(&controller->lock);
    }
    if (status == CLOUDDNS_ERR_CANCELLED && cdns_context_was_stopped(context) && !controller->once)
        status = CLOUDDNS_OK;
    return cdns_error_pass(err, status, cause);
}

clouddns_status clouddns_controller_run(clouddns_controller *controller, clouddns_context *context,
                                        clouddns_source *source, clouddns_sync *sync,
                                        clouddns_error **err)
{
    CDNS_REQUIRE(controller, err);
    CDNS_REQUIRE(source, err);
    CDNS_REQUIRE(sync, err);
    if (controller->store.used)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "this controller has objects from the host, so it cannot run on a source");
    return run_until_stopped(controller, context, source, sync, err);
}

clouddns_status clouddns_controller_run_objects(clouddns_controller *controller,
                                                clouddns_context *context, clouddns_sync *sync,
                                                clouddns_error **err)
{
    CDNS_REQUIRE(controller, err);
    CDNS_REQUIRE(sync, err);
    return run_until_stopped(controller, context, NULL, sync, err);
}
