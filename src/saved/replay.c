#include "saved/replay.h"

#include "base/text.h"
#include "plan/basis.h"
#include "plan/registry.h"

const clouddns_endpoint *cdns_endpoint_for_change(clouddns_endpoints *endpoints,
                                                  const clouddns_change *change)
{
    const clouddns_record *set = change->after;
    cdns_arena arena = {0};
    cdns_list targets = {0};
    cdns_list settings = {0};
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        cdns_list_push(&targets, target);
    for (cdns_trait trait = CDNS_SET_ID; trait < CDNS_SHARED_TRAITS; trait++) {
        const char *value = cdns_trait_of(set->traits, trait);
        if (value && !(trait == CDNS_ALIAS_ZONE && cdns_equal(value, CDNS_OWN_ZONE)))
            cdns_list_push(&settings,
                           cdns_arena_printf(&arena, "%s=%s", cdns_trait_keys[trait], value));
    }
    cdns_list_push(&settings, cdns_arena_printf(&arena, "type=%s", cdns_type_name(set->type)));
    cdns_list_push(&settings, clouddns_record_is_alias(set)
                                  ? "alias=true"
                                  : cdns_arena_printf(&arena, "ttl=%u", (unsigned)set->ttl));
    cdns_list_push(
        &settings,
        cdns_arena_printf(&arena, change->from_object ? "source=%s" : "file=%s", change->source));
    bool added = !targets.failed && !settings.failed &&
                 !clouddns_endpoints_add(endpoints, set->name, cdns_list_strings(&targets),
                                         cdns_list_strings(&settings), NULL);
    cdns_list_free(&targets);
    cdns_list_free(&settings);
    cdns_arena_free(&arena);
    return added ? cdns_list_at(&endpoints->all, endpoints->all.count - 1) : NULL;
}

static bool has_same(const cdns_list *sets, const clouddns_record *set)
{
    CDNS_EACH (const clouddns_record, other, sets)
        if (cdns_equal(other->name, set->name) && cdns_record_same(other, set))
            return true;
    return false;
}

static bool is_live(cdns_holding *holding, const clouddns_record *set)
{
    cdns_planning *run = holding->run;
    if (cdns_name_is_reserved(set->name)) {
        const clouddns_record *marker =
            cdns_snapshot_marker(&holding->site->snapshot, run->name, &run->scratch);
        return marker && cdns_equal(marker->name, set->name) && cdns_record_same(marker, set);
    }
    const cdns_node *node = cdns_planning_node(run, holding->site, set->name);
    for (const clouddns_record *live = node ? node->sets : NULL; live; live = live->next)
        if (cdns_record_same(live, set))
            return true;
    return false;
}

static bool is_as_found(cdns_holding *holding, const cdns_list *found)
{
    bool same = true;
    CDNS_EACH (const clouddns_record, set, found)
        same &= is_live(holding, set);
    for (const clouddns_record *set = holding->node ? holding->node->sets : NULL; set;
         set = set->next)
        same &= has_same(found, set);
    return same;
}

static bool is_foreign_marker(const cdns_holding *holding, const cdns_slot *slot)
{
    return !slot->ours && slot->live &&
           cdns_record_marks_for(holding->run->rules, slot->live) != CDNS_TOOL_NONE;
}

/* An alias into a zone that was yet to be created gets that zone's id. */
static bool is_as_planned(const clouddns_record *set, const clouddns_record *planned)
{
    if (!cdns_equal(cdns_trait_of(planned->traits, CDNS_ALIAS_ZONE), CDNS_OWN_ZONE))
        return cdns_record_same(set, planned);
    return cdns_record_same_key(set, planned) && clouddns_record_is_alias(set) &&
           cdns_packed_equal(cdns_record_targets(set), cdns_record_targets(planned));
}

/* These return NULL, or why the rules forbid the change. */

static const char *set_write(cdns_holding *holding, cdns_slot *slot, const clouddns_change *change,
                             const clouddns_endpoint *endpoint)
{
    cdns_add_offer(holding, endpoint);
    cdns_offer *offer = holding->offers;
    if (!offer || !offer->sets[0] || offer->sets[1] ||
        !is_as_planned(offer->sets[0], change->after))
        return "its new record is not one that an endpoint can ask for";
    if (change->type == CDNS_NS && cdns_equal(holding->run->name, holding->site->name))
        return "a zone's own NS records are never changed";
    offer->merged = change->merged;
    slot->offer = offer;
    slot->want = offer->sets[0];
    slot->fate = CDNS_WRITE;
    slot->adopted = change->action == CLOUDDNS_ACTION_ADOPT;
    return NULL;
}

static const char *set_fate(cdns_holding *holding, const clouddns_change *change,
                            const clouddns_endpoint *endpoint)
{
    cdns_slot *slot = cdns_holding_obtain(holding, change->type, change->set_id);
    if (!slot || slot->fate != CDNS_KEEP)
        return "it changes one set twice";
    /* The marker's registry deletes it, or else the provider refuses the new set. */
    if (change->action == CLOUDDNS_ACTION_CREATE && is_foreign_marker(holding, slot))
        slot->stored = slot->live = NULL;
    if (change->before ? !slot->live || !cdns_record_same(slot->live, change->before)
                       : slot->live != NULL)
        return "a change's `before` is not the set that the plan found";
    if (endpoint)
        return set_write(holding, slot, change, endpoint);
    slot->fate = change->action == CLOUDDNS_ACTION_DELETE ? CDNS_DELETE : CDNS_RELEASE;
    return NULL;
}

