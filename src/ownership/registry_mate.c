/* mate's markers: a TXT set at the record's own name. We let it cover the simple A set alone. */
#include "base/text.h"
#include "ownership/txt_marker.h"

#define AWS_PREFIX "mate:"
#define GOOGLE_HERITAGE "heritage=mate"
#define GOOGLE_PREFIX "mate/record-group-id="

static bool recognises(const cdns_config *config, const char *text)
{
    (void)config;
    return cdns_after(text, AWS_PREFIX) || cdns_equal(text, GOOGLE_HERITAGE) ||
           cdns_after(text, GOOGLE_PREFIX);
}

/* NULL unless the set is a marker in one of the two forms. */
static const char *group_of(const clouddns_record *set, cdns_arena *arena)
{
    const char *first = set && !set->attributes ? cdns_txt_text(set, 0, arena) : NULL;
    if (cdns_equal(first, GOOGLE_HERITAGE) && set->count == 2)
        return cdns_after(cdns_txt_text(set, 1, arena), GOOGLE_PREFIX);
    return cdns_after(first, AWS_PREFIX);
}

static void read(const cdns_name_state *state, const cdns_rrset_state *rrset, cdns_owner *owner)
{
    const char *group = group_of(cdns_node_set(state->node, CDNS_TXT, NULL), state->scratch);
    if (group && rrset->type == CDNS_A && !rrset->set_id)
        *owner = (cdns_owner){CDNS_REGISTRY_MATE, group};
}

static void add_entries(cdns_name_state *state)
{
    /* A marker that outlives its record would claim whatever someone puts there next. */
    if (cdns_name_rrset(state, CDNS_A, NULL) ||
        !group_of(cdns_node_set(state->node, CDNS_TXT, NULL), state->scratch))
        return;
    cdns_rrset_state *rrset = cdns_name_obtain_rrset(state, CDNS_A, NULL);
    if (rrset)
        read(state, rrset, &rrset->owner);
}

static void mark(cdns_name_writes *writes, const clouddns_record *old)
{
    const cdns_name_state *state = writes->state;
    bool google = old ? cdns_equal(cdns_txt_text(old, 0, state->scratch), GOOGLE_HERITAGE)
                      : cdns_equal(state->zone->provider->name, "google");
    const char *group = cdns_arena_printf(
        state->scratch, "%s%s", google ? GOOGLE_PREFIX : AWS_PREFIX, state->config->owner);
    const char *const texts[] = {GOOGLE_HERITAGE, group, NULL};
    cdns_rewrite_txt_marker(writes, recognises, old, &(cdns_record_parts){state->name},
                            texts + !google);
}

static const char *write(cdns_name_writes *writes)
{
    const cdns_name_state *state = writes->state;
    bool in_use = state->config->registry == CDNS_REGISTRY_MATE;
    const clouddns_record *old = cdns_node_set(state->node, CDNS_TXT, NULL);
    const char *group = group_of(old, state->scratch);
    bool touched = false;
    bool written = false;
    bool stays = false; /* the A set that the marker covers */
    for (const cdns_rrset_change *change = writes->changes; change; change = change->next) {
        stays |= change->action == CDNS_KEEP && change->current->live && change->current->ours;
        touched |= change->action != CDNS_KEEP && cdns_type_class(change->current->type) == CDNS_A;
        written |= change->action == CDNS_WRITE;
    }
    if (in_use && written && old && !group)
        return "mate's marker goes at the name itself, where another TXT record is; use the "
               "registry clouddns";
    if (in_use && written)
        mark(writes, old);
    else if (touched && !(in_use && stays) && group &&
             ((in_use && cdns_equal(group, state->config->owner)) ||
              cdns_config_adopts(state->config, CDNS_REGISTRY_MATE, group)))
        cdns_rewrite_txt_marker(writes, recognises, old, &(cdns_record_parts){state->name},
                                (const char *[]){NULL});
    return NULL;
}

const cdns_registry_ops cdns_mate_registry = {recognises, add_entries, read, write};
