/* Writes the man page from the tables of commands and flags. */
#include <stdio.h>
#include <string.h>

#include "cli.h"

static void print_escaped(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (strchr(".'", text[i]) && (i == 0 || text[i - 1] == '\n'))
            fputs("\\&", stdout);
        if (text[i] == '\\')
            fputs("\\e", stdout);
        else if (text[i] == '-')
            fputs("\\-", stdout);
        else if (text[i] != '\n' || (i > 0 && text[i - 1] != '\n'))
            putchar(text[i]);
    }
}

static void print_text(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_escaped(text, strlen(text));
    fputs(after, stdout);
}

static void print_flag(const cli_flag *flag)
{
    puts(".TP");
    if (flag->letter)
        printf("\\fB\\-%c\\fR, ", flag->letter);
    print_text("\\fB\\-\\-", flag->name, "\\fR");
    for (size_t i = 0; flag->choices && flag->choices[i]; i++)
        print_text(i ? "|" : " ", flag->choices[i], "");
    if (flag->value && !flag->choices)
        print_text(" \\fI", flag->value, "\\fR");
    print_text("\n", flag->help, flag->repeats ? " May be repeated.\n" : "\n");
}

static void print_flags(const cli_group *group)
{
    for (const cli_flag *flag = group->flags; flag->name; flag++)
        print_flag(flag);
}

/* The commands that take a group: how many, and the first. */
static size_t count_users(const cli_group *group, const cli_command **first)
{
    size_t count = 0;
    const cli_group *each;
    for (const cli_command *const *command = cli_commands; *command; command++)
        for (size_t i = 0; (each = cli_command_group(*command, i)); i++)
            if (each == group && count++ == 0)
                *first = *command;
    return count;
}

static void print_command(const cli_command *command)
{
    print_text(".SS ", command->name, "\n.nf\n");
    for (const char *form = command->usage; *form;) {
        size_t length = strcspn(form, "\n");
        print_text("\\fBclouddns ", command->name, "\\fR ");
        print_escaped(form, length);
        putchar('\n');
        form += length + (form[length] != 0);
    }
    print_text(".fi\n.PP\n", command->summary, ".\n");
    if (command->details)
        print_text("", command->details, "\n");
    const cli_group *group;
    const cli_command *first;
    const char *joiner = "It takes the flags under ";
    for (size_t i = 0; (group = cli_command_group(command, i)); i++)
        if (count_users(group, &first) > 1) {
            print_text(joiner, group->title, "");
            joiner = ", ";
        }
    puts(".");
    for (size_t i = 0; (group = cli_command_group(command, i)); i++)
        if (count_users(group, &first) == 1)
            print_flags(group);
    for (const cli_example *example = command->examples; example && example->purpose; example++) {
        print_text(".PP\n", example->purpose, ":\n.RS\n.nf\n");
        print_text("clouddns ", example->arguments, "\n.fi\n.RE\n");
    }
}

static void print_shared_flags(const cli_command *command)
{
    const cli_group *group;
    const cli_command *first = NULL;
    for (size_t i = 0; (group = cli_command_group(command, i)); i++)
        if (count_users(group, &first) > 1 && first == command) {
            print_text(".SS ", group->title, "\n");
            print_flags(group);
        }
}

void cli_print_manual(void)
{
    printf(".TH CLOUDDNS 1 2026-12-25 \"clouddns %s\"\n", clouddns_version());
    puts(
        ".nh\n.ad l\n.SH NAME\nclouddns \\- keep your DNS records up to date\n"
        ".SH SYNOPSIS\n\\fBclouddns\\fR \\fICOMMAND\\fR [\\fIFLAG\\fR...]\n"
        ".SH DESCRIPTION\n"
        "Makes Route 53, Cloud DNS or zone files agree with endpoint files or Kubernetes objects.\n"
        "It changes only the records that its ownership markers claim, and removes none on doubt.\n"
        ".SH COMMANDS");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_command(*command);
    puts(".SH FLAGS");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_shared_flags(*command);
    print_text(".SH EXIT STATUS\nThe first that applies:\n.PP\n.nf\n", cli_exit_statuses,
               "\n.fi\n");
    puts(".SH SEE ALSO\nThe manual, installed in share/doc/clouddns.");
}
