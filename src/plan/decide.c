/* The fate of each set at a name: the diff, under ownership, the policy and the guards. */
#include <stdlib.h>

#include "base/text.h"
#include "plan/registry.h"

static bool kind_was_read(const cdns_planning *run, const char *tag)
{
    static const char *const known[] = {"file",      "service", "ingress", "httproute",
                                        "grpcroute", "crd",     NULL};
    const cdns_list *read = &run->endpoints->kinds;
    /* With our own markers, a caller that names no kinds speaks for all that its owner id wrote. */
    if (!tag || (read->count == 0 && run->rules->registry == CDNS_TOOL_CLOUDDNS))
        return true;
    size_t length = strcspn(tag, "/");
    for (const char *const *kind = read->count ? cdns_list_strings(read) : known; *kind; kind++)
        if (strlen(*kind) == length && strncmp(*kind, tag, length) == 0)
            return true;
    return false;
}

static bool source_is_present(const cdns_planning *run, const char *tag)
{
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next)
        if (cdns_equal(cdns_source_tag_of(run, endpoint), tag))
            return true;
    return false;
}

/* Whether a set of ours belongs to a source that this run does not speak for. */
static bool is_another_sources(const cdns_planning *run, const cdns_slot *slot)
{
    const cdns_tenure *tenure = &slot->tenure;
    if (run->source)
        return tenure->merged ||
               !cdns_equal(tenure->source ? tenure->source : CDNS_FILE_SOURCE, run->source_tag);
    return !kind_was_read(run, tenure->source) && !source_is_present(run, tenure->source);
}

/* Whether a failing source may be behind a set of ours. */
static bool is_unread(const cdns_planning *run, const cdns_slot *slot)
{
    const cdns_tenure *tenure = &slot->tenure;
    if (!run->endpoints->incomplete)
        return false;
    return tenure->merged || !source_is_present(run, tenure->source) ||
           (run->endpoints->files_failed && cdns_equal(tenure->source, CDNS_FILE_SOURCE));
}

static int compare_text(const void *text, const void *item)
{
    return strcmp(text, *(const char *const *)item);
}

static bool is_held(const cdns_planning *run, const char *name_or_tag)
{
    const cdns_list *held = &run->held;
    /* A marker that names no source may be any source's. */
    if (!name_or_tag || held->count == 0)
        return held->count > 0;
    return bsearch(name_or_tag, held->items, held->count, sizeof *held->items, compare_text) !=
           NULL;
}

static bool may_change(const cdns_holding *holding, const cdns_slot *slot)
{
    const cdns_planning *run = holding->run;
    return !holding->frozen && run->rules->policy != CDNS_POLICY_CREATE_ONLY &&
           (slot->adopted ? !run->endpoints->incomplete : !is_unread(run, slot));
}

static bool may_give_up(const cdns_holding *holding, const cdns_slot *slot)
{
    const cdns_planning *run = holding->run;
    return !holding->frozen && !run->doubt && !run->endpoints->incomplete &&
           !is_held(run, run->name) && !is_held(run, slot->tenure.source);
}

/* A claim finds its folded item by the targets, so it could not tell ours from this one. */
static bool is_lookalike(const cdns_slot *slot, const clouddns_record *wanted)
{
    return slot->nameless && slot->type == wanted->type &&
           cdns_packed_equal(cdns_record_targets(slot->live), cdns_record_targets(wanted));
}

static bool in_the_way(const cdns_slot *slot, const cdns_offer *offer)
{
    for (size_t i = 0; slot->live && i < 2 && offer->sets[i]; i++)
        if (cdns_sets_clash(slot->live, offer->sets[i]) || is_lookalike(slot, offer->sets[i]))
            return true;
    return false;
}

/* An adoption takes what is asked for: never the mail or text records beside it, nor the item
 * that serves another location. */
static bool is_asked_for(const cdns_slot *slot, const cdns_offer *offer)
{
    const clouddns_record *wanted = offer->sets[0];
    return cdns_type_class(slot->type) == cdns_type_class(wanted->type) &&
           (!slot->nameless ||
            cdns_traits_routing(slot->live->traits) != cdns_traits_routing(wanted->traits) ||
            cdns_traits_equal(slot->live->traits, wanted->traits, CDNS_REGION, CDNS_LOCATION));
}

static bool is_same_class(const cdns_slot *slot, const cdns_offer *offer)
{
    return cdns_type_class(slot->type) == cdns_type_class(offer->sets[0]->type);
}

static bool offer_is_live(const cdns_holding *holding, const cdns_offer *offer)
{
    for (size_t i = 0; i < 2 && offer->sets[i]; i++) {
        const cdns_slot *slot =
            cdns_holding_slot(holding, offer->sets[i]->type, cdns_record_set_id(offer->sets[i]));
        if (!slot || !slot->live || !cdns_record_same(slot->live, offer->sets[i]))
            return false;
    }
    return true;
}

