#include "provider/memory/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/settings.h"
#include "base/text.h"

/* Below every character of a name, so that a name's own sets come before its subtree. */
#define SEPARATOR "\x01"

static const struct {
    const char *key;
    const char *policy;
} setting_keys[] = {
    {"set_id", NULL},
    {"weight", "weighted"},
    {"region", "latency"},
    {"failover", "failover"},
    {"continent", "geolocation"},
    {"country", "geolocation"},
    {"subdivision", "geolocation"},
    {"location", "location"},
    {"proximity_region", "geoproximity"},
    {"local_zone_group", "geoproximity"},
    {"coordinates", "geoproximity"},
    {"bias", NULL},
    {"multivalue", "multivalue"},
    {"health_check", NULL},
    {"alias_zone", NULL},
    {"evaluate_health", NULL},
    {"opaque", NULL},
    {"native", NULL},
};

const char *cdns_store_policy(const clouddns_record *record)
{
    for (size_t i = 0; i < CDNS_COUNT(setting_keys); i++)
        if (setting_keys[i].policy && clouddns_record_setting(record, setting_keys[i].key))
            return setting_keys[i].policy;
    return NULL;
}

void cdns_store_prefix(cdns_buf *out, const char *name, clouddns_range range)
{
    cdns_buf_truncate(out, 0);
    for (size_t end = range == CLOUDDNS_RANGE_ZONE ? 0 : strlen(name); end > 0;) {
        size_t start = end;
        while (start > 0 && name[start - 1] != '.')
            start--;
        cdns_buf_add_bytes(out, name + start, end - start);
        cdns_buf_add_char(out, '.');
        end = start - (start > 0);
    }
    if (range == CLOUDDNS_RANGE_NAME)
        cdns_buf_add(out, SEPARATOR);
}

static void write_key(cdns_buf *out, const char *name, const char *type, const char *set_id)
{
    cdns_store_prefix(out, name, CLOUDDNS_RANGE_NAME);
    cdns_buf_printf(out, "%s" SEPARATOR "%s", type, set_id ? set_id : "");
}

/* For each level, the link that leads to `key`'s place. */
static void find_links(cdns_store *store, const char *key, cdns_stored **links[CDNS_STORE_LEVELS])
{
    cdns_stored **next = store->first;
    for (size_t level = CDNS_STORE_LEVELS; level-- > 0;) {
        while (next[level] && strcmp(next[level]->key, key) < 0)
            next = next[level]->next;
        links[level] = &next[level];
    }
}

cdns_stored *cdns_store_seek(cdns_store *store, const char *key)
{
    cdns_stored **links[CDNS_STORE_LEVELS];
    find_links(store, key, links);
    return *links[0];
}

static void insert_set(cdns_store *store, cdns_stored *set)
{
    cdns_stored **links[CDNS_STORE_LEVELS];
    find_links(store, set->key, links);
    for (unsigned level = 0; level < set->levels; level++) {
        set->next[level] = *links[level];
        *links[level] = set;
    }
    store->count++;
}

static void unlink_set(cdns_store *store, const cdns_stored *set)
{
    cdns_stored **links[CDNS_STORE_LEVELS];
    find_links(store, set->key, links);
    for (unsigned level = 0; level < set->levels; level++)
        *links[level] = set->next[level];
    store->count--;
}

static unsigned random_levels(cdns_store *store)
{
    store->random_state = store->random_state * 6364136223846793005U + 1442695040888963407U;
    unsigned levels = 1;
    for (uint64_t bits = store->random_state; levels < CDNS_STORE_LEVELS && bits >> 62 == 0;
         bits <<= 2)
        levels++;
    return levels;
}

static const char *take_string(const char **packed)
{
    const char *string = *packed;
    *packed += strlen(string) + 1;
    return string;
}

