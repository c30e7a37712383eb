/* Zones that live as long as the provider, and are as strict as a cloud: for hosts' tests. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/name.h"
#include "model/record_type.h"
#include "provider/memory/store.h"
#include "provider/memory/testing.h"
#include "provider/provider.h"

enum {
    APEX_SETS = 2, /* SOA and NS */
    LOG_LENGTH = 1024,
    NUMBER_SIZE = 24
};

typedef struct {
    const char *id;
    const char *name;
    cdns_list settings; /* as clouddns_zones_add() takes them */
    cdns_store store;
    struct {
        uint64_t batch;
        char *name;    /* NULL if there was no memory for it */
    } log[LOG_LENGTH]; /* a ring of the latest changes */
    uint64_t logged;
} memory_zone;

typedef struct {
    cdns_memory_controls controls;
    cdns_arena arena;
    cdns_list zones;
    cdns_list capabilities;
    uint64_t page_size;
    uint64_t max_batch_sets;
    uint64_t batches;
    size_t zones_made; /* an id is never used again */
    bool alias;
} memory;

static clouddns_status find_zone(memory *self, const char *id, memory_zone **out,
                                 clouddns_error **err)
{
    CDNS_EACH (memory_zone, zone, &self->zones) {
        if (cdns_equal(zone->id, id)) {
            *out = zone;
            return CLOUDDNS_OK;
        }
    }
    return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "memory: no zone has the id %s", id);
}

/* `zone` may be NULL. */
static clouddns_status check_faults(memory *self, const clouddns_context *context,
                                    clouddns_operation operation, const clouddns_zone *zone,
                                    clouddns_error **err)
{
    return cdns_faults_check(&self->controls.faults, context,
                             (cdns_fault_target){operation, clouddns_zone_name(zone)}, err);
}

static clouddns_status describe(memory_zone *zone, clouddns_zones *into, clouddns_error **err)
{
    char count[NUMBER_SIZE + sizeof "record_count="];
    (void)snprintf(count, sizeof count, "record_count=%zu", zone->store.count);
    CDNS_TRY(cdns_list_add(&zone->settings, count, err));
    clouddns_status status =
        clouddns_zones_add(into, zone->id, zone->name, cdns_list_strings(&zone->settings), err);
    cdns_list_truncate(&zone->settings, zone->settings.count - 1);
    return status;
}

static clouddns_status add_setting(memory *self, memory_zone *zone, const char *key,
                                   const char *value, clouddns_error **err)
{
    if (!value)
        return CLOUDDNS_OK;
    return cdns_list_add(&zone->settings, cdns_arena_printf(&self->arena, "%s=%s", key, value),
                         err);
}

static clouddns_status add_apex(memory *self, memory_zone *zone, clouddns_error **err)
{
    static const char *const soa[] = {"ns.invalid. hostmaster.invalid. 1 7200 900 1209600 300",
                                      NULL};
    static const char *const servers[] = {"ns.invalid.", NULL};
    CDNS_TRY(add_setting(self, zone, "name_server", "ns.invalid", err));
    clouddns_records *apex;
    const char *bad_name;
    CDNS_TRY(clouddns_records_new(&apex, err));
    clouddns_status status = clouddns_records_add(apex, zone->name, "SOA", 900, soa, NULL, err);
    if (status == CLOUDDNS_OK)
        status = clouddns_records_add(apex, zone->name, "NS", 900, servers, NULL, err);
    if (status == CLOUDDNS_OK)
        status = cdns_store_apply(&zone->store, zone->id, NULL, apex, &bad_name, err);
    clouddns_records_free(apex);
    return status;
}

static void free_zone(memory_zone *zone)
{
    for (size_t i = 0; i < LOG_LENGTH; i++)
        free(zone->log[i].name);
    cdns_list_free(&zone->settings);
    cdns_store_free(&zone->store);
}

