#include "loadbalancer/coverage.h"

#include <stdlib.h>

#include "base/settings.h"
#include "base/text.h"
#include "loadbalancer/subnets.h"

enum {
    MEMBERS_NAMED = 10
};

/* The check of one load balancer, or of one VPC alone. */
typedef struct {
    clouddns_coverage *coverage;
    const clouddns_backends *backends;
    const char *const *settings;
    bool fixing;
    cdns_subnet_criteria criteria;
    const char *id;
    const clouddns_part *balancer; /* NULL for a VPC alone */
    cdns_arena arena;
    cdns_list to_attach;
    cdns_list to_tag;
    const char *region;
} coverage_check;

static bool has(const clouddns_part *part, const char *key, const char *value)
{
    const char *each;
    for (size_t i = 0; part && (each = cdns_settings_nth(part->attributes, key, i)); i++)
        if (cdns_equal(each, value))
            return true;
    return false;
}

static void list_needed_zones(const coverage_check *check, cdns_list *zones)
{
    const char *zone;
    for (size_t i = 0; (zone = cdns_settings_nth(check->settings, "zone", i)); i++)
        cdns_list_push(zones, zone);
    bool whole_vpc = !check->balancer && !zones->count;
    for (size_t i = 0;
         check->balancer && (zone = cdns_settings_nth(check->balancer->attributes, "zone", i)); i++)
        cdns_list_push(zones, zone);
    CDNS_EACH (const clouddns_part, part, &check->backends->parts) {
        const char *type = cdns_part_get(part, "zone_type");
        bool counts = whole_vpc ? cdns_part_is(part, "subnet", "vpc", check->id) &&
                                      (!type || cdns_equal(type, "availability-zone"))
                                : cdns_part_is(part, "member", "balancer", check->id);
        if (counts && cdns_part_get(part, "zone"))
            cdns_list_push(zones, cdns_part_get(part, "zone"));
    }
    cdns_list_sort_unique(zones);
}

static const clouddns_part *attached_subnet(const coverage_check *check, const char *zone)
{
    CDNS_EACH (const clouddns_part, part, &check->backends->parts)
        if (cdns_part_is(part, "subnet", "zone", zone) && has(check->balancer, "subnet", part->id))
            return part;
    return NULL;
}

/* Puts the zone's members in the builder, and names the first few in `names`. */
static void list_members(const coverage_check *check, const char *zone, cdns_part_builder *builder,
                         cdns_buf *names)
{
    size_t count = 0;
    CDNS_EACH (const clouddns_part, part, &check->backends->parts) {
        if (!cdns_part_is(part, "member", "balancer", check->id) || !has(part, "zone", zone))
            continue;
        cdns_part_builder_put(builder, "member", part->id);
        if (count++ < MEMBERS_NAMED)
            cdns_buf_printf(names, "%s%s", names->length ? ", " : "", part->id);
    }
    if (count > MEMBERS_NAMED)
        cdns_buf_printf(names, " and %zu more", count - MEMBERS_NAMED);
}

static void check_cluster_tag(coverage_check *check, const clouddns_part *subnet)
{
    const char *cluster = check->criteria.cluster;
    if (!cluster || cdns_subnet_is_tagged_for(subnet, cluster))
        return;
    check->region = cdns_part_get(subnet, "region");
    if (check->criteria.will_tag)
        cdns_list_push(&check->to_tag, subnet->id);
    else
        cdns_problems_add(&check->coverage->steps->problems, CLOUDDNS_SEVERITY_INFO,
                          CDNS_CODE_UNTAGGED_SUBNET, subnet->id, check->id,
                          "it lacks the tag " CDNS_CLUSTER_TAG "%s or KubernetesCluster=%s, so an "
                          "older Kubernetes ignores it and detaches it; `tag_subnets` tags it",
                          cluster, cluster);
}

static void report_missing_zone(coverage_check *check, const char *zone,
                                const clouddns_part *subnet, const cdns_buf *members,
                                const cdns_buf *reason)
{
    cdns_problems *problems = &check->coverage->steps->problems;
    check->coverage->complete = false;
    if (members->length && !(check->fixing && subnet))
        cdns_problems_add(problems, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_STRANDED, zone, check->id,
                          "the load balancer is not in this zone, so no traffic reaches %s",
                          members->data);
    if (subnet)
        cdns_list_push(&check->to_attach, subnet->id);
    else
        cdns_problems_add(problems,
                          check->fixing ? CLOUDDNS_SEVERITY_ERROR : CLOUDDNS_SEVERITY_WARNING,
                          CDNS_CODE_NO_SUBNET, zone, check->id, "no subnet can be chosen: %s",
                          cdns_buf_text(reason));
}

static clouddns_status check_zone(coverage_check *check, const char *zone, clouddns_error **err)
{
    cdns_part_builder builder = {0};
    cdns_buf members = {0};
    cdns_buf reason = {0};
    bool covered = has(check->balancer, "zone", zone);
    const clouddns_part *subnet = covered ? attached_subnet(check, zone)
                                          : cdns_subnet_choose(&check->criteria, zone, &reason);
    bool ready = !check->balancer && subnet;
    cdns_part_builder_put(&builder, "of", check->id);
    cdns_part_builder_put(&builder, "state", covered ? "covered" : ready ? "ready" : "missing");
    cdns_part_builder_put(&builder, "subnet", subnet ? subnet->id : NULL);
    cdns_part_builder_put(&builder, "reason", reason.data);
    list_members(check, zone, &builder, &members);
    if (subnet)
        check_cluster_tag(check, subnet);
    if (!covered && !ready)
        report_missing_zone(check, zone, subnet, &members, &reason);
    builder.arena.failed |= members.failed || reason.failed;
    cdns_buf_free(&members);
    cdns_buf_free(&reason);
    return cdns_part_builder_finish(&builder, check->coverage->zones, "zone", zone, err);
}

