#include "source/kubernetes/kinds/route.h"

#include <string.h>

#include "base/text.h"

typedef struct {
    const cdns_value *reference;
    const char *namespace;
    const char *name;
    const cdns_value *gateway;
    bool accepted;
} parent;

static const char *text_or(const cdns_value *map, const char *key, const char *otherwise)
{
    const char *text = cdns_value_find_text(map, key);
    return text ? text : otherwise;
}

static bool is_gateway(const cdns_value *reference)
{
    const cdns_kind *kind = cdns_kinds[CDNS_KIND_GATEWAY];
    return cdns_equal(text_or(reference, "kind", kind->name), kind->name) &&
           cdns_equal(text_or(reference, "group", kind->group), kind->group);
}

/* Such as a ListenerSet. A Service as the parent is a mesh's route, which needs no name. */
static bool leads_to_a_gateway(const cdns_value *reference)
{
    const char *group = cdns_kinds[CDNS_KIND_GATEWAY]->group;
    return cdns_after(text_or(reference, "group", group), "gateway.networking.") &&
           !cdns_equal(cdns_value_find_text(reference, "kind"), "Service");
}

static bool agree(const cdns_value *a, const cdns_value *b, const char *key)
{
    return cdns_equal(cdns_value_find_text(a, key), cdns_value_find_text(b, key));
}

static bool is_accepted(const cdns_converter *converter, const parent *by)
{
    CDNS_EACH_VALUE (status, cdns_value_find(converter->root, "status.parents")) {
        const cdns_value *reference = cdns_value_get(status, "parentRef");
        /* Some controllers leave the section out of the status. */
        bool same =
            is_gateway(reference) && agree(reference, by->reference, "name") &&
            cdns_equal(text_or(reference, "namespace", converter->namespace), by->namespace) &&
            (!cdns_value_get(reference, "sectionName") ||
             agree(reference, by->reference, "sectionName"));
        CDNS_EACH_VALUE (condition, same ? cdns_value_get(status, "conditions") : NULL)
            if (cdns_equal(cdns_value_find_text(condition, "type"), "Accepted") &&
                cdns_value_is_true(cdns_value_get(condition, "status")))
                return true;
    }
    return false;
}

static bool matches_reference(const parent *by, const cdns_value *listener)
{
    const char *section = cdns_value_find_text(by->reference, "sectionName");
    const char *protocol = cdns_value_find_text(listener, "protocol");
    return (!section || cdns_equal(section, cdns_value_find_text(listener, "name"))) &&
           (!cdns_value_get(by->reference, "port") || agree(by->reference, listener, "port")) &&
           (cdns_equal(protocol, "HTTP") || cdns_equal(protocol, "HTTPS"));
}

