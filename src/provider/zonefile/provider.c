/* The provider that keeps each zone in an RFC 1035 file. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/os.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/record_type.h"
#include "provider/builtin.h"
#include "provider/zonefile/disk.h"
#include "provider/zonefile/edit.h"
#include "provider/zonefile/fields.h"
#include "provider/zonefile/folder.h"
#include "provider/zonefile/write.h"

enum {
    DIGEST_LENGTH = 26
};

typedef struct {
    cdns_arena arena;
    cdns_zone_folder folder;
    cdns_list name_servers; /* canonical; for new zones */
    bool is_private;
} zonefile;

/* One zone's file for the length of one operation. */
typedef struct {
    cdns_buf path;
    cdns_disk_file file;
    cdns_master master;
} open_zone;

#define CLOSED_ZONE ((open_zone){.file.descriptor = -1})

static clouddns_status read_name(const char *text, char out[CDNS_NAME_SIZE], clouddns_status if_bad,
                                 clouddns_error **err)
{
    const char *error = cdns_name_from_user(text, out);
    if (error == cdns_out_of_memory)
        return cdns_no_memory(err);
    return error ? cdns_fail(err, if_bad, "zonefile: \"%s\": %s", text, error) : CLOUDDNS_OK;
}

static clouddns_status load(const zonefile *self, const clouddns_context *context, const char *id,
                            const char *name, bool lock, open_zone *into, clouddns_error **err)
{
    CDNS_TRY(cdns_zone_folder_path(&self->folder, id, &into->path, err));
    CDNS_TRY(cdns_disk_open(&into->file, into->path.data, lock, context, err));
    CDNS_TRY(cdns_text_decode(&into->file.bytes, into->path.data, err));
    return cdns_master_parse(&into->master, name, into->path.data, cdns_buf_text(&into->file.bytes),
                             context, err);
}

static clouddns_status close_zone(open_zone *zone, clouddns_status status)
{
    cdns_master_free(&zone->master);
    cdns_disk_close(&zone->file);
    cdns_buf_free(&zone->path);
    return status;
}

/* `file` is NULL in a listing. A comment on the file's first line is the zone's comment. */
static clouddns_status describe(const zonefile *self, const char *id, const char *name,
                                const open_zone *file, clouddns_zones *into, clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list settings = {0};
    if (self->is_private)
        cdns_list_push(&settings, "private=true");
    const char *comment = file ? cdns_after(cdns_buf_text(&file->file.bytes), "; ") : NULL;
    if (comment)
        cdns_list_push(&settings, cdns_arena_printf(&arena, "comment=%.*s",
                                                    (int)strcspn(comment, "\r\n"), comment));
    const cdns_master_set *servers =
        file ? cdns_master_find(cdns_table_get(&file->master.nodes, name), "NS") : NULL;
    for (const cdns_master_record *each = servers ? servers->first : NULL; each; each = each->next)
        cdns_list_push(&settings, cdns_arena_printf(&arena, "name_server=%.*s",
                                                    (int)strlen(each->data) - 1, each->data));
    clouddns_status status =
        settings.failed ? cdns_no_memory(err)
                        : clouddns_zones_add(into, id, name, cdns_list_strings(&settings), err);
    cdns_list_free(&settings);
    cdns_arena_free(&arena);
    return status;
}

/* A file that cannot be read is listed too: its names must not fall back to a parent zone. */
static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list ids = {0};
    clouddns_status status =
        cdns_zone_folder_list(&((zonefile *)self)->folder, context, &arena, &ids, err);
    for (size_t i = 0; status == CLOUDDNS_OK && i < ids.count; i++) {
        char name[CDNS_NAME_SIZE];
        const char *id = ids.items[i];
        const char *error = cdns_name_from_user(id, name);
        if (error == cdns_out_of_memory)
            status = cdns_no_memory(err);
        else if (error)
            cdns_log(context, CLOUDDNS_LEVEL_WARNING,
                     "%s" CDNS_ZONE_FILE_ENDING " is ignored: it is not named after a zone", id);
        else
            status = describe(self, id, name, NULL, into, err);
    }
    cdns_list_free(&ids);
    cdns_arena_free(&arena);
    return status;
}

