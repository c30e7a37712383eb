#include "controller/metrics.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/buf.h"
#include "base/context.h"
#include "base/text.h"
#include "controller/controller.h"
#include "plan/plan.h"

static void count_problem(cdns_metrics *metrics, const char *code)
{
    for (size_t i = 0; i < CDNS_COUNTED_CODES; i++) {
        struct cdns_code_count *each = &metrics->problems[i];
        if (!*each->code)
            (void)snprintf(each->code, sizeof each->code, "%s", code);
        if (strncmp(each->code, code, sizeof each->code - 1) == 0) {
            each->count++;
            return;
        }
    }
}

/* The problems are sorted by name, which for this code is that of the zone. */
static uint64_t count_zones(const clouddns_plan *plan, cdns_problem_code code)
{
    uint64_t count = 0;
    const char *last = NULL;
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list) {
        if (problem->id == code) {
            count += !cdns_equal(problem->name, last);
            last = problem->name;
        }
    }
    return count;
}

static void count_plan(cdns_metrics *metrics, const clouddns_plan *plan)
{
    metrics->has_errors = clouddns_plan_has_errors(plan);
    metrics->failing_zones = count_zones(plan, CDNS_CODE_ZONE_FAILED);
    metrics->holds = count_zones(plan, CDNS_CODE_MASS_DELETE);
    memset(metrics->names, 0, sizeof metrics->names);
    for (size_t i = 0; i < CDNS_COUNTED_CODES; i++)
        metrics->problems[i].count = 0;
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        count_problem(metrics, clouddns_problem_code(clouddns_plan_problem(plan, i)));
    for (size_t i = 0; i < clouddns_plan_verdict_count(plan); i++)
        metrics->names[clouddns_verdict_outcome(clouddns_plan_verdict(plan, i))]++;
    for (size_t i = 0; i < clouddns_plan_change_count(plan); i++) {
        const clouddns_change *change = clouddns_plan_change(plan, i);
        metrics->changes[clouddns_change_action(change)] +=
            clouddns_change_result(change) == CLOUDDNS_RESULT_APPLIED;
    }
}

static cdns_metrics copy_of(const clouddns_controller *controller)
{
    if (!controller)
        return (cdns_metrics){0};
    pthread_mutex_t *lock = (pthread_mutex_t *)&controller->metrics_mutex;
    pthread_mutex_lock(lock);
    cdns_metrics metrics = controller->metrics;
    metrics.queue_depth = controller->queue_depth ? *controller->queue_depth : 0;
    pthread_mutex_unlock(lock);
    return metrics;
}

void cdns_metrics_watch_queue(clouddns_controller *controller, const _Atomic uint64_t *depth)
{
    pthread_mutex_lock(&controller->metrics_mutex);
    controller->queue_depth = depth;
    pthread_mutex_unlock(&controller->metrics_mutex);
}

void cdns_metrics_update(clouddns_controller *controller, cdns_sync_delay *delay,
                         const cdns_cycle_summary *cycle)
{
    const clouddns_plan *plan = cycle->plan;
    cdns_metrics metrics = copy_of(controller);
    if (plan) {
        count_plan(&metrics, plan);
        cdns_sync_delay_update(delay, plan, cycle->planned, cycle->changed_at, &metrics.delay);
    }
    if (cycle->name_status)
        memcpy(metrics.names, cycle->name_status->names, sizeof metrics.names);
    metrics.has_errors |= cycle->failed;
    bool working = !cycle->failed && !cdns_plan_has_problem(plan, CDNS_CODE_SOURCE_FAILED) &&
                   !metrics.failing_zones;
    /* One bad record must not block a rollout, so it leaves the controller ready. */
    bool failed = !working || cdns_plan_has_problem(plan, CDNS_CODE_REJECTED);
    /* A cycle that leaves work to the next one has not shown yet that all is well. */
    bool finished = plan && !plan->unfinished;
    metrics.ready = working && (finished || metrics.ready);
    /* A first listing of the host that is still going on is no failure, but nothing is removed. */
    metrics.ready &= !plan || !plan->endpoints->incomplete;
    cdns_external_dns_metrics_update(&metrics.external_dns, plan, cycle->failed);
    metrics.cycles++;
    metrics.failures += failed;
    metrics.last_cycle_ms = cdns_now() - cycle->began;
    metrics.all_cycles_ms += metrics.last_cycle_ms;
    if (finished && !failed)
        metrics.last_success = (uint64_t)time(NULL);
    pthread_mutex_lock(&controller->metrics_mutex);
    controller->metrics = metrics;
    pthread_mutex_unlock(&controller->metrics_mutex);
}

bool clouddns_controller_is_ready(const clouddns_controller *controller)
{
    return copy_of(controller).ready;
}

bool clouddns_controller_has_errors(const clouddns_controller *controller)
{
    return copy_of(controller).has_errors;
}

uint64_t clouddns_controller_cycles(const clouddns_controller *controller)
{
    return copy_of(controller).cycles;
}

uint64_t clouddns_controller_failures(const clouddns_controller *controller)
{
    return copy_of(controller).failures;
}

uint64_t clouddns_controller_last_success(const clouddns_controller *controller)
{
    return copy_of(controller).last_success;
}

