/* Whether the sets in an offer's way are ours to replace. */
#include "base/text.h"
#include "plan/decide.h"
#include "plan/registry.h"

/* A claim finds its folded item by the targets, so it could not tell ours from this one. */
static bool is_lookalike(const cdns_slot *slot, const clouddns_record *wanted)
{
    return slot->nameless && slot->type == wanted->type &&
           cdns_packed_equal(cdns_record_targets(slot->live), cdns_record_targets(wanted));
}

bool cdns_slot_is_in_the_way(const cdns_slot *slot, const cdns_offer *offer)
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

bool cdns_slot_is_same_class(const cdns_slot *slot, const cdns_offer *offer)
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
    static const char *const adoptions[] = {[CDNS_TOOL_CLOUDDNS] = "owner:",
                                            [CDNS_TOOL_EXTERNAL_DNS] = "external-dns:",
                                            [CDNS_TOOL_MATE] = "mate:",
                                            [CDNS_TOOL_NONE] = "unowned"};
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
                        adoptions[tenure->tool],
                        tenure->tool != CDNS_TOOL_NONE ? tenure->owner : "");
    cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "not-owned", offer->from,
                "the %s record in %s is in the way: %s", clouddns_record_type(slot->live),
                holding->site->name, cdns_buf_text(text));
    holding->frozen = true;
}

static void report_held(cdns_holding *holding, const cdns_slot *slot, const cdns_offer *offer,
                        const char *which)
{
    cdns_report(holding->run, CLOUDDNS_SEVERITY_ERROR, "conflict", offer->from,
                "the %s record in %s is held by another source of this owner (%s), which %s",
                cdns_type_name(slot->type), holding->site->name,
                slot->tenure.source ? slot->tenure.source : CDNS_FILE_SOURCE, which);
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
        address_wanted |= cdns_slot_is_in_the_way(covered, offer);
    return address_wanted && covered->tenure.tool == tool &&
           (covered->ours || cdns_slot_is_adoptable(holding, covered));
}

/* Whether ownership lets an offer have the place of one set. Reports why not. */
static bool may_displace(cdns_holding *holding, cdns_slot *slot, const cdns_offer *offer)
{
    cdns_planning *run = holding->run;
    bool same_class = cdns_slot_is_same_class(slot, offer);
    if (slot->ours && !cdns_slot_is_another_sources(run, slot)) {
        if (cdns_holder_is_in_doubt(run, slot)) {
            if (!offer_is_live(holding, offer))
                report_held(holding, slot, offer, "cannot tell its names just now");
            return false;
        }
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
        report_held(holding, slot, offer, "this sync does not cover");
    return false;
}

void cdns_drop_blocked_offers(cdns_holding *holding)
{
    for (cdns_offer **link = &holding->offers; *link;) {
        bool clear = true;
        for (cdns_slot *slot = holding->slots; slot; slot = slot->next)
            if (cdns_slot_is_in_the_way(slot, *link))
                clear &= may_displace(holding, slot, *link);
        if (clear)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
}
