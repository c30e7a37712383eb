/* Which zones each endpoint of a name goes to, and then the steps for each zone. */
#include "base/text.h"
#include "plan/registry.h"
#include "plan/render.h"

static bool wants_delegation(const cdns_planning *run, const char *name)
{
    for (const clouddns_endpoint *endpoint = cdns_table_get(&run->endpoints->names, name); endpoint;
         endpoint = endpoint->next)
        if (endpoint->detail->type == CDNS_NS)
            return true;
    return false;
}

/* A delegation of ours that is on its way out must not block what replaces it. */
static bool is_leaving(const cdns_planning *run, const cdns_node *node)
{
    for (const cdns_claim *claim = node->claims; claim; claim = claim->next)
        if (claim->type == CDNS_NS && claim->holder->ours && claim->intact)
            return !run->source && run->rules->policy == CDNS_POLICY_SYNC &&
                   !run->endpoints->incomplete && !wants_delegation(run, node->name);
    return false;
}

static bool is_new_cut(const cdns_planning *run, const cdns_site *site, const char *name)
{
    CDNS_EACH (const cdns_unit, unit, &run->new_cuts)
        if (unit->site == site && cdns_equal(unit->name, name))
            return true;
    return false;
}

/* The name at or above `name` that this zone hands to other servers, or will once this plan is
 * applied; NULL if there is none. */
static const char *delegation_over(cdns_planning *run, cdns_site *site, const char *name)
{
    const cdns_snapshot *snapshot = &site->snapshot;
    if (snapshot->complete && !snapshot->has_stale && !snapshot->has_delegations &&
        run->new_cuts.count == 0)
        return NULL;
    size_t apex = strlen(site->name);
    for (; name && strlen(name) > apex; name = cdns_name_parent(name)) {
        const cdns_node *node = cdns_planning_node(run, site, name);
        if ((cdns_node_set(node, CDNS_NS, NULL) && !is_leaving(run, node)) ||
            is_new_cut(run, site, name))
            return name;
    }
    return NULL;
}

/* Where an endpoint's own delegation would begin. */
static const char *governing_name(const clouddns_endpoint *endpoint)
{
    return endpoint->detail->type == CDNS_NS ? cdns_name_parent(endpoint->name) : endpoint->name;
}

static bool suits(const clouddns_endpoint *endpoint, const cdns_site *site)
{
    const cdns_detail *detail = endpoint->detail;
    if (detail->visibility &&
        site->zone->is_private != (detail->visibility == CLOUDDNS_VISIBILITY_PRIVATE))
        return false;
    if (detail->zone_id && !cdns_zone_has_id(site->zone, detail->zone_id))
        return false;
    return detail->type != CDNS_NS ||
           (!cdns_equal(endpoint->name, site->name) &&
            (!site->zone->is_private || site->capabilities.private_delegation));
}

/* Every private zone and the longest public one. In a shorter public zone, a record that we have
 * stays up to date for as long as that zone still answers for it. */
bool cdns_belongs_in(cdns_planning *run, const clouddns_endpoint *endpoint, cdns_site *site)
{
    if (!suits(endpoint, site))
        return false;
    const cdns_site *longest = site;
    for (size_t i = run->zones.count; !site->zone->is_private && i-- > 0;) {
        const cdns_site *other = run->zones.items[i];
        longest = !other->zone->is_private && suits(endpoint, other) ? other : longest;
    }
    if (longest == site || cdns_equal(longest->name, site->name))
        return true;
    return cdns_site_is_usable(site) && cdns_site_holds_ours(run, site) &&
           !delegation_over(run, site, governing_name(endpoint));
}

static void report_ambiguous(cdns_planning *run, const clouddns_endpoint *endpoint,
                             const cdns_site *site)
{
    cdns_buf_truncate(&run->text, 0);
    CDNS_EACH (const cdns_site, twin, &run->zones) {
        if (twin->ambiguous && cdns_equal(twin->name, site->name) &&
            twin->zone->is_private == site->zone->is_private) {
            cdns_buf_add(&run->text, run->text.length ? ", " : "");
            cdns_render_zone_text(&run->text, twin->zone);
        }
    }
    cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "ambiguous-zone", endpoint,
                "several zones fit: %s; pick one with --zone ID", cdns_buf_text(&run->text));
}

