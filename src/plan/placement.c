#include "plan/placement.h"

#include "base/text.h"

/* A delegation of ours that this plan removes must not block what replaces it. */
static bool is_being_removed(const cdns_run *run, const cdns_node *node)
{
    for (const cdns_marker_entry *entry = node->entries; entry; entry = entry->next)
        if (entry->type == CDNS_NS && entry->owner->ours && entry->intact)
            return !run->request->source && run->config->policy == CDNS_POLICY_SYNC &&
                   !run->endpoints->incomplete &&
                   !cdns_endpoints_have_type(run->endpoints, node->name, CDNS_NS);
    return false;
}

static bool is_new_delegation(const cdns_run *run, const cdns_zone_state *zone, const char *name)
{
    CDNS_EACH (const cdns_name_change, name_change, &run->new_delegations)
        if (name_change->state == zone && cdns_equal(name_change->name, name))
            return true;
    return false;
}

static bool lists_server(cdns_packed servers, const char *name)
{
    CDNS_EACH_PACKED (server, servers)
        if (cdns_equal(server, name))
            return true;
    return false;
}

static bool can_be_glue(const clouddns_endpoint *endpoint)
{
    return cdns_endpoint_class(endpoint) == CDNS_A && !(endpoint->kinds & CDNS_TARGET_HOST) &&
           endpoint->options->type != CDNS_CNAME;
}

/* Whether the input wants a delegation in this zone, at `name`, with the endpoint as a server. */
static bool is_wanted_server(const cdns_run *run, const clouddns_endpoint *endpoint,
                             const cdns_zone_state *zone, const char *name)
{
    for (const clouddns_endpoint *other = cdns_table_get(&run->endpoints->names, name); other;
         other = other->next)
        if (other->options->type == CDNS_NS && cdns_zone_suits(other, zone) &&
            lists_server(cdns_endpoint_targets(other), endpoint->name))
            return true;
    return false;
}

/* The address of a delegation's own name server is glue, and the parent must have it. */
static bool is_glue(const cdns_run *run, const clouddns_endpoint *endpoint,
                    const cdns_zone_state *zone, const char *name, const clouddns_record *live)
{
    return can_be_glue(endpoint) &&
           (is_wanted_server(run, endpoint, zone, name) ||
            (live && lists_server(cdns_record_targets(live), endpoint->name)));
}

static bool is_wanted_glue(const cdns_run *run, const clouddns_endpoint *endpoint,
                           const cdns_zone_state *parent, const cdns_zone_state *child)
{
    /* The delegation goes to the closest parent alone. */
    CDNS_EACH (const cdns_zone_state, other, &run->zones)
        if (!other->zone->is_private && strlen(other->name) < strlen(child->name))
            return other == parent && is_glue(run, endpoint, parent, child->name, NULL);
    return false;
}

const char *cdns_delegation_over(cdns_run *run, const clouddns_endpoint *endpoint,
                                 const cdns_zone_state *zone)
{
    const cdns_snapshot *snapshot = zone->snapshot;
    if (snapshot->complete && !snapshot->has_stale && !snapshot->has_delegations &&
        run->new_delegations.count == 0)
        return NULL;
    /* A delegation is itself stored on the parent's side. */
    const char *name = cdns_type_delegates(endpoint->options->type)
                           ? cdns_name_parent(endpoint->name)
                           : endpoint->name;
    for (size_t apex = strlen(zone->name); name && strlen(name) > apex;
         name = cdns_name_parent(name)) {
        const cdns_node *node = cdns_zone_node(zone, name, run->missing);
        const clouddns_record *live = cdns_node_set(node, CDNS_NS, NULL);
        if (((live && !is_being_removed(run, node)) || is_new_delegation(run, zone, name)) &&
            !is_glue(run, endpoint, zone, name, live))
            return name;
    }
    return NULL;
}

bool cdns_zone_suits(const clouddns_endpoint *endpoint, const cdns_zone_state *zone)
{
    const cdns_endpoint_options *options = endpoint->options;
    if (options->visibility &&
        zone->zone->is_private != (options->visibility == CLOUDDNS_VISIBILITY_PRIVATE))
        return false;
    if (options->zone_id && !cdns_zone_has_id(zone->zone, options->zone_id))
        return false;
    return !cdns_type_delegates(options->type) ||
           (!cdns_equal(endpoint->name, zone->name) &&
            (!zone->zone->is_private || cdns_zone_capabilities(zone)->private_delegation));
}

static bool has_our_copy(cdns_run *run, const cdns_zone_state *zone)
{
    if (zone->owned_names)
        return cdns_table_get(zone->owned_names, run->name) != NULL;
    cdns_name_state state = cdns_run_read_name(run, zone);
    return cdns_name_has_ours(&state);
}