/* The write that cannot stand beside a live set, one of its own class before any other. */
static const cdns_slot *displacer_of(const cdns_holding *holding, const cdns_slot *slot)
{
    const cdns_slot *found = NULL;
    for (const cdns_slot *other = holding->slots; slot->live && other; other = other->next)
        if (other->want && cdns_sets_clash(slot->live, other->want) &&
            (!found || cdns_type_class(other->type) == cdns_type_class(slot->type)))
            found = other;
    return found;
}

static bool class_remains(const cdns_holding *holding, const cdns_slot *slot)
{
    for (const cdns_slot *other = holding->slots; other; other = other->next)
        if (cdns_type_class(other->type) == cdns_type_class(slot->type) &&
            (other->want || (other->ours && other->live && other->fate == CDNS_KEEP)))
            return true;
    return false;
}

static const char *check_tenure(cdns_holding *holding, cdns_slot *slot)
{
    const cdns_slot *displacer = displacer_of(holding, slot);
    if (slot->fate == CDNS_KEEP || slot->fate == CDNS_RELEASE) {
        if (displacer && !slot->ours && !is_foreign_marker(holding, slot))
            return "a record that is not ours is in the way";
        return slot->fate == CDNS_KEEP || slot->ours ? NULL : "it releases a set that is not ours";
    }
    if (!slot->live)
        return NULL;
    bool replaced = displacer && cdns_type_class(displacer->type) == cdns_type_class(slot->type);
    bool takes_over = replaced && (slot->adopted || slot->fate == CDNS_DELETE);
    if (!slot->ours && !(takes_over && cdns_slot_is_adoptable(holding, slot)))
        return "it changes a record that is not ours, and that no adoption covers";
    if (slot->tenure.modified && !replaced)
        return "it deletes a record that someone changed after we wrote it";
    cdns_policy policy = holding->run->rules->policy;
    bool rewrites = !slot->want || !cdns_record_same(slot->live, slot->want);
    bool removes = slot->fate == CDNS_DELETE && !class_remains(holding, slot);
    if ((policy == CDNS_POLICY_CREATE_ONLY && rewrites) ||
        (policy == CDNS_POLICY_UPSERT_ONLY && removes && !displacer))
        return "the policy does not allow it";
    holding->removes |= removes;
    if (slot->fate == CDNS_DELETE && displacer)
        slot->offer = displacer->offer;
    return NULL;
}

static const char *set_fates(cdns_holding *holding, const cdns_saved_name *saved)
{
    cdns_planning *run = holding->run;
    if (!cdns_rules_admit_name(run->rules, run->name) || cdns_name_is_reserved(run->name))
        return "the name is out of scope";
    if (cdns_clouddns_marker_is_future(holding))
        return "its marker is from a later version of clouddns";
    const char *flaw = NULL;
    for (size_t i = 0; !flaw && i < saved->count; i++)
        flaw = set_fate(holding, saved->changes[i], saved->wanted[i]);
    for (cdns_slot *slot = holding->slots; !flaw && slot; slot = slot->next)
        flaw = check_tenure(holding, slot);
    return flaw;
}

static cdns_replay_outcome replay(cdns_planning *run, const cdns_saved_name *saved,
                                  const cdns_list *found)
{
    cdns_holding holding = {run, saved->site, cdns_planning_node(run, saved->site, run->name)};
    /* A zone that the plan creates comes with records of its own. */
    bool same = !*saved->unit->zone->id || is_as_found(&holding, found);
    if (run->missed || !same)
        return run->missed ? CDNS_REPLAYED : CDNS_NAME_CHANGED;
    cdns_holding_survey(&holding);
    const char *flaw = set_fates(&holding, saved);
    if (run->missed || run->scratch.failed)
        return CDNS_REPLAYED;
    if (flaw && !run->doubt)
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "invalid", NULL, "%s", flaw);
    size_t earlier = run->plan->units.count;
    if (!flaw)
        cdns_write_unit(&holding);
    if (run->doubt)
        return CDNS_NAME_FORBIDDEN;
    cdns_unit *unit = cdns_list_at(&run->plan->units, earlier);
    if (!unit)
        return CDNS_REPLAYED;
    /* The file does not say whether the name moves to another zone, so it is taken to. */
    cdns_sites_holding(run->sites, run->name, &run->zones);
    unit->after_copy = unit->removes && run->zones.count > 1;
    for (const clouddns_record *const *set = unit->deletes; *set; set++)
        if (!has_same(found, *set))
            return CDNS_NAME_CHANGED;
    return CDNS_REPLAYED;
}

cdns_replay_outcome cdns_replay_name(cdns_planning *run, const cdns_saved_name *saved)
{
    cdns_list found = {0};
    cdns_unit_found(saved->unit, &found);
    cdns_planning_begin_name(run, saved->unit->name);
    cdns_replay_outcome outcome = found.failed ? CDNS_REPLAYED : replay(run, saved, &found);
    run->failed |= found.failed;
    cdns_list_free(&found);
    return outcome;
}
