#include "args.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "suggest.h"

struct cli_given {
    const cli_group *group;
    const cli_flag *flag;
    const char *value;
};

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

/* Steps to the command's next flag. Start with a zeroed `at`. */
static bool next_flag(const cli_command *command, struct cli_given *at, size_t *group_index)
{
    if (at->flag && at->flag[1].name) {
        at->flag++;
        return true;
    }
    at->group = cli_command_group(command, (*group_index)++);
    at->flag = at->group ? at->group->flags : NULL;
    return at->flag != NULL;
}

/* `word` is "--name", "--name=value", "-n", "-nvalue" or "-n=value". */
static bool find_flag(const cli_command *command, const char *word, struct cli_given *found)
{
    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t length = strcspn(name, "=");
    cli_suggestion nearest = {.typed = name, .length = length};
    struct cli_given at = {0};
    for (size_t group = 0; next_flag(command, &at, &group);) {
        bool spelt = strncmp(at.flag->name, name, length) == 0 && !at.flag->name[length];
        if (spelt && !is_long) {
            cli_usage_error(command, "write --%s, with two dashes", at.flag->name);
            return false;
        }
        if (is_long ? spelt : at.flag->letter == *name) {
            *found = at;
            const char *rest = name + (is_long ? length : 1);
            found->value = *rest ? rest + (*rest == '=') : NULL;
            if (is_long)
                return true;
        }
        cli_suggest(&nearest, at.flag->name);
    }
    if (found->flag)
        return true;
    /* The value stays out of the message: it may be a secret. */
    int shown = (int)(length + 1 + is_long);
    if (nearest.word)
        cli_usage_error(command, "unknown flag %.*s; did you mean --%s?", shown, word,
                        nearest.word);
    else
        cli_usage_error(command, "unknown flag %.*s", shown, word);
    return false;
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

static bool add_flag(cli_args *args, struct cli_given given)
{
    const cli_flag *flag = given.flag;
    const char *const *choices = flag->value ? flag->choices : CLI_WORDS("true", "false");
    if (choices && !check_choice(args->command, "--", flag->name, given.value, choices))
        return false;
    const char *earlier = flag->repeats ? NULL : cli_value(args, flag->name);
    if (earlier && strcmp(earlier, given.value) != 0) {
        cli_usage_error(args->command, "--%s is given twice, and takes one value", flag->name);
        return false;
    }
    args->given[args->count++] = given;
    return true;
}

/* Takes the flag at **words, and moves on to its value if that is a word of its own. */
static bool take_flag(cli_args *args, char ***words)
{
    struct cli_given given = {0};
    if (!find_flag(args->command, **words, &given))
        return false;
    const char *next = (*words)[1];
    if (!given.value && !given.flag->value) {
        given.value = "true";
    } else if (!given.value && next && strncmp(next, "--", 2) != 0) {
        given.value = next;
        ++*words;
    } else if (!given.value) {
        cli_usage_error(args->command, "--%s needs a value: %s", given.flag->name,
                        given.flag->value);
        return false;
    }
    return add_flag(args, given);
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

static bool complete(cli_args *args)
{
    const cli_command *command = args->command;
    if (command->verbs && !check_choice(command, "", command->name, args->verb, command->verbs))
        return false;
    if (command->operand && !args->operand && !command->operand_is_optional) {
        cli_usage_error(command, "%s is missing", command->operand);
        return false;
    }
    struct cli_given at = {0};
    for (size_t group = 0; next_flag(command, &at, &group);) {
        if (cli_value(args, at.flag->name))
            continue;
        at.value = at.flag->variable ? getenv(at.flag->variable) : NULL;
        if (at.value && *at.value) {
            if (!add_flag(args, at))
                return false;
        } else if (at.flag->required) {
            cli_usage_error(command, "--%s %s is missing", at.flag->name, at.flag->value);
            return false;
        }
    }
    return true;
}

bool cli_args_parse(cli_args *args, const cli_command *command, char **words)
{
    size_t most = 0;
    while (words[most])
        most++;
    struct cli_given at = {0};
    for (size_t group = 0; next_flag(command, &at, &group);)
        most += at.flag->variable != NULL;
    *args = (cli_args){.command = command};
    args->given = cli_alloc(args, most * sizeof *args->given);
    args->count = 0;

    for (bool flags_ended = false; *words; words++) {
        bool is_flag = !flags_ended && (*words)[0] == '-' && (*words)[1];
        if (is_flag && strcmp(*words, "--") == 0)
            flags_ended = true;
        else if (!(is_flag ? take_flag(args, &words) : take_operand(args, *words)))
            return false;
    }
    return cli_switch(args, "help") || complete(args);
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

const char *cli_setting(cli_args *args, const char *key, const char *value)
{
    size_t size = strlen(key) + strlen(value) + 2;
    char *setting = cli_alloc(args, size);
    snprintf(setting, size, "%s=%s", key, value);
    return setting;
}

const char *const *cli_settings(cli_args *args, const char *object)
{
    const char **settings = cli_alloc(args, (args->count + 1) * sizeof *settings);
    size_t count = 0;
    for (size_t i = 0; i < args->count; i++) {
        const struct cli_given *given = &args->given[i];
        if (given->flag->key && given->group->object && strcmp(given->group->object, object) == 0)
            settings[count++] = cli_setting(args, given->flag->key, given->value);
    }
    return settings;
}
