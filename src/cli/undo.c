/* `apply --save-undo`. */
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"
#include "flags.h"

bool cli_can_save_undo(cli *call)
{
    const char *path = cli_value(&call->args, "save-undo");
    if (!path)
        return true;
    struct stat file;
    bool exists = stat(path, &file) == 0;
    const char *why = NULL;
    if (!*path || strcmp(path, "-") == 0 || (exists && S_ISDIR(file.st_mode)) ||
        path[strlen(path) - 1] == '/')
        why = "it needs the name of a file";
    else if (access(exists && !S_ISREG(file.st_mode) ? path : dirname(cli_copy(&call->args, path)),
                    W_OK) != 0)
        why = strerror(errno);
    if (why)
        cli_usage_error(call->args.command, "--save-undo cannot write \"%s\": %s", path, why);
    return !why && cli_check_output_file(call, "save-undo");
}

/* Repeating a wrong command must not destroy the plan that undoes its first run. */
static void keep_earlier_plan(cli *call, const char *path)
{
    struct stat file;
    char *text = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? cli_read_file(path) : NULL;
    clouddns_plan *earlier = NULL;
    if (text && clouddns_plan_load(text, &earlier, NULL) == CLOUDDNS_OK &&
        !clouddns_plan_is_empty(earlier)) {
        size_t size = strlen(path) + sizeof ".old";
        char *copy = cli_alloc(&call->args, size);
        snprintf(copy, size, "%s.old", path);
        if (cli_write_file(call, copy, text))
            cli_log(CLOUDDNS_LEVEL_WARNING, "%s held an earlier plan, which is now in %s", path,
                    copy);
    }
    clouddns_plan_free(earlier);
    free(text);
}

bool cli_save_undo(cli *call, const clouddns_sync *sync, const clouddns_plan *report)
{
    const char *path = cli_value(&call->args, "save-undo");
    if (!path || !report)
        return true;
    keep_earlier_plan(call, path);
    clouddns_plan *undo;
    bool saved = clouddns_sync_plan_undo(sync, report, &undo, &call->error) == CLOUDDNS_OK &&
                 cli_save_plan(call, undo, path);
    clouddns_plan_free(undo);
    return saved;
}
