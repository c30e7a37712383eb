#include "plan/remembered_sources.h"

#include "base/text.h"

static bool is_remembered_later(const cdns_plan_request *request)
{
    return request->writing && !request->retried_names && !request->changed_names;
}

void cdns_note_contributions(cdns_run *run, const cdns_name_state *state, const cdns_desired *all)
{
    bool shared = false;
    for (const cdns_desired *desired = all; desired; desired = desired->next)
        shared |= !cdns_equal(desired->source_tag, all->source_tag);
    for (const cdns_rrset_state *rrset = state->rrsets; all && rrset; rrset = rrset->next)
        shared |= rrset->ours &&
                  (rrset->owner.merged || !cdns_equal(rrset->owner.source, all->source_tag));
    if (!shared || !is_remembered_later(run->request))
        return;
    cdns_arena *arena = &run->plan->arena;
    for (const cdns_desired *desired = all; desired; desired = desired->next) {
        for (clouddns_record *const *set = desired->sets; *set; set++) {
            cdns_contribution noted = {NULL, cdns_arena_strdup(arena, desired->source),
                                       cdns_arena_strdup(arena, desired->source_tag),
                                       cdns_arena_strdup(arena, state->zone->zone->id),
                                       cdns_record_copy(arena, *set)};
            cdns_list_push(&run->plan->contributions, cdns_arena_copy(arena, &noted, sizeof noted));
        }
    }
}

/* `item` names the first source, and `others` may be NULL. */
static void prepend(cdns_arena *arena, cdns_set_sources **chain, cdns_set_sources item,
                    const char *others)
{
    if (!item.set || !item.sources)
        return;
    item.next = *chain;
    item.set = cdns_record_copy(arena, item.set);
    item.sources =
        cdns_arena_printf(arena, "%s%s%s", item.sources, others ? "," : "", others ? others : "");
    item.marked = cdns_arena_strdup(arena, item.marked);
    cdns_set_sources *kept = arena->failed ? NULL : cdns_arena_copy(arena, &item, sizeof item);
    *chain = kept ? kept : *chain;
}

/* The write may fail, so the set is noted both as it is and as it will be. */
static void note_change(cdns_arena *arena, cdns_set_sources **chain, const char *zone_id,
                        const cdns_rrset_change *change)
{
    const cdns_rrset_state *current = change->current;
    const cdns_owner *owner = &current->owner;
    cdns_set_sources item = {NULL, zone_id, current->ours ? current->live : NULL, owner->source,
                             cdns_owner_marked_source(owner)};
    prepend(arena, chain, item, owner->sources);
    item.planned = true;
    if (change->want) {
        item.set = change->want;
        item.sources = change->desired->marker_source;
        prepend(arena, chain, item, change->desired->other_sources);
    } else if (change->action == CDNS_KEEP) {
        prepend(arena, chain, item, owner->sources);
    }
}

void cdns_note_set_sources(cdns_run *run, const cdns_zone_state *zone,
                           const cdns_rrset_change *changes)
{
    if (run->config->registry != CDNS_REGISTRY_EXTERNAL_DNS || !is_remembered_later(run->request))
        return;
    /* What was noted earlier must be replaced, also if no set is merged any longer. */
    bool needed = run->scope.source && run->scope.contributions &&
                  cdns_set_sources_has(&run->scope.contributions->set_sources, run->name);
    for (const cdns_rrset_change *change = changes; change; change = change->next)
        needed |= change->want && change->desired->other_sources;
    if (!needed)
        return;
    cdns_arena *arena = &run->plan->arena;
    const char *zone_id = cdns_arena_strdup(arena, zone->zone->id);
    cdns_set_sources *chain = NULL;
    for (const cdns_rrset_change *change = changes; change; change = change->next)
        note_change(arena, &chain, zone_id, change);
    if (chain)
        cdns_list_push(&run->plan->set_sources, chain);
}

/* What is known of a set, before or after the last planned write. NULL unless the live set has
 * those values. An A and an AAAA set are written together, so both must have them. */
static const cdns_set_sources *find_current(const cdns_set_sources_store *store,
                                            const cdns_name_state *state,
                                            const cdns_rrset_state *rrset, bool planned)
{
    const cdns_set_sources *found = NULL;
    for (cdns_type type = 0; type != CDNS_OTHER; type++) {
        if (cdns_type_class(type) != cdns_type_class(rrset->type))
            continue;
        const cdns_rrset_state *same = cdns_name_rrset(state, type, rrset->set_id);
        const clouddns_record *live = same && same->ours ? same->live : NULL;
        const cdns_set_sources *known = cdns_set_sources_find(
            store, state->zone->zone->id, state->name, type, rrset->set_id, planned);
        if (live && known
                ? !cdns_packed_equal(cdns_record_targets(live), cdns_record_targets(known->set))
                : live || known)
            return NULL;
        found = same == rrset ? known : found;
    }
    return found;
}

static void add_sources(cdns_arena *scratch, const cdns_set_sources *known, cdns_owner *owner)
{
    bool listed = cdns_sources_may_have(known->sources, owner->source);
    /* Someone else has written the marker since. */
    if (!listed && !cdns_equal(known->marked, owner->source))
        return;
    const char *first =
        listed ? owner->source
               : cdns_arena_strndup(scratch, known->sources, strcspn(known->sources, ","));
    cdns_buf others = {0};
    char item[CDNS_TAG_SIZE];
    for (const char *list = known->sources; cdns_sources_next(&list, item);)
        if (!cdns_equal(item, first))
            cdns_buf_printf(&others, "%s%s", others.length ? "," : "", item);
    owner->former_source = listed ? NULL : owner->source;
    owner->source = first;
    owner->merged = others.length > 0;
    owner->sources = owner->merged ? cdns_arena_strdup(scratch, others.data) : NULL;
    scratch->failed |= others.failed;
    cdns_buf_free(&others);
}

void cdns_add_remembered_sources(const cdns_scope *scope, cdns_name_state *state)
{
    if (!scope->source || !scope->contributions)
        return;
    for (cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next) {
        cdns_owner *owner = &rrset->owner;
        if (!rrset->ours || !rrset->live || owner->registry != CDNS_REGISTRY_EXTERNAL_DNS ||
            !owner->source)
            continue;
        const cdns_set_sources_store *store = &scope->contributions->set_sources;
        const cdns_set_sources *known = find_current(store, state, rrset, true);
        known = known ? known : find_current(store, state, rrset, false);
        if (known)
            add_sources(state->scratch, known, owner);
    }
}
