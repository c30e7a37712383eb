/* Zones that the desired state declares: found, or created, and attached to their networks. */
#include "base/digest.h"
#include "base/settings.h"
#include "base/text.h"
#include "plan/render.h"
#include "provider/zones.h"
#include "sync/sync.h"

enum {
    REFERENCE_LENGTH = 26
};

static const char *owner_comment(cdns_cycle *cycle)
{
    return cdns_arena_printf(&cycle->arena, "Created by clouddns for owner %s",
                             cycle->sync->rules.owner);
}

/* The stand-in keeps the zone's names from falling back to a parent. */
static clouddns_status give_up(cdns_cycle *cycle, const cdns_declared_zone *declared,
                               const char *code, const char *message, clouddns_error **err)
{
    cdns_problems_add(&cycle->run.plan->problems, CLOUDDNS_SEVERITY_ERROR, code,
                      declared->zone.name, declared->origin, "%s", message ? message : "");
    clouddns_zone zone = declared->zone;
    zone.id = "";
    cdns_tracked *stand_in =
        cdns_track_temporary(cycle->sync, cycle->sync->providers.items[0], &zone);
    if (!stand_in || !message)
        return cdns_no_memory(err);
    stand_in->site.failure = message;
    stand_in->site.declared = true;
    return CLOUDDNS_OK;
}

clouddns_status cdns_fetch_zone_details(cdns_cycle *cycle, cdns_tracked *zone, clouddns_error **err)
{
    if (zone->detailed || zone->temporary || zone->site.failure || !zone->provider->dns.get_zone)
        return CLOUDDNS_OK;
    clouddns_zones answer = {0};
    clouddns_error *cause = NULL;
    clouddns_status status =
        cdns_zones_get(zone->provider, cycle->context, zone->site.zone->id, &answer, &cause);
    if (!status && !cdns_tracked_update(zone, answer.list.items[0]))
        status = cdns_no_memory(&cause);
    cdns_zones_clear(&answer);
    zone->detailed = !status;
    if (status && !cdns_ends_cycle(status))
        cdns_cycle_fail_zone(cycle, zone, "read", clouddns_error_message(cause));
    return cdns_error_pass(err, cdns_ends_cycle(status) ? status : CLOUDDNS_OK, cause);
}

/* How well an existing zone fits; 0 if it is another zone. One that cannot be examined may be the
 * right one, and so rules a second one out. */
static int fit_of(cdns_cycle *cycle, const cdns_tracked *zone, const cdns_declared_zone *declared)
{
    const clouddns_zone *wanted = &declared->zone;
    const clouddns_zone *facts = zone->site.zone;
    if (*wanted->id)
        return cdns_zone_has_id(facts, wanted->id);
    const char *comment = clouddns_zone_setting(facts, "comment");
    if (cycle->terraform_comment && cdns_equal(comment, cycle->terraform_comment))
        return 4;
    if (cdns_rules_pick_by_id(&cycle->sync->rules, facts))
        return 3;
    if (clouddns_zone_network_count(wanted) == 0 || cdns_zones_share_a_network(facts, wanted))
        return 2;
    /* A provider that has no networks, or a zone of ours whose networks have all changed. */
    return zone->site.failure || !zone->provider->dns.attach_network ||
           (!zone->site.declared && cdns_equal(comment, owner_comment(cycle)) &&
            !cdns_zone_is_declared(cycle, facts));
}

