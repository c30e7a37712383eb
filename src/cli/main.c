#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/suggest.h"
#include "cli.h"
#include "commands.h"
#include "config_flags.h"

const cli_group cli_general_flags = {
    "General", "context",
    CLI_FLAGS(
        {"config", "FILE", NULL,
         "Read flags from this YAML file, whose keys are the long flags. Each flag also has a "
         "variable, such as CLOUDDNS_LOG_FORMAT. A flag wins over its variable, and that over the "
         "file."},
        {"output", "FORMAT", NULL, "How to print the result; default text.", .letter = 'o',
         .choices = CLI_WORDS("text", "json")},
        {"timeout", "DURATION", "timeout", "Give up after this long, such as 90s or 10m."},
        {"log-format", "FORMAT", NULL, "How to write to standard error; default text.",
         .choices = CLI_WORDS("text", "json")},
        {"verbose", NULL, NULL, "Also log requests and retries.", .letter = 'v'},
        {"help", NULL, NULL, "Show this help.", .letter = 'h'})};

static const cli_command *find_command(const char *name)
{
    const char *nearest = NULL;
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        nearest = cdns_strings_nearest(CLI_WORDS((*command)->name, nearest), name);
    }
    if (name[0] == '-')
        cli_usage_error(NULL, "the command comes before its flags");
    else if (cdns_is_near(nearest, name))
        cli_usage_error(NULL, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    else
        cli_usage_error(NULL, "unknown command \"%s\"", name);
    return NULL;
}

static int run(cli *call, char **environment)
{
    cli_args *args = &call->args;
    cli_log_configure(args);
    cli_output_configure(args);
    cli_config_check_variables(args->command, environment);
    if (cli_is(args, "output", "json"))
        call->format = CLOUDDNS_FORMAT_JSON;
    else if (cli_wants_color(STDOUT_FILENO))
        call->format = CLOUDDNS_FORMAT_COLOR;

    clouddns_status status =
        clouddns_context_new(&cli_observer, NULL, &call->context, &call->error);
    if (status == CLOUDDNS_OK)
        status =
            clouddns_context_configure(call->context, cli_settings(args, "context"), &call->error);
    cli_catch_signals(call->context);
    int exit_status = status == CLOUDDNS_OK ? args->command->run(call) : cli_exit_status(status);
    cli_catch_signals(NULL);

    cli_progress_end();
    if (call->error)
        cli_log(CLOUDDNS_LEVEL_ERROR, "%s", clouddns_error_message(call->error));
    clouddns_error_free(call->error);
    clouddns_context_free(call->context);
    return exit_status;
}

static int print_version(void)
{
    printf("clouddns %s\n", clouddns_version());
    return CLI_EXIT_OK;
}

static int start(const cli_command *command, char **words, char **environment)
{
    cli call = {0};
    int exit_status = CLI_EXIT_OK;
    if (!cli_args_parse(&call.args, command, words))
        exit_status = CLI_EXIT_USAGE;
    else if (cli_switch(&call.args, "help"))
        cli_print_help(command);
    else if (cli_switch(&call.args, "version"))
        print_version();
    else
        exit_status = run(&call, environment);
    cli_args_free(&call.args);
    return exit_status;
}

static int dispatch(const char *program, char **words, char **environment)
{
    if (cli_is_external_dns(program, words))
        return start(&cli_external_dns_command, words, environment);
    if (!words[0])
        return cli_usage_error(NULL, "name a command, such as plan or apply");
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "version") == 0)
        return print_version();
    if (strcmp(words[0], "--man") == 0) {
        cli_print_manual();
        return CLI_EXIT_OK;
    }
    bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                      strcmp(words[0], "help") == 0;
    if (wants_help && !words[1]) {
        cli_print_overview();
        return CLI_EXIT_OK;
    }
    const cli_command *command = find_command(words[wants_help]);
    if (!command)
        return CLI_EXIT_USAGE;
    if (!wants_help)
        return start(command, words + 1, environment);
    cli_print_help(command);
    return CLI_EXIT_OK;
}

/* If one were closed, a zone file could get its number, and with it our logs. */
static bool occupy_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != descriptor)
            return false;
    return true;
}

int main(int argc, char **argv, char **environment)
{
    if (argc < 1 || !occupy_standard_descriptors())
        return CLI_EXIT_FAILED;
    /* A write that fails is reported, and does not end the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    return cli_finish_output(dispatch(argv[0], argv + 1, environment));
}
