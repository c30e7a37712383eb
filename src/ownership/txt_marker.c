#include "ownership/txt_marker.h"

const char *cdns_txt_text(const clouddns_record *record, size_t index, cdns_arena *arena)
{
    if (record->values_form == CDNS_VALUES_IMPLIED)
        return cdns_packed_at(cdns_record_targets(record), index);
    const char *value = cdns_packed_at(cdns_record_values(record), index);
    if (!value)
        return NULL;
    cdns_buf text = {0};
    bool readable = !cdns_rdata_from_zone(CDNS_TXT, value, &text);
    arena->failed |= text.failed;
    const char *copy = cdns_arena_strdup(arena, readable ? cdns_buf_text(&text) : "");
    cdns_buf_free(&text);
    return copy;
}

void cdns_rewrite_txt_marker(cdns_name_writes *writes, cdns_marker_test *is_marker,
                             const clouddns_record *old, const cdns_record_parts *like,
                             const char *const *texts)
{
    cdns_arena *scratch = writes->state->scratch;
    cdns_buf targets = {0};
    cdns_buf values = {0};
    for (; *texts; texts++) {
        cdns_packed_add(&targets, *texts);
        cdns_rdata_to_zone(CDNS_TXT, *texts, &values);
        cdns_buf_add_char(&values, '\0');
    }
    cdns_record_parts parts = {like->name, CDNS_TXT, CDNS_MARKER_TTL,
                               .attributes = like->attributes};
    old = cdns_record_copy(scratch, old);
    const char *text;
    for (size_t i = 0; old && (text = cdns_txt_text(old, i, scratch)); i++) {
        if (is_marker(writes->state->config, text))
            continue;
        cdns_packed_add(&targets, text);
        cdns_packed_add(&values, cdns_packed_at(cdns_record_values(old), i));
        parts.ttl = old->ttl;
    }
    parts.targets = cdns_packed_sort(&targets);
    parts.values = cdns_packed_view(&values);
    scratch->failed |= targets.failed || values.failed;
    if (old)
        cdns_list_push(&writes->deletes, old);
    if (parts.values.count)
        cdns_list_push(&writes->creates, cdns_record_make(scratch, &parts));
    cdns_buf_free(&targets);
    cdns_buf_free(&values);
}
