/* The provider that speaks external-dns's webhook protocol. That has no atomic batches, no exact
 * deletes and no zones, and its one listing holds every record. */
#include <stdlib.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/marker.h"
#include "provider/webhook/client.h"
#include "provider/webhook/filter.h"
#include "provider/webhook/listing.h"

enum {
    LISTING_SHARED_FOR_MS = 2000,
    DEFAULT_MARKER_GRACE_MS = 10 * 60 * 1000
};

typedef struct {
    const char *name;
    uint64_t read_listing;    /* the number of the last listing that it was read from */
    size_t markers;           /* that it must still have */
    uint64_t markers_lost_at; /* 0 unless its last listing had none of them */
} webhook_zone;

typedef struct {
    cdns_webhook_client client;
    cdns_arena arena;
    cdns_list zones;    /* of webhook_zone */
    cdns_table by_name; /* the same */
    bool zones_from_filter;
    bool is_private;
    bool quote_txt;
    uint64_t marker_grace_ms;
    json_t *filter; /* NULL until the webhook has answered once */
    cdns_webhook_listing listing;
    uint64_t listings;
    uint64_t listing_shared_until;
} webhook;

static clouddns_status add_zone(webhook *self, const char *text, clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_user(text, name);
    if (error == cdns_out_of_memory)
        return cdns_no_memory(err);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "webhook: the zone \"%s\": %s", text, error);
    if (cdns_table_get(&self->by_name, name))
        return CLOUDDNS_OK;
    return cdns_list_add(
        &self->zones, cdns_table_obtain(&self->by_name, &self->arena, name, sizeof(webhook_zone)),
        err);
}

static clouddns_status negotiate(webhook *self, clouddns_context *context, clouddns_error **err)
{
    if (self->filter)
        return CLOUDDNS_OK;
    return cdns_webhook_send(&self->client, context, CDNS_WEBHOOK_NEGOTIATE, NULL, &self->filter,
                             err);
}

static clouddns_status add_zones_of_filter(webhook *self, clouddns_context *context,
                                           clouddns_error **err)
{
    CDNS_TRY(negotiate(self, context, err));
    const json_t *include = json_object_get(self->filter, "include");
    for (size_t i = 0; i < json_array_size(include); i++) {
        const char *domain = json_string_value(json_array_get(include, i));
        if (domain && *domain)
            CDNS_TRY(add_zone(self, domain + (*domain == '.'), err));
    }
    if (self->zones.count)
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                     "webhook: its domain filter names no domain, so the zones are not known; "
                     "name each zone");
}

static clouddns_status list_zones(void *closure, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    webhook *self = closure;
    const char *const settings[] = {self->is_private ? "private=true" : NULL, NULL};
    if (self->zones_from_filter)
        CDNS_TRY(add_zones_of_filter(self, context, err));
    CDNS_EACH (const webhook_zone, zone, &self->zones)
        CDNS_TRY(clouddns_zones_add(into, zone->name, zone->name, settings, err));
    return CLOUDDNS_OK;
}

/* The zone with the longest name that holds this name, or NULL. */
static webhook_zone *zone_of(const webhook *self, const char *name)
{
    webhook_zone *zone = NULL;
    for (; name && !zone; name = cdns_name_parent(name))
        zone = cdns_table_get(&self->by_name, name);
    return zone;
}

/* Zones that are read one after another share a listing. No zone is read twice from one. */
static clouddns_status ensure_listing(webhook *self, clouddns_context *context, webhook_zone *zone,
                                      clouddns_error **err)
{
    if (zone->read_listing == self->listings || cdns_now() >= self->listing_shared_until) {
        self->listing_shared_until = 0;
        json_t *endpoints = NULL;
        CDNS_TRY(
            cdns_webhook_send(&self->client, context, CDNS_WEBHOOK_LIST, NULL, &endpoints, err));
        clouddns_status status = cdns_webhook_listing_fill(&self->listing, endpoints, err);
        json_decref(endpoints);
        CDNS_TRY(status);
        self->listings++;
        self->listing_shared_until = cdns_now() + LISTING_SHARED_FOR_MS;
    }
    zone->read_listing = self->listings;
    return CLOUDDNS_OK;
}

/* Some webhooks leave out a zone that they could not read, and still answer 200. But a person may
 * also have emptied the zone, so such a listing is believed once it has lasted. */
