#include "args.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "cli.h"
#include "config_flags.h"

struct cli_block {
    struct cli_block *next;
    max_align_t bytes[];
};

void *cli_alloc(cli_args *args, size_t size)
{
    struct cli_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        cli_log(CLOUDDNS_LEVEL_ERROR, "out of memory");
        exit(CLI_EXIT_FAILED);
    }
    block->next = args->memory;
    args->memory = block;
    return block->bytes;
}

void cli_args_free(cli_args *args)
{
    while (args->memory) {
        struct cli_block *next = args->memory->next;
        free(args->memory);
        args->memory = next;
    }
}

const cli_group *cli_command_group(const cli_command *command, size_t index)
{
    size_t own = 0;
    while (command->groups && command->groups[own])
        own++;
    if (index < own)
        return command->groups[index];
    return index == own ? &cli_general_flags : NULL;
}

/* A command's flags, and the same for getopt_long(). All are in the same order. */
typedef struct {
    cli_given *flags;
    const char **names;
    struct option *options;
    char *letters;
    size_t count;
} flag_table;

enum {
    OPERAND = 1,     /* what getopt_long() returns for a word that is no flag */
    FIRST_FLAG = 256 /* for a long flag, it returns this plus the flag's index */
};

static flag_table make_table(cli_args *args)
{
    size_t size = 1;
    const cli_group *group;
    for (size_t i = 0; (group = cli_command_group(args->command, i)); i++)
        for (const cli_flag *flag = group->flags; flag->name; flag++)
            size++;
    flag_table table = {cli_alloc(args, size * sizeof *table.flags),
                        cli_alloc(args, size * sizeof *table.names),
                        cli_alloc(args, size * sizeof *table.options), cli_alloc(args, 3 * size)};
    /* Operands stay in their place, and the error messages are ours. */
    char *letters = stpcpy(table.letters, "-:");
    for (size_t i = 0; (group = cli_command_group(args->command, i)); i++) {
        for (const cli_flag *flag = group->flags; flag->name; flag++, table.count++) {
            table.flags[table.count] = (cli_given){group, flag};
            table.names[table.count] = flag->name;
            table.options[table.count] =
                (struct option){flag->name, flag->value ? required_argument : optional_argument,
                                NULL, FIRST_FLAG + (int)table.count};
            if (flag->letter) {
                *letters++ = flag->letter;
                letters = stpcpy(letters, flag->value ? ":" : "::");
            }
        }
    }
    return table;
}

/* The flag that getopt_long() found in `word`, or NULL after saying why it is refused. */
static const cli_given *find_flag(cli_args *args, const flag_table *table, int option,
                                  const char *word)
{
    /* The value stays out of the messages, because it may be a secret. */
    size_t length = strcspn(word, "=");
    const char *typed = memcpy(cli_alloc(args, length + 1), word, length);
    bool is_long = word[1] == '-';
    const char *name = typed + 1 + is_long;
    const char *nearest = cdns_strings_nearest(table->names, name);
    bool is_whole_name = strcmp(nearest, name) == 0;
    if (is_whole_name && !is_long) {
        cli_usage_error(args->command, "write --%s, with two dashes", name);
        return NULL;
    }
    /* An abbreviation is refused, because a new flag could change what it means. */
    if (is_whole_name && option >= FIRST_FLAG)
        return &table->flags[option - FIRST_FLAG];
    for (size_t i = 0; !is_long && i < table->count; i++)
        if (table->flags[i].flag->letter == option)
            return &table->flags[i];
    if (cdns_is_near(nearest, name))
        cli_usage_error(args->command, "unknown flag %s; did you mean --%s?", typed, nearest);
    else
        cli_usage_error(args->command, "unknown flag %s", typed);
    return NULL;
}

static bool check_choice(const cli_command *command, const char *dashes, const char *name,
                         const char *value, const char *const *choices)
{
    char listed[256] = "";
    for (size_t i = 0; choices[i]; i++) {
        if (value && strcmp(choices[i], value) == 0)
            return true;
        const char *before = choices[i + 1] ? ", " : " or ";
        size_t used = strlen(listed);
        snprintf(listed + used, sizeof listed - used, "%s%s", i ? before : "", choices[i]);
    }
    if (value)
        cli_usage_error(command, "%s%s takes %s, not \"%s\"", dashes, name, listed, value);
    else
        cli_usage_error(command, "%s%s needs one of %s", dashes, name, listed);
    return false;
}

bool cli_args_add(cli_args *args, cli_given given)
{
    const cli_flag *flag = given.flag;
    char before[512] = "--";
    if (given.origin)
        snprintf(before, sizeof before, "%s: ", given.origin);
    const char *const *choices = flag->value ? flag->choices : CLI_WORDS("true", "false");
    if (choices && !check_choice(args->command, before, flag->name, given.value, choices))
        return false;
    const char *earlier = flag->repeats ? NULL : cli_value(args, flag->name);
    if (earlier && strcmp(earlier, given.value) != 0) {
        cli_usage_error(args->command, "%s%s is given twice, and takes one value", before,
                        flag->name);
        return false;
    }
    if (args->count == args->capacity) {
        args->capacity *= 2;
        args->given = memcpy(cli_alloc(args, args->capacity * sizeof given), args->given,
                             args->count * sizeof given);
    }
    args->given[args->count++] = given;
    return true;
}

