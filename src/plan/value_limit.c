#include "plan/value_limit.h"

#include <inttypes.h>

/* Adds up to `room` of the wanted values that are live, or of those that are not. Both lists are
 * sorted. Returns the room that is left. */
static uint64_t add_values(const clouddns_record *set, const clouddns_record *live, bool if_live,
                           uint64_t room, cdns_buf *out)
{
    const char *other = live ? live->targets : NULL;
    size_t others = live ? live->count : 0;
    CDNS_EACH_PACKED (value, cdns_record_targets(set)) {
        for (; others && strcmp(other, value) < 0; others--)
            other += strlen(other) + 1;
        if (room && (others && strcmp(other, value) == 0) == if_live) {
            cdns_packed_add(out, value);
            room--;
        }
    }
    return room;
}

static clouddns_record *limit(const cdns_name_check *check, clouddns_record *set, uint64_t most)
{
    const cdns_rrset_state *current =
        cdns_name_rrset(check->state, set->type, cdns_record_set_id(set));
    const clouddns_record *live = current ? current->live : NULL;
    cdns_buf targets = {0};
    add_values(set, live, false, add_values(set, live, true, most, &targets), &targets);
    cdns_record_parts parts = cdns_record_parts_of(set);
    parts.targets = cdns_packed_sort(&targets);
    parts.values.count = 0;
    check->state->scratch->failed |= targets.failed;
    clouddns_record *limited = cdns_record_make(check->state->scratch, &parts);
    cdns_buf_free(&targets);
    return limited ? limited : set;
}

void cdns_limit_values(const cdns_name_check *check, cdns_desired *all)
{
    const cdns_zone_state *zone = check->state->zone;
    uint64_t most = cdns_zone_capabilities(zone)->max_set_values;
    for (cdns_desired *desired = all; desired; desired = desired->next) {
        for (clouddns_record **set = desired->sets; *set; set++) {
            if ((*set)->count <= most)
                continue;
            cdns_report(check->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_TOO_MANY_VALUES,
                        desired->endpoint,
                        "the %s record has %u values, and %s allows %" PRIu64
                        ", so only that many are published",
                        cdns_type_name((*set)->type), (*set)->count,
                        cdns_provider_label(zone->provider), most);
            *set = limit(check, *set, most);
        }
    }
}
