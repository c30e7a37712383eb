/* Our own markers: one TXT set a name, under _clouddns. */
#include "base/text.h"
#include "plan/registry.h"

static bool recognises(const cdns_rules *rules, const char *text)
{
    (void)rules;
    return cdns_after(text, "v=1 ") && strstr(text, " name=") && strstr(text, " owner=");
}

static bool sum_matches(const clouddns_record *set, const cdns_claim *claim)
{
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_sum(set, sum);
    return memcmp(sum, claim->sum, CDNS_SUM_LENGTH) == 0;
}

/* Folded items have no ids, so a claim finds its own by its sum. Items are written in the order of
 * their ids, which tells two with the same targets apart. */
static cdns_slot *find_folded_item(cdns_holding *holding, const cdns_claim *claim)
{
    size_t earlier = 0;
    for (const cdns_claim *other = holding->node->claims; other; other = other->next)
        earlier += other->type == claim->type &&
                   memcmp(other->sum, claim->sum, CDNS_SUM_LENGTH) == 0 &&
                   cdns_compare(other->holder->set_id, claim->holder->set_id) < 0;
    /* Slots stay in the order of their positions while they get their ids. */
    for (cdns_slot *slot = holding->slots; slot; slot = slot->next)
        if (slot->type == claim->type && slot->stored && cdns_record_set_id(slot->stored) &&
            sum_matches(slot->stored, claim) && earlier-- == 0)
            return slot;
    return NULL;
}

static void name_folded_item(cdns_holding *holding, const cdns_claim *claim)
{
    cdns_slot *slot = find_folded_item(holding, claim);
    if (!slot)
        return;
    cdns_traits traits = *slot->stored->traits;
    traits.of[CDNS_SET_ID] = claim->holder->set_id;
    cdns_record_parts parts = cdns_record_parts_of(slot->stored);
    parts.traits = &traits;
    const clouddns_record *named = cdns_record_make(&holding->run->scratch, &parts);
    if (named) {
        slot->set_id = claim->holder->set_id;
        slot->live = named;
    }
}

void cdns_clouddns_survey(cdns_holding *holding)
{
    const cdns_claim *claims = holding->node ? holding->node->claims : NULL;
    bool folded = holding->site->capabilities.folded_sets;
    for (const cdns_claim *claim = claims; folded && claim; claim = claim->next)
        if (claim->holder->set_id)
            name_folded_item(holding, claim);
    for (cdns_slot *slot = holding->slots; folded && slot; slot = slot->next)
        slot->nameless = slot->set_id && slot->live == slot->stored;
    for (const cdns_claim *claim = claims; claim; claim = claim->next) {
        const cdns_holder *holder = claim->holder;
        cdns_slot *slot = cdns_holding_obtain(holding, claim->type, holder->set_id);
        /* Where two owners claim one set, it is not ours. */
        if (!slot || (slot->tenure.tool == CDNS_TOOL_CLOUDDNS && holder->ours))
            continue;
        bool intact = claim->intact || slot->live != slot->stored;
        slot->tenure = (cdns_tenure){CDNS_TOOL_CLOUDDNS, holder->owner, holder->source,
                                     claim->merged, .modified = slot->live && !intact};
    }
}

bool cdns_clouddns_marker_is_future(cdns_holding *holding)
{
    cdns_planning *run = holding->run;
    const cdns_snapshot *snapshot = &holding->site->snapshot;
    const clouddns_record *marker =
        snapshot->has_odd_markers ? cdns_snapshot_marker(snapshot, run->name, &run->scratch) : NULL;
    if (!marker)
        return false;
    CDNS_EACH_PACKED (text, cdns_record_targets(marker)) {
        cdns_marker parsed;
        if (cdns_marker_parse(text, &parsed, &run->scratch) == CDNS_MARKER_FUTURE &&
            (!parsed.name || cdns_equal(parsed.name, run->name)))
            return true;
    }
    return false;
}

typedef struct {
    cdns_buf targets;
    cdns_buf values;
    size_t longest;
} marker_draft;

