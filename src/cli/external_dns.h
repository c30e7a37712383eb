/* The parts of the command external-dns, which translates its flags to those of `run`. */
#ifndef CLI_EXTERNAL_DNS_H
#define CLI_EXTERNAL_DNS_H

#include "cli.h"

/* external_dns_flags.c. Together with cli_filter_flags, cli_object_flags and --log-format, these
 * are all the flags of external-dns 0.22. */
extern const cli_group cli_external_dns_flags;
extern const cli_group cli_external_dns_provider_flags;
extern const cli_group cli_external_dns_ignored_flags;
extern const cli_group cli_external_dns_refused_flags;
extern const cli_group cli_external_dns_extra_flags; /* ours */

/* The command line of `run` that is being built. */
typedef struct {
    cli_args *args;
    char **words;
    size_t count;
    bool *used;           /* for each of `args->given`: whether it was translated */
    const char *tsig_key; /* no flag of `run` takes it; may be NULL */
} cli_translation;

/* external_dns_translation.c */
void cli_translation_start(cli_translation *out, cli_args *args);

/* A flag's values that are not empty, ended by NULL, and the first of them or NULL. As in
 * external-dns, an empty value means that the flag is not set. Both count as a use of the flag. */
const char *const *cli_take_values(cli_translation *out, const char *name);
const char *cli_take_value(cli_translation *out, const char *name);
bool cli_take_switch(cli_translation *out, const char *name);

/* Adds --flag=value, or the switch alone if `value` is NULL. */
void cli_add_flag(cli_translation *out, const char *flag, const char *value);
void cli_forward_flag(cli_translation *out, const char *from, const char *to);

/* external_dns_providers.c: adds --provider and the choice of zones. False on wrong usage. */
bool cli_translate_provider(cli_translation *out);

#endif
