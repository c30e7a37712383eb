#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"

/* Why the first write failed; later calls may overwrite errno. */
static int write_error;

static void flush(void)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && !write_error)
        write_error = errno ? errno : EIO;
}

void cli_print_owned(char *text)
{
    cli_progress_end();
    if (text && *text) {
        fputs(text, stdout);
        if (text[strlen(text) - 1] != '\n')
            fputc('\n', stdout);
        flush();
    }
    clouddns_string_free(text);
}

int cli_exit_status(clouddns_status status)
{
    if (status == CLOUDDNS_ERR_INVALID || status == CLOUDDNS_ERR_INPUT)
        return CLI_EXIT_USAGE;
    return status == CLOUDDNS_OK ? CLI_EXIT_OK : CLI_EXIT_FAILED;
}

int cli_finish_output(int exit_status)
{
    flush();
    if (!write_error)
        return exit_status;
    cli_log(CLOUDDNS_LEVEL_ERROR, "cannot write to standard output: %s", strerror(write_error));
    return exit_status == CLI_EXIT_USAGE ? exit_status : CLI_EXIT_FAILED;
}
