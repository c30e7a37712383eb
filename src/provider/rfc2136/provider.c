/* The provider for name servers that take dynamic updates, such as BIND and Knot. */
#include "base/settings.h"
#include "base/text.h"
#include "provider/rfc2136/update.h"
#include "provider/rfc2136/wait.h"

enum {
    DEFAULT_FULL_TRANSFER_MS = 60 * 60 * 1000
};

typedef struct {
    cdns_rfc2136_client client;
    cdns_arena arena;
    cdns_list zones;       /* of cdns_rfc2136_zone */
    cdns_table by_name;    /* the same */
    cdns_list secondaries; /* of cdns_name_server */
    uint64_t secondary_port;
    uint64_t full_transfer_ms;
    bool is_private;
} rfc2136;

static clouddns_status find_zone(const rfc2136 *self, const char *id, cdns_rfc2136_zone **out,
                                 clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    *out = cdns_name_from_zone(id, name) ? NULL : cdns_table_get(&self->by_name, name);
    return *out ? CLOUDDNS_OK
                : cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "rfc2136: no `zone` names %s", id);
}

/* `ns` is the zone's first NS record, or NULL. */
static clouddns_status describe(const rfc2136 *self, const cdns_rfc2136_zone *zone,
                                const cdns_replica_rr *ns, clouddns_zones *into,
                                clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list settings = {0};
    if (self->is_private)
        cdns_list_push(&settings, "private=true");
    for (; ns && ns->type == LDNS_RR_TYPE_NS; ns = ns->next)
        cdns_list_push(&settings, cdns_arena_printf(&arena, "name_server=%.*s",
                                                    (int)strlen(ns->value) - 1, ns->value));
    clouddns_status status =
        settings.failed
            ? cdns_no_memory(err)
            : clouddns_zones_add(into, zone->name, zone->name, cdns_list_strings(&settings), err);
    cdns_list_free(&settings);
    cdns_arena_free(&arena);
    return status;
}

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    (void)context;
    CDNS_EACH (const cdns_rfc2136_zone, zone, &((rfc2136 *)self)->zones)
        CDNS_TRY(describe(self, zone, NULL, into, err));
    return CLOUDDNS_OK;
}

/* A zone that cannot be transferred is still a zone, which then fails alone when it is read. */
static clouddns_status get_zone(void *self, clouddns_context *context, const char *id,
                                clouddns_zones *into, clouddns_error **err)
{
    cdns_rfc2136_zone *zone;
    CDNS_TRY(find_zone(self, id, &zone, err));
    CDNS_TRY(cdns_lock_acquire(&zone->lock, context, err));
    clouddns_error *cause = NULL;
    clouddns_status status =
        zone->origin ? CLOUDDNS_OK : cdns_rfc2136_refresh(zone, context, &cause);
    if (!cdns_status_is_fatal(status)) {
        cdns_error_clear(&cause);
        status = describe(
            self, zone, cdns_replica_find(&zone->replica, zone->name, LDNS_RR_TYPE_NS), into, err);
    }
    cdns_lock_release(&zone->lock);
    return cdns_error_pass(err, status, cause);
}

/* Whether a read can be served without asking the server. */
static bool is_current(const cdns_rfc2136_zone *zone, bool continues_listing)
{
    return zone->origin && !zone->updated &&
           (continues_listing || cdns_now() < zone->current_until);
}

static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    cdns_rfc2136_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(clouddns_page_zone(page)), &zone, err));
    CDNS_TRY(cdns_lock_acquire(&zone->lock, context, err));
    clouddns_status status = is_current(zone, clouddns_page_cursor(page) != NULL)
                                 ? CLOUDDNS_OK
                                 : cdns_rfc2136_refresh(zone, context, err);
    if (!status)
        status = cdns_replica_read_page(&zone->replica, page, err);
    cdns_lock_release(&zone->lock);
    return status;
}

static clouddns_status read_changes(void *self, clouddns_context *context, clouddns_page *page,
                                    clouddns_error **err)
{
    cdns_rfc2136_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(clouddns_page_zone(page)), &zone, err));
    CDNS_TRY(cdns_lock_acquire(&zone->lock, context, err));
    /* After many changes the library starts again, with no cursor, and reads the whole replica. */
    const char *cursor = clouddns_page_cursor(page);
    bool starts_again = !cursor && zone->found_changes && is_current(zone, false);
    uint32_t serial = zone->serial;
    clouddns_status status =
        starts_again ? CLOUDDNS_OK : cdns_rfc2136_refresh_for_reads(zone, context, err);
    if (!status)
        status = cdns_replica_read_changes(&zone->replica, page, err);
    zone->found_changes = cursor && (status == CLOUDDNS_ERR_STALE || zone->serial != serial);
    cdns_lock_release(&zone->lock);
    return status;
}

static clouddns_status apply(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    cdns_rfc2136_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(clouddns_batch_zone(batch)), &zone, err));
    return cdns_rfc2136_update(zone, context, batch, err);
}

