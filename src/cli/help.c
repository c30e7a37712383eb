#include <stdio.h>
#include <string.h>

#include "cli.h"

enum {
    WIDTH = 100,
    HELP_COLUMN = 32
};

const char cli_exit_statuses[] = "  2  wrong usage or unreadable input; nothing was touched\n"
                                 "  1  failed, perhaps partly applied\n"
                                 "  3  done, except for problems of severity error\n"
                                 "  4  a check found differences\n"
                                 "  0  done";

/* Goes on from `column`, with further lines indented, and returns the column reached. */
static int print_wrapped(const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text && *text++ == '\n')
            column = printf("\n%*s", indent, "") - 1;
    }
    return column;
}

static void print_flag(const cli_flag *flag)
{
    int column = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
    column += printf("--%s", flag->name);
    for (size_t i = 0; flag->choices && flag->choices[i]; i++)
        column += printf("%c%s", i ? '|' : ' ', flag->choices[i]);
    if (flag->value && !flag->choices)
        column += printf(" %s", flag->value);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    column = print_wrapped(flag->help, HELP_COLUMN, HELP_COLUMN);
    if (flag->repeats)
        print_wrapped("May be repeated.", column, HELP_COLUMN);
    putchar('\n');
}

static void print_example(const cli_example *example)
{
    printf("  # %s\n  clouddns %s\n", example->purpose, example->arguments);
}

void cli_print_help(const cli_command *command)
{
    printf("%s.\n\nUsage:\n", command->summary);
    for (const char *form = command->usage; *form;) {
        int length = (int)strcspn(form, "\n");
        printf("  clouddns %s %.*s\n", command->name, length, form);
        form += length + (form[length] != 0);
    }
    if (command->details) {
        putchar('\n');
        print_wrapped(command->details, 0, 0);
        putchar('\n');
    }
    if (command->examples)
        puts("\nExamples:");
    for (const cli_example *example = command->examples; example && example->purpose; example++)
        print_example(example);
    const cli_group *group;
    for (size_t i = 0; (group = cli_command_group(command, i)); i++) {
        printf("\n%s:\n", group->title);
        for (const cli_flag *flag = group->flags; flag->name; flag++)
            print_flag(flag);
    }
}

void cli_print_overview(void)
{
    puts("Keep your DNS records up to date, and change no other record.\n\n"
         "Usage:\n  clouddns COMMAND [FLAG...]\n  clouddns COMMAND --help\n  clouddns --version\n"
         "  clouddns --man | man -l -\n\n"
         "Commands:");
    for (size_t i = 0; cli_commands[i]; i++)
        printf("  %-14s%s\n", cli_commands[i]->name, cli_commands[i]->summary);
    puts("\nExamples:");
    for (size_t i = 0; i < 3 && cli_commands[i]; i++)
        if (cli_commands[i]->examples)
            print_example(cli_commands[i]->examples);
    printf("\nExit status, the first that applies:\n%s\n", cli_exit_statuses);
}
