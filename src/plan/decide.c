/* The fate of each set at a name: the diff, under ownership, the policy and the guards. */
#include "plan/decide.h"

#include "base/text.h"
#include "plan/registry.h"

/* Routed sets of one type have one TTL: that of a set which is not ours, else the lowest. */
static void share_ttl(cdns_holding *holding, const cdns_offer *offer, clouddns_record *set)
{
    if (!cdns_record_set_id(set) || clouddns_record_is_alias(set) ||
        !(holding->site->capabilities.folded_sets ||
          cdns_traits_routing(set->traits) == CDNS_WEIGHTED))
        return;
    uint32_t ttl = set->ttl;
    for (const cdns_offer *other = holding->offers; other; other = other->next)
        for (size_t i = 0; i < 2 && other->sets[i]; i++)
            if (other->sets[i]->type == set->type && !clouddns_record_is_alias(other->sets[i]) &&
                other->sets[i]->ttl < ttl)
                ttl = other->sets[i]->ttl;
    for (const cdns_slot *slot = holding->slots; slot; slot = slot->next)
        if (slot->live && slot->type == set->type && !clouddns_record_is_alias(slot->live) &&
            !cdns_sets_clash(slot->live, set) &&
            (!slot->ours || holding->frozen || cdns_slot_is_another_sources(holding->run, slot)))
            ttl = slot->live->ttl;
    if (ttl != set->ttl && offer->from->detail->ttl_text)
        cdns_report(holding->run, CLOUDDNS_SEVERITY_INFO, "shared-ttl", offer->from,
                    "the routed sets of a name have one TTL, so this one gets %u", (unsigned)ttl);
    set->ttl = ttl;
}

static bool marker_is_current(const cdns_holding *holding, const cdns_slot *slot,
                              const cdns_offer *offer)
{
    const cdns_planning *run = holding->run;
    if (!slot->ours || slot->adopted)
        return false;
    return run->rules->registry != CDNS_TOOL_CLOUDDNS ||
           (!slot->tenure.modified && slot->tenure.merged == offer->merged &&
            cdns_equal(slot->tenure.source, cdns_source_tag_of(run, offer->from)));
}

static const clouddns_record *wanted_in(const cdns_slot *slot, const cdns_offer *offer)
{
    for (size_t i = 0; i < 2 && offer->sets[i]; i++)
        if (offer->sets[i]->type == slot->type &&
            cdns_equal(cdns_record_set_id(offer->sets[i]), slot->set_id))
            return offer->sets[i];
    return NULL;
}

static bool is_marker_slot(const cdns_holding *holding, const cdns_slot *slot)
{
    return !slot->ours && slot->live &&
           cdns_record_marks_for(holding->run->rules, slot->live) != CDNS_TOOL_NONE;
}

/* An offer is carried out whole or not at all, so that a name is never left half moved. */
static bool guards_allow(cdns_holding *holding, const cdns_offer *offer)
{
    const cdns_planning *run = holding->run;
    for (cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        if (!cdns_slot_is_in_the_way(slot, offer) || is_marker_slot(holding, slot))
            continue;
        const clouddns_record *want = wanted_in(slot, offer);
        slot->adopted = !slot->ours || cdns_slot_is_another_sources(run, slot);
        bool same = want && cdns_record_same(slot->live, want);
        if (same &&
            (marker_is_current(holding, slot, offer) || (slot->adopted && !holding->frozen)))
            continue;
        if (!cdns_may_change(holding, slot))
            return false;
        if (!cdns_slot_is_same_class(slot, offer) &&
            (run->endpoints->incomplete || holding->site->held_removals))
            return false;
    }
    return true;
}

static void warn_of_drift(cdns_holding *holding, const cdns_slot *slot, const cdns_offer *offer)
{
    if (slot->tenure.modified && slot->ours &&
        !(slot->want && cdns_record_same(slot->live, slot->want)))
        cdns_report(holding->run, CLOUDDNS_SEVERITY_WARNING, "drift", offer->from,
                    "someone changed the %s record in %s; it is put back",
                    cdns_type_name(slot->type), holding->site->name);
}

