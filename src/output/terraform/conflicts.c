/* Compares what is wanted with what is live. Terraform's records have no markers, so unless its
 * state is known, a record counts as Terraform's when it is as wanted. */
#include "output/terraform/conflicts.h"

#include "base/text.h"
#include "output/terraform/desired.h"
#include "output/terraform/labels.h"
#include "output/terraform/references.h"
#include "ownership/registry.h"
#include "ownership/view.h"

/* One name in one zone. */
typedef struct {
    cdns_tf *work;
    const cdns_tf_zone *zone;
    cdns_list sets; /* of cdns_tf_set; a view that is not freed */
    cdns_name_state state;
} comparison;

static comparison compare_name(cdns_tf *work, const cdns_tf_zone *zone, const char *name)
{
    cdns_arena_reuse(&work->scratch);
    comparison at = {work, zone,
                     .state = cdns_name_state_read(&work->cycle.sync->config, zone->live, name,
                                                   &work->scratch, &work->missing)};
    size_t first = cdns_tf_first_set(zone, name);
    for (const cdns_tf_set *set;
         (set = cdns_list_at(&zone->sets, first + at.sets.count)) && cdns_equal(set->name, name);)
        at.sets = (cdns_list){zone->sets.items + first, at.sets.count + 1};

    return at;
}

static bool is_unmarked(const comparison *at, const cdns_rrset_state *rrset)
{
    return cdns_owner_of(&at->state, rrset).registry == CDNS_REGISTRY_NONE &&
           !cdns_record_is_opaque(rrset->live);
}

static const char *label_of(const comparison *at, const cdns_rrset_state *rrset)
{
    return cdns_tf_set_label(at->work, at->zone, rrset->live);
}

static bool is_in_state(const comparison *at, const cdns_rrset_state *rrset)
{
    return cdns_tf_state_has(at->work, at->zone->cloud->record_type, label_of(at, rrset));
}

static size_t count_references(const clouddns_record *set)
{
    size_t count = 0;
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        count += cdns_tf_reference_in(set, target) != NULL;
    return count;
}

/* A reference may stand for any value. */
static bool matches_desired(const comparison *at, const clouddns_record *live,
                            const clouddns_record *set)
{
    bool folded = at->zone->live->provider->capabilities->folded_sets;
    const char *alias_zone = cdns_attribute_of(set->attributes, CDNS_ALIAS_ZONE);
    bool same = live->type == set->type && live->ttl == set->ttl && live->count == set->count &&
                cdns_attributes_equal(live->attributes, set->attributes,
                                      folded ? CDNS_WEIGHT : CDNS_SET_ID, CDNS_HEALTH_CHECK) &&
                cdns_attributes_equal(live->attributes, set->attributes, CDNS_EVALUATE_HEALTH,
                                      CDNS_OPAQUE) &&
                (cdns_tf_reference_in(set, alias_zone) ||
                 cdns_equal(cdns_attribute_of(live->attributes, CDNS_ALIAS_ZONE), alias_zone));
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        same = same && (cdns_tf_reference_in(set, target) || cdns_record_has_target(live, target));
    return same;
}

static const cdns_tf_set *find_matching_desired(const comparison *at, const cdns_rrset_state *rrset)
{
    CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
        if (matches_desired(at, rrset->live, wanted->set))
            return wanted;
    return NULL;
}

static bool is_overwritten_by_adoption(const comparison *at, const cdns_rrset_state *rrset)
{
    CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
        if (wanted->set->type == rrset->type && cdns_equal(wanted->label, label_of(at, rrset)))
            return cdns_registry_of_marker(at->state.config, rrset->live) == CDNS_REGISTRY_NONE;
    return false;
}

static bool may_overwrite(const comparison *at, const cdns_rrset_state *rrset)
{
    const cdns_tf_zone *zone = at->zone;
    if (!is_unmarked(at, rrset))
        return false;
    if (at->work->adopts && is_overwritten_by_adoption(at, rrset))
        return true;
    if (zone->in_state)
        return is_in_state(at, rrset);
    /* Should it be someone else's after all, Terraform fails to create it, and no harm is done. */
    if (zone->managed && !zone->cloud->overwrites)
        return true;
    const cdns_tf_set *wanted = find_matching_desired(at, rrset);
    if (wanted && zone->cloud->overwrites && count_references(wanted->set))
        cdns_tf_report(
            at->work, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_UNVERIFIED, wanted->name, wanted->source,
            "the %s record in %s is taken to be Terraform's, and is overwritten if it is "
            "not; use `state` to have that checked",
            cdns_type_name(rrset->type), zone->live->name);
    return wanted != NULL;
}

