/* Holding what is wanted against what is live. Terraform's records have no markers, so unless its
 * state is known, a record counts as Terraform's when it is as wanted. */
#include "base/text.h"
#include "plan/registry.h"
#include "terraform/terraform.h"

/* One name in one zone. */
typedef struct {
    cdns_tf *work;
    const cdns_tf_zone *zone;
    cdns_list sets; /* of cdns_tf_set; a view that is not freed */
    cdns_holding holding;
} survey;

static survey survey_name(cdns_tf *work, const cdns_tf_zone *zone, const char *name)
{
    cdns_planning *run = &work->cycle.run;
    cdns_site *site = &zone->live->site;
    cdns_planning_begin_name(run, name);
    survey at = {work, zone, .holding = {run, site, cdns_snapshot_find(&site->snapshot, name)}};
    size_t first = cdns_tf_first_set(zone, name);
    for (const cdns_tf_set *set;
         (set = cdns_list_at(&zone->sets, first + at.sets.count)) && cdns_equal(set->name, name);)
        at.sets = (cdns_list){zone->sets.items + first, at.sets.count + 1};
    cdns_holding_survey(&at.holding);
    for (cdns_slot *slot = at.holding.slots; slot; slot = slot->next)
        cdns_slot_identify(&at.holding, slot);
    return at;
}

static bool is_unmarked(const cdns_slot *slot)
{
    return slot->tenure.tool == CDNS_TOOL_NONE && !cdns_record_is_opaque(slot->live);
}

static const char *label_of(const survey *at, const cdns_slot *slot)
{
    return cdns_tf_set_label(at->work, at->zone, slot->live);
}

static bool is_in_state(const survey *at, const cdns_slot *slot)
{
    return cdns_tf_state_has(at->work, at->zone->cloud->record_type, label_of(at, slot));
}

static size_t count_references(const clouddns_record *set)
{
    size_t count = 0;
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        count += cdns_tf_reference_in(set, target) != NULL;
    return count;
}

static bool has_target(const clouddns_record *set, const char *wanted)
{
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        if (cdns_equal(target, wanted))
            return true;
    return false;
}

/* A reference may stand for any value. */
static bool is_as_wanted(const survey *at, const clouddns_record *live, const clouddns_record *set)
{
    bool folded = at->zone->blank.capabilities.folded_sets;
    const char *alias_zone = cdns_trait_of(set->traits, CDNS_ALIAS_ZONE);
    bool same = live->type == set->type && live->ttl == set->ttl && live->count == set->count &&
                cdns_traits_equal(live->traits, set->traits, folded ? CDNS_WEIGHT : CDNS_SET_ID,
                                  CDNS_HEALTH_CHECK) &&
                cdns_traits_equal(live->traits, set->traits, CDNS_EVALUATE_HEALTH, CDNS_OPAQUE) &&
                (cdns_tf_reference_in(set, alias_zone) ||
                 cdns_equal(cdns_trait_of(live->traits, CDNS_ALIAS_ZONE), alias_zone));
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        same = same && (cdns_tf_reference_in(set, target) || has_target(live, target));
    return same;
}

static const cdns_tf_set *wanted_as(const survey *at, const cdns_slot *slot)
{
    CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
        if (is_as_wanted(at, slot->live, wanted->set))
            return wanted;
    return NULL;
}

static bool is_overwritten_by_adoption(const survey *at, const cdns_slot *slot)
{
    CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
        if (wanted->set->type == slot->type && cdns_equal(wanted->label, label_of(at, slot)))
            return cdns_record_marks_for(at->holding.run->rules, slot->live) == CDNS_TOOL_NONE;
    return false;
}

static bool may_pass(const survey *at, const cdns_slot *slot)
{
    const cdns_tf_zone *zone = at->zone;
    if (!is_unmarked(slot))
        return false;
    if (at->work->adopts && is_overwritten_by_adoption(at, slot))
        return true;
    if (zone->in_state)
        return is_in_state(at, slot);
    /* Should it be someone else's after all, Terraform fails to create it, and no harm is done. */
    if (zone->managed && !zone->cloud->overwrites)
        return true;
    const cdns_tf_set *wanted = wanted_as(at, slot);
    if (wanted && zone->cloud->overwrites && count_references(wanted->set))
        cdns_tf_report(
            at->work, CLOUDDNS_SEVERITY_WARNING, "unverified", wanted->name, wanted->source,
            "the %s record in %s is taken to be Terraform's, and is overwritten if it is "
            "not; pass --state to have that checked",
            cdns_type_name(slot->type), zone->blank.name);
    return wanted != NULL;
}

