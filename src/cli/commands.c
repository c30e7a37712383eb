#include "commands.h"

#include "cli.h"

/* clang-format off */
const cli_command *const cli_commands[] = {
    NULL,
};
/* clang-format on */
