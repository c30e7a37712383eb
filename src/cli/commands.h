/* Each command is defined in cmd_NAME.c, and listed in commands.c. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "args.h"

extern const cli_command cli_apply_command;
extern const cli_command cli_completion_command;
extern const cli_command cli_explain_command;
extern const cli_command cli_list_command;
extern const cli_command cli_export_command;
extern const cli_command cli_groups_command;
extern const cli_command cli_lb_command;
extern const cli_command cli_mate_command;
extern const cli_command cli_plan_command;
extern const cli_command cli_run_command;
extern const cli_command cli_terraform_command;
extern const cli_command cli_wait_command;

/* Those of `run` that `mate` takes too. */
extern const cli_group cli_run_flags;

#endif
