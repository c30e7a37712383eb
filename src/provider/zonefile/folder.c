#include "provider/zonefile/folder.h"

#include <dirent.h>
#include <errno.h>

#include "base/context.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/name.h"
#include "provider/zonefile/disk.h"

typedef struct {
    const char *zone;
    const char *file;
} named_file;

static const char *file_of(const cdns_zone_folder *folder, const char *id)
{
    CDNS_EACH (const named_file, named, &folder->named_files)
        if (cdns_equal(named->zone, id))
            return named->file;
    return NULL;
}

static bool is_named_file(const cdns_zone_folder *folder, const char *file)
{
    CDNS_EACH (const named_file, named, &folder->named_files)
        if (cdns_equal(named->file, file))
            return true;
    return false;
}

static clouddns_status add_named_file(cdns_zone_folder *folder, const char *setting,
                                      cdns_arena *arena, clouddns_error **err)
{
    const char *colon = strchr(setting, ':');
    if (!colon || !colon[1])
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "zonefile: file is \"%s\"; use ZONE:FILE, such as example.com:db.example.com", setting);
    char name[CDNS_NAME_SIZE];
    const char *text = cdns_arena_strndup(arena, setting, (size_t)(colon - setting));
    const char *error = text ? cdns_name_from_user(text, name) : cdns_out_of_memory;
    if (error == cdns_out_of_memory)
        return cdns_no_memory(err);
    if (!error && (file_of(folder, name) || is_named_file(folder, colon + 1)))
        error = "each zone needs one file of its own";
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "zonefile: file \"%s\": %s", setting, error);
    named_file named = {cdns_arena_strdup(arena, name), cdns_arena_strdup(arena, colon + 1)};
    return cdns_list_add(&folder->named_files,
                         arena->failed ? NULL : cdns_arena_copy(arena, &named, sizeof named), err);
}

clouddns_status cdns_zone_folder_init(cdns_zone_folder *folder, const char *const *settings,
                                      cdns_arena *arena, clouddns_error **err)
{
    const char *path = cdns_settings_get(settings, "dir");
    if (path ? !*path : !cdns_settings_get(settings, "file"))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "zonefile needs the folder of its files, as in zonefile:dir=zones");
    folder->path = cdns_arena_strdup(arena, path);
    const char *setting;
    for (size_t i = 0; (setting = cdns_settings_nth(settings, "file", i)); i++)
        CDNS_TRY(add_named_file(folder, setting, arena, err));
    return arena->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_zone_folder_free(cdns_zone_folder *folder)
{
    cdns_list_free(&folder->named_files);
}

bool cdns_zone_folder_names(const cdns_zone_folder *folder, const char *id)
{
    return file_of(folder, id) != NULL;
}

clouddns_status cdns_zone_folder_path(const cdns_zone_folder *folder, const char *id,
                                      cdns_buf *path, clouddns_error **err)
{
    const char *file = file_of(folder, id);
    if (!file && !folder->path)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND,
                         "zonefile has no file for %s; add dir or file", id);
    if (!file && (!*id || *id == '.' || strchr(id, '/')))
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "no zone file can be named after \"%s\"", id);
    if (folder->path && !cdns_after(file, "/"))
        cdns_buf_printf(path, "%s%s", folder->path, cdns_ends_with(folder->path, "/") ? "" : "/");
    cdns_buf_printf(path, "%s%s", file ? file : id, file ? "" : CDNS_ZONE_FILE_ENDING);
    return cdns_buf_check(path, err);
}

/* Sets *other to the name of a file that is not a zone's. */
static clouddns_status read_folder(const cdns_zone_folder *folder, cdns_arena *arena,
                                   cdns_list *ids, const char **other, clouddns_error **err)
{
    DIR *entries = opendir(folder->path);
    if (!entries)
        return cdns_disk_fail("list the zone files in", folder->path, err);
    const struct dirent *entry;
    for (errno = 0; (entry = readdir(entries)); errno = 0) {
        const char *file = entry->d_name;
        if (*file == '.' || is_named_file(folder, file))
            continue;
        if (cdns_ends_with(file, CDNS_ZONE_FILE_ENDING))
            cdns_list_push(
                ids, cdns_arena_strndup(arena, file, strlen(file) - strlen(CDNS_ZONE_FILE_ENDING)));
        else if (!*other || strcmp(file, *other) < 0)
            *other = cdns_arena_strdup(arena, file);
    }
    clouddns_status status = errno ? cdns_disk_fail("list", folder->path, err) : CLOUDDNS_OK;
    closedir(entries);
    return status;
}

clouddns_status cdns_zone_folder_list(cdns_zone_folder *folder, const clouddns_context *context,
                                      cdns_arena *arena, cdns_list *ids, clouddns_error **err)
{
    const char *other = NULL;
    if (folder->path)
        CDNS_TRY(read_folder(folder, arena, ids, &other, err));
    CDNS_EACH (const named_file, named, &folder->named_files)
        cdns_list_push(ids, named->zone);
    if (ids->failed || arena->failed)
        return cdns_no_memory(err);
    cdns_list_sort_unique(ids);
    if (other && ids->count == 0 && !folder->warned)
        cdns_log(context, CLOUDDNS_LEVEL_WARNING,
                 "%s has files such as %s, but none is named ZONE" CDNS_ZONE_FILE_ENDING
                 "; rename them, or name each in the provider's settings as file=ZONE:FILE",
                 folder->path, other);
    folder->warned = other && ids->count == 0;
    return CLOUDDNS_OK;
}
