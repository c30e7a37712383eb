#include "cache/adjusted.h"

const cdns_adjusted *cdns_zone_adjusted(const cdns_zone_state *zone, const clouddns_record *wanted,
                                        cdns_missing *missing)
{
    cdns_buf key = {0};
    cdns_buf_printf(&key, "%s %s ", wanted->name, clouddns_record_type(wanted));
    cdns_record_describe(wanted, &key);
    const cdns_adjusted *known = key.failed ? NULL : cdns_table_get(&zone->adjusted, key.data);
    if (!known) {
        cdns_arena *arena = &missing->arena;
        cdns_adjusted asked = {cdns_arena_strdup(arena, cdns_buf_text(&key)),
                               cdns_record_copy(arena, wanted)};
        arena->failed |= key.failed;
        cdns_missing_add_adjustment(missing, zone, cdns_arena_copy(arena, &asked, sizeof asked));
    }
    cdns_buf_free(&key);
    return known;
}
