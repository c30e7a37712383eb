#include "provider/alias_rules.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "model/name.h"

typedef struct {
    const char *suffix;
    const char *zone;
} alias_zone;

static const alias_zone alias_zones[] = {
#include "provider/alias_rules.inc"
};

static int compare_suffix(const void *suffix, const void *row)
{
    return strcmp(suffix, ((const alias_zone *)row)->suffix);
}

static const char *zone_of(const char *host)
{
    for (; host; host = cdns_name_parent(host)) {
        const alias_zone *row =
            bsearch(host, alias_zones, CDNS_COUNT(alias_zones), sizeof *row, compare_suffix);
        if (row)
            return row->zone;
    }
    return NULL;
}

static const char *without_dualstack(const char *host)
{
    const char *rest = cdns_after(host, "dualstack.");
    return rest ? rest : host;
}

static bool is_aws_domain(const char *name)
{
    return cdns_equal(name, "amazonaws.com") || cdns_equal(name, "amazonaws.com.cn");
}

/* NAME.REGION.elb.amazonaws.com */
static bool is_classic_shape(const char *host)
{
    const char *region = cdns_name_parent(host);
    return region && is_aws_domain(cdns_after(cdns_name_parent(region), "elb."));
}

/* By shape alone, so that it also works in a region that is newer than the table. */
static bool is_load_balancer(const char *host)
{
    host = without_dualstack(host);
    /* NAME.elb.REGION.amazonaws.com */
    const char *region = cdns_after(cdns_name_parent(host), "elb.");
    return is_classic_shape(host) || (region && is_aws_domain(cdns_name_parent(region)));
}

static bool is_internal(const char *host)
{
    host = without_dualstack(host);
    return cdns_after(host, "internal-") && is_classic_shape(host);
}

static bool is_cdn(const char *host)
{
    return cdns_name_within(host, "cloudfront.net");
}

/* BUCKET.s3-website-REGION.amazonaws.com or BUCKET.s3-website.REGION.amazonaws.com */
static const char *website_endpoint(const char *host)
{
    for (; host; host = cdns_name_parent(host)) {
        const char *region = cdns_after(host, "s3-website");
        if (region && (*region == '-' || *region == '.') &&
            is_aws_domain(cdns_name_parent(region + 1)))
            return host;
    }
    return NULL;
}

/* Only classic and application load balancers need the prefix. */
static const char *ipv6_prefix(const char *host)
{
    return is_classic_shape(host) ? "dualstack." : "";
}

static bool same_host(const char *a, const char *b)
{
    return cdns_equal(without_dualstack(a), without_dualstack(b));
}

const cdns_alias_rules cdns_aws_alias_rules = {
    zone_of, is_load_balancer, is_internal, is_cdn, website_endpoint, ipv6_prefix, same_host};
