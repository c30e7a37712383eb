/* Which zones the output holds, and whether as resources or as data sources. */
#include "output/terraform/zones.h"

#include "base/text.h"
#include "output/terraform/labels.h"
#include "output/terraform/references.h"

const cdns_tf_cloud *cdns_tf_cloud_of(const clouddns_provider *provider)
{
    static const cdns_tf_cloud *const clouds[] = {&cdns_tf_aws, &cdns_tf_google};
    for (size_t i = 0; i < CDNS_COUNT(clouds); i++)
        if (cdns_equal(provider->name, clouds[i]->provider))
            return clouds[i];
    return NULL;
}

void cdns_tf_refuse_network(cdns_tf *work, const cdns_tf_zone *zone, const char *network,
                            const char *advice)
{
    cdns_tf_report(work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, zone->live->name, zone->origin,
                   "the network \"%s\" is wrong: %s", network, advice);
    cdns_tf_mark_incomplete(work, "a network");
}

static bool is_made_by_output(const cdns_tf *work, const clouddns_zone *zone)
{
    return cdns_equal(clouddns_zone_setting(zone, "comment"), work->comment);
}

static bool is_declared_with(const cdns_tf *work, const cdns_tf_zone *zone, const char *network)
{
    CDNS_EACH (const cdns_zone_match, match, &work->matches)
        if (match->zone == zone->live && cdns_zone_has_network(&match->declared->zone, network))
            return true;
    return false;
}

static void add_declared_networks(cdns_tf *work, cdns_tf_zone *zone,
                                  const cdns_declared_zone *declared)
{
    zone->origin = zone->origin ? zone->origin : declared->origin;
    const char *network;
    for (size_t i = 0; (network = clouddns_zone_network(&declared->zone, i)); i++) {
        const char *reference = cdns_after(network, CDNS_TERRAFORM_SCHEME);
        if (reference && !cdns_tf_is_reference(reference))
            cdns_tf_refuse_network(
                work, zone, reference,
                "it is not a reference to an attribute, such as aws_vpc.main.id");
        else
            cdns_list_push(&zone->networks, network);
    }
}

/* Terraform detaches the networks that a zone's resource does not list. Those that are live and not
 * declared are therefore listed too, unless the references account for them. */
static void collect_networks(cdns_tf *work, cdns_tf_zone *zone)
{
    CDNS_EACH (const cdns_zone_match, match, &work->matches)
        if (match->zone == zone->live)
            add_declared_networks(work, zone, match->declared);
    cdns_list_sort_unique(&zone->networks);
    size_t declared = zone->networks.count;
    size_t references = 0;
    CDNS_EACH (const char, network, &zone->networks)
        references += cdns_after(network, CDNS_TERRAFORM_SCHEME) != NULL;
    const char *live;
    for (size_t i = 0; zone->managed && (live = clouddns_zone_network(zone->live->zone, i)); i++)
        if (!is_declared_with(work, zone, live))
            cdns_list_push(&zone->networks, live);
    if (zone->networks.count - declared <= references)
        cdns_list_truncate(&zone->networks, declared);
    cdns_list_sort_unique(&zone->networks);
}

static bool has_managed_zone(const cdns_tf *work, const cdns_tf_cloud *cloud, const char *label)
{
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
        if (zone->managed && zone->cloud == cloud && cdns_equal(zone->label, label))
            return true;
    return false;
}

static bool is_managed(const cdns_tf *work, const cdns_zone_state *live)
{
    return live->existence == CDNS_ZONE_EXISTS ? is_made_by_output(work, live->zone)
                                               : !live->failure;
}

static clouddns_status ask_for_networks(cdns_cycle *cycle, void *work, cdns_missing *missing,
                                        clouddns_error **err)
{
    CDNS_EACH (const cdns_zone_state, live, &cycle->zones.all)
        if (is_managed(work, live) && live->zone->is_private && !live->has_details &&
            !live->failure)
            cdns_missing_add_details(missing, live);
    return cdns_missing_check(missing, err);
}

