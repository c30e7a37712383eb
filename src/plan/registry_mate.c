/* mate's markers: a TXT set at the record's own name. We let it cover the simple A set alone. */
#include "base/text.h"
#include "plan/registry.h"

#define AWS_PREFIX "mate:"
#define GOOGLE_HERITAGE "heritage=mate"
#define GOOGLE_PREFIX "mate/record-group-id="

static bool recognises(const cdns_rules *rules, const char *text)
{
    (void)rules;
    return cdns_after(text, AWS_PREFIX) || cdns_equal(text, GOOGLE_HERITAGE) ||
           cdns_after(text, GOOGLE_PREFIX);
}

/* NULL unless the set is a marker in one of the two forms. */
static const char *group_of(const clouddns_record *set, cdns_arena *arena)
{
    const char *first = set && !set->traits ? cdns_txt_text(set, 0, arena) : NULL;
    if (cdns_equal(first, GOOGLE_HERITAGE) && set->count == 2)
        return cdns_after(cdns_txt_text(set, 1, arena), GOOGLE_PREFIX);
    return cdns_after(first, AWS_PREFIX);
}

static void read(cdns_holding *holding, cdns_slot *slot)
{
    const char *group =
        group_of(cdns_node_set(holding->node, CDNS_TXT, NULL), &holding->run->scratch);
    if (group && slot->type == CDNS_A && !slot->set_id)
        slot->tenure = (cdns_tenure){CDNS_TOOL_MATE, group};
}

void cdns_mate_survey(cdns_holding *holding)
{
    /* A marker that outlives its record would claim whatever someone puts there next. */
    if (cdns_holding_slot(holding, CDNS_A, NULL) ||
        !group_of(cdns_node_set(holding->node, CDNS_TXT, NULL), &holding->run->scratch))
        return;
    cdns_slot *slot = cdns_holding_obtain(holding, CDNS_A, NULL);
    if (slot)
        read(holding, slot);
}

static void mark(cdns_holding *holding, const clouddns_record *old)
{
    cdns_planning *run = holding->run;
    bool google = old ? cdns_equal(cdns_txt_text(old, 0, &run->scratch), GOOGLE_HERITAGE)
                      : cdns_equal(holding->site->provider_name, "google");
    const char *group = cdns_arena_printf(&run->scratch, "%s%s",
                                          google ? GOOGLE_PREFIX : AWS_PREFIX, run->rules->owner);
    const char *const texts[] = {GOOGLE_HERITAGE, group, NULL};
    cdns_rewrite_txt_marker(holding, CDNS_TOOL_MATE, old, &(cdns_record_parts){run->name},
                            texts + !google);
}

static const char *write(cdns_holding *holding)
{
    cdns_planning *run = holding->run;
    bool in_use = run->rules->registry == CDNS_TOOL_MATE;
    const clouddns_record *old = cdns_node_set(holding->node, CDNS_TXT, NULL);
    const char *group = group_of(old, &run->scratch);
    bool touched = false;
    bool written = false;
    for (const cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        if (in_use && slot->fate == CDNS_WRITE && (slot->type != CDNS_A || slot->set_id))
            return "mate's markers cover simple A records and aliases alone; use the registry "
                   "clouddns";
        touched |= slot->fate != CDNS_KEEP && cdns_type_class(slot->type) == CDNS_A;
        written |= slot->fate == CDNS_WRITE;
    }
    if (in_use && written && old && !group)
        return "mate's marker goes at the name itself, where another TXT record is; use the "
               "registry clouddns";
    if (in_use && written)
        mark(holding, old);
    else if (touched && group &&
             ((in_use && cdns_equal(group, run->rules->owner)) ||
              cdns_rules_adopt(run->rules, CDNS_TOOL_MATE, group)))
        cdns_rewrite_txt_marker(holding, CDNS_TOOL_MATE, old, &(cdns_record_parts){run->name},
                                (const char *[]){NULL});
    return NULL;
}

const cdns_registry cdns_mate_registry = {recognises, read, write};
