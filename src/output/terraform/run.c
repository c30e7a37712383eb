#include "output/terraform/run.h"

void cdns_tf_report(cdns_tf *work, clouddns_severity severity, cdns_problem_code code,
                    const char *name, const char *source, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cdns_problems_vadd(&work->cycle.plan->problems, severity, code, name, source, format, args);
    va_end(args);
}

void cdns_tf_mark_incomplete(cdns_tf *work, const char *what)
{
    work->omitted = work->omitted ? work->omitted : what;
}
