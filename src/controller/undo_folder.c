#include "controller/undo_folder.h"

#include <clouddns/saved.h>
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/context.h"
#include "base/os.h"
#include "base/settings.h"
#include "base/text.h"

enum {
    DEFAULT_MAX_BYTES = 16 << 20,
    BLOCK_BYTES = 4096, /* a file takes whole blocks of the disk */
};

clouddns_status cdns_undo_folder_configure(cdns_undo_folder *folder, const char *const *settings,
                                           clouddns_error **err)
{
    const char *path = cdns_settings_get(settings, "undo_folder");
    folder->max_bytes = DEFAULT_MAX_BYTES;
    CDNS_TRY(cdns_settings_uint(settings, "undo_max_bytes", INT64_MAX, &folder->max_bytes, err));
    if (folder->max_bytes < BLOCK_BYTES)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`undo_max_bytes` must be at least %d",
                         BLOCK_BYTES);
    folder->path = path ? strdup(path) : NULL;
    return path && !folder->path ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status cannot_write(const char *path, clouddns_status status, clouddns_error **err)
{
    char why[CDNS_ERRNO_SIZE];
    return cdns_fail(err, status, "cannot write to %s: %s", path, cdns_errno_text(errno, why));
}

clouddns_status cdns_undo_folder_prepare(const cdns_undo_folder *folder, clouddns_error **err)
{
    struct stat found;
    if (!folder->path || mkdir(folder->path, 0777) == 0)
        return CLOUDDNS_OK;
    bool exists = errno == EEXIST && stat(folder->path, &found) == 0;
    if (exists && !S_ISDIR(found.st_mode))
        errno = ENOTDIR;
    else if (exists && access(folder->path, W_OK | X_OK) == 0)
        return CLOUDDNS_OK;
    return cannot_write(folder->path, CLOUDDNS_ERR_INVALID, err);
}

static uint64_t size_on_disk(uint64_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

/* Removes the oldest plans, and what a crash left of one, until `needed` more bytes fit. */
static clouddns_status make_room(const cdns_undo_folder *folder, uint64_t needed,
                                 clouddns_error **err)
{
    cdns_buf pattern = {0};
    for (const char *at = folder->path; *at; at++)
        cdns_buf_printf(&pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    cdns_buf_add(&pattern, "/undo-????????T??????.???Z-????.json*");
    glob_t found = {0};
    bool failed = pattern.failed || glob(pattern.data, 0, NULL, &found) == GLOB_NOSPACE;
    for (size_t i = failed ? 0 : found.gl_pathc; i > 0; i--) {
        struct stat file;
        if (stat(found.gl_pathv[i - 1], &file) == 0)
            needed += size_on_disk((uint64_t)file.st_size);
        if (needed > folder->max_bytes)
            unlink(found.gl_pathv[i - 1]);
    }
    globfree(&found);
    cdns_buf_free(&pattern);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* Names sort by time. The random part lets replicas share a folder. */
static void add_file_name(cdns_buf *path, const cdns_undo_folder *folder)
{
    struct timespec now = {0};
    struct tm parts = {0};
    char stamp[32];
    uint16_t random;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    (void)strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%S", &parts);
    cdns_random(&random, sizeof random, NULL);
    cdns_buf_printf(path, "%s/undo-%s.%03ldZ-%04x.json", folder->path, stamp, now.tv_nsec / 1000000,
                    random);
}

/* It gets its name only when it is complete. */
static clouddns_status write_file(const char *path, const char *text, clouddns_error **err)
{
    cdns_buf partial = {0};
    cdns_buf_printf(&partial, "%s.partial", path);
    CDNS_TRY(cdns_buf_check(&partial, err));
    FILE *file = fopen(partial.data, "wxe");
    bool written = file && fwrite(text, strlen(text), 1, file) == 1;
    written = file && fclose(file) == 0 && written && rename(partial.data, path) == 0;
    clouddns_status status = written ? CLOUDDNS_OK : cannot_write(path, CLOUDDNS_ERR_IO, err);
    if (status)
        unlink(partial.data);
    cdns_buf_free(&partial);
    return status;
}

static clouddns_status store(const cdns_undo_folder *folder, const clouddns_context *context,
                             const char *text, clouddns_error **err)
{
    uint64_t size = size_on_disk(strlen(text));
    if (size > folder->max_bytes)
        return cdns_fail(err, CLOUDDNS_ERR_IO, "it takes %" PRIu64 " bytes; raise `undo_max_bytes`",
                         size);
    CDNS_TRY(make_room(folder, size, err));
    cdns_buf path = {0};
    add_file_name(&path, folder);
    clouddns_status status = path.failed ? cdns_no_memory(err) : write_file(path.data, text, err);
    if (!status)
        cdns_log(context, CLOUDDNS_LEVEL_INFO, "%s undoes this cycle", path.data);
    cdns_buf_free(&path);
    return status;
}

void cdns_undo_folder_add(const cdns_undo_folder *folder, const clouddns_context *context,
                          const clouddns_sync *sync, const clouddns_plan *report)
{
    if (!folder->path || !clouddns_plan_change_count(report))
        return;
    clouddns_plan *undo = NULL;
    char *text = NULL;
    clouddns_error *cause = NULL;
    if (!clouddns_sync_plan_undo(sync, report, &undo, &cause) && !clouddns_plan_is_empty(undo) &&
        !clouddns_plan_save(undo, &text, &cause))
        store(folder, context, text, &cause);
    if (cause)
        cdns_log(context, CLOUDDNS_LEVEL_WARNING, "no undo plan is kept for this cycle: %s",
                 clouddns_error_message(cause));
    clouddns_error_free(cause);
    clouddns_string_free(text);
    clouddns_plan_free(undo);
}