/* `wanted` gives the comment, the reference and the first network, and may be NULL. */
static clouddns_status add_zone(memory *self, const char *name, bool is_private,
                                const clouddns_zone *wanted, clouddns_error **err)
{
    memory_zone *zone = cdns_arena_alloc(&self->arena, sizeof *zone);
    if (!zone || !(zone->name = cdns_arena_strdup(&self->arena, name)) ||
        !(zone->id = cdns_arena_printf(&self->arena, "Z%zu", ++self->zones_made)))
        return cdns_no_memory(err);
    const char *const settings[][2] = {{"private", is_private ? "true" : NULL},
                                       {"comment", clouddns_zone_setting(wanted, "comment")},
                                       {"reference", clouddns_zone_setting(wanted, "reference")},
                                       {"network", clouddns_zone_network(wanted, 0)}};
    clouddns_status status = add_apex(self, zone, err);
    for (size_t i = 0; status == CLOUDDNS_OK && i < CDNS_COUNT(settings); i++)
        status = add_setting(self, zone, settings[i][0], settings[i][1], err);
    if (status == CLOUDDNS_OK)
        status = cdns_list_add(&self->zones, zone, err);
    if (status != CLOUDDNS_OK)
        free_zone(zone);
    return status;
}

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    CDNS_TRY(check_faults(self, context, CLOUDDNS_OPERATION_LIST_ZONES, NULL, err));
    CDNS_EACH (memory_zone, zone, &((memory *)self)->zones)
        CDNS_TRY(describe(zone, into, err));
    return CLOUDDNS_OK;
}

static clouddns_status get_zone(void *self, clouddns_context *context, const char *id,
                                clouddns_zones *into, clouddns_error **err)
{
    CDNS_TRY(check_faults(self, context, CLOUDDNS_OPERATION_LIST_ZONES, NULL, err));
    memory_zone *zone;
    CDNS_TRY(find_zone(self, id, &zone, err));
    return describe(zone, into, err);
}

static clouddns_status create_zone(void *closure, clouddns_context *context,
                                   const clouddns_zone *wanted, clouddns_zones *into,
                                   clouddns_error **err)
{
    CDNS_TRY(check_faults(closure, context, CLOUDDNS_OPERATION_CREATE_ZONE, wanted, err));
    memory *self = closure;
    const char *reference = clouddns_zone_setting(wanted, "reference");
    CDNS_EACH (memory_zone, zone, &self->zones) {
        const char *const *settings = cdns_list_strings(&zone->settings);
        if (reference && cdns_equal(reference, cdns_settings_get(settings, "reference")))
            return describe(zone, into, err);
    }
    CDNS_TRY(
        add_zone(self, clouddns_zone_name(wanted), clouddns_zone_is_private(wanted), wanted, err));
    return describe(self->zones.items[self->zones.count - 1], into, err);
}

static clouddns_status attach_network(void *self, clouddns_context *context,
                                      const clouddns_zone *which, const char *network,
                                      clouddns_error **err)
{
    CDNS_TRY(check_faults(self, context, CLOUDDNS_OPERATION_ATTACH_NETWORK, which, err));
    memory_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(which), &zone, err));
    if (!cdns_settings_get(cdns_list_strings(&zone->settings), "private"))
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "%s is public, and takes no networks",
                         zone->name);
    CDNS_EACH (const char, setting, &zone->settings)
        if (cdns_equal(cdns_setting_value(setting, "network"), network))
            return CLOUDDNS_OK;
    return add_setting(self, zone, "network", network, err);
}

static clouddns_status delete_zone(void *closure, clouddns_context *context,
                                   const clouddns_zone *which, clouddns_error **err)
{
    CDNS_TRY(check_faults(closure, context, CLOUDDNS_OPERATION_DELETE_ZONE, which, err));
    memory *self = closure;
    memory_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(which), &zone, err));
    if (zone->store.count > APEX_SETS)
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "%s holds more than its SOA and NS",
                         zone->name);
    size_t kept = 0;
    CDNS_EACH (memory_zone, other, &self->zones)
        if (other != zone)
            self->zones.items[kept++] = other;
    cdns_list_truncate(&self->zones, kept);
    free_zone(zone);
    return CLOUDDNS_OK;
}

static clouddns_status read_page(void *closure, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    CDNS_TRY(
        check_faults(closure, context, CLOUDDNS_OPERATION_READ, clouddns_page_zone(page), err));
    memory *self = closure;
    memory_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(clouddns_page_zone(page)), &zone, err));
    cdns_buf range = {0};
    cdns_store_prefix(&range, clouddns_page_name(page), clouddns_page_range(page));
    const char *prefix = cdns_buf_text(&range);
    const char *cursor = clouddns_page_cursor(page);
    const cdns_stored *at = cdns_store_seek(&zone->store, cursor ? cursor : prefix);
    clouddns_status status = cdns_buf_check(&range, err);
    for (uint64_t count = 0; status == CLOUDDNS_OK && at && cdns_after(at->key, prefix); count++) {
        if (count == self->page_size) {
            status = clouddns_page_set_next(page, at->key, err);
            break;
        }
        status = clouddns_records_add(clouddns_page_records(page), at->name, at->type, at->ttl,
                                      at->values, at->settings, err);
        at = at->next[0];
    }
    cdns_buf_free(&range);
    return status;
}