static clouddns_status check_markers(const webhook *self, webhook_zone *zone, size_t listed,
                                     clouddns_error **err)
{
    if (!listed && zone->markers) {
        uint64_t now = cdns_now();
        zone->markers_lost_at = zone->markers_lost_at ? zone->markers_lost_at : now;
        if (now - zone->markers_lost_at < self->marker_grace_ms)
            return cdns_fail(
                err, CLOUDDNS_ERR_PROTOCOL,
                "the webhook's listing has lost all %zu ownership markers of %s, so it "
                "is probably incomplete; if the zone was emptied, restart, or wait "
                "for the time in `marker_grace`",
                zone->markers, zone->name);
    }
    zone->markers = listed;
    zone->markers_lost_at = 0;
    return CLOUDDNS_OK;
}

static clouddns_status read_page(void *closure, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    webhook *self = closure;
    const char *name = clouddns_zone_name(clouddns_page_zone(page));
    webhook_zone *zone = cdns_table_get(&self->by_name, name);
    if (!zone)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "webhook: no `zone` names %s", name);
    CDNS_TRY(negotiate(self, context, err));
    char below[CDNS_NAME_SIZE + sizeof CDNS_MARKER_LABEL];
    (void)snprintf(below, sizeof below, CDNS_MARKER_LABEL ".%s", name);
    if (cdns_webhook_filter_excludes(self->filter, below))
        return cdns_fail(err, CLOUDDNS_ERR_DENIED,
                         "the webhook's domain filter does not cover %s; widen the filter, or name "
                         "one of its domains as the zone",
                         name);
    CDNS_TRY(ensure_listing(self, context, zone, err));
    size_t markers = 0;
    CDNS_EACH (const cdns_webhook_set, set, &self->listing.sets) {
        if (zone_of(self, set->name) != zone)
            continue;
        markers += set->is_marker;
        CDNS_TRY(cdns_webhook_add_set(set->name, set->endpoints, self->quote_txt,
                                      clouddns_page_records(page), err));
    }
    return check_markers(self, zone, markers, err);
}

static clouddns_status add_endpoint(const webhook *self, const clouddns_record *set, json_t *list,
                                    clouddns_error **err)
{
    for (size_t i = 0; !self->quote_txt && i < set->count; i++)
        if (!cdns_is_utf8(clouddns_record_target(set, i)))
            return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "%s has a text that is not UTF-8",
                             set->name);
    if (json_array_append_new(list, cdns_webhook_endpoint_of(set, self->quote_txt)) != 0)
        return cdns_no_memory(err);
    return CLOUDDNS_OK;
}

/* A set goes back as the webhook listed it, with its own spelling and labels. An update must be one
 * pair, because webhooks match the two lists by position. */
static clouddns_status add_old_endpoints(const webhook *self, const clouddns_record *set,
                                         bool as_one, json_t *list, clouddns_error **err)
{
    const cdns_webhook_set *listed = cdns_webhook_listing_find(&self->listing, set);
    clouddns_records copy = {0};
    clouddns_status status =
        listed ? cdns_webhook_add_set(set->name, listed->endpoints, self->quote_txt, &copy, err)
               : CLOUDDNS_OK;
    bool is_current = listed && !status && cdns_record_same(copy.list.items[0], set);
    cdns_records_clear(&copy);
    CDNS_TRY(status);
    if (!is_current)
        return add_endpoint(self, set, list, err);
    int failed = as_one ? json_array_append_new(list, cdns_webhook_merge(listed->endpoints))
                        : json_array_extend(list, listed->endpoints);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status fill_changes(const webhook *self, const clouddns_record *before,
                                    const clouddns_record *after, json_t *changes,
                                    clouddns_error **err)
{
    const char *name = clouddns_record_name(after ? after : before);
    if (!changes)
        return cdns_no_memory(err);
    if (cdns_webhook_filter_excludes(self->filter, name))
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "the webhook's domain filter leaves out %s",
                         name);
    if (before)
        CDNS_TRY(add_old_endpoints(self, before, after != NULL,
                                   json_object_get(changes, after ? "updateOld" : "delete"), err));
    if (after)
        CDNS_TRY(add_endpoint(self, after,
                              json_object_get(changes, before ? "updateNew" : "create"), err));
    return CLOUDDNS_OK;
}

/* Serves both `apply` and `replace`: each gets one set. */
static clouddns_status write_set(void *closure, clouddns_context *context, clouddns_batch *batch,
                                 clouddns_error **err)
{
    webhook *self = closure;
    const clouddns_record *before = clouddns_records_item(clouddns_batch_deletes(batch), 0);
    const clouddns_record *after = clouddns_records_item(clouddns_batch_creates(batch), 0);
    CDNS_TRY(negotiate(self, context, err));
    json_t *changes =
        json_pack("{s:[], s:[], s:[], s:[]}", "create", "updateOld", "updateNew", "delete");
    json_t *response = NULL;
    clouddns_status status = fill_changes(self, before, after, changes, err);
    if (!status)
        status =
            cdns_webhook_send(&self->client, context, CDNS_WEBHOOK_APPLY, changes, &response, err);
    json_decref(changes);
    self->listing_shared_until = 0;
    webhook_zone *zone = before ? zone_of(self, before->name) : NULL;
    if (zone && zone->markers && before->type == CDNS_TXT &&
        cdns_webhook_is_marker(before->name, before->targets) &&
        !(after && cdns_webhook_is_marker(after->name, after->targets) && !status))
        zone->markers--;
    return status;
}

