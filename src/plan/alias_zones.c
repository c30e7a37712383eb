#include "plan/alias_zones.h"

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
#include "plan/alias_zones.inc"
};

static int compare_suffix(const void *suffix, const void *row)
{
    return strcmp(suffix, ((const alias_zone *)row)->suffix);
}

const char *cdns_alias_zone_of(const char *host)
{
    for (; host; host = cdns_name_parent(host)) {
        const alias_zone *row =
            bsearch(host, alias_zones, CDNS_COUNT(alias_zones), sizeof *row, compare_suffix);
        if (row)
            return row->zone;
    }
    return NULL;
}

const char *cdns_host_without_dualstack(const char *host)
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

bool cdns_host_is_load_balancer(const char *host)
{
    host = cdns_host_without_dualstack(host);
    /* NAME.elb.REGION.amazonaws.com */
    const char *region = cdns_after(cdns_name_parent(host), "elb.");
    return is_classic_shape(host) || (region && is_aws_domain(cdns_name_parent(region)));
}

bool cdns_host_is_internal_balancer(const char *host)
{
    host = cdns_host_without_dualstack(host);
    return cdns_after(host, "internal-") && is_classic_shape(host);
}

bool cdns_host_needs_dualstack(const char *host)
{
    return is_classic_shape(host);
}
