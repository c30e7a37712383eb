#include "provider/webhook/listing.h"

#include "base/text.h"

static void format_key(cdns_buf *key, const char *name, const char *type, const char *set_id)
{
    cdns_buf_truncate(key, 0);
    cdns_buf_printf(key, "%s ", name);
    for (; *type; type++)
        cdns_buf_add_char(key, cdns_upper(*type));
    cdns_buf_printf(key, " %s", set_id ? set_id : "");
}

static clouddns_status add_endpoint(cdns_webhook_listing *self, json_t *endpoint, cdns_buf *key,
                                    clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    CDNS_TRY(cdns_webhook_check_endpoint(endpoint, name, err));
    if (!*name)
        return CLOUDDNS_OK;
    const char *type = cdns_json_text(endpoint, "recordType");
    format_key(key, name, type, cdns_json_text(endpoint, "setIdentifier"));
    cdns_webhook_set *set =
        key->failed ? NULL : cdns_table_obtain(&self->by_key, &self->arena, key->data, sizeof *set);
    if (set && !set->name) {
        CDNS_TRY(cdns_list_add(&self->sets, set, err));
        set->name = cdns_arena_strdup(&self->arena, name);
        set->endpoints = json_array();
    }
    if (!set || !set->name || json_array_append(set->endpoints, endpoint) != 0)
        return cdns_no_memory(err);
    const char *first = json_string_value(json_array_get(json_object_get(endpoint, "targets"), 0));
    set->is_marker |=
        first && cdns_equal_nocase(type, "TXT") && cdns_webhook_is_marker(name, first);
    return CLOUDDNS_OK;
}

clouddns_status cdns_webhook_listing_fill(cdns_webhook_listing *self, const json_t *endpoints,
                                          clouddns_error **err)
{
    cdns_webhook_listing_clear(self);
    cdns_buf key = {0};
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; !status && i < json_array_size(endpoints); i++)
        status = add_endpoint(self, json_array_get(endpoints, i), &key, err);
    cdns_buf_free(&key);
    if (status)
        cdns_webhook_listing_clear(self);
    return status;
}

const cdns_webhook_set *cdns_webhook_listing_find(const cdns_webhook_listing *self,
                                                  const clouddns_record *like)
{
    cdns_buf key = {0};
    format_key(&key, like->name, clouddns_record_type(like), cdns_record_set_id(like));
    const cdns_webhook_set *set = key.failed ? NULL : cdns_table_get(&self->by_key, key.data);
    cdns_buf_free(&key);
    return set;
}

void cdns_webhook_listing_clear(cdns_webhook_listing *self)
{
    CDNS_EACH (cdns_webhook_set, set, &self->sets)
        json_decref(set->endpoints);
    cdns_list_free(&self->sets);
    cdns_table_free(&self->by_key);
    cdns_arena_free(&self->arena);
    *self = (cdns_webhook_listing){0};
}
