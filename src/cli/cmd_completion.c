/* Writes shell completions from the tables of commands and flags. */
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "commands.h"

static void print_words(const char *const *words)
{
    for (size_t i = 0; words && words[i]; i++)
        printf("%s%s", i ? " " : "", words[i]);
}

static void each_flag(const cli_command *command, void (*print)(const cli_flag *))
{
    const cli_group *group;
    for (size_t i = 0; (group = cli_command_group(command, i)); i++)
        for (const cli_flag *flag = group->flags; flag->name; flag++)
            print(flag);
}

static bool takes_path(const cli_flag *flag)
{
    return flag->value && (strcmp(flag->value, "FILE") == 0 || strcmp(flag->value, "PLAN") == 0);
}

static void print_bash_value(const cli_flag *flag)
{
    if (!flag->value)
        return;
    printf("        --%s", flag->name);
    if (flag->letter)
        printf(" | -%c", flag->letter);
    if (takes_path(flag)) {
        puts(") compopt -o default 2>/dev/null ;;");
        return;
    }
    fputs(") words='", stdout);
    print_words(flag->choices);
    puts("' ;;");
}

static void print_bash_name(const cli_flag *flag)
{
    printf(" --%s", flag->name);
}

static void print_bash(void)
{
    puts("# shellcheck shell=bash\n"
         "_clouddns() {\n"
         "    local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
         "    # Bash splits --flag=value into three words.\n"
         "    [[ $typed == = ]] && typed=\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case $COMP_CWORD,${COMP_WORDS[1]} in");
    fputs("    1,*) words='--help --version", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("' ;;");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if ((*command)->verbs) {
            printf("    2,%s) words='", (*command)->name);
            print_words((*command)->verbs);
            puts("' ;;");
        }
        printf("    *,%s)\n        case $before in\n", (*command)->name);
        each_flag(*command, print_bash_value);
        fputs("        *) words='", stdout);
        each_flag(*command, print_bash_name);
        puts("' ;;\n        esac\n        ;;");
    }
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
         "}\n"
         "complete -F _clouddns clouddns");
}

/* The first sentence, for use between single quotes. */
static void print_zsh_text(const char *text)
{
    for (; *text && !(text[0] == '.' && (text[1] == ' ' || !text[1])); text++) {
        if (*text == '\'')
            fputs("'\\'", stdout);
        else if (strchr("[]:\\", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_zsh_option(const cli_flag *flag, const char *name, const char *joiner)
{
    printf(" \\\n            '%s%s%s[", flag->repeats ? "*" : "", name, flag->value ? joiner : "");
    print_zsh_text(flag->help);
    putchar(']');
    if (flag->value) {
        putchar(':');
        print_zsh_text(flag->value);
        fputs(flag->choices ? ":(" : takes_path(flag) ? ":_files" : ": ", stdout);
        print_words(flag->choices);
    }
    fputs(flag->value && flag->choices ? ")'" : "'", stdout);
}

static void print_zsh_flag(const cli_flag *flag)
{
    char name[64];
    snprintf(name, sizeof name, "--%s", flag->name);
    print_zsh_option(flag, name, "=");
    if (flag->letter)
        print_zsh_option(flag, (const char[]){'-', flag->letter, 0}, "");
}

static void print_zsh(void)
{
    puts("#compdef clouddns\n_clouddns() {\n    local -a known=(");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("        '%s:", (*command)->name);
        print_zsh_text((*command)->summary);
        puts("'");
    }
    puts("    )\n"
         "    if ((CURRENT == 2)); then\n"
         "        _describe command known\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("    %s)\n        _arguments", (*command)->name);
        if ((*command)->verbs) {
            fputs(" ':what:(", stdout);
            print_words((*command)->verbs);
            fputs(")'", stdout);
        }
        if ((*command)->operand)
            printf(" ':%s: '", (*command)->operand);
        each_flag(*command, print_zsh_flag);
        puts("\n        ;;");
    }
    puts(
        "    esac\n}\n"
        "if [[ $funcstack[1] == _clouddns ]]; then _clouddns; else compdef _clouddns clouddns; fi");
}

static int run(cli *call)
{
    if (strcmp(call->args.verb, "bash") == 0)
        print_bash();
    else
        print_zsh();
    return CLI_EXIT_OK;
}

const cli_command cli_completion_command = {
    .name = "completion",
    .summary = "Print the script that completes commands and flags in a shell",
    .usage = "bash|zsh",
    .examples = CLI_EXAMPLES({"Complete in every new bash", "completion bash >> ~/.bashrc"}),
    .verbs = CLI_WORDS("bash", "zsh"),
    .run = run,
};
