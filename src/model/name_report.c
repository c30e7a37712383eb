#include "model/name_report.h"

void cdns_report_outcome(cdns_name_report *report, clouddns_outcome outcome)
{
    report->outcome = outcome > report->outcome ? outcome : report->outcome;
}

const char *cdns_report_origin(const cdns_name_report *report, const clouddns_endpoint *endpoint)
{
    if (report->source)
        return report->source;
    return endpoint ? cdns_endpoint_origin(endpoint, report->scratch) : "";
}

void cdns_report(cdns_name_report *report, clouddns_severity severity, cdns_problem_code code,
                 const clouddns_endpoint *endpoint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cdns_problems_vadd(report->problems, severity, code, report->name,
                       cdns_report_origin(report, endpoint), format, args);
    va_end(args);
    if (severity == CLOUDDNS_SEVERITY_ERROR) {
        cdns_report_outcome(report, CLOUDDNS_OUTCOME_FAILED);
        report->has_error = true;
        report->keeps_records |= code != CDNS_CODE_CONFLICT && code != CDNS_CODE_INVALID &&
                                 code != CDNS_CODE_LOOKUP_FAILED;
    }
}
