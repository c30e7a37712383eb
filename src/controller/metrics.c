#include "controller/metrics.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/buf.h"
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

static void count_plan(cdns_metrics *metrics, const clouddns_plan *plan)
{
    metrics->has_errors = clouddns_plan_has_errors(plan);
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
    pthread_mutex_unlock(lock);
    return metrics;
}

void cdns_metrics_update(clouddns_controller *controller, const clouddns_plan *plan,
                         const cdns_name_status *name_status, bool failed, uint64_t milliseconds)
{
    cdns_metrics metrics = copy_of(controller);
    if (plan)
        count_plan(&metrics, plan);
    if (name_status)
        memcpy(metrics.names, name_status->names, sizeof metrics.names);
    metrics.has_errors |= failed;
    metrics.ready = !failed && !cdns_plan_has_problem(plan, CDNS_CODE_SOURCE_FAILED);
    metrics.cycles++;
    metrics.failures += !metrics.ready;
    /* A first listing that is still going on is no failure. */
    metrics.ready &= !plan || !plan->endpoints->incomplete;
    metrics.last_cycle_ms = milliseconds;
    metrics.all_cycles_ms += milliseconds;
    if (metrics.ready)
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
static void add_seconds(cdns_buf *out, const char *name, const char *help, uint64_t milliseconds)
{
    add_heading(out, name, help);
    cdns_buf_printf(out, "clouddns_%s %" PRIu64 ".%03" PRIu64 "\n", name, milliseconds / 1000,
                    milliseconds % 1000);
}

static void add_labelled(cdns_buf *out, const char *name, const char *label, const char *value,
                         uint64_t count)
{
    cdns_buf_printf(out, "clouddns_%s{%s=\"%s\"} %" PRIu64 "\n", name, label, value, count);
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
    add_count(&text, "ready", "Whether the last cycle read every source and ended.", metrics.ready);
    add_count(&text, "cycles_total", "Cycles that have ended.", metrics.cycles);
    add_count(&text, "cycle_failures_total", "Cycles that failed or lacked a source.",
              metrics.failures);
    add_seconds(&text, "cycle_seconds_total", "Time spent in cycles.", metrics.all_cycles_ms);
    add_seconds(&text, "last_cycle_seconds", "How long the last cycle took.",
                metrics.last_cycle_ms);
    add_count(&text, "last_success_timestamp_seconds", "When the last good cycle ended.",
              metrics.last_success);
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
    return cdns_buf_finish(&text, out, err);
}