static clouddns_status wait_for_update(void *closure, clouddns_context *context,
                                       const clouddns_zone *which, const char *token,
                                       clouddns_error **err)
{
    (void)token;
    const rfc2136 *self = closure;
    cdns_rfc2136_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(which), &zone, err));
    return cdns_rfc2136_wait(zone, context, &self->secondaries, self->secondary_port, err);
}

static void destroy(void *closure)
{
    rfc2136 *self = closure;
    CDNS_EACH (cdns_rfc2136_zone, zone, &self->zones) {
        cdns_replica_clear(&zone->replica);
        cdns_lock_destroy(&zone->lock);
    }
    cdns_list_free(&self->zones);
    cdns_table_free(&self->by_name);
    cdns_list_free(&self->secondaries);
    cdns_rfc2136_client_clear(&self->client);
    cdns_arena_free(&self->arena);
    free(self);
}

static clouddns_status add_zone(rfc2136 *self, const char *text, clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_user(text, name);
    if (error == cdns_out_of_memory)
        return cdns_no_memory(err);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "rfc2136: the zone \"%s\": %s", text, error);
    if (cdns_table_get(&self->by_name, name))
        return CLOUDDNS_OK;
    cdns_rfc2136_zone *zone = cdns_table_obtain(&self->by_name, &self->arena, name, sizeof *zone);
    if (!zone)
        return cdns_no_memory(err);
    zone->client = &self->client;
    zone->full_transfer_ms = self->full_transfer_ms;
    CDNS_TRY(cdns_lock_init(&zone->lock, err));
    if (cdns_list_push(&self->zones, zone))
        return CLOUDDNS_OK;
    cdns_lock_destroy(&zone->lock);
    return cdns_no_memory(err);
}

static clouddns_status configure(rfc2136 *self, const cdns_opening *opening, clouddns_error **err)
{
    static const char *const keys[] = {
        CDNS_RFC2136_CLIENT_KEYS, "zone",          "private", "secondary",
        "secondary_port",         "full_transfer", NULL};
    const char *const *settings = opening->settings;
    self->secondary_port = LDNS_PORT;
    self->full_transfer_ms = DEFAULT_FULL_TRANSFER_MS;
    CDNS_TRY(cdns_settings_check(settings, keys, "rfc2136", err));
    CDNS_TRY(cdns_settings_bool(settings, "private", &self->is_private, err));
    CDNS_TRY(
        cdns_settings_uint(settings, "secondary_port", UINT16_MAX, &self->secondary_port, err));
    CDNS_TRY(cdns_settings_duration(settings, "full_transfer", &self->full_transfer_ms, err));
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, "secondary", i)); i++)
        CDNS_TRY(cdns_name_server_parse("secondary", value, self->secondary_port, &self->arena,
                                        &self->secondaries, err));
    for (size_t i = 0; (value = cdns_settings_nth(settings, "zone", i)); i++)
        CDNS_TRY(add_zone(self, value, err));
    if (!self->zones.count)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "rfc2136: set `zone` once for each zone; a name server cannot list them");
    return cdns_rfc2136_client_init(&self->client, opening, err);
}

clouddns_status cdns_rfc2136_open(const cdns_opening *opening, clouddns_provider **out,
                                  clouddns_error **err)
{
    static const clouddns_dns_ops dns = {.size = sizeof dns,
                                         .list_zones = list_zones,
                                         .read_page = read_page,
                                         .apply = apply,
                                         .wait = wait_for_update,
                                         .get_zone = get_zone,
                                         .read_changes = read_changes};
    static const clouddns_provider_ops ops = {.size = sizeof ops, .dns = &dns, .destroy = destroy};
    rfc2136 *self = calloc(1, sizeof *self);
    if (!self)
        return cdns_no_memory(err);
    /* The limits keep an ordinary batch within one message. A larger one is rejected, and split. */
    cdns_list capabilities = {0};
    cdns_list_push(&capabilities, "read_name=true");
    cdns_list_push(&capabilities, "concurrent=true");
    cdns_list_push(&capabilities,
                   cdns_arena_printf(&self->arena, "page_size=%d", CDNS_REPLICA_PAGE_NAMES));
    cdns_list_push(&capabilities, "max_batch_sets=200");
    cdns_list_push(&capabilities, "max_batch_bytes=45000");
    for (cdns_type type = 0; type != CDNS_OTHER; type++)
        if (cdns_rr_type(type))
            cdns_list_push(&capabilities,
                           cdns_arena_printf(&self->arena, "type=%s", cdns_type_name(type)));
    clouddns_status status =
        capabilities.failed ? cdns_no_memory(err) : configure(self, opening, err);
    if (status)
        destroy(self);
    else
        status = clouddns_provider_new("rfc2136", &ops, self, cdns_list_strings(&capabilities), out,
                                       err);
    cdns_list_free(&capabilities);
    return status;
}