/* NULL if memory ran out. */
static cdns_stored *copy_record(cdns_store *store, const clouddns_record *record, cdns_buf *text)
{
    const char *name = clouddns_record_name(record);
    const char *type = clouddns_record_type(record);
    size_t value_count = clouddns_record_value_count(record);
    size_t setting_count = 0;
    write_key(text, name, type, clouddns_record_setting(record, "set_id"));
    cdns_buf_printf(text, "%c%s%c%s", 0, name, 0, type);
    for (size_t i = 0; i < value_count; i++)
        cdns_buf_printf(text, "%c%s", 0, clouddns_record_value(record, i));
    for (size_t i = 0; i < CDNS_COUNT(setting_keys); i++) {
        const char *value = clouddns_record_setting(record, setting_keys[i].key);
        if (value)
            cdns_buf_printf(text, "%c%s=%s", 0, setting_keys[i].key, value);
        setting_count += value != NULL;
    }
    unsigned levels = random_levels(store);
    size_t pointers = levels + value_count + 1 + setting_count + 1;
    cdns_stored *set =
        text->failed ? NULL : calloc(1, sizeof *set + pointers * sizeof(void *) + text->length + 1);
    if (!set)
        return NULL;
    const char **values = (const char **)(set->next + levels);
    const char **settings = values + value_count + 1;
    const char *packed = memcpy(settings + setting_count + 1, text->data, text->length);
    set->key = take_string(&packed);
    set->name = take_string(&packed);
    set->type = take_string(&packed);
    for (size_t i = 0; i < value_count; i++)
        values[i] = take_string(&packed);
    for (size_t i = 0; i < setting_count; i++)
        settings[i] = take_string(&packed);
    set->values = values;
    set->settings = settings;
    set->policy = cdns_store_policy(record);
    set->ttl = clouddns_record_ttl(record);
    set->levels = levels;
    return set;
}

/* Values must have the same text, but may come in any order. */
static bool matches(const cdns_stored *set, const clouddns_record *record)
{
    size_t count = clouddns_record_value_count(record);
    bool same = set->ttl == clouddns_record_ttl(record) && cdns_strings_count(set->values) == count;
    for (size_t i = 0; same && i < count; i++) {
        const char *value = clouddns_record_value(record, i);
        same = cdns_equal(set->values[i], value) || cdns_strings_have(set->values, value);
    }
    for (size_t i = 0; same && i < CDNS_COUNT(setting_keys); i++)
        same = cdns_equal(cdns_settings_get(set->settings, setting_keys[i].key),
                          clouddns_record_setting(record, setting_keys[i].key));
    return same;
}

typedef struct {
    cdns_store *store;
    const char *zone_id;
    cdns_list removed;
    cdns_list added;
    cdns_buf key;
} transaction;

static clouddns_status remove_set(transaction *work, const clouddns_record *record,
                                  clouddns_error **err)
{
    const char *name = clouddns_record_name(record);
    const char *type = clouddns_record_type(record);
    write_key(&work->key, name, type, clouddns_record_setting(record, "set_id"));
    CDNS_TRY(cdns_buf_check(&work->key, err));
    cdns_stored *set = cdns_store_seek(work->store, work->key.data);
    if (!set || !cdns_equal(set->key, work->key.data))
        return cdns_fail(err, CLOUDDNS_ERR_STALE, "%s %s does not exist", name, type);
    if (!matches(set, record))
        return cdns_fail(err, CLOUDDNS_ERR_STALE, "%s %s differs from the set to delete", name,
                         type);
    CDNS_TRY(cdns_list_add(&work->removed, set, err));
    unlink_set(work->store, set);
    return CLOUDDNS_OK;
}

static const char *conflict_reason(const cdns_stored *set, const cdns_stored *other)
{
    if (cdns_equal(set->key, other->key))
        return "exists already";
    if (cdns_equal(set->type, other->type))
        return set->policy && cdns_equal(set->policy, other->policy)
                   ? NULL
                   : "cannot exist beside a set of its type with another routing policy";
    bool has_cname = cdns_equal(set->type, "CNAME") || cdns_equal(other->type, "CNAME");
    return has_cname ? "cannot be added: a CNAME must be the only record at its name" : NULL;
}

