#include "output/exportable.h"

#include "base/text.h"
#include "model/endpoint.h"
#include "model/name.h"
#include "ownership/view.h"

/* A copy with explicit values. An item of a folded set that no marker names has only its position,
 * so it gets an id. */
static const clouddns_record *with_set_id(const cdns_name_state *state, const clouddns_record *set)
{
    const char *position = cdns_after(cdns_record_set_id(set), "#");
    if (!position || !cdns_zone_capabilities(state->zone)->folded_sets)
        return cdns_record_copy(state->scratch, set);
    cdns_attributes attributes = *set->attributes;
    attributes.of[CDNS_SET_ID] = cdns_arena_printf(state->scratch, "%sitem-%s",
                                                   set->type == CDNS_AAAA ? "ipv6-" : "", position);
    cdns_record_parts parts = cdns_record_parts_of(set);
    parts.attributes = &attributes;
    return cdns_record_make(state->scratch, &parts);
}

/* Reads the set back as an endpoint. Returns NULL, or why that gives another set. */
static const char *check_round_trip(const clouddns_record *set, cdns_arena *arena)
{
    cdns_list settings = {0};
    cdns_list targets = {0};
    cdns_buf scratch = {0};
    cdns_endpoint_options options = {0};
    cdns_settings_for_record(set, arena, &settings);
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        cdns_list_push(&targets, target);
    cdns_endpoint_options_parse(&options, cdns_list_strings(&settings), arena);
    const clouddns_endpoint *endpoint =
        cdns_endpoint_new(arena, set->name, cdns_list_strings(&targets), &options, &scratch);
    arena->failed |= settings.failed || targets.failed || !endpoint;
    cdns_list_free(&settings);
    cdns_list_free(&targets);
    cdns_buf_free(&scratch);
    if (!endpoint || endpoint->options->error)
        return endpoint ? endpoint->options->error : cdns_out_of_memory;
    bool same =
        cdns_packed_equal(cdns_endpoint_targets(endpoint), cdns_record_targets(set)) &&
        cdns_attributes_equal(options.attributes, set->attributes, CDNS_SET_ID, CDNS_ALIAS_ZONE);
    return same ? NULL : "an endpoint file cannot describe it exactly";
}

static const char *check_alone(const cdns_name_state *state, const clouddns_record *set)
{
    char name[CDNS_NAME_SIZE];
    if (cdns_record_is_opaque(set) ||
        (clouddns_record_is_alias(set) && !cdns_type_is_address(set->type)))
        return "its type, values or routing are not supported";
    if (cdns_name_from_user(set->name, name))
        return "its name has special characters";
    if (set->type == CDNS_CNAME && set->count > 1)
        return "a CNAME has one target";
    if ((set->type == CDNS_DNAME || set->type == CDNS_DS) &&
        cdns_equal(set->name, state->zone->name))
        return "it is at the apex";
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        if (!cdns_is_utf8(target))
            return "its text is not UTF-8";
    return check_round_trip(set, state->scratch);
}

/* An endpoint for `item` would replace `other`, unless the two merge into one A and AAAA pair. */
static bool would_replace(const cdns_name_state *state, const cdns_export_item *item,
                          const cdns_export_item *other)
{
    const clouddns_record *a = item->set;
    const clouddns_record *b = other->set;
    if (other->left_out && cdns_zone_capabilities(state->zone)->folded_sets &&
        cdns_type_class(a->type) == cdns_type_class(b->type))
        return true;
    bool pair = cdns_type_is_address(a->type) && cdns_type_is_address(b->type) &&
                a->type != b->type &&
                cdns_attributes_equal(a->attributes, b->attributes, CDNS_SET_ID, CDNS_HEALTH_CHECK);
    return cdns_sets_clash(a, b) && (other->left_out || !pair);
}

static bool leave_out_one_more(const cdns_name_state *state, cdns_export_item *all)
{
    for (cdns_export_item *item = all; item; item = item->next) {
        for (const cdns_export_item *other = all; other && !item->left_out; other = other->next) {
            if (other != item && would_replace(state, item, other)) {
                item->left_out = "an endpoint for it would replace another record of its name";
                return true;
            }
        }
    }
    return false;
}

cdns_export_item *cdns_export_items(const cdns_name_state *state)
{
    cdns_export_item *all = NULL;
    cdns_export_item **end = &all;
    bool apex = cdns_equal(state->name, state->zone->name);
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next) {
        if (!rrset->live || cdns_rrset_is_marker(state, rrset) ||
            (apex &&
             (rrset->type == CDNS_NS || cdns_equal(clouddns_record_type(rrset->live), "SOA"))))
            continue;
        const clouddns_record *set = with_set_id(state, rrset->live);
        cdns_export_item *item = set ? cdns_arena_alloc(state->scratch, sizeof *item) : NULL;
        if (!item)
            return NULL;
        *item = (cdns_export_item){NULL, rrset, set, check_alone(state, set)};
        *end = item;
        end = &item->next;
    }
    while (leave_out_one_more(state, all))
        continue;
    return all;
}
