/* The library's messages name a setting in backticks: `allow_mass_delete`, `zone=ID`. The command
 * shows it as the flag that sets it: --allow-mass-delete, --zone ID. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "args.h"

/* Writes `length` bytes, escaped as the output needs. */
typedef void cli_writer(const char *text, size_t length);

/* Writes the first `length` bytes of `message`, with the settings that `command` has flags for
 * shown as those flags. Other words in backticks stay, and so does all text in double quotes,
 * which is quoted input. `command` may be NULL. */
void cli_write_message(const cli_command *command, const char *message, size_t length,
                       cli_writer *write);

#endif