uint64_t clouddns_controller_changes(const clouddns_controller *controller)
{
    cdns_metrics metrics = copy_of(controller);
    uint64_t total = 0;
    for (size_t i = 0; i < CDNS_ACTIONS; i++)
        total += metrics.changes[i];
    return total;
}

static void add_heading(cdns_buf *out, const char *name, const char *help)
{
    cdns_buf_printf(out, "# HELP clouddns_%s %s\n# TYPE clouddns_%s %s\n", name, help, name,
                    cdns_ends_with(name, "_total") ? "counter" : "gauge");
}

static void add_count(cdns_buf *out, const char *name, const char *help, uint64_t count)
{
    add_heading(out, name, help);
    cdns_buf_printf(out, "clouddns_%s %" PRIu64 "\n", name, count);
}

/* Not with %f, whose decimal point is the host's. */
static void add_decimal(cdns_buf *out, uint64_t milliseconds)
{
    cdns_buf_printf(out, "%" PRIu64 ".%03" PRIu64, milliseconds / 1000, milliseconds % 1000);
}

static void add_seconds(cdns_buf *out, const char *name, const char *help, uint64_t milliseconds)
{
    add_heading(out, name, help);
    cdns_buf_printf(out, "clouddns_%s ", name);
    add_decimal(out, milliseconds);
    cdns_buf_add_char(out, '\n');
}

static void add_labelled(cdns_buf *out, const char *name, const char *label, const char *value,
                         uint64_t count)
{
    cdns_buf_printf(out, "clouddns_%s{%s=\"%s\"} %" PRIu64 "\n", name, label, value, count);
}

static void add_delays(cdns_buf *out, const cdns_delay_metrics *delay)
{
    static const char name[] = "clouddns_change_to_write_seconds";
    add_count(out, "names_out_of_sync",
              "Names that are not as wanted, because of a problem or a wait.", delay->out_of_sync);
    add_seconds(out, "out_of_sync_seconds", "For how long the oldest of those has been so.",
                delay->oldest_since ? cdns_now() - delay->oldest_since : 0);
    cdns_buf_printf(out,
                    "# HELP %s The time from seeing a change to writing it.\n# TYPE %s histogram\n",
                    name, name);
    for (size_t i = 0; i < CDNS_DELAY_BUCKETS; i++) {
        cdns_buf_printf(out, "%s_bucket{le=\"", name);
        add_decimal(out, cdns_delay_bounds_ms[i]);
        cdns_buf_printf(out, "\"} %" PRIu64 "\n", delay->buckets[i]);
    }
    cdns_buf_printf(out, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_sum ", name, delay->writes, name);
    add_decimal(out, delay->sum_ms);
    cdns_buf_printf(out, "\n%s_count %" PRIu64 "\n", name, delay->writes);
}

clouddns_status clouddns_controller_render_metrics(const clouddns_controller *controller,
                                                   char **out, clouddns_error **err)
{
    static const char *const outcomes[CDNS_OUTCOMES] = {"ignored", "unchanged", "changed", "held",
                                                        "failed"};
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(controller, err);
    cdns_metrics metrics = copy_of(controller);
    cdns_buf text = {0};
    add_count(&text, "ready", "Whether a sync has finished, and every source and zone works.",
              metrics.ready);
    add_count(&text, "cycles_total", "Cycles that have ended.", metrics.cycles);
    add_count(&text, "cycle_failures_total",
              "Cycles that failed, lacked a source or a zone, or had a write refused.",
              metrics.failures);
    add_seconds(&text, "cycle_seconds_total", "Time spent in cycles.", metrics.all_cycles_ms);
    add_seconds(&text, "last_cycle_seconds", "How long the last cycle took.",
                metrics.last_cycle_ms);
    add_count(&text, "last_success_timestamp_seconds", "When the last good cycle ended.",
              metrics.last_success);
    add_count(&text, "failing_zones", "Zones that cannot be read or written.",
              metrics.failing_zones);
    add_count(&text, "holds", "Zones in which a mass delete is held.", metrics.holds);
    add_count(&text, "write_queue_depth",
              "Changes to names that wait to be written, or for the answer.", metrics.queue_depth);
    add_delays(&text, &metrics.delay);
    add_heading(&text, "names", "Names in the last cycle.");
    for (size_t i = 0; i < CDNS_OUTCOMES; i++)
        add_labelled(&text, "names", "outcome", outcomes[i], metrics.names[i]);
    add_heading(&text, "changes_total", "Record sets written.");
    for (size_t i = 0; i < CDNS_ACTIONS; i++)
        add_labelled(&text, "changes_total", "action", cdns_action_name((clouddns_action)i),
                     metrics.changes[i]);
    add_heading(&text, "problems", "Problems in the last cycle.");
    for (size_t i = 0; i < CDNS_COUNTED_CODES && *metrics.problems[i].code; i++)
        add_labelled(&text, "problems", "code", metrics.problems[i].code,
                     metrics.problems[i].count);
    if (controller->external_dns_metrics)
        cdns_external_dns_metrics_render(&metrics.external_dns, metrics.names, &text);
    return cdns_buf_finish(&text, out, err);
}
