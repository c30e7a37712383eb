#include "loadbalancer/subnets.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"

enum {
    ADDRESSES_NEEDED = 8
};

/* What follows `prefix` in the first tag that starts with it and then with `key=`, if given. */
static const char *find_tag(const clouddns_part *subnet, const char *prefix, const char *key)
{
    const char *tag;
    for (size_t i = 0; (tag = cdns_settings_nth(subnet->attributes, "tag", i)); i++) {
        const char *rest = cdns_after(tag, prefix);
        if (rest && (!key || cdns_setting_value(rest, key)))
            return rest;
    }
    return NULL;
}

bool cdns_subnet_is_tagged_for(const clouddns_part *subnet, const char *cluster)
{
    return cluster && (find_tag(subnet, CDNS_CLUSTER_TAG, cluster) ||
                       cdns_equal(find_tag(subnet, "KubernetesCluster=", NULL), cluster));
}

static bool belongs_to_other_cluster(const cdns_subnet_criteria *criteria,
                                     const clouddns_part *subnet)
{
    return find_tag(subnet, CDNS_CLUSTER_TAG, NULL) &&
           !cdns_subnet_is_tagged_for(subnet, criteria->cluster);
}

/* Appends why a subnet does not qualify. Returns false if it qualifies. */
static bool add_rejection_reason(const cdns_subnet_criteria *criteria, const clouddns_part *subnet,
                                 cdns_buf *out)
{
    const char *separator = out->length ? "; " : "";
    const char *type = cdns_part_get(subnet, "zone_type");
    const char *free_text = cdns_part_get(subnet, "free");
    uint64_t free_count;
    if (type && !cdns_equal(type, "availability-zone")) {
        cdns_buf_printf(out, "%s%s is in a %s", separator, subnet->id, type);
    } else if (!criteria->internal && !cdns_equal(cdns_part_get(subnet, "public"), "true")) {
        cdns_buf_printf(out, "%s%s has no route to an internet gateway", separator, subnet->id);
    } else if (criteria->needs_ipv6 && cdns_equal(cdns_part_get(subnet, "ipv6"), "false")) {
        cdns_buf_printf(out, "%s%s has no IPv6 range", separator, subnet->id);
    } else if (free_text && cdns_parse_uint(free_text, ADDRESSES_NEEDED - 1, &free_count)) {
        cdns_buf_printf(out, "%s%s has too few free addresses (%s of %d)", separator, subnet->id,
                        free_text, ADDRESSES_NEEDED);
    } else if (belongs_to_other_cluster(criteria, subnet) && !criteria->will_tag) {
        const char *other = find_tag(subnet, CDNS_CLUSTER_TAG, NULL);
        cdns_buf_printf(out, "%s%s is tagged for the cluster %.*s, ", separator, subnet->id,
                        (int)strcspn(other, "="), other);
        if (criteria->cluster)
            cdns_buf_printf(out, "and lacks the tag " CDNS_CLUSTER_TAG "%s or KubernetesCluster=%s",
                            criteria->cluster, criteria->cluster);
        else
            cdns_buf_add(out, "and ours was not named (`cluster`)");
    } else {
        return false;
    }
    return true;
}

static int priority(const cdns_subnet_criteria *criteria, const clouddns_part *subnet)
{
    bool has_role = find_tag(subnet, "kubernetes.io/role/",
                             criteria->internal ? "internal-elb" : "elb") != NULL;
    return 4 * !belongs_to_other_cluster(criteria, subnet) + 2 * has_role +
           cdns_subnet_is_tagged_for(subnet, criteria->cluster);
}

const clouddns_part *cdns_subnet_choose(const cdns_subnet_criteria *criteria, const char *zone,
                                        cdns_buf *reason)
{
    if (!criteria->vpc || !cdns_backends_find(criteria->backends, "vpc", criteria->vpc)) {
        cdns_buf_add(reason, "the VPC's subnets were not read");
        return NULL;
    }
    const clouddns_part *best = NULL;
    CDNS_EACH (const clouddns_part, subnet, &criteria->backends->parts) {
        if (!cdns_part_is(subnet, "subnet", "vpc", criteria->vpc) ||
            !cdns_equal(cdns_part_get(subnet, "zone"), zone) ||
            add_rejection_reason(criteria, subnet, reason))
            continue;
        int difference = best ? priority(criteria, subnet) - priority(criteria, best) : 1;
        if (difference > 0 || (difference == 0 && strcmp(subnet->id, best->id) < 0))
            best = subnet;
    }
    if (best)
        cdns_buf_truncate(reason, 0);
    else if (!reason->length)
        cdns_buf_printf(reason, "%s has no subnet there", criteria->vpc);
    return best;
}

const char *cdns_subnets_cluster(const clouddns_backends *backends, const clouddns_part *balancer,
                                 cdns_arena *arena)
{
    const char *cluster = NULL;
    const char *id;
    for (size_t i = 0; (id = cdns_settings_nth(balancer->attributes, "subnet", i)); i++) {
        const clouddns_part *subnet = cdns_backends_find(backends, "subnet", id);
        const char *tag;
        for (size_t k = 0; subnet && (tag = cdns_settings_nth(subnet->attributes, "tag", k)); k++) {
            const char *name = cdns_after(tag, CDNS_CLUSTER_TAG);
            name = name ? name : cdns_after(tag, "KubernetesCluster=");
            name = name ? cdns_arena_strndup(arena, name, strcspn(name, "=")) : NULL;
            if (name && cluster && !cdns_equal(name, cluster))
                return NULL;
            cluster = name ? name : cluster;
        }
    }
    return cluster;
}
