/* `plan --save` and `apply --plan`. */
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "flags.h"

bool cli_save_plan(cli *call, const clouddns_plan *plan, const char *path)
{
    char *text;
    bool saved = clouddns_plan_save(plan, &text, &call->error) == CLOUDDNS_OK &&
                 cli_write_file(call, path, text);
    clouddns_string_free(text);
    return saved;
}

static bool has_key_of(const char *const *settings, const char *setting)
{
    for (; *settings; settings++)
        if (strncmp(*settings, setting, strcspn(setting, "=") + 1) == 0)
            return true;
    return false;
}

/* The flags, and the plan's settings for which no flag is given. NULL on wrong usage. */
static const char *const *settings_for(cli *call, const clouddns_plan *plan)
{
    const char *const *given = cli_settings(&call->args, "sync");
    size_t count = 0;
    while (given[count])
        count++;
    const char **settings =
        cli_alloc(&call->args, (count + clouddns_plan_setting_count(plan) + 1) * sizeof *settings);
    memcpy(settings, given, count * sizeof *settings);
    const char *setting;
    for (size_t i = 0; (setting = clouddns_plan_setting(plan, i)); i++) {
        bool lifts_limit = has_key_of(CLI_WORDS("allow_mass_delete="), setting);
        if (has_key_of(given, setting) || (lifts_limit && has_key_of(given, "max_delete=")))
            continue;
        /* Without markers nothing proves that a record is ours, so the file alone may not ask for
         * it. */
        if (strcmp(setting, "registry=none") == 0) {
            cli_usage_error(
                call->args.command,
                "the plan was made with --registry none, and may delete records that no "
                "marker claims; pass --registry none again");
            return NULL;
        }
        settings[count++] = setting;
    }
    return settings;
}

/* An input in the variables or the configuration file is meant for the other runs. */
static bool names_an_input(const cli *call)
{
    for (size_t i = 0; i < call->args.count; i++) {
        const cli_given *given = &call->args.given[i];
        const char *object = given->group->object ? given->group->object : "";
        if (!given->origin && strcmp(given->value, "false") != 0 &&
            (strcmp(object, "source") == 0 || strcmp(object, "cluster") == 0))
            return true;
    }
    return false;
}

int cli_apply_saved_plan(cli *call, const char *path)
{
    if (names_an_input(call))
        return cli_usage_error(call->args.command,
                               "--plan holds all the changes, so it goes with no other input");
    char *text = cli_read_file(path);
    if (!text)
        return CLI_EXIT_USAGE;
    clouddns_plan *saved;
    clouddns_error *cause = NULL;
    clouddns_status status = clouddns_plan_load(text, &saved, &cause);
    free(text);
    if (status != CLOUDDNS_OK) {
        cli_log(CLOUDDNS_LEVEL_ERROR, "%s: %s; \"clouddns plan --save FILE\" saves a plan", path,
                clouddns_error_message(cause));
        clouddns_error_free(cause);
        return cli_exit_status(status);
    }
    clouddns_sync *sync = NULL;
    clouddns_plan *report = NULL;
    call->sync_settings = settings_for(call, saved);
    status = call->sync_settings ? cli_open_sync(call, clouddns_plan_owner(saved), &sync)
                                 : CLOUDDNS_ERR_INVALID;
    if (status == CLOUDDNS_OK)
        status = clouddns_sync_apply_plan(sync, call->context, saved, &report, &call->error);
    if (!cli_save_undo(call, sync, report))
        status = CLOUDDNS_ERR_IO;
    clouddns_sync_free(sync);
    clouddns_plan_free(saved);
    int exit_status = cli_report_plan(call, status, report);
    clouddns_plan_free(report);
    return exit_status;
}
