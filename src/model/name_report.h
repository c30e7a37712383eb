/* Collects the problems and the outcome of one name while it is planned and checked. */
#ifndef CDNS_MODEL_NAME_REPORT_H
#define CDNS_MODEL_NAME_REPORT_H

#include <clouddns/plan.h>

#include "model/endpoint.h"
#include "model/problem.h"

typedef struct {
    cdns_problems *problems; /* added to */
    cdns_arena *scratch;
    const char *name;
    const char *source; /* of a one-source sync; else NULL */
    clouddns_outcome outcome;
    /* It could not be written in some zone, so it loses no record in any zone. */
    bool keeps_records;
    bool has_error;
} cdns_name_report;

/* `endpoint` may be NULL. An error sets `keeps_records`, unless it is a conflict or is about
 * one endpoint, which protects only its own sets. */
void cdns_report(cdns_name_report *report, clouddns_severity severity, cdns_problem_code code,
                 const clouddns_endpoint *endpoint, const char *format, ...) CDNS_PRINTF(5, 6);

/* Keeps the worse of the two outcomes. */
void cdns_report_outcome(cdns_name_report *report, clouddns_outcome outcome);

/* How messages name an endpoint's source. `endpoint` may be NULL. Never returns NULL. */
const char *cdns_report_origin(const cdns_name_report *report, const clouddns_endpoint *endpoint);

#endif
