#include "plan/holding.h"

#include "base/text.h"
#include "plan/alias_zones.h"
#include "plan/registry.h"

const cdns_registry *const cdns_registries[CDNS_TOOL_NONE] = {
    &cdns_clouddns_registry, &cdns_external_dns_registry, &cdns_mate_registry};

cdns_slot *cdns_holding_slot(const cdns_holding *holding, cdns_type type, const char *set_id)
{
    cdns_slot *slot = holding->slots;
    while (slot && (slot->type != type || !cdns_equal(slot->set_id, set_id)))
        slot = slot->next;
    return slot;
}

/* Slots are kept in order, so that nothing depends on the order of a listing. */
static cdns_slot *add_slot(cdns_holding *holding, cdns_type type, const char *set_id)
{
    cdns_slot **link = &holding->slots;
    while (*link && ((*link)->type < type ||
                     ((*link)->type == type && cdns_compare((*link)->set_id, set_id) < 0)))
        link = &(*link)->next;
    cdns_slot slot = {*link, type, set_id, .tenure = {CDNS_TOOL_NONE}};
    cdns_slot *kept = cdns_arena_copy(&holding->run->scratch, &slot, sizeof slot);
    *link = kept ? kept : *link;
    return kept;
}

cdns_slot *cdns_holding_obtain(cdns_holding *holding, cdns_type type, const char *set_id)
{
    cdns_slot *slot = cdns_holding_slot(holding, type, set_id);
    return slot ? slot : add_slot(holding, type, set_id);
}

static bool is_untouchable(const cdns_holding *holding, const cdns_slot *slot)
{
    const clouddns_record *live = slot->live;
    return live && (cdns_record_is_opaque(live) ||
                    (live->type == CDNS_NS && cdns_equal(live->name, holding->site->name)) ||
                    cdns_name_is_reserved(live->name) ||
                    cdns_record_marks_for(holding->run->rules, live) != CDNS_TOOL_NONE);
}

void cdns_slot_identify(cdns_holding *holding, cdns_slot *slot)
{
    for (cdns_tool tool = CDNS_TOOL_EXTERNAL_DNS;
         !slot->identified && slot->live && tool < CDNS_TOOL_NONE; tool++)
        if (slot->tenure.tool == CDNS_TOOL_NONE && !is_untouchable(holding, slot))
            cdns_registries[tool]->read(holding, slot);
    slot->identified = true;
}

static void settle_ownership(cdns_holding *holding, cdns_slot *slot)
{
    const cdns_rules *rules = holding->run->rules;
    if (rules->registry != CDNS_TOOL_CLOUDDNS)
        cdns_slot_identify(holding, slot);
    const cdns_tenure *tenure = &slot->tenure;
    if (tenure->tool != rules->registry || tenure->sealed)
        return;
    bool claimed = tenure->tool == CDNS_TOOL_NONE ? (rules->unmarked_types >> slot->type & 1U)
                                                  : cdns_equal(tenure->owner, rules->owner);
    /* Our own marker vouches for a TXT set, whatever its text looks like. */
    bool vouched = tenure->tool == CDNS_TOOL_CLOUDDNS && slot->type == CDNS_TXT && slot->live &&
                   !cdns_record_is_opaque(slot->live);
    slot->ours = claimed && (vouched || !is_untouchable(holding, slot));
}

void cdns_holding_survey(cdns_holding *holding)
{
    for (const clouddns_record *set = holding->node ? holding->node->sets : NULL; set;
         set = set->next) {
        cdns_slot *slot = add_slot(holding, set->type, cdns_record_set_id(set));
        if (slot)
            slot->stored = slot->live = set;
    }
    cdns_clouddns_survey(holding);
    if (holding->run->rules->registry == CDNS_TOOL_MATE)
        cdns_mate_survey(holding);
    for (cdns_slot *slot = holding->slots; slot; slot = slot->next)
        settle_ownership(holding, slot);
}

bool cdns_site_holds_ours(cdns_planning *run, cdns_site *site)
{
    cdns_holding holding = {run, site, cdns_planning_node(run, site, run->name)};
    cdns_holding_survey(&holding);
    for (const cdns_slot *slot = holding.slots; slot; slot = slot->next)
        if (slot->ours)
            return true;
    return false;
}

static bool is_alias_twin(const cdns_slot *twin, const cdns_slot *first)
{
    return first && twin->type == CDNS_AAAA && clouddns_record_is_alias(twin->live) &&
           clouddns_record_is_alias(first->live) &&
           cdns_equal(cdns_host_without_dualstack(twin->live->targets),
                      cdns_host_without_dualstack(first->live->targets));
}

static bool adoption_covers(cdns_holding *holding, cdns_slot *slot)
{
    if (!slot->live || is_untouchable(holding, slot))
        return false;
    cdns_slot_identify(holding, slot);
    return cdns_rules_adopt(holding->run->rules, slot->tenure.tool, slot->tenure.owner);
}

bool cdns_slot_is_adoptable(cdns_holding *holding, cdns_slot *slot)
{
    if (holding->run->rules->adoptions.count == 0)
        return false;
    if (adoption_covers(holding, slot))
        return true;
    /* Older markers cover an alias's A set alone. */
    cdns_slot *first = cdns_holding_slot(holding, CDNS_A, slot->set_id);
    return slot->tenure.tool == CDNS_TOOL_NONE && is_alias_twin(slot, first) &&
           !is_untouchable(holding, slot) && !first->ours && adoption_covers(holding, first);
}

bool cdns_sets_compete(const clouddns_record *a, const clouddns_record *b)
{
    return cdns_type_class(a->type) == cdns_type_class(b->type) &&
           cdns_equal(cdns_record_set_id(a), cdns_record_set_id(b));
}

bool cdns_sets_clash(const clouddns_record *a, const clouddns_record *b)
{
    if (cdns_sets_compete(a, b) || (a->type == CDNS_CNAME) != (b->type == CDNS_CNAME))
        return true;
    if (cdns_type_class(a->type) != cdns_type_class(b->type))
        return false;
    cdns_routing routing = cdns_traits_routing(a->traits);
    if (routing != cdns_traits_routing(b->traits) || routing == CDNS_SIMPLE)
        return true;
    /* A region, a role or a place can be served by one set only. */
    return a->type == b->type && routing != CDNS_WEIGHTED && routing != CDNS_BY_MULTIVALUE &&
           cdns_traits_equal(a->traits, b->traits, CDNS_REGION, CDNS_LOCATION);
}

void cdns_chain_add(cdns_holding *holding, cdns_chain *chain, const clouddns_record *record)
{
    cdns_link *link = record ? cdns_arena_alloc(&holding->run->scratch, sizeof *link) : NULL;
    if (!link)
        return;
    link->record = record;
    *(chain->last ? &chain->last->next : &chain->first) = link;
    chain->last = link;
    chain->count++;
}

bool cdns_chain_has_key(const cdns_chain *chain, const clouddns_record *record)
{
    for (const cdns_link *link = chain->first; link; link = link->next)
        if (cdns_equal(link->record->name, record->name) &&
            cdns_record_same_key(link->record, record))
            return true;
    return false;
}
