#include "commands.h"

#include "cli.h"

/* clang-format off */
const cli_command *const cli_commands[] = {
    &cli_wait_command,
    &cli_lb_command,
    &cli_groups_command,
    NULL,
};
/* clang-format on */
