/* The names and targets of Contour's HTTPProxies. */
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/load_balancer.h"

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_list *hosts = cdns_converter_list(converter);
    cdns_add_text(hosts, cdns_value_find_text(converter->root, "spec.virtualhost.fqdn"));
    cdns_add_load_balanced_names(converter, hosts,
                                 cdns_value_find(converter->root, "status.loadBalancer.ingress"));
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", MAP("virtualhost", TEXT("fqdn"))),
    BALANCER_STATUS,
    {0}};
/* clang-format on */

/* The key has capitals, as in external-dns's markers. */
const cdns_kind cdns_http_proxy_kind = {
    CDNS_KIND_HTTP_PROXY,
    .name = "HTTPProxy",
    .key = "HTTPProxy",
    .group = "projectcontour.io",
    .resource = "httpproxies",
    .versions = {"v1"},
    .custom = true,
    .source_name = "contour-httpproxy",
    .opt_in = true,
    .fields = fields,
    .annotations = CDNS_USES_COMMON,
    .needs_spec = true,
    .add_names = add_names,
};
