/* Commands and flags are tables. The parser, the help and the completions all read them. */
#ifndef CLI_ARGS_H
#define CLI_ARGS_H

#include <stdbool.h>
#include <stddef.h>

/* A NULL-terminated array, in a table. */
#define CLI_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CLI_GROUPS(...) ((const cli_group *const[]){__VA_ARGS__, NULL})
#define CLI_FLAGS(...) ((const cli_flag[]){__VA_ARGS__, {NULL}})
#define CLI_EXAMPLES(...) ((const cli_example[]){__VA_ARGS__, {NULL}})

typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* such as "FILE"; NULL for a switch, whose value is "true" or "false" */
    const char *key;   /* the library setting that it becomes, or NULL */
    const char *help;
    const char *const *choices;  /* the values allowed, or NULL for any */
    const char *key_in_messages; /* for a flag with no key: the setting that it stands for */
    char letter;                 /* its short form */
    bool repeats;
    bool required;
} cli_flag;

typedef struct {
    const char *title;
    const char *object; /* whose settings the keys are, such as "sync" or "source sync" */
    const cli_flag *flags;
} cli_group;

typedef struct {
    const char *purpose;
    const char *arguments; /* what follows "clouddns" */
} cli_example;

typedef struct cli cli;

typedef struct {
    const char *name;
    const char *summary; /* one line */
    const char *usage;   /* what follows the name; one form a line */
    const char *details;
    const cli_example *examples;
    const cli_group *const *groups; /* the general flags come on top */
    const char *const *verbs;       /* if set, one of these comes before the operand */
    const char *operand;            /* its one operand, such as "NAME"; NULL if it takes none */
    bool operand_is_optional;
    bool is_service; /* runs until stopped: logs changes, and shows no progress */
    bool writes;     /* changes something, and has no --dry-run */
    /* For a command that stands in for another tool: the prefix of that tool's variables. Its
     * switches also have a --no- form. */
    const char *foreign_prefix;
    int (*run)(cli *call); /* returns the exit status */
} cli_command;

/* One value of a flag. */
typedef struct {
    const cli_group *group;
    const cli_flag *flag;
    const char *value;
    const char *origin; /* a variable or FILE:LINE; NULL for the command line */
} cli_given;

typedef struct {
    const cli_command *command;
    const char *verb;
    const char *operand;
    cli_given *given;
    size_t count;
    size_t capacity;
    struct cli_block *memory;
} cli_args;

/* The flags that every command takes. */
extern const cli_group cli_general_flags;

/* A command's groups in turn, the general one last; NULL past the end. */
const cli_group *cli_command_group(const cli_command *command, size_t index);

/* Reads what follows the command's name. False, after saying why, on wrong usage. With --help or
 * --version, nothing is required. */
bool cli_args_parse(cli_args *args, const cli_command *command, char **words);
void cli_args_free(cli_args *args);

/* Adds a value. False, after saying why, if the flag does not take it. */
bool cli_args_add(cli_args *args, cli_given given);

/* A flag's last value, or NULL. Results live as long as `args`. */
const char *cli_value(const cli_args *args, const char *name);
bool cli_is(const cli_args *args, const char *name, const char *value);
bool cli_switch(const cli_args *args, const char *name);

/* All of a flag's values, ended by NULL. */
const char *const *cli_values(cli_args *args, const char *name);

/* "key=value" for each flag given in the groups that belong to `object`, ended by NULL. */
const char *const *cli_settings(cli_args *args, const char *object);

/* Zeroed memory that lives as long as `args`. Ends the program if there is none. */
void *cli_alloc(cli_args *args, size_t size);

/* A formatted text, a copy of a text, and "key=value", in such memory. */
char *cli_format(cli_args *args, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *cli_copy(cli_args *args, const char *text);
const char *cli_setting(cli_args *args, const char *key, const char *value);

#endif