static void report_in_the_way(const survey *at, const cdns_slot *slot, const cdns_tf_set *wanted)
{
    const cdns_tenure *tenure = &slot->tenure;
    const char *why = "it differs. If it is Terraform's, pass --state; else remove it";
    if (tenure->tool != CDNS_TOOL_NONE)
        why = cdns_arena_printf(&at->work->cycle.arena, "it belongs to %s (%s)", tenure->owner,
                                cdns_tool_names[tenure->tool]);
    else if (cdns_record_is_opaque(slot->live))
        why = "it is of a kind that we never change";
    else if (at->zone->in_state)
        why = "it is not in Terraform's state; remove it";
    bool adoptable = is_unmarked(slot) && is_overwritten_by_adoption(at, slot);
    cdns_tf_report(at->work, CLOUDDNS_SEVERITY_ERROR, "not-owned", wanted->name, wanted->source,
                   "the %s record in %s is in the way: %s%s", clouddns_record_type(slot->live),
                   at->zone->blank.name, why ? why : "",
                   adoptable ? ", or take it over with --adopt unowned" : "");
}

static void check_name(const survey *at)
{
    bool folded = at->zone->blank.capabilities.folded_sets;
    for (const cdns_slot *slot = at->holding.slots; slot; slot = slot->next) {
        const cdns_tf_set *hindered = NULL;
        CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
            if (slot->live && !hindered &&
                (cdns_sets_clash(slot->live, wanted->set) ||
                 (folded && slot->type == wanted->set->type)))
                hindered = wanted;
        if (!hindered || may_pass(at, slot))
            continue;
        report_in_the_way(at, slot, hindered);
        cdns_list_push(&at->work->doubted, hindered->name);
        CDNS_EACH (cdns_tf_set, wanted, &at->sets)
            wanted->blocked |= slot->type == CDNS_CNAME || cdns_type_class(wanted->set->type) ==
                                                               cdns_type_class(hindered->set->type);
    }
}

static bool is_written(const survey *at, const cdns_slot *slot)
{
    const char *label = label_of(at, slot);
    bool folded = at->zone->blank.capabilities.folded_sets && slot->set_id;
    CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
        if (!wanted->blocked && cdns_equal(wanted->label, label) &&
            (!folded || is_as_wanted(at, slot->live, wanted->set)))
            return true;
    return false;
}

/* Terraform destroys what it owns and no longer finds in its configuration. */
static bool may_lose_a_set(const survey *at)
{
    bool apex = cdns_equal(at->holding.run->name, at->zone->blank.name);
    for (const cdns_slot *slot = at->holding.slots; slot; slot = slot->next) {
        if (!slot->live || (apex && slot->type == CDNS_NS) || is_written(at, slot))
            continue;
        if (at->zone->in_state ? is_in_state(at, slot) : is_unmarked(slot))
            return true;
    }
    return false;
}

static void check_doubted(cdns_tf *work, const cdns_tf_zone *zone, const char *name)
{
    const cdns_site *site = &zone->live->site;
    if (!cdns_name_within(name, site->name) || site->passed_over)
        return;
    if (!cdns_site_is_usable(site)) {
        cdns_tf_stop(work, name);
        return;
    }
    survey at = survey_name(work, zone, name);
    if (may_lose_a_set(&at))
        cdns_tf_stop(work, name);
}

/* The flags, or the credentials of another account, can hide a zone or leave a name out. */
static void check_unplaced(cdns_tf *work, const clouddns_endpoint *endpoint)
{
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
        if (cdns_tf_first_set(zone, endpoint->name) < zone->sets.count)
            return;
    if (cdns_tf_state_has_endpoint(work, endpoint))
        cdns_tf_stop(work, endpoint->name);
}

void cdns_tf_check_obstacles(cdns_tf *work)
{
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones) {
        for (size_t next = 0; next < zone->sets.count;) {
            const cdns_tf_set *first = zone->sets.items[next];
            survey at = survey_name(work, zone, first->name);
            check_name(&at);
            next += at.sets.count;
        }
    }
    cdns_list_sort_unique(&work->doubted);
    CDNS_EACH (const char, name, &work->doubted)
        CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
            check_doubted(work, zone, name);
    CDNS_EACH (const clouddns_endpoint, endpoint, &work->wanted->all)
        if (work->state_zones.count && !work->unsafe)
            check_unplaced(work, endpoint);
    cdns_planning_begin_name(&work->cycle.run, NULL);
}
