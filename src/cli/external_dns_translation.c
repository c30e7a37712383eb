#include <string.h>

#include "external_dns.h"

enum {
    MAX_ADDED_WORDS = 20
};

void cli_translation_start(cli_translation *out, cli_args *args)
{
    *out = (cli_translation){
        args, cli_alloc(args, (2 * args->count + MAX_ADDED_WORDS) * sizeof *out->words),
        .used = cli_alloc(args, args->count + 1)};
}

const char *const *cli_take_values(cli_translation *out, const char *name)
{
    const cli_args *args = out->args;
    const char **values = cli_alloc(out->args, (args->count + 1) * sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < args->count; i++) {
        if (strcmp(args->given[i].flag->name, name) != 0)
            continue;
        out->used[i] = true;
        if (*args->given[i].value)
            values[count++] = args->given[i].value;
    }
    return values;
}

/* A flag that does not repeat has only equal values. */
const char *cli_take_value(cli_translation *out, const char *name)
{
    return *cli_take_values(out, name);
}

bool cli_take_switch(cli_translation *out, const char *name)
{
    return cli_take_value(out, name) && cli_switch(out->args, name);
}

void cli_add_flag(cli_translation *out, const char *flag, const char *value)
{
    out->words[out->count++] =
        cli_format(out->args, "--%s%s%s", flag, value ? "=" : "", value ? value : "");
}

void cli_forward_flag(cli_translation *out, const char *from, const char *to)
{
    for (const char *const *value = cli_take_values(out, from); *value; value++)
        cli_add_flag(out, to, *value);
}