/* Why a write of this set is invalid, or NULL. */
static const char *rejection_reason(const memory *self, const memory_zone *zone,
                                    const clouddns_record *record)
{
    const char *name = clouddns_record_name(record);
    const char *type = clouddns_record_type(record);
    const char *policy = cdns_store_policy(record);
    bool is_apex = cdns_equal(name, zone->name);
    if (!cdns_name_within(name, zone->name))
        return "is outside the zone";
    if (cdns_equal(type, "SOA") || (is_apex && cdns_equal(type, "NS")))
        return "belongs to the zone itself";
    if (cdns_equal(type, "CNAME") && (is_apex || clouddns_record_value_count(record) > 1))
        return "must have one target, and cannot be at the apex";
    if (clouddns_record_value_count(record) == 0)
        return "has no values";
    if (clouddns_record_is_alias(record) && !self->alias)
        return "is an alias, which needs alias=true";
    if (!policy != !clouddns_record_setting(record, "set_id"))
        return "needs both a set id and a routing policy, or neither";
    CDNS_EACH (const char, capability, &self->capabilities)
        if (policy && cdns_equal(cdns_setting_value(capability, "routing"), policy))
            return NULL;
    return policy ? "has a routing policy that no routing=... allows" : NULL;
}

static clouddns_status check_sets(const memory *self, const memory_zone *zone,
                                  const clouddns_records *records, const char **bad_name,
                                  clouddns_error **err)
{
    if (self->max_batch_sets && clouddns_records_item_count(records) > self->max_batch_sets)
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "the batch is larger than max_batch_sets");
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(records, i)); i++) {
        const char *why = rejection_reason(self, zone, record);
        if (why) {
            *bad_name = clouddns_record_name(record);
            return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "%s %s %s", *bad_name,
                             clouddns_record_type(record), why);
        }
    }
    return CLOUDDNS_OK;
}

static void log_names(memory_zone *zone, uint64_t batch, const clouddns_records *records)
{
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(records, i)); i++) {
        size_t index = zone->logged++ % LOG_LENGTH;
        free(zone->log[index].name);
        zone->log[index].name = strdup(clouddns_record_name(record));
        zone->log[index].batch = batch;
    }
}

static clouddns_status write_batch(memory *self, clouddns_batch *batch, clouddns_error **err)
{
    memory_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(clouddns_batch_zone(batch)), &zone, err));
    char token[NUMBER_SIZE];
    (void)snprintf(token, sizeof token, "%" PRIu64, ++self->batches);
    CDNS_TRY(clouddns_batch_set_token(batch, token, err));

    const clouddns_records *deletes = clouddns_batch_deletes(batch);
    const clouddns_records *creates = clouddns_batch_creates(batch);
    const char *bad_name = NULL;
    clouddns_status status = check_sets(self, zone, deletes, &bad_name, err);
    if (status == CLOUDDNS_OK)
        status = check_sets(self, zone, creates, &bad_name, err);
    if (status == CLOUDDNS_OK)
        status = cdns_store_apply(&zone->store, zone->id, deletes, creates, &bad_name, err);
    if (status == CLOUDDNS_OK) {
        log_names(zone, self->batches, deletes);
        log_names(zone, self->batches, creates);
    } else if (bad_name && status != CLOUDDNS_ERR_NO_MEMORY) {
        (void)clouddns_batch_blame(batch, bad_name, NULL); /* a hint, which may be lost */
    }
    return status;
}

static clouddns_status apply(void *closure, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    memory *self = closure;
    cdns_fault_target target = {CLOUDDNS_OPERATION_WRITE,
                                clouddns_zone_name(clouddns_batch_zone(batch)), .batch = batch};
    clouddns_status fault = cdns_faults_check(&self->controls.faults, context, target, err);
    /* The response is lost, whatever it was. */
    if (fault == CLOUDDNS_ERR_UNKNOWN)
        (void)write_batch(self, batch, NULL);
    return fault ? fault : write_batch(self, batch, err);
}