static void carry_out(cdns_holding *holding, const cdns_offer *offer)
{
    for (size_t i = 0; i < 2 && offer->sets[i]; i++) {
        cdns_slot *slot =
            cdns_holding_obtain(holding, offer->sets[i]->type, cdns_record_set_id(offer->sets[i]));
        if (!slot)
            return;
        /* The marker's registry deletes it, and the wanted text takes its place. */
        if (is_marker_slot(holding, slot))
            slot->stored = slot->live = NULL;
        slot->want = offer->sets[i];
        slot->offer = offer;
        bool settled = slot->live && cdns_record_same(slot->live, slot->want) &&
                       marker_is_current(holding, slot, offer);
        slot->fate = settled ? CDNS_KEEP : CDNS_WRITE;
        warn_of_drift(holding, slot, offer);
    }
    for (cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        if (slot->want || slot->fate == CDNS_DELETE || !cdns_slot_is_in_the_way(slot, offer) ||
            is_marker_slot(holding, slot))
            continue;
        slot->fate = CDNS_DELETE;
        slot->offer = offer;
        holding->removes |= !cdns_slot_is_same_class(slot, offer);
        warn_of_drift(holding, slot, offer);
    }
}

static bool class_is_wanted(const cdns_holding *holding, const cdns_slot *slot)
{
    for (const cdns_slot *other = holding->slots; other; other = other->next)
        if (other->want && cdns_type_class(other->type) == cdns_type_class(slot->type))
            return true;
    return false;
}

/* An endpoint that lost a conflict, or was held back, still speaks for the sets in its way. */
static bool is_spoken_for(const cdns_slot *slot, const cdns_list *offers)
{
    CDNS_EACH (const cdns_offer, offer, offers)
        if (cdns_slot_is_in_the_way(slot, offer))
            return true;
    return false;
}

static void give_up(cdns_holding *holding, cdns_slot *slot)
{
    cdns_planning *run = holding->run;
    bool replaced = class_is_wanted(holding, slot);
    bool deletes = slot->live && !slot->tenure.modified;
    bool policy_allows = run->rules->policy == CDNS_POLICY_SYNC ||
                         (replaced && run->rules->policy == CDNS_POLICY_UPSERT_ONLY);
    if (!cdns_may_give_up(holding, slot) || !policy_allows ||
        (deletes && !replaced && holding->site->held_removals)) {
        cdns_raise_outcome(run, CLOUDDNS_OUTCOME_HELD);
        return;
    }
    slot->fate = deletes ? CDNS_DELETE : CDNS_RELEASE;
    holding->removes |= deletes && !replaced;
    if (slot->tenure.modified)
        cdns_report(run, CLOUDDNS_SEVERITY_WARNING, "modified", NULL,
                    "someone changed the %s record in %s, and it is no longer wanted; it stays, "
                    "and is no longer ours",
                    cdns_type_name(slot->type), holding->site->name);
}

void cdns_decide(cdns_holding *holding)
{
    cdns_planning *run = holding->run;
    cdns_list asked = {0};
    for (const cdns_offer *offer = holding->offers; offer; offer = offer->next)
        cdns_list_push(&asked, offer);
    cdns_drop_blocked_offers(holding);
    for (const cdns_offer *offer = holding->offers; offer; offer = offer->next)
        for (size_t i = 0; i < 2 && offer->sets[i]; i++)
            share_ttl(holding, offer, offer->sets[i]);
    for (const cdns_offer *offer = holding->offers; offer; offer = offer->next) {
        if (guards_allow(holding, offer))
            carry_out(holding, offer);
        else
            cdns_raise_outcome(run, CLOUDDNS_OUTCOME_HELD);
    }
    for (cdns_slot *slot = holding->slots; slot; slot = slot->next)
        if (slot->ours && !slot->want && slot->fate == CDNS_KEEP &&
            !cdns_slot_is_another_sources(run, slot) && !is_spoken_for(slot, &asked))
            give_up(holding, slot);
    run->failed |= asked.failed;
    cdns_list_free(&asked);
}
