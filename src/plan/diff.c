#include "plan/diff.h"

#include "base/text.h"
#include "ownership/registry.h"
#include "ownership/view.h"
#include "plan/adjustments.h"
#include "plan/txt_split.h"
#include "safety/check.h"

static bool has_ttl(const clouddns_record *set, cdns_type type)
{
    return set && set->type == type && !clouddns_record_is_alias(set);
}

static bool is_in_scope(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    return rrset->ours && !cdns_scope_excludes(check->scope, check->wanted, &rrset->owner);
}

/* Even if the check refuses a write, the sets in its way are not given up. */
static bool is_displaced(const cdns_desired *all, const cdns_rrset_state *rrset)
{
    while (all && !cdns_desired_displaces(all, rrset))
        all = all->next;
    return all != NULL;
}

/* The routed sets of one type have one TTL: that of a set which stays, or else the lowest. */
static void share_ttl(const cdns_name_check *check, const cdns_desired *all,
                      const cdns_desired *desired, clouddns_record *set)
{
    if (!cdns_record_set_id(set) || clouddns_record_is_alias(set) ||
        !(cdns_zone_capabilities(check->state->zone)->folded_sets ||
          cdns_attributes_routing(set->attributes) == CDNS_WEIGHTED))
        return;
    uint32_t ttl = set->ttl;
    for (const cdns_desired *other = all; other; other = other->next)
        for (clouddns_record *const *sibling = other->sets; *sibling; sibling++)
            if (has_ttl(*sibling, set->type) && (*sibling)->ttl < ttl)
                ttl = (*sibling)->ttl;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next)
        if (has_ttl(rrset->live, set->type) && !cdns_sets_clash(rrset->live, set) &&
            (!is_in_scope(check, rrset) || !is_displaced(all, rrset)) &&
            cdns_safety_keeps(check, rrset))
            ttl = rrset->live->ttl;
    if (ttl != set->ttl && desired->endpoint && desired->endpoint->options->ttl_text)
        cdns_report(check->report, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_SHARED_TTL, desired->endpoint,
                    "the routed sets of a name have one TTL, so this one gets %u", (unsigned)ttl);
    set->ttl = ttl;
}

static bool contributors_are_current(const cdns_rrset_state *rrset, const cdns_desired *desired)
{
    long difference = 0;
    for (const cdns_contributor *old = rrset->contributors; old; old = old->next)
        difference += old->ours;
    for (const cdns_contributor *wanted = desired->contributors; wanted; wanted = wanted->next) {
        const cdns_contributor *old = rrset->contributors;
        while (old &&
               !(old->ours && cdns_equal(old->owner.source, wanted->owner.source) &&
                 cdns_equal(old->values, wanted->values) &&
                 (!old->owner.cluster || cdns_equal(old->owner.cluster, wanted->owner.cluster))))
            old = old->next;
        if (!old)
            return false;
        difference--;
    }
    return difference == 0;
}

/* A one-source sync finds its records by the source in external-dns's marker. external-dns itself
 * leaves that as it is, and so does a whole sync under its rules. */
static bool names_a_former_source(const cdns_scope *scope, const cdns_owner *owner,
                                  const cdns_desired *desired)
{
    const char *marked = cdns_owner_marked_source(owner);
    return marked && (scope->source || !scope->config->external_dns) &&
           cdns_external_dns_can_name(desired->source) &&
           !cdns_equal(marked, desired->marker_source) &&
           !cdns_sources_may_have(desired->other_sources, marked);
}

static bool marker_is_current(const cdns_name_check *check, const cdns_rrset_state *rrset,
                              const cdns_desired *desired)
{
    const cdns_name_state *state = check->state;
    const cdns_owner *owner = &rrset->owner;
    if (desired->shared || rrset->contributors)
        return desired->shared && !rrset->ours && contributors_are_current(rrset, desired);
    if (owner->registry != state->config->registry && !cdns_needs_own_marker(state, rrset->type))
        return false;
    if (owner->registry == CDNS_REGISTRY_EXTERNAL_DNS)
        return !names_a_former_source(check->scope, owner, desired);
    return owner->registry != CDNS_REGISTRY_CLOUDDNS ||
           (!owner->modified && !owner->unfinished &&
            cdns_equal(owner->sources, desired->other_sources) &&
            cdns_equal(owner->source, desired->marker_source));
}