/* `word` is "--name", "--name=value", "-n", "-nvalue" or "-n=value", and is followed by `next`. */
static bool take_flag(cli_args *args, const flag_table *table, int option, const char *word,
                      const char *next)
{
    const cli_given *found = find_flag(args, table, option == ':' ? optopt : option, word);
    if (!found)
        return false;
    cli_given given = *found;
    given.value = option == ':' ? NULL : optarg;
    bool value_is_next = given.value && given.value == next;
    if (given.flag->value && (!given.value || (value_is_next && strncmp(next, "--", 2) == 0))) {
        cli_usage_error(args->command, "--%s needs a value: %s", given.flag->name,
                        given.flag->value);
        return false;
    }
    if (!given.value)
        given.value = "true";
    else if (!value_is_next && word[1] != '-' && *given.value == '=')
        given.value++;
    return cli_args_add(args, given);
}

static bool take_operand(cli_args *args, const char *word)
{
    const cli_command *command = args->command;
    if (command->verbs && !args->verb) {
        args->verb = word;
    } else if (command->operand && !args->operand) {
        args->operand = word;
    } else {
        cli_usage_error(command, "unexpected argument \"%s\"; each value needs its own flag", word);
        return false;
    }
    return true;
}

static bool complete(cli_args *args, const flag_table *table)
{
    const cli_command *command = args->command;
    if (command->verbs && !check_choice(command, "", command->name, args->verb, command->verbs))
        return false;
    if (command->operand && !args->operand && !command->operand_is_optional) {
        cli_usage_error(command, "%s is missing", command->operand);
        return false;
    }
    if (!cli_config_read(args))
        return false;
    for (size_t i = 0; i < table->count; i++) {
        const cli_flag *flag = table->flags[i].flag;
        if (flag->required && !cli_value(args, flag->name)) {
            cli_usage_error(command, "--%s %s is missing", flag->name, flag->value);
            return false;
        }
    }
    return true;
}

/* Turns --no-NAME into --NAME=false, for a switch. */
static char *without_no(cli_args *args, const flag_table *table, char *word)
{
    for (size_t i = 0; strncmp(word, "--no-", strlen("--no-")) == 0 && i < table->count; i++)
        if (!table->flags[i].flag->value && strcmp(word + strlen("--no-"), table->names[i]) == 0)
            return cli_format(args, "--%s=false", table->names[i]);
    return word;
}

bool cli_args_parse(cli_args *args, const cli_command *command, char **words)
{
    int count = 1;
    while (words[count - 1])
        count++;
    *args = (cli_args){.command = command};
    flag_table table = make_table(args);
    args->capacity = (size_t)count;
    args->given = cli_alloc(args, args->capacity * sizeof *args->given);
    char **argv = cli_alloc(args, ((size_t)count + 1) * sizeof *argv);
    argv[0] = (char *)command->name;
    memcpy(argv + 1, words, (size_t)count * sizeof *argv);
    for (int at = 1; command->foreign_prefix && at < count; at++)
        argv[at] = without_no(args, &table, argv[at]);

    optind = 0; /* starts afresh, since a command may translate its flags and parse again */
    for (int at = 1, option;
         (option = getopt_long(count, argv, table.letters, table.options, NULL)) != -1; at = optind)
        if (!(option == OPERAND ? take_operand(args, argv[at])
                                : take_flag(args, &table, option, argv[at], argv[at + 1])))
            return false;
    for (int at = optind; at < count; at++)
        if (!take_operand(args, argv[at]))
            return false;
    return cli_switch(args, "help") || cli_switch(args, "version") || complete(args, &table);
}

const char *cli_value(const cli_args *args, const char *name)
{
    for (size_t i = args->count; i > 0; i--)
        if (strcmp(args->given[i - 1].flag->name, name) == 0)
            return args->given[i - 1].value;
    return NULL;
}

bool cli_is(const cli_args *args, const char *name, const char *value)
{
    const char *given = cli_value(args, name);
    return given && strcmp(given, value) == 0;
}

bool cli_switch(const cli_args *args, const char *name)
{
    return cli_is(args, name, "true");
}

const char *const *cli_values(cli_args *args, const char *name)
{
    const char **values = cli_alloc(args, (args->count + 1) * sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < args->count; i++)
        if (strcmp(args->given[i].flag->name, name) == 0)
            values[count++] = args->given[i].value;
    return values;
}

char *cli_copy(cli_args *args, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(cli_alloc(args, size), text, size);
}

char *cli_format(cli_args *args, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = cli_alloc(args, size);
    va_start(values, format);
    (void)vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

const char *cli_setting(cli_args *args, const char *key, const char *value)
{
    return cli_format(args, "%s=%s", key, value);
}

const char *const *cli_settings(cli_args *args, const char *object)
{
    const char **settings = cli_alloc(args, (args->count + 1) * sizeof *settings);
    size_t count = 0;
    for (size_t i = 0; i < args->count; i++) {
        const cli_given *given = &args->given[i];
        if (given->flag->key && given->group->object && strstr(given->group->object, object))
            settings[count++] = cli_setting(args, given->flag->key, given->value);
    }
    return settings;
}
