/* The names and targets of OpenShift's Routes. */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"

/* The status of the first router that has admitted the Route, or of the one in the settings. */
static const cdns_value *find_router(const cdns_converter *converter)
{
    const char *wanted = converter->options->openshift_router_name;
    CDNS_EACH_VALUE (router, cdns_value_find(converter->root, "status.ingress"))
        if (has_condition(router, "Admitted") && text_or(router, "routerCanonicalHostname", NULL) &&
            (!wanted || cdns_equal(wanted, cdns_value_find_text(router, "routerName"))))
            return router;
    return NULL;
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    const cdns_value *router = find_router(converter);
    cdns_list *targets = cdns_annotation_targets(converter, converter->root);
    if (!targets->count)
        cdns_add_text(targets, cdns_value_find_text(router, "routerCanonicalHostname"));
    cdns_list *hosts = cdns_annotation_hostnames(converter);
    cdns_add_text(hosts, cdns_value_find_text(router, "host"));
    converter->pending = "no router has admitted it";
    const char *requested = router ? NULL : text_or(converter->root, "spec.host", NULL);
    if (requested)
        cdns_converter_add_name(converter, requested, &(cdns_list){0});
    cdns_converter_add_with_template(converter, hosts, targets);
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", TEXT("host")),
    MAP("status", MAPS("ingress", TEXT("host"), TEXT("routerName"),
                       TEXT("routerCanonicalHostname"), CONDITIONS)),
    {0}};
/* clang-format on */

const cdns_kind cdns_openshift_route_kind = {
    CDNS_KIND_OPENSHIFT_ROUTE,
    .name = "Route",
    .key = "route",
    .group = "route.openshift.io",
    .resource = "routes",
    .versions = {"v1"},
    .custom = true,
    .source_name = "openshift-route",
    .opt_in = true,
    .fields = fields,
    .annotations = CDNS_USES_COMMON,
    .add_names = add_names,
};