static void report_homeless(cdns_planning *run, const clouddns_endpoint *endpoint)
{
    static const char *const kinds[] = {"", "public ", "private "};
    const cdns_detail *detail = endpoint->detail;
    const cdns_site *first = cdns_list_at(&run->zones, 0);
    if (first && detail->type == CDNS_NS && cdns_equal(first->name, run->name)) {
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "invalid", endpoint,
                    "a zone's own NS records are never changed, and no parent zone is here to hold "
                    "a delegation");
    } else if (cdns_rules_narrow_zones(run->rules)) {
        run->doubt = true;
    } else if (detail->flaw) {
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "invalid", endpoint, "%s", detail->flaw);
    } else {
        const cdns_site *nearest = cdns_sites_nearest(run->sites, run->name);
        cdns_buf_truncate(&run->text, 0);
        if (nearest)
            cdns_render_zone_text(&run->text, nearest->zone);
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "no-zone", endpoint,
                    "no %szone%s%s holds this name; %s%s", kinds[detail->visibility],
                    detail->zone_id ? " with the id " : "", detail->zone_id ? detail->zone_id : "",
                    nearest ? "check its spelling: the nearest zone is "
                            : "the provider shows no zones at all",
                    cdns_buf_text(&run->text));
    }
}

/* Reports what keeps an endpoint out of the zones that it belongs in. */
static void check_placement(cdns_planning *run, const clouddns_endpoint *endpoint)
{
    bool placed = false;
    CDNS_EACH (cdns_site, site, &run->zones) {
        if (!cdns_belongs_in(run, endpoint, site))
            continue;
        placed = true;
        if (site->ambiguous) {
            report_ambiguous(run, endpoint, site);
        } else if (site->failure) {
            cdns_raise_outcome(run, CLOUDDNS_OUTCOME_FAILED);
            run->doubt = true;
        }
    }
    if (!placed)
        report_homeless(run, endpoint);
}

static void offer_unless_delegated(cdns_holding *holding, const clouddns_endpoint *endpoint)
{
    cdns_planning *run = holding->run;
    const char *cut = delegation_over(run, holding->site, governing_name(endpoint));
    if (!cut) {
        cdns_raise_outcome(run, CLOUDDNS_OUTCOME_UNCHANGED);
        cdns_add_offer(holding, endpoint);
        return;
    }
    bool served_elsewhere = false;
    CDNS_EACH (const cdns_site, other, &run->zones)
        served_elsewhere |= other->zone->is_private == holding->site->zone->is_private &&
                            cdns_name_within(other->name, cut);
    if (served_elsewhere)
        return;
    cdns_report(
        run, CLOUDDNS_SEVERITY_ERROR, "no-zone", endpoint,
        "%s delegates %s to a zone that is not among ours, so a record here would never be served",
        holding->site->name, cut);
    /* The delegation itself may still follow its endpoint. */
    holding->frozen |= !cdns_equal(cut, run->name);
}

static void plan_in_site(cdns_planning *run, cdns_site *site)
{
    /* Nothing is to be written or removed here, so the name need not be read. */
    cdns_node *known = cdns_snapshot_find(&site->snapshot, run->name);
    bool concerned = run->rules->registry != CDNS_TOOL_CLOUDDNS || cdns_node_is_ours(known);
    if (known && run->wanted && cdns_planning_sweeps(run))
        known->wanted = true;
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint && !concerned;
         endpoint = endpoint->next)
        concerned = cdns_belongs_in(run, endpoint, site);
    if (!concerned)
        return;
    cdns_holding holding = {run, site, cdns_planning_node(run, site, run->name)};
    cdns_holding_survey(&holding);
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next)
        if (cdns_belongs_in(run, endpoint, site))
            offer_unless_delegated(&holding, endpoint);
    if (run->missed || run->scratch.failed)
        return;
    if (cdns_clouddns_marker_is_future(&holding)) {
        if (holding.offers)
            cdns_report(
                run, CLOUDDNS_SEVERITY_ERROR, "not-owned", holding.offers->from,
                "its marker in %s is from a later version of clouddns; upgrade to manage it",
                site->name);
        return;
    }
    cdns_settle_rivals(&holding);
    cdns_decide(&holding);
    cdns_write_unit(&holding);
}

