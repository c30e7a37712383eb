#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "messages.h"

/* Why the first write failed; later calls may overwrite errno. */
static int write_error;

static void flush(void)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && !write_error)
        write_error = errno ? errno : EIO;
}

static const cli_args *running;

void cli_output_configure(const cli_args *args)
{
    running = args;
}

static void put(const char *text, size_t length)
{
    fwrite(text, 1, length, stdout);
}

/* The length of a JSON string's content, which starts at `text`. */
static size_t json_string_length(const char *text)
{
    size_t length = 0;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

/* Only the members "message" and "reason" hold messages. Record data cannot look like one of them,
 * because its quotes are escaped. */
static void put_json(const char *text)
{
    const char *written = text;
    for (const char *at = text; (at = strchr(at, '"')); at++) {
        if (strncmp(at, "\"message\": \"", 12) != 0 && strncmp(at, "\"reason\": \"", 11) != 0)
            continue;
        const char *message = strchr(at, ' ') + 2;
        put(written, (size_t)(message - written));
        size_t length = json_string_length(message);
        cli_write_message(running->command, message, length, put);
        written = message + length;
        at = written - 1;
    }
    fputs(written, stdout);
}

static void put_text(const char *text, const char *messages)
{
    const char *line = messages ? messages : text + strlen(text);
    put(text, (size_t)(line - text));
    while (*line) {
        size_t length = strcspn(line, "\n");
        length += line[length] != 0;
        cli_write_message(running->command, line, length, put);
        line += length;
    }
}

void cli_print_with_messages(char *text, const char *messages)
{
    cli_progress_end();
    if (text && *text) {
        if (cli_is(running, "output", "json"))
            put_json(text);
        else
            put_text(text, messages);
        if (text[strlen(text) - 1] != '\n')
            fputc('\n', stdout);
        flush();
    }
    clouddns_string_free(text);
}

void cli_print_owned(char *text)
{
    cli_print_with_messages(text, NULL);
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