static clouddns_status find_best(cdns_cycle *cycle, const cdns_declared_zone *declared,
                                 cdns_list *best, clouddns_error **err)
{
    const clouddns_zone *wanted = &declared->zone;
    int best_fit = 1;
    CDNS_EACH (cdns_tracked, zone, &cycle->sync->sites.all) {
        if (!cdns_equal(zone->site.name, wanted->name) ||
            zone->site.zone->is_private != wanted->is_private ||
            (declared->provider && !cdns_equal(declared->provider, zone->provider->name)))
            continue;
        if (clouddns_zone_network_count(wanted) &&
            (!*wanted->id || cdns_zone_has_id(zone->site.zone, wanted->id)))
            CDNS_TRY(cdns_fetch_zone_details(cycle, zone, err));
        int fit = fit_of(cycle, zone, declared);
        if (fit > best_fit) {
            best_fit = fit;
            cdns_list_truncate(best, 0);
        }
        if (fit == best_fit)
            CDNS_TRY(cdns_list_add(best, zone, err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status create(cdns_cycle *cycle, cdns_tracked *zone, clouddns_zone_change *change,
                              clouddns_error **err)
{
    unsigned char random[16];
    char reference[REFERENCE_LENGTH + 1];
    cdns_random(random, sizeof random);
    cdns_digest((const char *)random, sizeof random, REFERENCE_LENGTH, reference);
    cdns_arena *arena = &cycle->arena;
    const char *comment = owner_comment(cycle);
    cdns_list settings = {0};
    cdns_list_push(&settings, cdns_arena_printf(arena, "reference=clouddns-%s", reference));
    cdns_list_push(&settings, comment ? cdns_arena_printf(arena, "comment=%s", comment) : NULL);
    cdns_list_push(&settings, change->zone->is_private ? "private=true" : "private=false");
    for (const char *const *network = change->networks; *network; network++)
        cdns_list_push(&settings, cdns_arena_printf(arena, "network=%s", *network));
    clouddns_zone wanted = {"", change->zone->name, cdns_list_strings(&settings),
                            .is_private = change->zone->is_private};
    clouddns_zones answer = {0};
    clouddns_status status =
        settings.failed ? cdns_no_memory(err)
                        : cdns_zones_create(zone->provider, cycle->context, &wanted, &answer, err);
    const clouddns_zone *made =
        status ? NULL : cdns_zone_copy(&cycle->run.plan->arena, answer.list.items[0]);
    if (made && cdns_tracked_update(zone, made)) {
        change->zone = made;
        zone->temporary = false;
        cdns_tracked_forget(zone);
    } else {
        /* It may exist all the same, and the next cycle must look before it creates another. */
        cycle->sync->zones_known = false;
        status = status ? status : cdns_no_memory(err);
    }
    cdns_zones_clear(&answer);
    cdns_list_free(&settings);
    return status;
}

clouddns_status cdns_apply_zone_change(cdns_cycle *cycle, cdns_tracked *zone,
                                       clouddns_zone_change *change, const char *origin,
                                       clouddns_error **err)
{
    clouddns_error *cause = NULL;
    cycle->wrote = cycle->run.plan->applied = true;
    clouddns_status status = change->creates ? create(cycle, zone, change, &cause) : CLOUDDNS_OK;
    zone->detailed = false;
    for (size_t i = change->creates; !status && i < cdns_strings_count(change->networks); i++)
        if (zone->provider->dns.attach_network &&
            !cdns_zone_has_network(zone->site.zone, change->networks[i]))
            status = cdns_zones_attach(zone->provider, cycle->context, zone->site.zone,
                                       change->networks[i], &cause);
    bool unsure = cdns_status_is_fatal(status) || status == CLOUDDNS_ERR_RETRY;
    change->result = !status  ? CLOUDDNS_RESULT_APPLIED
                     : unsure ? CLOUDDNS_RESULT_UNKNOWN
                              : CLOUDDNS_RESULT_FAILED;
    if (!status || cdns_ends_cycle(status))
        return cdns_error_pass(err, status, cause);
    cdns_problems_add(&cycle->run.plan->problems, CLOUDDNS_SEVERITY_ERROR, "zone-failed",
                      zone->site.name, origin, "cannot %s the zone %s: %s",
                      zone->temporary ? "create" : "attach a network to", zone->site.name,
                      clouddns_error_message(cause));
    if (zone->temporary)
        zone->site.failure = "it could not be created";
    clouddns_error_free(cause);
    return CLOUDDNS_OK;
}

static clouddns_status plan_change(cdns_cycle *cycle, cdns_tracked *zone,
                                   const cdns_declared_zone *declared, bool creates,
                                   clouddns_error **err)
{
    clouddns_plan *plan = cycle->run.plan;
    size_t count = clouddns_zone_network_count(&declared->zone);
    const char **missing = cdns_arena_alloc(&plan->arena, (count + 1) * sizeof *missing);
    zone->site.declared = true;
    if (!missing)
        return cdns_no_memory(err);
    if (cycle->picks)
        CDNS_TRY(cdns_list_add(
            cycle->picks,
            cdns_arena_copy(&cycle->arena, &(cdns_pick){declared, zone}, sizeof(cdns_pick)), err));
    for (size_t i = 0, at = 0; i < count && (creates || zone->provider->dns.attach_network); i++) {
        const char *network = clouddns_zone_network(&declared->zone, i);
        if ((creates || !cdns_zone_has_network(zone->site.zone, network)) &&
            !cdns_strings_have(missing, network))
            missing[at++] = cdns_arena_strdup(&plan->arena, network);
    }
    if (zone->site.failure || (!creates && !*missing))
        return CLOUDDNS_OK;
    clouddns_zone_change change = {cdns_zone_copy(&plan->arena, zone->site.zone),
                                   cdns_arena_strdup(&plan->arena, zone->provider->name), missing,
                                   creates};
    clouddns_zone_change *kept =
        plan->arena.failed ? NULL : cdns_arena_copy(&plan->arena, &change, sizeof change);
    if (!kept)
        return cdns_no_memory(err);
    CDNS_TRY(cdns_list_add(&plan->zone_changes, kept, err));
    return cycle->run.writing ? cdns_apply_zone_change(cycle, zone, kept, declared->origin, err)
                              : CLOUDDNS_OK;
}

static clouddns_status plan_creation(cdns_cycle *cycle, const cdns_declared_zone *declared,
                                     clouddns_error **err)
{
    clouddns_provider *creator = NULL;
    size_t able = 0;
    CDNS_EACH (clouddns_provider, provider, &cycle->sync->providers) {
        if (provider->dns.create_zone &&
            (!declared->provider || cdns_equal(declared->provider, provider->name))) {
            creator = provider;
            able++;
        }
    }
    if (able != 1)
        return give_up(cycle, declared, "invalid",
                       able ? "the zone is missing, and several providers could create it; name "
                              "one with `provider`"
                            : "the zone is missing, and no provider of this sync can create it",
                       err);
    cdns_tracked *zone = cdns_track_temporary(cycle->sync, creator, &declared->zone);
    return zone ? plan_change(cycle, zone, declared, true, err) : cdns_no_memory(err);
}

static clouddns_status report_several(cdns_cycle *cycle, const cdns_declared_zone *declared,
                                      const cdns_list *zones, clouddns_error **err)
{
    cdns_buf listed = {0};
    CDNS_EACH (const cdns_tracked, zone, zones) {
        cdns_buf_add(&listed, listed.length ? ", " : "");
        cdns_render_zone_text(&listed, zone->site.zone);
    }
    const char *message = cdns_arena_printf(
        &cycle->arena, "several zones fit: %s; pick one with `id`", cdns_buf_text(&listed));
    cdns_buf_free(&listed);
    return give_up(cycle, declared, "ambiguous-zone", message, err);
}

static clouddns_status settle(cdns_cycle *cycle, const cdns_declared_zone *declared,
                              cdns_list *best, clouddns_error **err)
{
    const cdns_rules *rules = &cycle->sync->rules;
    if (declared->flaw)
        return give_up(cycle, declared, "invalid", declared->flaw, err);
    for (size_t i = 0; !cycle->picks && i < clouddns_zone_network_count(&declared->zone); i++)
        if (cdns_after(clouddns_zone_network(&declared->zone, i), CDNS_TERRAFORM_SCHEME))
            return give_up(cycle, declared, "invalid",
                           "only Terraform output takes a network that is Terraform's", err);
    if (!cdns_rules_reach_into(rules, declared->zone.name))
        return CLOUDDNS_OK;
    CDNS_TRY(find_best(cycle, declared, best, err));
    if (best->count > 1)
        return report_several(cycle, declared, best, err);
    if (best->count == 1)
        return plan_change(cycle, best->items[0], declared, false, err);
    /* A zone that the scope would hide again would be created on every run. */
    if (!cdns_rules_admit_zone(rules, &declared->zone))
        return CLOUDDNS_OK;
    if (*declared->zone.id)
        return give_up(cycle, declared, "no-zone",
                       cdns_arena_printf(&cycle->arena, "no %s zone %s has the id %s",
                                         declared->zone.is_private ? "private" : "public",
                                         declared->zone.name, declared->zone.id),
                       err);
    return plan_creation(cycle, declared, err);
}

clouddns_status cdns_settle_declared_zones(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_list declarations = {0};
    clouddns_status status =
        cdns_join_declarations(cycle, &declarations) ? CLOUDDNS_OK : cdns_no_memory(err);
    CDNS_EACH (const cdns_declared_zone, declared, &declarations) {
        cdns_list best = {0};
        status = status ? status : settle(cycle, declared, &best, err);
        cdns_list_free(&best);
    }
    cdns_list_free(&declarations);
    return status;
}
