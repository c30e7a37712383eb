/* The names and targets of Skipper's RouteGroups. */
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/load_balancer.h"

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_list *hosts = cdns_converter_list(converter);
    cdns_add_texts(hosts, cdns_value_find(converter->root, "spec.hosts"), NULL);
    cdns_add_load_balanced_names(
        converter, hosts, cdns_value_find(converter->root, "status.loadBalancer.routeGroup"));
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", TEXTS("hosts")),
    MAP("status", MAP("loadBalancer", MAPS("routeGroup", TEXT("ip"), TEXT("hostname")))),
    {0}};
/* clang-format on */

const cdns_kind cdns_route_group_kind = {
    CDNS_KIND_ROUTE_GROUP,
    .name = "RouteGroup",
    .key = "routegroup",
    .group = "zalando.org",
    .resource = "routegroups",
    .versions = {"v1"},
    .custom = true,
    .source_name = "skipper-routegroup",
    .opt_in = true,
    .fields = fields,
    .annotations = CDNS_USES_COMMON,
    .needs_spec = true,
    .add_names = add_names,
};
