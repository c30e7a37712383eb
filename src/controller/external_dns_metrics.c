#include "controller/external_dns_metrics.h"

#include <inttypes.h>
#include <time.h>

#include "plan/plan.h"

void cdns_external_dns_metrics_update(cdns_external_dns_metrics *metrics, const clouddns_plan *plan,
                                      bool failed)
{
    bool source_failed = cdns_plan_has_problem(plan, CDNS_CODE_SOURCE_FAILED);
    bool provider_failed = failed || cdns_plan_has_problem(plan, CDNS_CODE_ZONE_FAILED) ||
                           cdns_plan_has_problem(plan, CDNS_CODE_REJECTED);
    metrics->last_cycle = (uint64_t)time(NULL);
    metrics->source_errors += source_failed;
    metrics->registry_errors += provider_failed;
    if (source_failed || provider_failed) {
        metrics->consecutive_errors++;
        return;
    }
    metrics->consecutive_errors = 0;
    metrics->last_sync = metrics->last_cycle;
    metrics->idle_cycles += clouddns_plan_change_count(plan) == 0;
}

void cdns_external_dns_metrics_render(const cdns_external_dns_metrics *metrics,
                                      const uint64_t *names, cdns_buf *out)
{
    uint64_t in_step = names[CLOUDDNS_OUTCOME_UNCHANGED] + names[CLOUDDNS_OUTCOME_CHANGED];
    const struct {
        const char *name;
        const char *type;
        const char *help;
        uint64_t value;
    } rows[] = {
        {"controller_last_reconcile_timestamp_seconds", "gauge", "When the last cycle ended.",
         metrics->last_cycle},
        {"controller_last_sync_timestamp_seconds", "gauge", "When the last good cycle ended.",
         metrics->last_sync},
        {"controller_consecutive_soft_errors", "gauge", "Cycles that have failed since then.",
         metrics->consecutive_errors},
        {"controller_no_op_runs_total", "counter", "Good cycles that changed nothing.",
         metrics->idle_cycles},
        {"source_errors_total", "counter", "Cycles in which a source failed.",
         metrics->source_errors},
        {"registry_errors_total", "counter", "Cycles in which the provider failed.",
         metrics->registry_errors},
        {"source_endpoints_total", "gauge", "Names that are wanted.",
         in_step + names[CLOUDDNS_OUTCOME_HELD] + names[CLOUDDNS_OUTCOME_FAILED]},
        {"registry_endpoints_total", "gauge", "Wanted names that the zones have.", in_step},
    };
    for (size_t i = 0; i < CDNS_COUNT(rows); i++)
        cdns_buf_printf(out,
                        "# HELP external_dns_%s %s\n# TYPE external_dns_%s %s\n"
                        "external_dns_%s %" PRIu64 "\n",
                        rows[i].name, rows[i].help, rows[i].name, rows[i].type, rows[i].name,
                        rows[i].value);
    cdns_buf_printf(out,
                    "# HELP external_dns_build_info The version of clouddns.\n"
                    "# TYPE external_dns_build_info gauge\n"
                    "external_dns_build_info{version=\"clouddns-%s\"} 1\n",
                    clouddns_version());
}