/* The tag goes first: Kubernetes may detach a subnet that lacks it. */
static void add_steps(coverage_check *check)
{
    clouddns_steps *steps = check->coverage->steps;
    const clouddns_step *tagging = NULL;
    if (check->to_tag.count) {
        const char *attributes[] = {
            cdns_arena_printf(&check->arena, "tag=" CDNS_CLUSTER_TAG "%s=shared",
                              check->criteria.cluster),
            check->region ? cdns_arena_printf(&check->arena, "region=%s", check->region) : NULL,
            NULL};
        tagging =
            cdns_steps_add(steps, &(clouddns_step){'~', "tag-subnets", check->criteria.vpc,
                                                   cdns_list_strings(&check->to_tag), attributes});
    }
    if (check->to_attach.count) {
        const char *type = cdns_part_get(check->balancer, "type");
        const char *attributes[] = {type ? cdns_arena_printf(&check->arena, "type=%s", type) : NULL,
                                    NULL};
        clouddns_step step = {'+', "attach-subnets", check->id,
                              cdns_list_strings(&check->to_attach), attributes};
        cdns_steps_require(steps, cdns_steps_add(steps, &step), tagging);
    }
}

static clouddns_status check_one(coverage_check check, const clouddns_part *subject,
                                 clouddns_error **err)
{
    check.id = check.criteria.vpc = subject->id;
    if (cdns_equal(subject->kind, "balancer")) {
        check.balancer = subject;
        check.criteria.vpc = cdns_part_get(subject, "vpc");
        check.criteria.internal = has(subject, "scheme", "internal");
        const char *address_type = cdns_part_get(subject, "address_type");
        check.criteria.needs_ipv6 = address_type && cdns_after(address_type, "dualstack");
        if (!check.criteria.cluster)
            check.criteria.cluster = cdns_subnets_cluster(check.backends, subject, &check.arena);
    }
    cdns_list zones = {0};
    list_needed_zones(&check, &zones);
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; !status && i < zones.count; i++)
        status = check_zone(&check, zones.items[i], err);
    add_steps(&check);
    if (!status &&
        (zones.failed || check.arena.failed || check.to_attach.failed || check.to_tag.failed))
        status = cdns_no_memory(err);
    cdns_list_free(&zones);
    cdns_list_free(&check.to_attach);
    cdns_list_free(&check.to_tag);
    cdns_arena_free(&check.arena);
    return status;
}

static clouddns_status read_settings(coverage_check *check, clouddns_error **err)
{
    static const char *const keys[] = {"cluster",     "fixing", "internal",
                                       "tag_subnets", "zone",   NULL};
    CDNS_TRY(cdns_settings_check(check->settings, keys, "coverage", err));
    CDNS_TRY(cdns_settings_bool(check->settings, "fixing", &check->fixing, err));
    CDNS_TRY(cdns_settings_bool(check->settings, "internal", &check->criteria.internal, err));
    CDNS_TRY(cdns_settings_bool(check->settings, "tag_subnets", &check->criteria.will_tag, err));
    check->criteria.cluster = cdns_settings_get(check->settings, "cluster");
    if (cdns_equal(check->criteria.cluster, "") ||
        (check->criteria.will_tag && !check->criteria.cluster))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the cluster's name is needed (`cluster`)");
    return CLOUDDNS_OK;
}

clouddns_status clouddns_coverage_new(const clouddns_backends *backends,
                                      const char *const *settings, clouddns_coverage **out,
                                      clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(backends, err);
    coverage_check check = {
        .backends = backends, .settings = settings, .criteria.backends = backends};
    CDNS_TRY(read_settings(&check, err));
    const char *kind = cdns_backends_find(backends, "balancer", NULL) ? "balancer" : "vpc";
    if (!cdns_backends_find(backends, kind, NULL))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "no load balancer or VPC is described");
    clouddns_coverage *coverage = check.coverage = calloc(1, sizeof *coverage);
    if (!coverage)
        return cdns_no_memory(err);
    coverage->complete = true;
    clouddns_steps *steps = coverage->steps = cdns_steps_new();
    clouddns_status status =
        steps ? clouddns_backends_new("", NULL, &coverage->zones, err) : cdns_no_memory(err);
    CDNS_EACH (const clouddns_part, part, &backends->parts)
        if (!status && cdns_equal(part->kind, kind))
            status = check_one(check, part, err);
    coverage->steps = NULL;
    status = cdns_steps_finish(steps, status, &coverage->steps, err);
    if (status)
        clouddns_coverage_free(coverage);
    else
        *out = coverage;
    return status;
}

bool clouddns_coverage_is_complete(const clouddns_coverage *coverage)
{
    return coverage && coverage->complete;
}

size_t clouddns_coverage_zone_count(const clouddns_coverage *coverage)
{
    return coverage ? clouddns_backends_part_count(coverage->zones) : 0;
}

const clouddns_part *clouddns_coverage_zone(const clouddns_coverage *coverage, size_t index)
{
    return coverage ? clouddns_backends_part(coverage->zones, index) : NULL;
}

clouddns_steps *clouddns_coverage_steps(clouddns_coverage *coverage)
{
    return coverage ? coverage->steps : NULL;
}

void clouddns_coverage_free(clouddns_coverage *coverage)
{
    if (!coverage)
        return;
    clouddns_backends_free(coverage->zones);
    clouddns_steps_free(coverage->steps);
    free(coverage);
}
