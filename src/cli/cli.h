/* What main.c gives to every command. */
#ifndef CLI_H
#define CLI_H

#include <clouddns/clouddns.h>

#include "args.h"

#define CLI_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

enum {
    CLI_EXIT_OK = 0,
    CLI_EXIT_FAILED = 1,   /* perhaps partly applied */
    CLI_EXIT_USAGE = 2,    /* or unreadable input; nothing was touched */
    CLI_EXIT_PROBLEMS = 3, /* done, but for problems of severity error */
    CLI_EXIT_DIFFERENT = 4,
};

/* One run of a command. */
struct cli {
    cli_args args;
    clouddns_context *context; /* follows --timeout and the signals, and logs to stderr */
    clouddns_format format;    /* of what goes to stdout */
    clouddns_error *error;     /* pass `&call->error`; main.c prints and frees it */

    /* If set, a sync object gets these instead of those of the flags. */
    const char *const *sync_settings;
    const char *tsig_key;       /* if set, each provider gets this as its credential */
    const char *source_setting; /* if set, a source gets this beside those of the flags */
};

/* commands.c: every command, ended by NULL. */
extern const cli_command *const cli_commands[];

/* help.c */
extern const char cli_exit_statuses[];
void cli_print_overview(void);
void cli_print_help(const cli_command *command);

/* manual.c */
void cli_print_manual(void);

/* log.c: all that goes to stderr. */
extern const clouddns_observer_ops cli_observer;
void cli_log_configure(const cli_args *args);
void cli_log_set_level(clouddns_level lowest);
void cli_log(clouddns_level level, const char *format, ...) CLI_PRINTF(2, 3);
void cli_log_problem(const clouddns_problem *problem);
void cli_log_cleared(const clouddns_problem *problem);
void cli_progress_end(void);
bool cli_wants_color(int descriptor);

/* Also points to the help of `command`, which may be NULL. Returns CLI_EXIT_USAGE. */
int cli_usage_error(const cli_command *command, const char *format, ...) CLI_PRINTF(2, 3);

/* output.c: all that goes to stdout, and exit statuses. */

void cli_output_configure(const cli_args *args);

/* Prints a string from the library, which may be NULL, with a final newline, and frees it. The
 * messages in JSON show settings as flags; see messages.h. */
void cli_print_owned(char *text);

/* The same for text that holds messages, and no record data, from `messages` on, unless NULL. */
void cli_print_with_messages(char *text, const char *messages);

/* The exit status for a call that has touched nothing if its arguments or input were wrong. */
int cli_exit_status(clouddns_status status);

/* Prints a plan, which may be NULL, and its problems. `status` is that of the call that made it.
 * Returns the exit status. */
int cli_report_plan(cli *call, clouddns_status status, const clouddns_plan *plan);

/* Flushes stdout, and turns a failed write into a failed run. */
int cli_finish_output(int exit_status);

/* signals.c: the first SIGINT or SIGTERM stops `context`, the second cancels it, and the third
 * ends the process. With NULL the first does. */
void cli_catch_signals(clouddns_context *context);
bool cli_was_signalled(void);

#endif
