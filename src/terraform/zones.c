/* Which zones the output holds, and whether as resources or as data sources. */
#include "base/text.h"
#include "terraform/terraform.h"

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
    cdns_tf_report(work, CLOUDDNS_SEVERITY_ERROR, "invalid", zone->blank.name, zone->origin,
                   "the network \"%s\" is wrong: %s", network, advice);
    cdns_tf_stop(work, "a network");
}

static bool is_made_by_output(const cdns_tf *work, const clouddns_zone *zone)
{
    return cdns_equal(clouddns_zone_setting(zone, "comment"), work->cycle.terraform_comment);
}

static bool is_declared_with(const cdns_tf *work, const cdns_tf_zone *zone, const char *network)
{
    CDNS_EACH (const cdns_pick, pick, &work->picks)
        if (pick->zone == zone->live && cdns_zone_has_network(&pick->declared->zone, network))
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
static void settle_networks(cdns_tf *work, cdns_tf_zone *zone)
{
    CDNS_EACH (const cdns_pick, pick, &work->picks)
        if (pick->zone == zone->live)
            add_declared_networks(work, zone, pick->declared);
    cdns_list_sort_unique(&zone->networks);
    size_t declared = zone->networks.count;
    size_t references = 0;
    CDNS_EACH (const char, network, &zone->networks)
        references += cdns_after(network, CDNS_TERRAFORM_SCHEME) != NULL;
    const char *live;
    for (size_t i = 0; zone->managed && (live = clouddns_zone_network(zone->blank.zone, i)); i++)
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

static clouddns_status add_zone(cdns_tf *work, cdns_tracked *live, clouddns_error **err)
{
    cdns_arena *arena = &work->cycle.arena;
    const cdns_site *site = &live->site;
    bool managed = live->temporary ? !site->failure : is_made_by_output(work, site->zone);
    if (managed && site->zone->is_private)
        CDNS_TRY(cdns_fetch_zone_details(&work->cycle, live, err));
    cdns_tf_zone *zone = cdns_arena_alloc(arena, sizeof *zone);
    if (!zone)
        return cdns_no_memory(err);
    zone->blank = (cdns_site){.name = site->name,
                              .zone = site->zone,
                              .provider_name = site->provider_name,
                              .capabilities = site->capabilities,
                              .snapshot = {site->name, work->cycle.sync->rules.owner,
                                           .markers_read = true, .complete = true},
                              .declared = site->declared};
    zone->live = live;
    zone->cloud = cdns_tf_cloud_of(live->provider);
    zone->label = cdns_tf_zone_label(work, site->zone, managed);
    if (managed && has_managed_zone(work, zone->cloud, zone->label)) {
        cdns_tf_report(
            work, CLOUDDNS_SEVERITY_ERROR, "ambiguous-zone", site->name, NULL,
            "one owner's output can create only one %s zone of this name; give the other "
            "an owner of its own",
            site->zone->is_private ? "private" : "public");
        live->site.failure = "it has a twin";
        managed = false;
    }
    zone->managed = managed;
    /* A stand-in for a zone that failed may be filed under any provider. */
    if (zone->cloud) {
        zone->address = cdns_arena_printf(arena, "%s%s.%s", managed ? "" : "data.",
                                          zone->cloud->zone_type, zone->label);
        zone->in_state = cdns_tf_state_has(work, zone->cloud->zone_type, zone->label);
    }
    CDNS_TRY(cdns_list_add(&work->zones, zone, err));
    settle_networks(work, zone);
    return arena->failed || zone->networks.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* A zone that the output created must never drop out of it. */
static void check_for_lost_zones(cdns_tf *work)
{
    CDNS_EACH (const clouddns_zone, hidden, &work->cycle.sync->out_of_scope.list)
        if (is_made_by_output(work, hidden))
            cdns_tf_report(work, CLOUDDNS_SEVERITY_ERROR, "zone-failed", hidden->name, NULL,
                           "this output created the zone %s, so --zone, --zone-type and --zone-tag "
                           "must include it",
                           hidden->id);
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones) {
        const char *label = cdns_tf_zone_label(work, zone->blank.zone, true);
        if (zone->cloud && !has_managed_zone(work, zone->cloud, label) &&
            cdns_tf_state_has(work, zone->cloud->zone_type, label))
            cdns_tf_report(work, CLOUDDNS_SEVERITY_ERROR, "zone-failed", zone->blank.name, NULL,
                           "the state has %s.%s, but no such zone has the comment \"%s\"; put that "
                           "comment back",
                           zone->cloud->zone_type, label, work->cycle.terraform_comment);
    }
}

/* A reference matches no network, so the zone that the user means may have been passed over. */
static void tell_of_twins(cdns_tf *work, const cdns_tf_zone *zone)
{
    bool by_reference = false;
    CDNS_EACH (const char, network, &zone->networks)
        by_reference |= cdns_after(network, CDNS_TERRAFORM_SCHEME) != NULL;
    if (!by_reference || !zone->managed || !zone->live->temporary)
        return;
    for (const cdns_site *twin = cdns_table_get(&work->cycle.sync->sites.by_name, zone->blank.name);
         twin; twin = twin->twin)
        if (twin->passed_over && twin->zone->is_private)
            cdns_tf_report(
                work, CLOUDDNS_SEVERITY_INFO, "twin-zone", twin->name, zone->origin,
                "a new zone is created beside %s; to use that one instead, give its `id`",
                twin->zone->id);
}

/* Reads each zone that is declared or holds a wanted name, whole and anew. */
static clouddns_status read_zones(cdns_tf *work, clouddns_error **err)
{
    cdns_planning *run = &work->cycle.run;
    CDNS_EACH (const clouddns_endpoint, endpoint, &run->endpoints->all) {
        cdns_sites_holding(run->sites, endpoint->name, &run->zones);
        CDNS_EACH (cdns_site, site, &run->zones)
            site->misses_all = true;
    }
    CDNS_EACH (cdns_site, site, &run->sites->all) {
        if (!site->misses_all && !site->declared && !site->failure)
            site->failure = "nothing is wanted there";
        site->misses_all = *site->zone->id != '\0';
    }
    return run->zones.failed ? cdns_no_memory(err) : cdns_read_misses(&work->cycle, err);
}

clouddns_status cdns_tf_settle_zones(cdns_tf *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    cycle->picks = &work->picks;
    cycle->terraform_comment = cdns_arena_printf(
        &cycle->arena, "Managed by Terraform for clouddns owner %s", cycle->sync->rules.owner);
    if (!cycle->terraform_comment)
        return cdns_no_memory(err);
    CDNS_TRY(cdns_cycle_settle_zones(cycle, err));
    CDNS_EACH (cdns_tracked, live, &cycle->sync->sites.all)
        CDNS_TRY(add_zone(work, live, err));
    check_for_lost_zones(work);
    CDNS_EACH (const cdns_tf_zone, zone, &work->zones)
        tell_of_twins(work, zone);
    CDNS_TRY(read_zones(work, err));
    CDNS_EACH (cdns_tf_zone, zone, &work->zones)
        zone->blank.failure = zone->live->site.failure;
    if (cdns_problems_have_errors(&cycle->run.plan->problems))
        cdns_tf_stop(work, "a zone");
    return CLOUDDNS_OK;
}
