#include "config_flags.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "cli.h"
#include "commands.h"

#define PREFIX "CLOUDDNS_"

enum {
    NAME_SIZE = 80
};

/* One file serves all commands, so a flag of one of these is no mistake in another. */
static const cli_command *const sharing_commands[] = {&cli_run_command, &cli_plan_command,
                                                      &cli_apply_command, NULL};

/* The flag with this name, or else the nearest of those seen so far. */
typedef struct {
    const char *name;
    const char *nearest;
    cli_given found;
} search;

static bool search_command(search *for_flag, const cli_command *command)
{
    const cli_group *group;
    for (size_t i = 0; (group = cli_command_group(command, i)); i++) {
        for (const cli_flag *flag = group->flags; flag->name; flag++) {
            for_flag->found = (cli_given){group, flag};
            if (strcmp(flag->name, for_flag->name) == 0)
                return true;
            for_flag->nearest =
                cdns_strings_nearest(CLI_WORDS(flag->name, for_flag->nearest), for_flag->name);
        }
    }
    return false;
}

static bool search_sharing_commands(search *for_flag)
{
    for (const cli_command *const *command = sharing_commands; *command; command++)
        if (search_command(for_flag, *command))
            return true;
    return false;
}

static const char *variable_of(const char *prefix, const char *flag, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "%s%s", prefix, flag);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    return name;
}

/* Someone who has asked for a dry run does not expect a write, whichever command they start. */
static bool may_pass_over(const cli_args *args, const char *name, const char *value,
                          const char *origin)
{
    if (!args->command->writes || strcmp(name, "dry-run") != 0 || strcmp(value, "false") == 0)
        return true;
    cli_usage_error(args->command, "%s asks for a dry run, which \"%s\" does not have; use plan",
                    origin, args->command->name);
    return false;
}

/* Go programs take more words for true and false. */
static const char *go_switch_value(const char *value)
{
    if (!strcmp(value, "1") || !strcasecmp(value, "t") || !strcasecmp(value, "true"))
        return "true";
    if (!strcmp(value, "0") || !strcasecmp(value, "f") || !strcasecmp(value, "false"))
        return "false";
    return value;
}

/* A flag that repeats has one value on each line, since a value may hold commas and spaces. */
static bool read_variable(cli_args *args, const char *prefix, cli_given given)
{
    char name[NAME_SIZE];
    const char *text = getenv(variable_of(prefix, given.flag->name, name));
    if (!text || cli_value(args, given.flag->name))
        return true;
    given.origin = cli_copy(args, name);
    for (char *rest = cli_copy(args, text); rest;) {
        given.value = strsep(&rest, given.flag->repeats ? "\n" : "");
        if (!given.flag->value && prefix == args->command->foreign_prefix)
            given.value = go_switch_value(given.value);
        if (*given.value && !cli_args_add(args, given))
            return false;
    }
    return true;
}

static bool read_variables(cli_args *args, const char *prefix)
{
    const cli_group *group;
    for (size_t i = 0; (group = cli_command_group(args->command, i)); i++)
        for (const cli_flag *flag = group->flags; flag->name; flag++)
            if (strcmp(flag->name, "help") != 0 && strcmp(flag->name, "version") != 0 &&
                !read_variable(args, prefix, (cli_given){group, flag}))
                return false;
    const char *dry_run = getenv(PREFIX "DRY_RUN");
    return !dry_run || !*dry_run || may_pass_over(args, "dry-run", dry_run, PREFIX "DRY_RUN");
}

static bool is_given_before(const cli_args *args, const cli_flag *flag, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (args->given[i].flag == flag)
            return true;
    return false;
}

/* The first `stronger` flags of `args` win over the file. */
static bool take_setting(cli_args *args, const char *setting, const char *place, size_t stronger)
{
    char *value = cli_copy(args, setting);
    search key = {strsep(&value, "=")};
    if (strcmp(key.name, "config") == 0 || strcmp(key.name, "help") == 0) {
        cli_usage_error(args->command, "%s: \"%s\" cannot be set in a file", place, key.name);
        return false;
    }
    if (search_command(&key, args->command)) {
        key.found.value = value;
        key.found.origin = cli_copy(args, place);
        return is_given_before(args, key.found.flag, stronger) || cli_args_add(args, key.found);
    }
    /* A command that stands in for another program would sync without such a filter or limit. */
    bool stands_in = args->command->is_service && args->command != &cli_run_command;
    if (!stands_in && search_sharing_commands(&key))
        return may_pass_over(args, key.name, value, place);
    if (cdns_is_near(key.nearest, key.name))
        cli_usage_error(args->command, "%s: unknown key \"%s\"; did you mean \"%s\"?", place,
                        key.name, key.nearest);
    else
        cli_usage_error(args->command, "%s: unknown key \"%s\"; the keys are the long flags", place,
                        key.name);
    return false;
}

static bool read_file(cli_args *args, const char *path)
{
    clouddns_config_file *file;
    clouddns_error *cause = NULL;
    bool is_valid = clouddns_config_file_open(path, &file, &cause) == CLOUDDNS_OK;
    if (!is_valid)
        cli_usage_error(args->command, "%s", clouddns_error_message(cause));
    size_t stronger = args->count;
    for (size_t i = 0; is_valid && i < clouddns_config_file_setting_count(file); i++)
        is_valid = take_setting(args, clouddns_config_file_setting(file, i),
                                clouddns_config_file_location(file, i), stronger);
    clouddns_config_file_free(file);
    clouddns_error_free(cause);
    return is_valid;
}

bool cli_config_read(cli_args *args)
{
    const char *foreign = args->command->foreign_prefix;
    if ((foreign && !read_variables(args, foreign)) || !read_variables(args, PREFIX))
        return false;
    const char *path = cli_value(args, "config");
    return !path || read_file(args, path);
}

/* Other names are left alone: Kubernetes sets CLOUDDNS_PORT and more for a Service of that name. */
void cli_config_check_variables(const cli_command *command, char *const *environment)
{
    for (; *environment; environment++) {
        int length = (int)strcspn(*environment, "=");
        if (strncmp(*environment, PREFIX, strlen(PREFIX)) != 0)
            continue;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", length, *environment);
        for (char *at = name; *at; at++)
            *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
        search flag = {name + strlen(PREFIX)};
        if (search_command(&flag, command) || search_sharing_commands(&flag) ||
            cdns_edit_distance(flag.nearest, flag.name) > (strlen(flag.name) > 4 ? 2U : 1U))
            continue;
        cli_log(CLOUDDNS_LEVEL_WARNING, "the variable %.*s sets no flag; did you mean %s?", length,
                *environment, variable_of(PREFIX, flag.nearest, name));
    }
}
