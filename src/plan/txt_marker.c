/* Markers that are ordinary TXT sets, and may share them with other values. */
#include "plan/registry.h"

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

cdns_tool cdns_record_marks_for(const cdns_rules *rules, const clouddns_record *record)
{
    for (cdns_tool tool = CDNS_TOOL_EXTERNAL_DNS; record->type == CDNS_TXT && tool < CDNS_TOOL_NONE;
         tool++)
        CDNS_EACH_PACKED (text, cdns_record_targets(record))
            if (cdns_registries[tool]->recognises(rules, text))
                return tool;
    return CDNS_TOOL_NONE;
}

void cdns_rewrite_txt_marker(cdns_holding *holding, cdns_tool tool, const clouddns_record *old,
                             const cdns_record_parts *like, const char *const *texts)
{
    cdns_arena *scratch = &holding->run->scratch;
    cdns_buf targets = {0};
    cdns_buf values = {0};
    for (; *texts; texts++) {
        cdns_packed_add(&targets, *texts);
        cdns_rdata_to_zone(CDNS_TXT, *texts, &values);
        cdns_buf_add_char(&values, '\0');
    }
    cdns_record_parts parts = {like->name, CDNS_TXT, CDNS_MARKER_TTL, .traits = like->traits};
    old = cdns_record_copy(scratch, old);
    const char *text;
    for (size_t i = 0; old && (text = cdns_txt_text(old, i, scratch)); i++) {
        if (cdns_registries[tool]->recognises(holding->run->rules, text))
            continue;
        cdns_packed_add(&targets, text);
        cdns_packed_add(&values, cdns_packed_at(cdns_record_values(old), i));
        parts.ttl = old->ttl;
    }
    parts.targets = cdns_packed_sort(&targets);
    parts.values = cdns_packed_view(&values);
    scratch->failed |= targets.failed || values.failed;
    cdns_chain_add(holding, &holding->deletes, old);
    if (parts.values.count)
        cdns_chain_add(holding, &holding->creates, cdns_record_make(scratch, &parts));
    cdns_buf_free(&targets);
    cdns_buf_free(&values);
}
