/* Flags that come from CLOUDDNS_* variables and from the file of --config. */
#ifndef CLI_CONFIG_FLAGS_H
#define CLI_CONFIG_FLAGS_H

#include "args.h"

/* Adds each flag that the command line lacks: from its variable, or else from the file. False,
 * after saying why, on wrong usage. */
bool cli_config_read(cli_args *args);

/* Warns about each of `environment` that looks like a misspelt variable of a flag. */
void cli_config_check_variables(const cli_command *command, char *const *environment);

#endif
