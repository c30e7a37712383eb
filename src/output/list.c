/* Listing the owners of the zones, with their records, holds, clusters and orphans. */
#include <inttypes.h>

#include "base/json.h"
#include "base/text.h"
#include "output/owners.h"
#include "output/render.h"
#include "sync/fetch.h"

static const struct {
    const char *name;
    const char *meaning;
} reasons[] = {
    [CDNS_KEPT_BY_SCOPE] = {"scope", "the domain filters leave the name out"},
    [CDNS_KEPT_BY_SOURCE] = {"source", "this input does not read its kind of source"},
    [CDNS_KEPT_BY_CLUSTER] = {"cluster", "another cluster wrote it"},
    [CDNS_KEPT_BY_POLICY] = {"policy", "the policy allows no removal"},
    [CDNS_KEPT_BY_HOLD] = {"hold", "a mass delete is held"},
    [CDNS_KEPT_BY_INPUT] = {"input", "a source is unreadable, invalid or pending"},
};

typedef struct {
    const char *only_owner; /* may be NULL */
    bool has_input;
    cdns_owners owners;
    cdns_problems unread; /* the zones that are missing from the listing */
    cdns_buf out;
} listing;

static bool is_shown(const listing *work, const cdns_listed_owner *owner)
{
    return !work->only_owner || cdns_equal(owner->id, work->only_owner);
}

static void open_in_zone(cdns_buf *out, const clouddns_zone *zone)
{
    cdns_json_next_item(out);
    cdns_buf_add_char(out, '{');
    cdns_json_add_field(out, "zone", zone->name);
    cdns_json_add_field(out, "zone_id", zone->id);
}

static void add_set_json(cdns_buf *out, const cdns_owned_set *item)
{
    open_in_zone(out, item->zone);
    cdns_json_add_field(out, "name", item->set->name);
    cdns_json_add_field(out, "type", clouddns_record_type(item->set));
    cdns_json_add_field(out, "set_id", cdns_record_set_id(item->set));
    cdns_render_content_json(out, item->set);
    cdns_json_add_field(out, "registry", cdns_registry_names[item->owner.registry]);
    cdns_json_add_field(out, "source", item->owner.source);
    cdns_json_add_field(out, "cluster", item->owner.cluster);
    cdns_json_add_field(out, "kept_by", reasons[item->kept_by].name);
    cdns_buf_add(out, item->shared ? ", \"shared\": true" : "");
    cdns_buf_add(out, item->owner.modified ? ", \"modified\": true}" : "}");
}

static void add_owner_json(cdns_buf *out, const cdns_listed_owner *owner)
{
    cdns_json_next_item(out);
    cdns_buf_add_char(out, '{');
    cdns_json_add_field(out, "owner", owner->id);
    cdns_json_add_strings(out, "clusters", cdns_list_strings(&owner->clusters));
    cdns_buf_add(out, ", \"holds\": [");
    CDNS_EACH (const cdns_listed_hold, item, &owner->holds) {
        open_in_zone(out, item->zone);
        cdns_json_add_field(out, "cluster", *item->hold.cluster ? item->hold.cluster : NULL);
        cdns_buf_printf(out, ", \"owned\": %" PRIu64 "}", item->hold.zone.owned);
    }
    cdns_buf_add(out, "], \"records\": [");
    CDNS_EACH (const cdns_owned_set, item, &owner->sets)
        add_set_json(out, item);
    cdns_buf_add(out, "]}");
}

static void write_json(listing *work)
{
    cdns_buf *out = &work->out;
    cdns_buf_add(out, "{\"version\": 1, \"owners\": [");
    CDNS_EACH (const cdns_listed_owner, owner, &work->owners.owners)
        if (is_shown(work, owner))
            add_owner_json(out, owner);
    cdns_buf_printf(out, "], \"unowned\": %zu", work->owners.unowned_sets);
    if (work->has_input) {
        cdns_buf_add(out, ", \"orphans\": [");
        CDNS_EACH (const cdns_listed_owner, owner, &work->owners.owners)
            CDNS_EACH (const cdns_owned_set, item, &owner->sets)
                if (item->kept_by)
                    add_set_json(out, item);
        cdns_buf_add_char(out, ']');
    }
    cdns_problems_add_json(out, &work->unread);
    cdns_buf_add(out, "}\n");
}

static void add_detail(cdns_buf *out, const char *label, const char *text)
{
    if (!text)
        return;
    cdns_buf_add(out, label);
    cdns_buf_add_printable(out, text);
}

/* `zone` is that of the line before. */
static void add_set_text(cdns_buf *out, const cdns_owned_set *item, const clouddns_zone **zone)
{
    if (*zone != item->zone) {
        cdns_buf_add(out, "  ");
        cdns_zone_describe(*zone = item->zone, out);
        cdns_buf_add_char(out, '\n');
    }
    cdns_buf_printf(out, "    %s %s ", item->set->name, clouddns_record_type(item->set));
    cdns_record_describe(item->set, out);
}

static const char *sets_word(size_t count)
{
    return count == 1 ? "record set" : "record sets";
}