/* The slot that a value is about, if that slot's claim is to go or to be rewritten. */
static const cdns_slot *touched_slot(cdns_holding *holding, const char *text, cdns_marker *parsed)
{
    if (cdns_marker_parse(text, parsed, &holding->run->scratch) != CDNS_MARKER_VALID ||
        !cdns_equal(parsed->name, holding->run->name))
        return NULL;
    const cdns_slot *slot = cdns_holding_slot(holding, parsed->type, parsed->set_id);
    return slot && slot->fate != CDNS_KEEP ? slot : NULL;
}

static void add_claim(cdns_holding *holding, const cdns_slot *slot, const clouddns_record *old,
                      marker_draft *draft)
{
    cdns_planning *run = holding->run;
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_sum(slot->want, sum);
    cdns_marker claim = {run->name,
                         slot->set_id,
                         run->rules->owner,
                         sum,
                         cdns_source_tag_of(run, slot->offer->from),
                         .rev = 1,
                         .type = slot->type,
                         .merged = slot->offer->merged};
    for (size_t i = 0; old && i < old->count; i++) {
        cdns_marker before;
        if (touched_slot(holding, clouddns_record_target(old, i), &before) == slot &&
            before.rev >= claim.rev - 1) {
            claim.rev = before.rev + 1;
            claim.unknown = before.unknown;
        }
    }
    size_t start = draft->targets.length;
    cdns_marker_format(&claim, &draft->targets);
    if (draft->targets.length - start > draft->longest)
        draft->longest = draft->targets.length - start;
    cdns_rdata_to_zone(CDNS_TXT, cdns_buf_text(&draft->targets) + start, &draft->values);
    cdns_buf_add_char(&draft->targets, '\0');
    cdns_buf_add_char(&draft->values, '\0');
}

/* Returns whether the marker differs from the old one. */
static bool draft_marker(cdns_holding *holding, const clouddns_record *old, marker_draft *draft)
{
    bool differs = false;
    const char *text;
    for (size_t i = 0; old && (text = cdns_txt_text(old, i, &holding->run->scratch)); i++) {
        cdns_marker parsed;
        if (touched_slot(holding, text, &parsed)) {
            differs = true;
            continue;
        }
        cdns_packed_add(&draft->targets, text);
        cdns_packed_add(&draft->values, clouddns_record_value(old, i));
    }
    for (const cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        if (slot->fate == CDNS_WRITE && holding->run->rules->registry == CDNS_TOOL_CLOUDDNS) {
            add_claim(holding, slot, old, draft);
            differs = true;
        }
    }
    return differs;
}

static const char *write(cdns_holding *holding)
{
    cdns_planning *run = holding->run;
    const clouddns_record *old =
        cdns_snapshot_marker(&holding->site->snapshot, run->name, &run->scratch);
    if (old && old->traits)
        return "the TXT set at its marker's name is routed, an alias or unreadable; remove that "
               "set";
    char name[CDNS_NAME_SIZE];
    cdns_marker_name(run->name, holding->site->name, name);
    marker_draft draft = {0};
    bool differs = draft_marker(holding, old, &draft);
    cdns_record_parts parts = {name, CDNS_TXT, CDNS_MARKER_TTL, cdns_packed_sort(&draft.targets),
                               cdns_packed_view(&draft.values)};
    run->scratch.failed |= draft.targets.failed || draft.values.failed;
    /* A marker that is already too large may still shrink. */
    bool grows = parts.values.size > (old ? cdns_record_values(old).size : 0);
    const char *flaw = NULL;
    if (differs && strlen(name) > CDNS_NAME_LONGEST)
        flaw = "the zone's name is too long to hold a marker";
    else if (draft.longest > CDNS_MARKER_VALUE_LONGEST ||
             (grows && (parts.values.count > CDNS_MARKER_MOST_VALUES ||
                        parts.values.size - parts.values.count > CDNS_MARKER_LONGEST)))
        flaw = "its marker would pass 900 bytes a value, 100 values or 12,000 bytes; use fewer "
               "sets or shorter set ids";
    if (differs && !flaw) {
        cdns_chain_add(holding, &holding->deletes, old);
        if (parts.values.count)
            cdns_chain_add(holding, &holding->creates, cdns_record_make(&run->scratch, &parts));
    }
    cdns_buf_free(&draft.targets);
    cdns_buf_free(&draft.values);
    return flaw;
}

const cdns_registry cdns_clouddns_registry = {recognises, NULL, write};