static clouddns_status get_zone(void *self, clouddns_context *context, const char *id,
                                clouddns_zones *into, clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    CDNS_TRY(read_name(id, name, CLOUDDNS_ERR_NOT_FOUND, err));
    open_zone zone = CLOSED_ZONE;
    clouddns_error *cause = NULL;
    clouddns_status status = load(self, context, id, name, false, &zone, &cause);
    struct stat entry;
    bool exists = cdns_zone_folder_names(&((zonefile *)self)->folder, id) ||
                  (zone.path.data && lstat(zone.path.data, &entry) == 0);
    if (cdns_status_is_fatal(status) || (status != CLOUDDNS_OK && !exists))
        return close_zone(&zone, cdns_error_pass(err, status, cause));
    /* A broken file is still a zone, which then fails alone when it is read. */
    clouddns_error_free(cause);
    return close_zone(&zone, describe(self, id, name, &zone, into, err));
}

static void write_new_zone(const zonefile *self, const clouddns_zone *wanted, cdns_buf *text)
{
    const char *name = clouddns_zone_name(wanted);
    const char *comment = clouddns_zone_setting(wanted, "comment");
    if (comment) {
        cdns_buf_add(text, "; ");
        cdns_buf_add_printable(text, comment);
        cdns_buf_add_char(text, '\n');
    }
    cdns_buf_add(text, "$ORIGIN ");
    cdns_field_add_name(text, name);
    cdns_buf_add(text, "\n$TTL 3600\n@ IN SOA ");
    cdns_field_add_name(text, self->name_servers.items[0]);
    cdns_buf_add(text, " hostmaster 1 7200 900 1209600 300\n");
    CDNS_EACH (const char, server, &self->name_servers) {
        cdns_buf_add(text, "@ IN NS ");
        cdns_field_add_name(text, server);
        cdns_buf_add_char(text, '\n');
    }
}

/* A folder holds one zone of each name, so a second call finds the first one's file. */
static clouddns_status create_zone(void *closure, clouddns_context *context,
                                   const clouddns_zone *wanted, clouddns_zones *into,
                                   clouddns_error **err)
{
    const zonefile *self = closure;
    const char *name = clouddns_zone_name(wanted);
    if (clouddns_zone_is_private(wanted) != self->is_private)
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "%s cannot be made here: that needs zonefile:private=%s", name,
                         self->is_private ? "false" : "true");
    if (clouddns_zone_network_count(wanted))
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "%s: a zone file has no networks", name);
    cdns_buf path = {0};
    cdns_buf text = {0};
    write_new_zone(self, wanted, &text);
    clouddns_status status =
        text.failed ? cdns_no_memory(err) : cdns_zone_folder_path(&self->folder, name, &path, err);
    if (status == CLOUDDNS_OK)
        status = cdns_disk_create(path.data, &text, err);
    cdns_buf_free(&path);
    cdns_buf_free(&text);
    return status == CLOUDDNS_OK ? get_zone(closure, context, name, into, err) : status;
}

static clouddns_status check_empty(const open_zone *zone, clouddns_error **err)
{
    CDNS_EACH (const cdns_master_record, record, &zone->master.records) {
        const cdns_master_set *set = record->set;
        if (!cdns_equal(set->node->name, zone->master.zone) ||
            !(cdns_equal(set->type, "SOA") || cdns_equal(set->type, "NS")))
            return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "%s still holds %s %s", zone->path.data,
                             set->node->name, set->type);
    }
    return CLOUDDNS_OK;
}

static clouddns_status delete_zone(void *self, clouddns_context *context,
                                   const clouddns_zone *which, clouddns_error **err)
{
    const char *id = clouddns_zone_id(which);
    if (cdns_zone_folder_names(&((zonefile *)self)->folder, id))
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "zonefile: the setting `file` names the file of %s, so it is not removed",
                         id);
    open_zone zone = CLOSED_ZONE;
    clouddns_status status = load(self, context, id, clouddns_zone_name(which), true, &zone, err);
    if (status == CLOUDDNS_OK)
        status = check_empty(&zone, err);
    if (status == CLOUDDNS_OK)
        status = cdns_disk_remove(&zone.file, err);
    return close_zone(&zone, status);
}

/* One page holds the whole file, so a listing is always of one version. */
static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    const clouddns_zone *which = clouddns_page_zone(page);
    open_zone zone = CLOSED_ZONE;
    clouddns_status status =
        load(self, context, clouddns_zone_id(which), clouddns_zone_name(which), false, &zone, err);
    const cdns_master_set *unknown = zone.master.unknown;
    if (status == CLOUDDNS_OK && unknown)
        cdns_log(context, CLOUDDNS_LEVEL_WARNING,
                 "%s: %s has a record of the unknown type %s; such records are kept as they are",
                 zone.path.data, unknown->node->name, unknown->type);
    if (status == CLOUDDNS_OK)
        status = cdns_master_copy_all(&zone.master, context, clouddns_page_records(page), err);
    return close_zone(&zone, status);
}

