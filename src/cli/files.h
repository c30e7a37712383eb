/* Whole files that a flag names. A failure is logged. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli.h"

/* A file's text, to free(); "-" is standard input. NULL on failure. */
char *cli_read_file(const char *path);

/* Replaces a file in one step, so that a failure leaves the old one. */
bool cli_write_file(cli *call, const char *path, const char *text);

/* False, after saying why, if the flag names an output file that is also an input. */
bool cli_check_output_file(cli *call, const char *flag);

#endif
