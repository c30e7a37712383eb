/* Private to this folder. The main metrics of external-dns, for its dashboards and alerts. */
#ifndef CDNS_CONTROLLER_EXTERNAL_DNS_METRICS_H
#define CDNS_CONTROLLER_EXTERNAL_DNS_METRICS_H

#include <clouddns/plan.h>

#include "base/buf.h"

typedef struct {
    uint64_t last_cycle;
    uint64_t last_sync;
    uint64_t consecutive_errors;
    uint64_t idle_cycles;
    uint64_t source_errors;
    uint64_t registry_errors;
} cdns_external_dns_metrics;

/* `plan` may be NULL if the cycle failed. */
void cdns_external_dns_metrics_update(cdns_external_dns_metrics *metrics, const clouddns_plan *plan,
                                      bool failed);

/* `names` has a count for each clouddns_outcome. */
void cdns_external_dns_metrics_render(const cdns_external_dns_metrics *metrics,
                                      const uint64_t *names, cdns_buf *out);

#endif