static clouddns_status add_zone(cdns_tf *work, cdns_zone_state *live, clouddns_error **err)
{
    cdns_arena *arena = &work->cycle.arena;
    bool managed = is_managed(work, live);
    cdns_tf_zone *zone = cdns_arena_alloc(arena, sizeof *zone);
    if (!zone)
        return cdns_no_memory(err);
    zone->live = live;
    zone->cloud = cdns_tf_cloud_of(live->provider->provider);
    zone->label = cdns_tf_zone_label(work, live->zone, managed);
    if (managed && has_managed_zone(work, zone->cloud, zone->label)) {
        cdns_tf_report(
            work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_AMBIGUOUS_ZONE, live->name, NULL,
            "one owner's output can create only one %s zone of this name; give the other "
            "an owner of its own",
            live->zone->is_private ? "private" : "public");
        live->failure = "another zone of this output has the same name";
        managed = false;
    }
    zone->managed = managed;
    /* A placeholder for a zone that failed may be filed under any provider. */
    if (zone->cloud) {
        zone->address = cdns_arena_printf(arena, "%s%s.%s", managed ? "" : "data.",
                                          zone->cloud->zone_type, zone->label);
        zone->in_state = cdns_tf_state_has(work, zone->cloud->zone_type, zone->label);
    }
    CDNS_TRY(cdns_list_add(&work->zones, zone, err));
    collect_networks(work, zone);
    return arena->failed || zone->networks.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* A zone that the output created must never drop out of it. */
static void check_for_lost_zones(cdns_tf *work)
{
    CDNS_EACH (const clouddns_zone, hidden, &work->cycle.sync->out_of_scope.list)
        if (is_made_by_output(work, hidden))
            cdns_tf_report(work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED, hidden->name, NULL,
                           "this output created the zone %s, so `zone`, `zone_type` and `zone_tag` "
                           "must include it",
                           hidden->id);
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones) {
        const char *label = cdns_tf_zone_label(work, zone->live->zone, true);
        if (zone->cloud && !has_managed_zone(work, zone->cloud, label) &&
            cdns_tf_state_has(work, zone->cloud->zone_type, label))
            cdns_tf_report(work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED, zone->live->name,
                           NULL,
                           "the state has %s.%s, but no such zone has the comment \"%s\"; put that "
                           "comment back",
                           zone->cloud->zone_type, label, work->comment);
    }
}

/* A reference matches no network, so the zone that the user means may have been passed over. */
static void report_same_name(cdns_tf *work, const cdns_tf_zone *zone)
{
    bool by_reference = false;
    CDNS_EACH (const char, network, &zone->networks)
        by_reference |= cdns_after(network, CDNS_TERRAFORM_SCHEME) != NULL;
    if (!by_reference || !zone->managed || zone->live->existence == CDNS_ZONE_EXISTS)
        return;
    for (const cdns_zone_state *other =
             cdns_table_get(&work->cycle.zones.by_name, zone->live->name);
         other; other = other->next)
        if (other->not_selected && other->zone->is_private)
            cdns_tf_report(
                work, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_TWIN_ZONE, other->name, zone->origin,
                "a new zone is created beside %s; to use that one instead, give its `id`",
                other->zone->id);
}

/* Reads each zone that is declared or holds a wanted name, whole and anew. */
static clouddns_status read_zones(cdns_tf *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    CDNS_EACH (cdns_zone_state, live, &cycle->zones.all)
        live->unused = !live->declared;
    cdns_list containing = {0};
    CDNS_EACH (const clouddns_endpoint, endpoint, &cycle->request.endpoints->all) {
        cdns_zones_containing(&cycle->zones, endpoint->name, &containing);
        CDNS_EACH (cdns_zone_state, live, &containing)
            live->unused = false;
    }
    bool failed = containing.failed;
    cdns_list_free(&containing);
    return failed ? cdns_no_memory(err) : cdns_cycle_read_zones(cycle, err);
}

clouddns_status cdns_tf_resolve_zones(cdns_tf *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;

    work->comment = cdns_arena_printf(&cycle->arena, "Managed by Terraform for clouddns owner %s",
                                      cycle->sync->config.owner);
    if (!work->comment)
        return cdns_no_memory(err);
    CDNS_TRY(cdns_cycle_plan_zones(cycle, work->comment, &work->matches, err));
    CDNS_TRY(cdns_fetch_and_run(cycle, ask_for_networks, work, err));
    CDNS_EACH (cdns_zone_state, live, &cycle->zones.all)
        CDNS_TRY(add_zone(work, live, err));
    check_for_lost_zones(work);
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
        report_same_name(work, zone);
    CDNS_TRY(read_zones(work, err));

    if (cdns_problems_have_errors(&cycle->plan->problems))
        cdns_tf_mark_incomplete(work, "a zone");
    return CLOUDDNS_OK;
}
