#include "source/kubernetes/kinds/route.h"

#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/gateway.h"

typedef struct {
    cdns_converter *converter;
    const char *const *protocols;
    cdns_list *hosts;
    bool takes_listener_names; /* it has no host names in its spec */
    bool parent_missing;       /* a parent that accepted it was not found */
} route;

static bool agree(const cdns_value *a, const cdns_value *b, const char *key)
{
    return cdns_equal(cdns_value_find_text(a, key), cdns_value_find_text(b, key));
}

static bool is_same_parent(const route *own, const cdns_value *a, const cdns_value *b)
{
    const char *const defaults[][2] = {{"group", GATEWAY_API},
                                       {"kind", "Gateway"},
                                       {"namespace", own->converter->namespace},
                                       {"name", ""}};
    for (size_t i = 0; i < CDNS_COUNT(defaults); i++)
        if (!cdns_equal(text_or(a, defaults[i][0], defaults[i][1]),
                        text_or(b, defaults[i][0], defaults[i][1])))
            return false;
    return true;
}

static bool is_accepted(const route *own, const cdns_value *reference)
{
    CDNS_EACH_VALUE (status, cdns_value_find(own->converter->root, "status.parents")) {
        const cdns_value *other = cdns_value_get(status, "parentRef");
        /* Some controllers leave the section out of the status. */
        if (is_same_parent(own, reference, other) && has_condition(status, "Accepted") &&
            (!cdns_value_get(other, "sectionName") || agree(other, reference, "sectionName")))
            return true;
    }
    return false;
}

static bool matches_reference(const route *own, const cdns_value *reference,
                              const cdns_value *listener)
{
    const char *section = text_or(reference, "sectionName", NULL);
    return (!section || cdns_equal(section, cdns_value_find_text(listener, "name"))) &&
           (!cdns_value_get(reference, "port") || agree(reference, listener, "port")) &&
           cdns_strings_have(own->protocols, cdns_value_find_text(listener, "protocol"));
}

static bool is_allowed(cdns_converter *converter, const cdns_route_parent *parent,
                       const cdns_value *listener)
{
    const cdns_value *kinds = cdns_value_find(listener, "allowedRoutes.kinds");
    bool kind_allowed = !cdns_value_count(kinds);
    CDNS_EACH_VALUE (kind, kinds)
        kind_allowed |= cdns_equal(cdns_value_find_text(kind, "kind"), converter->kind->name) &&
                        cdns_equal(text_or(kind, "group", GATEWAY_API), GATEWAY_API);
    return kind_allowed && cdns_listener_is_accepted(parent, listener) &&
           cdns_allows_namespace(converter, cdns_value_find(listener, "allowedRoutes.namespaces"),
                                 "Same", parent->namespace, converter->namespace);
}

static size_t name_length(const char *name)
{
    return strlen(name) - cdns_ends_with(name, ".");
}

/* Whether the names are equal, or `pattern` is a wildcard above `name` at any depth. */
static bool covers(const char *pattern, const char *name)
{
    bool wild = cdns_after(pattern, "*.");
    pattern += wild;
    size_t tail = name_length(pattern);
    size_t length = name_length(name);
    if (wild ? length <= tail : length != tail)
        return false;
    for (size_t i = 0; i < tail; i++)
        if (cdns_lower(pattern[i]) != cdns_lower(name[length - tail + i]))
            return false;
    return true;
}

static void add_matching_hosts(const route *own, const cdns_value *listener,
                               const cdns_list *targets)
{
    const char *listener_host = text_or(listener, "hostname", NULL);
    if (listener_host && own->takes_listener_names)
        cdns_converter_add_name(own->converter, listener_host, targets);
    CDNS_EACH (const char, host, own->hosts) {
        if (!listener_host || covers(listener_host, host))
            cdns_converter_add_name(own->converter, host, targets);
        else if (covers(host, listener_host))
            cdns_converter_add_name(own->converter, listener_host, targets);
    }
}

/* Whether the route takes names from the listeners that it is attached to. */
static bool depends_on_listeners(const route *own)
{
    bool depends = !cdns_value_count(cdns_value_find(own->converter->root, "spec.hostnames"));
    CDNS_EACH (const char, host, own->hosts)
        depends |= *host == '*';
    return depends;
}

static void wait_for_parent(const route *own, const char *parent, const char *why)
{
    own->converter->pending = cdns_converter_printf(own->converter, "%s %s", parent, why);
    own->converter->has_unknown_names |= depends_on_listeners(own);
    cdns_converter_add_names(own->converter, own->hosts, &(cdns_list){0});
}

static void add_from_listeners(const route *own, const cdns_route_parent *parent,
                               const cdns_value *reference, bool accepted)
{
    cdns_converter *converter = own->converter;
    const cdns_list none = {0};
    const cdns_list *targets = cdns_parent_targets(converter, parent);
    size_t earlier_pairs = converter->pairs.count;
    bool attached = false;
    CDNS_EACH_VALUE (listener, cdns_value_find(parent->object, "spec.listeners")) {
        if (!matches_reference(own, reference, listener) ||
            (accepted && !is_allowed(converter, parent, listener)))
            continue;
        attached = accepted;
        add_matching_hosts(own, listener, attached ? targets : &none);
    }
    /* If no host fits a listener, the status is behind: the route is about to be refused. */
    if (!attached || (own->hosts->count && converter->pairs.count == earlier_pairs))
        wait_for_parent(own, parent->description, "has not accepted the route");
    else if (!targets->count)
        converter->pending =
            cdns_converter_printf(converter, "%s has no address yet", parent->description);
}

