#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"
#include "messages.h"

enum {
    PROGRESS_EVERY_MS = 100
};

static const struct {
    const char *name;
    const char *color;
} levels[] = {{"debug", "2"}, {"info", "36"}, {"warning", "1;33"}, {"error", "1;31"}};

static struct {
    const cli_command *command;
    clouddns_level lowest;
    bool json;
    bool color;
    bool timed;
    bool shows_progress;
    bool progress_visible;
    uint64_t next_progress_ms;
} state = {.lowest = CLOUDDNS_LEVEL_WARNING};

static bool is_terminal(int descriptor)
{
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool cli_wants_color(int descriptor)
{
    const char *no_color = getenv("NO_COLOR");
    return is_terminal(descriptor) && !(no_color && *no_color);
}

void cli_log_set_level(clouddns_level lowest)
{
    state.lowest = lowest;
}

void cli_log_configure(const cli_args *args)
{
    bool is_service = args->command->is_service;
    state.command = args->command;
    state.json = cli_is(args, "log-format", "json");
    state.color = cli_wants_color(STDERR_FILENO);
    state.timed = is_service || cli_switch(args, "verbose");
    state.shows_progress = !state.json && !is_service && is_terminal(STDERR_FILENO);
    if (cli_switch(args, "verbose"))
        state.lowest = CLOUDDNS_LEVEL_DEBUG;
    else if (is_service)
        state.lowest = CLOUDDNS_LEVEL_INFO;
}

void cli_progress_end(void)
{
    if (state.progress_visible) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    state.progress_visible = false;
}

static void on_progress(void *self, const char *task, uint64_t done, uint64_t total)
{
    (void)self;
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t now_ms = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
    if (!state.shows_progress || (now_ms < state.next_progress_ms && done != total))
        return;
    state.next_progress_ms = now_ms + PROGRESS_EVERY_MS;
    fprintf(stderr, "\r\033[K%s %" PRIu64, task, done);
    if (total)
        fprintf(stderr, "/%" PRIu64 " (%" PRIu64 "%%)", total, done * 100 / total);
    fflush(stderr);
    state.progress_visible = true;
}

/* The library's text is printable already, but the command's own messages quote its arguments. */
static void put_text(const char *text, size_t length)
{
    for (const unsigned char *at = (const unsigned char *)text; length; length--, at++) {
        if (*at < ' ' || *at == 0x7f)
            fprintf(stderr, state.json ? "\\u%04x" : "\\x%02x", *at);
        else if (state.json && (*at == '"' || *at == '\\'))
            fprintf(stderr, "\\%c", *at);
        else
            fputc(*at, stderr);
    }
}

/* Adds a member to a JSON line, or `before`, the text and `after` to a plain one. */
static void put_field(const char *key, const char *before, const char *text, const char *after)
{
    if (!*text)
        return;
    if (state.json)
        fprintf(stderr, ", \"%s\": \"", key);
    else
        fputs(before, stderr);
    if (strcmp(key, "message") == 0)
        cli_write_message(state.command, text, strlen(text), put_text);
    else
        put_text(text, strlen(text));
    fputs(state.json ? "\"" : after, stderr);
}

static void begin_line(clouddns_level level)
{
    char stamp[32] = "";
    struct tm parts;
    time_t now = time(NULL);
    if (gmtime_r(&now, &parts))
        strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    flockfile(stderr);
    cli_progress_end();
    if (state.json) {
        fprintf(stderr, "{\"time\": \"%s\", \"level\": \"%s\"", stamp, levels[level].name);
        return;
    }
    if (state.timed)
        fprintf(stderr, "%s ", stamp);
    if (state.color)
        fprintf(stderr, "\033[%sm%s\033[0m:", levels[level].color, levels[level].name);
    else
        fprintf(stderr, "%s:", levels[level].name);
}

static void end_line(const char *message)
{
    put_field("message", " ", message, "");
    fputs(state.json ? "}\n" : "\n", stderr);
    funlockfile(stderr);
}

static void on_log(void *self, clouddns_level level, const char *message)
{
    (void)self;
    if (level < state.lowest)
        return;
    begin_line(level > CLOUDDNS_LEVEL_ERROR ? CLOUDDNS_LEVEL_ERROR : level);
    end_line(message);
}

const clouddns_observer_ops cli_observer = {
    .size = sizeof cli_observer, .log = on_log, .progress = on_progress};

static void log_formatted(clouddns_level level, const char *format, va_list args) CLI_PRINTF(2, 0);
static void log_formatted(clouddns_level level, const char *format, va_list args)
{
    char *message;
    if (vasprintf(&message, format, args) < 0)
        message = NULL;
    on_log(NULL, level, message ? message : "out of memory");
    free(message);
}

void cli_log(clouddns_level level, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    log_formatted(level, format, args);
    va_end(args);
}

int cli_usage_error(const cli_command *command, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    log_formatted(CLOUDDNS_LEVEL_ERROR, format, args);
    va_end(args);
    if (!state.json)
        fprintf(stderr, "See \"clouddns %s%s--help\".\n", command ? command->name : "",
                command ? " " : "");
    return CLI_EXIT_USAGE;
}

static void log_about(const clouddns_problem *problem, clouddns_level level, const char *message)
{
    begin_line(level);
    put_field("code", " [", clouddns_problem_code(problem), "]");
    put_field("name", " ", clouddns_problem_name(problem), "");
    put_field("source", " (", clouddns_problem_source(problem), ")");
    if (!state.json)
        fputc(':', stderr);
    end_line(message);
}

void cli_log_problem(const clouddns_problem *problem)
{
    static const clouddns_level level_of[] = {[CLOUDDNS_SEVERITY_INFO] = CLOUDDNS_LEVEL_INFO,
                                              [CLOUDDNS_SEVERITY_WARNING] = CLOUDDNS_LEVEL_WARNING,
                                              [CLOUDDNS_SEVERITY_ERROR] = CLOUDDNS_LEVEL_ERROR};
    log_about(problem, level_of[clouddns_problem_severity(problem)],
              clouddns_problem_message(problem));
}

void cli_log_cleared(const clouddns_problem *problem)
{
    log_about(problem, CLOUDDNS_LEVEL_INFO, "cleared");
}