static void report_conflict(const comparison *at, const cdns_rrset_state *rrset,
                            const cdns_tf_set *wanted)
{
    cdns_owner owner = cdns_owner_of(&at->state, rrset);
    const char *why = "it differs. If it is Terraform's, use `state`; else remove it";
    if (owner.registry != CDNS_REGISTRY_NONE)
        why = cdns_arena_printf(&at->work->cycle.arena, "it belongs to %s (%s)", owner.id,
                                cdns_registry_names[owner.registry]);
    else if (cdns_record_is_opaque(rrset->live))
        why = "it is of a kind that we never change";
    else if (at->zone->in_state)
        why = "it is not in Terraform's state; remove it";
    bool adoptable = is_unmarked(at, rrset) && is_overwritten_by_adoption(at, rrset);
    cdns_tf_report(at->work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NOT_OWNED, wanted->name,
                   wanted->source, "the %s record in %s is in the way: %s%s",
                   clouddns_record_type(rrset->live), at->zone->live->name, why ? why : "",
                   adoptable ? ", or take it over with `adopt=unowned`" : "");
}

static void check_name(const comparison *at)
{
    bool folded = at->zone->live->provider->capabilities->folded_sets;
    for (const cdns_rrset_state *rrset = at->state.rrsets; rrset; rrset = rrset->next) {
        const cdns_tf_set *blocked = NULL;
        CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
            if (rrset->live && !blocked &&
                (cdns_sets_clash(rrset->live, wanted->set) ||
                 (folded && rrset->type == wanted->set->type)))
                blocked = wanted;
        if (!blocked || may_overwrite(at, rrset))
            continue;
        report_conflict(at, rrset, blocked);
        cdns_list_push(&at->work->incomplete_names, blocked->name);
        CDNS_EACH (cdns_tf_set, wanted, &at->sets)
            wanted->blocked |= rrset->type == CDNS_CNAME || cdns_type_class(wanted->set->type) ==
                                                                cdns_type_class(blocked->set->type);
    }
}

static bool is_written(const comparison *at, const cdns_rrset_state *rrset)
{
    const char *label = label_of(at, rrset);
    bool folded = at->zone->live->provider->capabilities->folded_sets && rrset->set_id;
    CDNS_EACH (const cdns_tf_set, wanted, &at->sets)
        if (!wanted->blocked && cdns_equal(wanted->label, label) &&
            (!folded || matches_desired(at, rrset->live, wanted->set)))
            return true;
    return false;
}

/* Terraform destroys what it owns and no longer finds in its configuration. */
static bool would_destroy_a_set(const comparison *at)
{
    bool apex = cdns_equal(at->state.name, at->zone->live->name);
    for (const cdns_rrset_state *rrset = at->state.rrsets; rrset; rrset = rrset->next) {
        if (!rrset->live || (apex && rrset->type == CDNS_NS) || is_written(at, rrset))
            continue;
        if (at->zone->in_state ? is_in_state(at, rrset) : is_unmarked(at, rrset))
            return true;
    }
    return false;
}

static void check_incomplete_names(cdns_tf *work, const cdns_tf_zone *zone, const char *name)
{
    const cdns_zone_state *live = zone->live;
    if (!cdns_name_within(name, live->name) || live->not_selected)
        return;
    if (!cdns_zone_is_usable(live)) {
        cdns_tf_mark_incomplete(work, name);
        return;
    }
    comparison at = compare_name(work, zone, name);
    if (would_destroy_a_set(&at))
        cdns_tf_mark_incomplete(work, name);
}

/* The flags, or the credentials of another account, can hide a zone or leave a name out. */
static void check_unplaced(cdns_tf *work, const clouddns_endpoint *endpoint)
{
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
        if (cdns_tf_first_set(zone, endpoint->name) < zone->sets.count)
            return;
    if (cdns_tf_state_has_endpoint(work, endpoint))
        cdns_tf_mark_incomplete(work, endpoint->name);
}

void cdns_tf_check_conflicts(cdns_tf *work)
{
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones) {
        for (size_t next = 0; next < zone->sets.count;) {
            const cdns_tf_set *first = zone->sets.items[next];
            comparison at = compare_name(work, zone, first->name);
            check_name(&at);
            next += at.sets.count;
        }
    }
    cdns_list_sort_unique(&work->incomplete_names);
    CDNS_EACH (const char, name, &work->incomplete_names)
        CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
            check_incomplete_names(work, zone, name);
    CDNS_EACH (const clouddns_endpoint, endpoint, &work->wanted->all)
        if (work->state_zones.count && !work->omitted)
            check_unplaced(work, endpoint);
}
