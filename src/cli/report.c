#include "cli.h"

static bool outcome_is_known(const clouddns_plan *plan)
{
    for (size_t i = 0; i < clouddns_plan_change_count(plan); i++)
        if (clouddns_change_result(clouddns_plan_change(plan, i)) == CLOUDDNS_RESULT_UNKNOWN)
            return false;
    return true;
}

int cli_report_plan(cli *call, clouddns_status status, const clouddns_plan *plan)
{
    if (!plan)
        return cli_exit_status(status);
    char *text;
    clouddns_status rendered = clouddns_plan_render(plan, call->format, &text, &call->error);
    cli_print_owned(text);
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        cli_log_problem(clouddns_plan_problem(plan, i));
    if (status != CLOUDDNS_OK || rendered != CLOUDDNS_OK || !outcome_is_known(plan))
        return CLI_EXIT_FAILED;
    return clouddns_plan_has_errors(plan) ? CLI_EXIT_PROBLEMS : CLI_EXIT_OK;
}