static bool claims_from_other_cluster(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    const cdns_scope *scope = check->scope;
    const char *cluster = rrset->owner.cluster;
    return cluster && *scope->cluster && !cdns_equal(cluster, scope->cluster) &&
           !cdns_scope_is_other_cluster(scope, cluster);
}

static cdns_rrset_change write_of(const cdns_name_check *check, const cdns_desired *desired,
                                  const clouddns_record *set)
{
    const cdns_name_state *state = check->state;
    const char *set_id = cdns_record_set_id(set);
    const cdns_rrset_state *current = cdns_name_rrset(state, set->type, set_id);
    /* Another tool's marker is deleted by its registry, and the wanted text takes its place. */
    if (!current || cdns_rrset_is_marker(state, current))
        current = cdns_rrset_absent(state->scratch, set->type, set_id);
    cdns_rrset_change change = {NULL, current, CDNS_WRITE, set};
    if (!current || !current->live)
        return change;
    bool adds_to_it =
        current->contributors || (desired->shared && cdns_rrset_is_joinable(state, current));
    change.adopts =
        !adds_to_it && (!is_in_scope(check, current) || claims_from_other_cluster(check, current));
    if (!change.adopts && cdns_record_same(current->live, set) &&
        marker_is_current(check, current, desired))
        change.action = CDNS_KEEP;
    return change;
}

static void propose_write(cdns_name_check *check, const cdns_desired *desired)
{
    cdns_proposal *proposal = cdns_propose(check, desired);
    for (clouddns_record *const *set = desired->sets; *set; set++)
        cdns_proposal_add(check, proposal, write_of(check, desired, *set));
    for (const cdns_rrset_state *rrset = check->state->rrsets; proposal && rrset;
         rrset = rrset->next)
        if (!cdns_change_find(proposal->changes, rrset->type, rrset->set_id) &&
            cdns_desired_displaces(desired, rrset) && !cdns_rrset_is_marker(check->state, rrset))
            cdns_proposal_add(
                check, proposal,
                (cdns_rrset_change){NULL, rrset, CDNS_DELETE,
                                    .adopts = !rrset->contributors && !is_in_scope(check, rrset)});
}

/* What another cluster wrote is replaced only if it cannot stay beside the wanted set. */
static bool has_sibling_of_other_cluster(const cdns_name_check *check, const cdns_desired *desired)
{
    cdns_type type = desired->sets[0]->type;
    if (desired->sets[1] || !cdns_type_is_address(type))
        return false;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next)
        if (rrset->ours && rrset->live && cdns_type_is_address(rrset->type) &&
            rrset->type != type && cdns_scope_is_other_cluster(check->scope, rrset->owner.cluster))
            return true;
    return false;
}

void cdns_diff(cdns_name_check *check, cdns_desired *all)
{
    for (cdns_desired *desired = all; desired; desired = desired->next) {
        if (!desired->sets[0])
            continue;
        desired->sets[0] =
            cdns_with_txt_split(check->state, desired->endpoint, check->wanted, desired->sets[0]);
        desired->spares_sibling |= desired->sets[0] && has_sibling_of_other_cluster(check, desired);
    }
    for (const cdns_desired *desired = all; desired; desired = desired->next)
        for (clouddns_record *const *set = desired->sets; *set; set++) {
            share_ttl(check, all, desired, *set);
            cdns_keep_live_ttl(check->state, *set);
        }
    for (const cdns_desired *desired = all; desired; desired = desired->next)
        propose_write(check, desired);
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next) {
        if (!is_in_scope(check, rrset) || is_displaced(all, rrset))
            continue;
        bool deletes = rrset->live && !rrset->owner.modified;
        cdns_proposal_add(check, cdns_propose(check, NULL),
                          (cdns_rrset_change){NULL, rrset, deletes ? CDNS_DELETE : CDNS_RELEASE});
    }
}