static bool is_gossip(const char *name)
{
    return cdns_ends_with(name, ".k8s.local");
}

/* Nearly every name in a large plan is one endpoint of plain IPv4 addresses that is right already.
 * This sees that from the node alone, and leaves everything else to the steps above. */
static bool is_plainly_settled(cdns_planning *run, cdns_site *site, cdns_node *node)
{
    const clouddns_endpoint *endpoint = run->wanted;
    if (endpoint->next || endpoint->kinds != CDNS_TARGET_IPV4 ||
        run->rules->registry != CDNS_TOOL_CLOUDDNS)
        return false;
    const cdns_detail *detail = endpoint->detail;
    if (!cdns_site_is_usable(site) || detail->flaw || detail->traits || !suits(endpoint, site) ||
        (endpoint->has_private && !site->zone->is_private) || site->snapshot.has_odd_markers)
        return false;
    if (strcmp(node->name, run->name) != 0 || is_gossip(run->name) ||
        !cdns_snapshot_knows(&site->snapshot, node))
        return false;
    const clouddns_record *set = node->sets;
    const cdns_claim *claim = node->claims;
    if (!set || set->next || set->type != CDNS_A || set->traits || set->ttl != detail->ttl ||
        !cdns_packed_equal(cdns_record_targets(set), cdns_endpoint_targets(endpoint)))
        return false;
    if (!claim || claim->next || !claim->intact || claim->merged || !claim->holder->ours ||
        strcmp(claim->holder->source, cdns_source_tag_of(run, endpoint)) != 0 ||
        delegation_over(run, site, run->name))
        return false;
    node->wanted = cdns_planning_sweeps(run);
    cdns_raise_outcome(run, CLOUDDNS_OUTCOME_UNCHANGED);
    return true;
}

static bool is_off_limits(cdns_planning *run)
{
    bool gossip = is_gossip(run->name);
    bool reserved = cdns_name_is_reserved(run->name) &&
                    (run->zones.count || !cdns_rules_narrow_zones(run->rules));
    for (const clouddns_endpoint *endpoint = run->wanted; (gossip || reserved) && endpoint;
         endpoint = endpoint->next) {
        if (gossip)
            cdns_report(
                run, CLOUDDNS_SEVERITY_INFO, "gossip", endpoint,
                "names under .k8s.local are spread by gossip, not by DNS, so it is skipped");
        else
            cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "invalid", endpoint,
                        "names under " CDNS_MARKER_LABEL " are kept for ownership markers");
    }
    return gossip || reserved;
}

static void plan_everywhere(cdns_planning *run)
{
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next)
        check_placement(run, endpoint);
    CDNS_EACH (cdns_site, site, &run->zones)
        if (cdns_site_is_usable(site))
            plan_in_site(run, site);
}

void cdns_place_name(cdns_planning *run, const cdns_foresight *foresight)
{
    if (foresight && foresight->node && is_plainly_settled(run, foresight->site, foresight->node))
        return;
    cdns_sites_holding(run->sites, run->name, &run->zones);
    if (is_off_limits(run))
        return;
    cdns_plan_mark start = cdns_plan_mark_now(run->plan);
    plan_everywhere(run);
    /* Doubt that arose in one zone must also stop the removals planned for the zones before. */
    if (run->doubt && run->zones.count > 1 && run->plan->units.count > start.units) {
        cdns_plan_rewind(run->plan, start);
        run->outcome = CLOUDDNS_OUTCOME_IGNORED;
        plan_everywhere(run);
    }
}