static bool is_allowed(cdns_converter *converter, const parent *by, const cdns_value *listener)
{
    const cdns_value *kinds = cdns_value_find(listener, "allowedRoutes.kinds");
    bool kind_allowed = !cdns_value_count(kinds);
    CDNS_EACH_VALUE (kind, kinds)
        kind_allowed |= cdns_equal(cdns_value_find_text(kind, "kind"), converter->kind->name);
    const cdns_value *namespaces = cdns_value_find(listener, "allowedRoutes.namespaces");
    const char *from = text_or(namespaces, "from", "Same");
    if (!kind_allowed || cdns_equal(from, "All"))
        return kind_allowed;
    if (!cdns_equal(from, "Selector"))
        return cdns_equal(from, "Same") && cdns_equal(by->namespace, converter->namespace);
    const cdns_value *own = cdns_list_at(
        cdns_converter_find(converter, CDNS_KIND_NAMESPACE, NULL, converter->namespace), 0);
    /* Without the Namespace's labels, the Gateway's acceptance has to do. */
    return !own || cdns_selector_value_matches(cdns_value_get(namespaces, "selector"),
                                               cdns_value_find(own, "metadata.labels"));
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

static void add_matching_hosts(cdns_converter *converter, const cdns_list *hosts,
                               const cdns_value *listener, const cdns_list *targets)
{
    const char *own = text_or(listener, "hostname", "");
    const char *choice = cdns_converter_annotation(converter, "gateway-hostname-source");
    if (*own && !cdns_value_count(cdns_value_find(converter->root, "spec.hostnames")) &&
        !cdns_equal_nocase(choice, "annotation-only"))
        cdns_converter_add_name(converter, own, targets);
    CDNS_EACH (const char, host, hosts) {
        if (!*own || covers(own, host))
            cdns_converter_add_name(converter, host, targets);
        else if (covers(host, own))
            cdns_converter_add_name(converter, own, targets);
    }
}

static cdns_list *gateway_targets(cdns_converter *converter, const cdns_value *gateway)
{
    const cdns_value *annotations = cdns_value_find(gateway, "metadata.annotations");
    cdns_list *targets =
        cdns_converter_split(converter, cdns_annotation(converter->options, annotations, "target"));
    if (targets->count)
        return targets;
    /* A NamedAddress, or a controller's own type, is the name of a cloud resource. */
    CDNS_EACH_VALUE (address, cdns_value_find(gateway, "status.addresses")) {
        const char *type = text_or(address, "type", "IPAddress");
        if (cdns_equal(type, "IPAddress") || cdns_equal(type, "Hostname"))
            cdns_add_text(targets, cdns_value_find_text(address, "value"));
    }
    return targets;
}

/* Whether the route takes names from the listeners that it is attached to. */
static bool depends_on_listeners(const cdns_converter *converter, const cdns_list *hosts)
{
    bool depends = !cdns_value_count(cdns_value_find(converter->root, "spec.hostnames"));
    CDNS_EACH (const char, host, hosts)
        depends |= *host == '*';
    return depends;
}

static void wait_for_parent(cdns_converter *converter, const cdns_list *hosts, const char *why)
{
    converter->pending = why;
    converter->has_unknown_names |= depends_on_listeners(converter, hosts);
    cdns_converter_add_names(converter, hosts, &(cdns_list){0});
}

static void add_from_gateway(cdns_converter *converter, const cdns_list *hosts, const parent *by)
{
    const cdns_list none = {0};
    const cdns_list *targets = gateway_targets(converter, by->gateway);
    size_t earlier_pairs = converter->pairs.count;
    bool attached = false;
    CDNS_EACH_VALUE (listener, cdns_value_find(by->gateway, "spec.listeners")) {
        if (!matches_reference(by, listener) ||
            (by->accepted && !is_allowed(converter, by, listener)))
            continue;
        attached = by->accepted;
        add_matching_hosts(converter, hosts, listener, attached ? targets : &none);
    }
    /* If no host fits a listener, the status is behind: the route is about to be refused. */
    attached &= !hosts->count || converter->pairs.count > earlier_pairs;
    if (attached && targets->count)
        return;
    const char *why =
        cdns_converter_printf(converter, "the Gateway %s/%s %s", by->namespace, by->name,
                              attached ? "has no address yet" : "has not accepted the route");
    if (attached)
        converter->pending = why;
    else
        wait_for_parent(converter, hosts, why);
}

static void wait_for_gateway(cdns_converter *converter, const cdns_list *hosts, const parent *by)
{
    wait_for_parent(converter, hosts,
                    cdns_converter_printf(converter, "the Gateway %s/%s is not there",
                                          by->namespace, by->name));
    if (by->accepted && depends_on_listeners(converter, hosts))
        converter->error =
            cdns_converter_printf(converter, "%s, so its names are unknown", converter->pending);
}

void cdns_route_add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_list *defined = cdns_converter_list(converter);
    cdns_add_texts(defined, cdns_value_find(converter->root, "spec.hostnames"), NULL);
    const cdns_list *hosts = cdns_select_hostnames(converter, defined, "gateway-hostname-source");
    if (!hosts->count)
        hosts = cdns_template_hostnames(converter);
    bool gateway_missing = false;
    const cdns_value *references = cdns_value_find(converter->root, "spec.parentRefs");
    CDNS_EACH_VALUE (reference, references) {
        if (!is_gateway(reference)) {
            if (leads_to_a_gateway(reference))
                wait_for_parent(
                    converter, hosts,
                    cdns_converter_printf(converter, "its parent is a %s, which is not read",
                                          text_or(reference, "kind", "Gateway of another group")));
            continue;
        }
        parent by = {reference, text_or(reference, "namespace", converter->namespace),
                     text_or(reference, "name", "")};
        by.gateway = cdns_list_at(
            cdns_converter_find(converter, CDNS_KIND_GATEWAY, by.namespace, by.name), 0);
        by.accepted = is_accepted(converter, &by);
        gateway_missing |= by.accepted && !by.gateway;
        if (by.gateway)
            add_from_gateway(converter, hosts, &by);
        else
            wait_for_gateway(converter, hosts, &by);
    }
    /* The other Gateways' addresses alone would be too few. */
    if (gateway_missing)
        cdns_converter_clear_targets(converter);
    if (!cdns_value_count(references))
        wait_for_parent(converter, hosts, "the route names no Gateway");
}

/* clang-format off */
const cdns_field cdns_route_fields[] = {
    MAP("spec", TEXTS("hostnames"), MAPS("parentRefs", PARENT)),
    MAP("status", MAPS("parents", MAP("parentRef", PARENT), CONDITIONS)),
    {0}};
/* clang-format on */