static void report_not_owned(cdns_holding *holding, cdns_slot *slot, const cdns_offer *offer)
{
    static const char *const adoptions[] = {"owner:", "external-dns:", "mate:"};
    cdns_planning *run = holding->run;
    const cdns_tenure *tenure = &slot->tenure;
    cdns_slot_identify(holding, slot);
    cdns_tool marks_for = cdns_record_marks_for(run->rules, slot->live);
    cdns_buf *text = &run->text;
    cdns_buf_truncate(text, 0);
    if (slot->ours)
        cdns_buf_add(text, "someone changed it after we wrote it; remove it by hand");
    else if (tenure->tool != CDNS_TOOL_NONE)
        cdns_buf_printf(text, "it belongs to %s (%s%s)", tenure->owner,
                        cdns_tool_names[tenure->tool], tenure->sealed ? ", encrypted" : "");
    else if (marks_for != CDNS_TOOL_NONE)
        cdns_buf_printf(text, "it is a marker of %s", cdns_tool_names[marks_for]);
    else
        cdns_buf_add(text, "no marker claims it");
    if (cdns_record_is_opaque(slot->live))
        cdns_buf_add(text, ", and it is of a kind that we never change");
    else if (is_asked_for(slot, offer) && !slot->ours && marks_for == CDNS_TOOL_NONE)
        cdns_buf_printf(text, "; remove it, or take it over with --adopt %s%s",
                        tenure->owner ? adoptions[tenure->tool] : "unowned",
                        tenure->owner ? tenure->owner : "");
    cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "not-owned", offer->from,
                "the %s record in %s is in the way: %s", clouddns_record_type(slot->live),
                holding->site->name, cdns_buf_text(text));
    holding->frozen = true;
}

/* Another tool's marker at the name itself goes with the address record that it covers. */
static bool leaves_with_its_record(cdns_holding *holding, const cdns_slot *marker)
{
    const cdns_rules *rules = holding->run->rules;
    cdns_tool tool = cdns_record_marks_for(rules, marker->live);
    if (tool == CDNS_TOOL_NONE)
        return false;
    CDNS_EACH_PACKED (text, cdns_record_targets(marker->live))
        if (!cdns_registries[tool]->recognises(rules, text))
            return false;
    cdns_slot *covered = cdns_holding_slot(holding, CDNS_A, marker->set_id);
    if (!covered)
        return false;
    cdns_slot_identify(holding, covered);
    bool address_wanted = false;
    for (const cdns_offer *offer = holding->offers; offer; offer = offer->next)
        address_wanted |= in_the_way(covered, offer);
    return address_wanted && covered->tenure.tool == tool &&
           (covered->ours || cdns_slot_is_adoptable(holding, covered));
}

/* Whether ownership lets an offer have the place of one set. Reports why not. */
static bool may_displace(cdns_holding *holding, cdns_slot *slot, const cdns_offer *offer)
{
    cdns_planning *run = holding->run;
    bool same_class = is_same_class(slot, offer);
    if (slot->ours && !is_another_sources(run, slot)) {
        if (slot->tenure.modified && !same_class)
            report_not_owned(holding, slot, offer);
        return !slot->tenure.modified || same_class;
    }
    if ((is_asked_for(slot, offer) && cdns_slot_is_adoptable(holding, slot)) ||
        leaves_with_its_record(holding, slot))
        return true;
    if (!slot->ours)
        report_not_owned(holding, slot, offer);
    else if (run->source || !offer_is_live(holding, offer))
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "conflict", offer->from,
                    "the %s record in %s is held by another source of this owner (%s), which this "
                    "sync does not cover",
                    cdns_type_name(slot->type), holding->site->name,
                    slot->tenure.source ? slot->tenure.source : CDNS_FILE_SOURCE);
    return false;
}

static void drop_blocked_offers(cdns_holding *holding)
{
    for (cdns_offer **link = &holding->offers; *link;) {
        bool clear = true;
        for (cdns_slot *slot = holding->slots; slot; slot = slot->next)
            if (in_the_way(slot, *link))
                clear &= may_displace(holding, slot, *link);
        if (clear)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
}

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
            (!slot->ours || holding->frozen || is_another_sources(holding->run, slot)))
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
        if (!in_the_way(slot, offer) || is_marker_slot(holding, slot))
            continue;
        const clouddns_record *want = wanted_in(slot, offer);
        slot->adopted = !slot->ours || is_another_sources(run, slot);
        bool same = want && cdns_record_same(slot->live, want);
        if (same &&
            (marker_is_current(holding, slot, offer) || (slot->adopted && !holding->frozen)))
            continue;
        if (!may_change(holding, slot))
            return false;
        if (!is_same_class(slot, offer) &&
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
        if (slot->want || slot->fate == CDNS_DELETE || !in_the_way(slot, offer) ||
            is_marker_slot(holding, slot))
            continue;
        slot->fate = CDNS_DELETE;
        slot->offer = offer;
        holding->removes |= !is_same_class(slot, offer);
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
        if (in_the_way(slot, offer))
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
    if (!may_give_up(holding, slot) || !policy_allows ||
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
    drop_blocked_offers(holding);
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
            !is_another_sources(run, slot) && !is_spoken_for(slot, &asked))
            give_up(holding, slot);
    run->failed |= asked.failed;
    cdns_list_free(&asked);
}
