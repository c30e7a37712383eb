/* Each command is defined in cmd_NAME.c, and listed in commands.c. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "args.h"

extern const cli_command cli_apply_command;
extern const cli_command cli_completion_command;
extern const cli_command cli_explain_command;
extern const cli_command cli_list_command;
extern const cli_command cli_export_command;
extern const cli_command cli_external_dns_command;
extern const cli_command cli_groups_command;
extern const cli_command cli_lb_command;
extern const cli_command cli_mate_command;
extern const cli_command cli_plan_command;
extern const cli_command cli_run_command;
extern const cli_command cli_terraform_command;
extern const cli_command cli_wait_command;

/* Whether the program was started in external-dns's place: under its name, or with its flags and no
 * command, as by a Deployment whose image alone was changed. */
bool cli_is_external_dns(const char *program, char *const *words);

/* Those of `run` that `mate` takes too. */
extern const cli_group cli_run_flags;

#endif