static void add_owner_text(cdns_buf *out, const cdns_listed_owner *owner)
{
    add_detail(out, "Owner ", owner->id);
    cdns_buf_printf(out, ": %zu %s", owner->sets.count, sets_word(owner->sets.count));
    CDNS_EACH (const char, cluster, &owner->clusters)
        add_detail(out,
                   cluster_at                  ? ", "
                   : owner->clusters.count > 1 ? "; clusters "
                                               : "; cluster ",
                   cluster);
    cdns_buf_add_char(out, '\n');
    CDNS_EACH (const cdns_listed_hold, item, &owner->holds) {
        cdns_buf_add(out, "  A mass delete is held in ");
        cdns_zone_describe(item->zone, out);
        cdns_buf_printf(out, ", where it had %" PRIu64 " names.\n", item->hold.zone.owned);
    }
    const clouddns_zone *zone = NULL;
    CDNS_EACH (const cdns_owned_set, item, &owner->sets) {
        add_set_text(out, item, &zone);
        add_detail(out, "; source ", item->owner.source);
        add_detail(out, "; cluster ", owner->clusters.count > 1 ? item->owner.cluster : NULL);
        if (item->owner.registry != CDNS_REGISTRY_CLOUDDNS)
            add_detail(out, "; registry ", cdns_registry_names[item->owner.registry]);
        cdns_buf_add(out, item->shared ? "; shared" : "");
        cdns_buf_add(out, item->owner.modified ? "; changed since it was written\n" : "\n");
    }
}

static void add_orphans_text(listing *work)
{
    const clouddns_zone *zone = NULL;
    CDNS_EACH (const cdns_listed_owner, owner, &work->owners.owners) {
        CDNS_EACH (const cdns_owned_set, item, &owner->sets) {
            if (!item->kept_by)
                continue;
            cdns_buf_add(&work->out, zone ? "" : "Orphans, which are ours and not wanted:\n");
            add_set_text(&work->out, item, &zone);
            cdns_buf_printf(&work->out, "%s; kept because %s\n", item->shared ? "; shared" : "",
                            reasons[item->kept_by].meaning);
        }
    }
    cdns_buf_add(&work->out, zone ? "" : "There are no orphans.\n");
}

static void write_text(listing *work)
{
    CDNS_EACH (const cdns_listed_owner, owner, &work->owners.owners)
        if (is_shown(work, owner))
            add_owner_text(&work->out, owner);
    size_t unowned = work->owners.unowned_sets;
    if (!work->only_owner)
        cdns_buf_printf(&work->out, "No owner: %zu %s\n", unowned, sets_word(unowned));
    else if (!work->out.length)
        add_owner_text(&work->out, &(cdns_listed_owner){work->only_owner});
    if (work->has_input)
        add_orphans_text(work);
}

static clouddns_status collect(cdns_cycle *cycle, void *argument, cdns_missing *missing,
                               clouddns_error **err)
{
    listing *work = argument;
    cdns_owners_clear(&work->owners);
    return cdns_owners_collect(&work->owners, &cycle->request, work->has_input ? cycle->plan : NULL,
                               missing, err);
}

/* A zone that only matters for orphans may well be one that the caller has no access to. */
static void note_unread_zones(listing *work, const cdns_cycle *cycle)
{
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all) {
        if (!zone->cache || !zone->in_scope || (!zone->failure && !zone->ambiguous))
            continue;
        bool matters = cdns_config_overlaps_zone(cycle->request.config, zone->name);
        cdns_problems_add(
            &work->unread, matters ? CLOUDDNS_SEVERITY_ERROR : CLOUDDNS_SEVERITY_WARNING,
            CDNS_CODE_ZONE_FAILED, zone->name, NULL, "the zone %s (%s) is not listed: %s",
            zone->name, zone->zone->id,
            zone->failure ? zone->failure
                          : "another zone has the same name; pick one with `zone=ID`");
    }
    CDNS_EACH (const clouddns_problem, problem, &cycle->plan->problems.list)
        if (problem->id == CDNS_CODE_SOURCE_FAILED)
            cdns_problems_add_copy(&work->unread, problem);
}

static clouddns_status read_zones(listing *work, cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_TRY(cdns_cycle_plan_zones(cycle, NULL, NULL, err));
    CDNS_EACH (const clouddns_problem, problem, &cycle->plan->problems.list)
        if (problem->id == CDNS_CODE_NO_ZONE)
            cdns_problems_add_copy(&work->unread, problem);
    CDNS_TRY(cdns_cycle_read_zones(cycle, err));
    if (work->has_input) {
        CDNS_TRY(cdns_cycle_plan_names(cycle, &cycle->request, err));
        /* The domain filters may hide whole zones, and with them orphans. */
        CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all)
            zone->in_scope |= zone->cache != NULL;
        CDNS_TRY(cdns_cycle_read_zones(cycle, err));
    }
    CDNS_TRY(cdns_fetch_and_run(cycle, collect, work, err));
    note_unread_zones(work, cycle);
    return cdns_problems_check(&work->unread, err);
}

/* Fails with the first error, and logs the rest. */
static clouddns_status report_unread(const listing *work, const clouddns_context *context,
                                     clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const clouddns_problem, problem, &work->unread.list) {
        if (!status && problem->severity == CLOUDDNS_SEVERITY_ERROR)
            status = clouddns_error_set(err, CLOUDDNS_ERR_IO, problem->message);
        else
            clouddns_context_log(context, CLOUDDNS_LEVEL_WARNING, problem->message);
    }
    return status;
}

clouddns_status clouddns_sync_list_owners(clouddns_sync *sync, clouddns_context *context,
                                          const clouddns_endpoints *endpoints, const char *owner,
                                          clouddns_format format, char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    cdns_cycle cycle;
    listing work = {owner && *owner ? owner : NULL, endpoints != NULL};
    clouddns_status status =
        cdns_cycle_begin(&cycle, sync, context, endpoints, CDNS_REFRESH_IF_DUE, err);
    if (!status)
        status = read_zones(&work, &cycle, err);
    if (!status) {
        (format == CLOUDDNS_FORMAT_JSON ? write_json : write_text)(&work);
        status = cdns_buf_finish(&work.out, out, err);
    }
    if (!status)
        status = report_unread(&work, context, err);
    cdns_owners_clear(&work.owners);
    cdns_problems_free(&work.unread);
    return cdns_cycle_end(&cycle, status, NULL);
}