static clouddns_status apply(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    const clouddns_zone *which = clouddns_batch_zone(batch);
    open_zone zone = CLOSED_ZONE;
    cdns_list appended = {0};
    cdns_buf text = {0};
    clouddns_status status =
        load(self, context, clouddns_zone_id(which), clouddns_zone_name(which), true, &zone, err);
    if (status == CLOUDDNS_OK)
        status = cdns_master_edit(&zone.master, context, batch, &appended, err);
    if (status == CLOUDDNS_OK)
        status = cdns_master_write(&zone.master, context, &appended, &text, err);
    if (status == CLOUDDNS_OK)
        status = cdns_disk_replace(&zone.file, &text, err);
    cdns_buf_free(&text);
    cdns_list_free(&appended);
    return close_zone(&zone, status);
}

/* The digest sees an edit within one tick of the clock; the time sees a file that was put back as
 * it had been before a write of ours. */
static clouddns_status check_version(const cdns_disk_file *file, clouddns_page *page,
                                     clouddns_error **err)
{
    char digest[DIGEST_LENGTH + 1];
    cdns_digest(cdns_buf_text(&file->bytes), file->bytes.length, DIGEST_LENGTH, digest);
    cdns_buf version = {0};
    cdns_buf_printf(&version, "%s %" PRIu64 " %" PRId64, digest, (uint64_t)file->info.st_ino,
                    cdns_file_change_time(&file->info));
    const char *cursor = clouddns_page_cursor(page);
    clouddns_status status = cdns_buf_check(&version, err);
    if (status == CLOUDDNS_OK && cursor && !cdns_equal(cursor, version.data))
        status = cdns_fail(err, CLOUDDNS_ERR_STALE, "%s has changed", file->path);
    if (status == CLOUDDNS_OK)
        status = clouddns_page_set_next(page, version.data, err);
    cdns_buf_free(&version);
    return status;
}

static clouddns_status read_changes(void *self, clouddns_context *context, clouddns_page *page,
                                    clouddns_error **err)
{
    open_zone zone = CLOSED_ZONE;
    clouddns_status status = cdns_zone_folder_path(
        &((zonefile *)self)->folder, clouddns_zone_id(clouddns_page_zone(page)), &zone.path, err);
    if (status == CLOUDDNS_OK)
        status = cdns_disk_open(&zone.file, zone.path.data, false, context, err);
    if (status == CLOUDDNS_OK)
        status = check_version(&zone.file, page, err);
    return close_zone(&zone, status);
}

static void destroy(void *closure)
{
    zonefile *self = closure;
    cdns_list_free(&self->name_servers);
    cdns_zone_folder_free(&self->folder);
    cdns_arena_free(&self->arena);
    free(self);
}

static clouddns_status configure(zonefile *self, const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {"dir", "file", "private", "name_server", NULL};
    CDNS_TRY(cdns_settings_check(settings, keys, "zonefile", err));
    CDNS_TRY(cdns_settings_bool(settings, "private", &self->is_private, err));
    CDNS_TRY(cdns_zone_folder_init(&self->folder, settings, &self->arena, err));
    const char *server;
    for (size_t i = 0; (server = cdns_settings_nth(settings, "name_server", i)); i++) {
        char name[CDNS_NAME_SIZE];
        CDNS_TRY(read_name(server, name, CLOUDDNS_ERR_INVALID, err));
        cdns_list_push(&self->name_servers, cdns_arena_strdup(&self->arena, name));
    }
    if (!self->name_servers.count)
        cdns_list_push(&self->name_servers, "localhost");
    return !self->name_servers.failed ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status cdns_zonefile_open(const cdns_opening *opening, clouddns_provider **out,
                                   clouddns_error **err)
{
    static const clouddns_dns_ops dns = {.size = sizeof dns,
                                         .list_zones = list_zones,
                                         .read_page = read_page,
                                         .apply = apply,
                                         .get_zone = get_zone,
                                         .create_zone = create_zone,
                                         .read_changes = read_changes,
                                         .delete_zone = delete_zone};
    static const clouddns_provider_ops ops = {.size = sizeof ops, .dns = &dns, .destroy = destroy};
    /* A record's data holds 65,535 bytes, and must fit an answer. */
    static const char *const capabilities[] = {(CDNS_ALL_TYPES), "local=true",
                                               "max_value_bytes=64000", NULL};
    zonefile *self = calloc(1, sizeof *self);
    if (!self)
        return cdns_no_memory(err);
    clouddns_status status = configure(self, opening->settings, err);
    if (status != CLOUDDNS_OK) {
        destroy(self);
        return status;
    }
    return clouddns_provider_new("zonefile", &ops, self, capabilities, out, err);
}