static void add_from_parent(route *own, const cdns_value *reference, bool accepted)
{
    cdns_converter *converter = own->converter;
    const char *group = text_or(reference, "group", GATEWAY_API);
    const char *kind = text_or(reference, "kind", "Gateway");
    bool is_set = cdns_equal(kind, "ListenerSet") && cdns_equal(group, GATEWAY_API);
    /* A Service as the parent makes it a route of a mesh, which needs no name. */
    if (!cdns_after(group, "gateway.networking.") || cdns_equal(kind, "Service"))
        return;
    if (is_set ? !converter->options->gateway_listener_sets
               : !cdns_equal(group, GATEWAY_API) || !cdns_equal(kind, "Gateway")) {
        wait_for_parent(
            own, cdns_converter_printf(converter, "its parent is a %s of %s,", kind, group),
            is_set ? "which is read only with `gateway_listener_sets`" : "which is not read");
        return;
    }
    cdns_route_parent parent = (is_set ? cdns_find_listener_set : cdns_find_gateway)(
        converter, text_or(reference, "namespace", converter->namespace),
        text_or(reference, "name", ""));
    if (parent.state == CDNS_PARENT_FOUND) {
        add_from_listeners(own, &parent, reference, accepted);
    } else if (parent.state == CDNS_PARENT_DETACHED) {
        wait_for_parent(own, parent.description, "has not been accepted by its Gateway");
    } else if (parent.state == CDNS_PARENT_MISSING) {
        wait_for_parent(own, parent.description, "is not there");
        own->parent_missing |= accepted;
        if (accepted && depends_on_listeners(own))
            converter->error = cdns_converter_printf(converter, "%s, so its names are unknown",
                                                     converter->pending);
    }
}

/* external-dns takes the section and the port from the status, and not from the spec. */
static void add_from_statuses(route *own, const cdns_value *reference)
{
    bool found = false;
    CDNS_EACH_VALUE (status, cdns_value_find(own->converter->root, "status.parents")) {
        const cdns_value *other = cdns_value_get(status, "parentRef");
        if (is_same_parent(own, reference, other)) {
            add_from_parent(own, other, has_condition(status, "Accepted"));
            found = true;
        }
    }
    if (!found)
        add_from_parent(own, reference, false);
}

static void collect_hosts(route *own)
{
    cdns_converter *converter = own->converter;
    const cdns_source_options *options = converter->options;
    const cdns_value *defined = cdns_value_find(converter->root, "spec.hostnames");
    cdns_hostname_source source =
        cdns_annotation_hostname_source(converter, "gateway-hostname-source");
    if (source != CDNS_HOSTS_ANNOTATION_ONLY)
        cdns_add_texts(own->hosts, defined, NULL);
    if (source != CDNS_HOSTS_DEFINED_ONLY)
        cdns_add_all(own->hosts, cdns_annotation_hostnames(converter));
    bool uses_template = options->combine_fqdn_annotation || !own->hosts->count;
    own->takes_listener_names = !cdns_value_count(defined) && source != CDNS_HOSTS_ANNOTATION_ONLY;
    /* For external-dns, the template stands in for the spec, whatever the annotation adds. */
    if (options->external_dns) {
        uses_template = source != CDNS_HOSTS_ANNOTATION_ONLY &&
                        (options->combine_fqdn_annotation || !cdns_value_count(defined));
        own->takes_listener_names &= source == CDNS_HOSTS_BOTH;
    }
    if (uses_template)
        cdns_add_all(own->hosts, cdns_template_result(converter, CDNS_FQDN_TEMPLATE));
}

void cdns_route_add_names(cdns_converter *converter, const char *const *protocols)
{
    route own = {converter, protocols, cdns_converter_list(converter)};
    cdns_warn_of_unused(converter, CDNS_USES_TARGET, "put it on the route's Gateway");
    collect_hosts(&own);
    const cdns_value *references = cdns_value_find(converter->root, "spec.parentRefs");
    CDNS_EACH_VALUE (reference, references) {
        if (converter->options->external_dns)
            add_from_statuses(&own, reference);
        else
            add_from_parent(&own, reference, is_accepted(&own, reference));
    }
    /* The other Gateways' addresses alone would be too few. */
    if (own.parent_missing)
        cdns_converter_clear_targets(converter);
    if (!cdns_value_count(references))
        wait_for_parent(&own, "the route", "names no Gateway");
}

/* clang-format off */
const cdns_field cdns_route_fields[] = {
    MAP("spec", TEXTS("hostnames"), MAPS("parentRefs", PARENT)),
    MAP("status", MAPS("parents", MAP("parentRef", PARENT), CONDITIONS)),
    {0}};
/* clang-format on */