/* An endpoint goes to every private zone and to the longest public one. A record that we have in a
 * shorter public zone is kept up to date for as long as that zone still answers for it. */
bool cdns_belongs_in(cdns_run *run, const clouddns_endpoint *endpoint, const cdns_zone_state *zone)
{
    if (!cdns_zone_suits(endpoint, zone))
        return false;
    const cdns_zone_state *longest = zone;
    for (size_t i = run->zones.count; !zone->zone->is_private && i-- > 0;) {
        const cdns_zone_state *other = run->zones.items[i];
        longest = !other->zone->is_private && cdns_zone_suits(endpoint, other) ? other : longest;
    }
    if (longest == zone || cdns_equal(longest->name, zone->name) ||
        is_wanted_glue(run, endpoint, zone, longest))
        return true;
    return cdns_zone_is_usable(zone) && has_our_copy(run, zone) &&
           !cdns_delegation_over(run, endpoint, zone);
}

bool cdns_name_belongs_in(cdns_run *run, const cdns_zone_state *zone)
{
    const clouddns_endpoint *endpoint = run->wanted;
    while (endpoint && !cdns_belongs_in(run, endpoint, zone))
        endpoint = endpoint->next;
    return endpoint != NULL;
}

static void report_ambiguous(cdns_run *run, const clouddns_endpoint *endpoint,
                             const cdns_zone_state *zone)
{
    cdns_buf text = {0};
    CDNS_EACH (const cdns_zone_state, other, &run->zones) {
        if (other->ambiguous && cdns_equal(other->name, zone->name) &&
            other->zone->is_private == zone->zone->is_private) {
            cdns_buf_add(&text, text.length ? ", " : "");
            cdns_zone_describe(other->zone, &text);
        }
    }
    cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_AMBIGUOUS_ZONE, endpoint,
                "several zones fit: %s; pick one with `zone=ID`", cdns_buf_text(&text));
    run->scratch.failed |= text.failed;
    cdns_buf_free(&text);
}

static void report_no_zone(cdns_run *run, const clouddns_endpoint *endpoint)
{
    static const char *const visibilities[] = {"", "public ", "private "};
    const cdns_endpoint_options *options = endpoint->options;
    const cdns_zone_state *nearest = cdns_zone_nearest(run->request->zones, run->name);
    cdns_buf text = {0};
    if (nearest)
        cdns_zone_describe(nearest->zone, &text);
    cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NO_ZONE, endpoint,
                "no %szone%s%s holds this name; %s%s", visibilities[options->visibility],
                options->zone_id ? " with the id " : "", options->zone_id ? options->zone_id : "",
                nearest ? "check its spelling: the nearest zone is "
                        : "the provider shows no zones at all",
                cdns_buf_text(&text));
    run->scratch.failed |= text.failed;
    cdns_buf_free(&text);
}

static void report_unplaced(cdns_run *run, const clouddns_endpoint *endpoint)
{
    const cdns_endpoint_options *options = endpoint->options;
    const cdns_zone_state *first = cdns_list_at(&run->zones, 0);
    if (first && cdns_type_delegates(options->type) && cdns_equal(first->name, run->name))
        cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, endpoint,
                    "a zone's own %s records are never changed, and no parent zone is here to hold "
                    "a delegation",
                    cdns_type_name(options->type));
    else if (cdns_config_selects_zones(run->config))
        return;
    else if (options->error)
        cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, endpoint, "%s",
                    options->error);
    else
        report_no_zone(run, endpoint);
}

void cdns_check_placement(cdns_run *run, const clouddns_endpoint *endpoint)
{
    bool placed = false;
    CDNS_EACH (const cdns_zone_state, zone, &run->zones) {
        if (!cdns_belongs_in(run, endpoint, zone))
            continue;
        placed = true;
        if (zone->ambiguous) {
            report_ambiguous(run, endpoint, zone);
        } else if (zone->failure) {
            cdns_report_outcome(&run->report, CLOUDDNS_OUTCOME_FAILED);
            run->report.keeps_records = true;
        }
    }
    run->report.keeps_records |= !placed;
    if (placed)
        return;
    report_unplaced(run, endpoint);
    /* Like an invalid endpoint, it keeps its values in the sets that others write. */
    cdns_desired unplaced = {(cdns_desired *)run->unusable, endpoint,
                             cdns_scope_source(&run->scope, endpoint),
                             cdns_scope_source_tag(&run->scope, endpoint), .unplaced = true};
    const cdns_desired *kept = cdns_config_selects_zones(run->config)
                                   ? NULL
                                   : cdns_arena_copy(&run->scratch, &unplaced, sizeof unplaced);
    run->unusable = kept ? kept : run->unusable;
}