static clouddns_status adjust(void *closure, clouddns_context *context, const clouddns_zone *zone,
                              const clouddns_records *wanted, clouddns_records *into,
                              clouddns_error **err)
{
    (void)zone;
    webhook *self = closure;
    CDNS_TRY(negotiate(self, context, err));
    json_t *request = json_array();
    json_t *response = NULL;
    cdns_webhook_listing adjusted = {0};
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const clouddns_record, set, &wanted->list)
        status = status ? status : add_endpoint(self, set, request, err);
    if (!status)
        status =
            cdns_webhook_send(&self->client, context, CDNS_WEBHOOK_ADJUST, request, &response, err);
    if (!status)
        status = cdns_webhook_listing_fill(&adjusted, response, err);
    CDNS_EACH (const cdns_webhook_set, set, &adjusted.sets)
        if (!status)
            status = cdns_webhook_add_set(set->name, set->endpoints, self->quote_txt, into, err);
    cdns_webhook_listing_clear(&adjusted);
    json_decref(response);
    json_decref(request);
    return status;
}

static void destroy(void *closure)
{
    webhook *self = closure;
    cdns_webhook_listing_clear(&self->listing);
    json_decref(self->filter);
    cdns_webhook_client_clear(&self->client);
    cdns_list_free(&self->zones);
    cdns_table_free(&self->by_name);
    cdns_arena_free(&self->arena);
    free(self);
}

static clouddns_status configure(webhook *self, const cdns_opening *opening, clouddns_error **err)
{
    static const char *const keys[] = {
        CDNS_WEBHOOK_CLIENT_KEYS, "zone", "zones_from_filter", "private", "type", "quote_txt",
        "marker_grace",           NULL};
    const char *const *settings = opening->settings;
    self->quote_txt = true;
    self->marker_grace_ms = DEFAULT_MARKER_GRACE_MS;
    CDNS_TRY(cdns_settings_check(settings, keys, "webhook", err));
    CDNS_TRY(cdns_settings_bool(settings, "zones_from_filter", &self->zones_from_filter, err));
    CDNS_TRY(cdns_settings_bool(settings, "private", &self->is_private, err));
    CDNS_TRY(cdns_settings_bool(settings, "quote_txt", &self->quote_txt, err));
    CDNS_TRY(cdns_settings_duration(settings, "marker_grace", &self->marker_grace_ms, err));
    const char *zone;
    for (size_t i = 0; (zone = cdns_settings_nth(settings, "zone", i)); i++)
        CDNS_TRY(add_zone(self, zone, err));
    if (!self->zones.count && !self->zones_from_filter)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "webhook: set `zone` once for each zone; a webhook cannot list them");
    return cdns_webhook_client_init(&self->client, opening, err);
}

clouddns_status cdns_webhook_open(const cdns_opening *opening, clouddns_provider **out,
                                  clouddns_error **err)
{
    static const clouddns_dns_ops dns = {.size = sizeof dns,
                                         .list_zones = list_zones,
                                         .read_page = read_page,
                                         .apply = write_set,
                                         .replace = write_set,
                                         .adjust = adjust};
    static const clouddns_provider_ops ops = {.size = sizeof ops, .dns = &dns, .destroy = destroy};
    /* Many webhooks list only these types, and a set that is not listed cannot be managed. The size
     * of a batch limits the time between a listing and the writes that rely on it. */
    static const char *const fixed[] = {"atomic=false", "properties=true", "default_ttl=true",
                                        "max_batch_sets=100", "type=A,AAAA,CNAME,TXT,SRV,NS"};
    webhook *self = calloc(1, sizeof *self);
    if (!self)
        return cdns_no_memory(err);
    cdns_list capabilities = {0};
    for (size_t i = 0; i < CDNS_COUNT(fixed); i++)
        cdns_list_push(&capabilities, fixed[i]);
    for (const char *const *setting = opening->settings; *setting; setting++)
        if (cdns_setting_value(*setting, "type"))
            cdns_list_push(&capabilities, *setting);
    clouddns_status status =
        capabilities.failed ? cdns_no_memory(err) : configure(self, opening, err);
    if (status)
        destroy(self);
    else
        status = clouddns_provider_new("webhook", &ops, self, cdns_list_strings(&capabilities), out,
                                       err);
    cdns_list_free(&capabilities);
    return status;
}
