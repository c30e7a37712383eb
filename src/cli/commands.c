#include "commands.h"

#include "cli.h"

/* clang-format off */
const cli_command *const cli_commands[] = {
    &cli_plan_command,
    &cli_apply_command,
    &cli_export_command,
    &cli_list_command,
    &cli_explain_command,
    &cli_terraform_command,
    &cli_run_command,
    &cli_wait_command,
    &cli_lb_command,
    &cli_groups_command,
    &cli_external_dns_command,
    &cli_mate_command,
    &cli_completion_command,
    NULL,
};
/* clang-format on */
