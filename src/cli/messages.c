#include "messages.h"

#include <string.h>

static bool is_word(const char *word, const char *text, size_t length)
{
    return word && strlen(word) == length && memcmp(word, text, length) == 0;
}

/* Of two flags with one key, such as --timeout and --kubernetes-timeout, the shorter is meant. */
static const cli_flag *flag_for_setting(const cli_command *command, const char *key, size_t length)
{
    const cli_flag *found = NULL;
    const cli_group *group;
    for (size_t i = 0; command && (group = cli_command_group(command, i)); i++)
        for (const cli_flag *flag = group->flags; flag->name; flag++)
            if (is_word(flag->key ? flag->key : flag->key_in_messages, key, length) &&
                (!found || strlen(flag->name) < strlen(found->name)))
                found = flag;
    return found;
}

/* `setting` is the text between two backticks. False if no flag sets it. */
static bool write_flag(const cli_command *command, const char *setting, size_t length,
                       cli_writer *write)
{
    const char *equals = memchr(setting, '=', length);
    size_t key_length = equals ? (size_t)(equals - setting) : length;
    const cli_flag *flag = flag_for_setting(command, setting, key_length);
    if (!flag)
        return false;
    write("--", 2);
    write(flag->name, strlen(flag->name));
    size_t value_length = equals ? length - key_length - 1 : 0;
    if (equals && (flag->value || !is_word("true", equals + 1, value_length))) {
        write(flag->value ? " " : "=", 1);
        write(equals + 1, value_length);
    }
    return true;
}

void cli_write_message(const cli_command *command, const char *message, size_t length,
                       cli_writer *write)
{
    const char *end = message + length;
    while (message < end) {
        size_t plain = 0;
        while (message + plain < end && message[plain] != '`' && message[plain] != '"')
            plain++;
        write(message, plain);
        message += plain;
        if (message == end)
            return;
        const char *close = memchr(message + 1, *message, (size_t)(end - message - 1));
        size_t span = close ? (size_t)(close - message) + 1 : 1;
        if (!close || *message == '"' || !write_flag(command, message + 1, span - 2, write))
            write(message, span);
        message += span;
    }
}