static clouddns_status read_changes(void *self, clouddns_context *context, clouddns_page *page,
                                    clouddns_error **err)
{
    CDNS_TRY(check_faults(self, context, CLOUDDNS_OPERATION_READ, clouddns_page_zone(page), err));
    memory_zone *zone;
    CDNS_TRY(find_zone(self, clouddns_zone_id(clouddns_page_zone(page)), &zone, err));
    const char *cursor = clouddns_page_cursor(page);
    uint64_t at = zone->logged;
    bool reachable = !cursor || cdns_parse_uint(cursor, zone->logged, &at);
    reachable = reachable && zone->logged - at <= LOG_LENGTH;
    char number[NUMBER_SIZE];
    for (; reachable && at < zone->logged && zone->log[at % LOG_LENGTH].name; at++) {
        (void)snprintf(number, sizeof number, "%" PRIu64, zone->log[at % LOG_LENGTH].batch);
        CDNS_TRY(clouddns_page_add_change(page, number, zone->log[at % LOG_LENGTH].name, err));
    }
    if (!reachable || at < zone->logged)
        return cdns_fail(err, CLOUDDNS_ERR_STALE, "the log of %s does not reach back that far",
                         zone->name);
    (void)snprintf(number, sizeof number, "%" PRIu64, zone->logged);
    return clouddns_page_set_next(page, number, err);
}

static void destroy(void *closure)
{
    memory *self = closure;
    CDNS_EACH (memory_zone, zone, &self->zones)
        free_zone(zone);
    cdns_faults_free(&self->controls.faults);
    cdns_canned_lookups_free(&self->controls.lookups);
    cdns_list_free(&self->zones);
    cdns_list_free(&self->capabilities);
    cdns_arena_free(&self->arena);
    free(self);
}

static clouddns_status add_named_zone(memory *self, const char *text, bool is_private,
                                      clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    const char *why = cdns_name_from_user(text, name);
    if (why == cdns_out_of_memory)
        return cdns_no_memory(err);
    if (why)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "memory: the zone \"%s\": %s", text, why);
    return add_zone(self, name, is_private, NULL, err);
}

/* All keys but the zones' are capabilities, and are passed on as they are. */
static clouddns_status configure(memory *self, const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {
        "zone",          "private_zone", "page_size", "alias",        "routing", "max_batch_sets",
        "health_checks", "local",        "read_name", "read_subtree", NULL};
    static const char *const defaults[] = {(CDNS_ALL_TYPES), "read_name=true", "read_subtree=true",
                                           "page_size=300", "scheme=memory"};
    CDNS_TRY(cdns_settings_check(settings, keys, "memory", err));
    for (size_t i = 0; i < CDNS_COUNT(defaults); i++)
        CDNS_TRY(cdns_list_add(&self->capabilities, defaults[i], err));
    for (; settings && *settings; settings++) {
        const char *public_name = cdns_setting_value(*settings, "zone");
        const char *private_name = cdns_setting_value(*settings, "private_zone");
        if (public_name || private_name)
            CDNS_TRY(
                add_named_zone(self, public_name ? public_name : private_name, !public_name, err));
        else
            CDNS_TRY(cdns_list_add(&self->capabilities, cdns_arena_strdup(&self->arena, *settings),
                                   err));
    }
    settings = cdns_list_strings(&self->capabilities);
    CDNS_TRY(cdns_settings_uint(settings, "page_size", UINT32_MAX, &self->page_size, err));
    if (self->page_size == 0)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "memory: page_size must be at least 1");
    CDNS_TRY(
        cdns_settings_uint(settings, "max_batch_sets", UINT32_MAX, &self->max_batch_sets, err));
    return cdns_settings_bool(settings, "alias", &self->alias, err);
}

clouddns_status cdns_memory_open(const cdns_opening *opening, clouddns_provider **out,
                                 clouddns_error **err)
{
    static const clouddns_dns_ops dns = {.size = sizeof dns,
                                         .list_zones = list_zones,
                                         .read_page = read_page,
                                         .apply = apply,
                                         .get_zone = get_zone,
                                         .create_zone = create_zone,
                                         .attach_network = attach_network,
                                         .read_changes = read_changes,
                                         .delete_zone = delete_zone};
    static const clouddns_lookup_ops lookup = {.size = sizeof lookup,
                                               .resolve = cdns_memory_resolve};
    static const clouddns_provider_ops ops = {
        .size = sizeof ops, .dns = &dns, .lookup = &lookup, .destroy = destroy};
    memory *self = calloc(1, sizeof *self);
    if (!self)
        return cdns_no_memory(err);
    self->controls = (cdns_memory_controls){CDNS_NO_FAULTS, CDNS_NO_LOOKUPS};
    clouddns_status status = configure(self, opening->settings, err);
    if (status != CLOUDDNS_OK) {
        destroy(self);
        return status;
    }
    CDNS_TRY(clouddns_provider_new("memory", &ops, self, cdns_list_strings(&self->capabilities),
                                   out, err));
    (*out)->has_scheme = cdns_memory_has_scheme;
    return CLOUDDNS_OK;
}