static clouddns_status check_conflicts(transaction *work, const cdns_stored *set,
                                       clouddns_error **err)
{
    cdns_store_prefix(&work->key, set->name, CLOUDDNS_RANGE_NAME);
    CDNS_TRY(cdns_buf_check(&work->key, err));
    const cdns_stored *other = cdns_store_seek(work->store, work->key.data);
    for (; other && cdns_equal(other->name, set->name); other = other->next[0]) {
        const char *why = conflict_reason(set, other);
        if (!why)
            continue;
        /* A conflict within the batch is invalid. A conflict with the zone means a stale plan. */
        clouddns_status status =
            cdns_list_has(&work->added, other) ? CLOUDDNS_ERR_REJECTED : CLOUDDNS_ERR_STALE;
        return cdns_fail(err, status, "%s %s %s", set->name, set->type, why);
    }
    return CLOUDDNS_OK;
}

static clouddns_status check_alias(transaction *work, const clouddns_record *record,
                                   clouddns_error **err)
{
    if (!cdns_equal(clouddns_record_setting(record, "alias_zone"), work->zone_id))
        return CLOUDDNS_OK;
    const char *target = clouddns_record_target(record, 0);
    write_key(&work->key, target ? target : "", clouddns_record_type(record), NULL);
    CDNS_TRY(cdns_buf_check(&work->key, err));
    const cdns_stored *found = cdns_store_seek(work->store, work->key.data);
    if (found && cdns_after(found->key, work->key.data))
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "%s is an alias to a name that has no %s set",
                     clouddns_record_name(record), clouddns_record_type(record));
}

static clouddns_status add_set(transaction *work, const clouddns_record *record,
                               clouddns_error **err)
{
    CDNS_TRY(check_alias(work, record, err));
    cdns_stored *set = copy_record(work->store, record, &work->key);
    if (!set)
        return cdns_no_memory(err);
    clouddns_status status = check_conflicts(work, set, err);
    if (status == CLOUDDNS_OK)
        status = cdns_list_add(&work->added, set, err);
    if (status == CLOUDDNS_OK)
        insert_set(work->store, set);
    else
        free(set);
    return status;
}

clouddns_status cdns_store_apply(cdns_store *store, const char *zone_id,
                                 const clouddns_records *deletes, const clouddns_records *creates,
                                 const char **bad_name, clouddns_error **err)
{
    transaction work = {.store = store, .zone_id = zone_id};
    clouddns_status status = CLOUDDNS_OK;
    const clouddns_record *record = NULL;
    for (size_t i = 0; status == CLOUDDNS_OK && (record = clouddns_records_item(deletes, i)); i++)
        status = remove_set(&work, record, err);
    for (size_t i = 0; status == CLOUDDNS_OK && (record = clouddns_records_item(creates, i)); i++)
        status = add_set(&work, record, err);
    if (status != CLOUDDNS_OK) {
        /* Undoing needs no memory, so it cannot fail. */
        *bad_name = clouddns_record_name(record);
        CDNS_EACH (cdns_stored, set, &work.added)
            unlink_set(store, set);
        CDNS_EACH (cdns_stored, set, &work.removed)
            insert_set(store, set);
    }
    const cdns_list *unused = status == CLOUDDNS_OK ? &work.removed : &work.added;
    CDNS_EACH (cdns_stored, set, unused)
        free(set);
    cdns_list_free(&work.removed);
    cdns_list_free(&work.added);
    cdns_buf_free(&work.key);
    return status;
}

void cdns_store_free(cdns_store *store)
{
    for (cdns_stored *set = store->first[0], *next; set; set = next) {
        next = set->next[0];
        free(set);
    }
    *store = (cdns_store){0};
}
