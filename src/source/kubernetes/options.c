#include "source/kubernetes/options.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/record_type.h"
#include "source/kubernetes/hostname_resolver.h"
#include "source/kubernetes/network.h"

/* The settings that are stored in a member of their own name. */
/* clang-format off */
#define EACH_SWITCH(X) \
    X(mate) X(terraform) \
    X(gateway_listener_sets) X(ignore_non_host_network_pods) \
    X(traefik_enable_legacy) X(traefik_disable_new) \
    X(combine_fqdn_annotation) X(ignore_hostname_annotation) \
    X(ignore_ingress_rules_spec) X(ignore_ingress_tls_spec) \
    X(publish_internal_services) X(publish_node_ports) \
    X(force_default_targets) X(publish_host_ip) \
    X(always_publish_not_ready_addresses) X(expose_internal_ipv6) \
    X(exclude_unschedulable) X(resolve_service_load_balancer_hostname) \
    X(create_ptr) X(aws_prefer_cname) X(prefer_alias) X(ignore_routing_annotations) \
    X(aws_evaluate_target_health) X(external_dns)
#define EACH_TEXT(X) \
    X(cluster_id) X(gateway_name) X(gateway_namespace) X(openshift_router_name) X(pod_source_domain)
#define KEY(name) #name,
#define MEMBER(name) {#name, &options->name},

static const char *const keys[] = {
    EACH_SWITCH(KEY) EACH_TEXT(KEY)
    "fqdn_template", "target_template", "fqdn_target_template", "source",
    "namespace", "label_filter", "annotation_filter", "gateway_label_filter",
    "ingress_class", "service_type_filter", "crd_source_apiversion", "crd_source_kind",
    "ingress_service", "annotation_prefix", "compatibility", "default_targets",
    "target_net_filter", "exclude_target_net", "nat64_networks", "hostname_resolver",
    "managed_record_types", "exclude_record_types", "default_ttl", "lowest_ttl",
    NULL};
/* clang-format on */

const char *const cdns_template_keys[] = {"fqdn_template", "target_template",
                                          "fqdn_target_template"};

/* Besides external-dns's name (gateway-httproute), this takes Kubernetes's (HTTPRoute). */
static bool is_named(const cdns_kind *kind, const char *name)
{
    bool is_plain = !kind->opt_in || cdns_after(kind->source_name, "gateway-");
    return cdns_equal_nocase(name, kind->source_name) ||
           (is_plain && cdns_equal_nocase(name, kind->name));
}

static clouddns_status unknown_source(const char *name, clouddns_error **err)
{
    cdns_buf known = {0};
    const char *previous = NULL;
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        const char *source_name = cdns_kinds[id]->source_name;
        if (source_name && !cdns_equal(source_name, previous))
            cdns_buf_printf(&known, "%s%s", previous ? ", " : "", source_name);
        previous = source_name ? source_name : previous;
    }
    clouddns_status status = cdns_buf_check(&known, err);
    if (status == CLOUDDNS_OK)
        status = cdns_fail(err, CLOUDDNS_ERR_INVALID, "`source` is \"%s\"; use one of %s", name,
                           cdns_buf_text(&known));
    cdns_buf_free(&known);
    return status;
}

static clouddns_status choose_kinds(cdns_source_options *options, const char *name,
                                    clouddns_error **err)
{
    bool known = false;
    bool enabled = false;
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        const cdns_kind *kind = cdns_kinds[id];
        if (!kind->add_names || !is_named(kind, name))
            continue;
        known = options->kinds_named = true;
        options->reads[id] = !kind->is_enabled || kind->is_enabled(options);
        enabled |= options->reads[id];
    }
    if (known && !enabled)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "other settings turn off every kind of the source %s", name);
    return known ? CLOUDDNS_OK : unknown_source(name, err);
}

static clouddns_status add_service_type(cdns_source_options *options, const char *type,
                                        clouddns_error **err)
{
    static const char *const types[] = {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName",
                                        NULL};
    if (!cdns_strings_have(types, type))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "`service_type_filter` is \"%s\"; use ClusterIP, NodePort, LoadBalancer "
                         "or ExternalName",
                         type);
    return cdns_list_add(&options->service_types, cdns_arena_strdup(&options->arena, type), err);
}

static clouddns_status read_networks(cdns_source_options *options, const char *const *settings,
                                     const char *key, cdns_list *networks, clouddns_error **err)
{
    const char *text;
    for (size_t i = 0; (text = cdns_settings_nth(settings, key, i)); i++) {
        cdns_network network;
        if (!cdns_network_parse(text, &network))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "`%s` is \"%s\"; give one network, such as 10.0.0.0/8", key, text);
        if (networks == &options->nat64_networks && network.prefix_length != 96)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "`%s` is \"%s\"; give a /96 prefix, such as 64:ff9b::/96", key, text);
        CDNS_TRY(cdns_list_add(networks, cdns_arena_copy(&options->arena, &network, sizeof network),
                               err));
    }
    return CLOUDDNS_OK;
}

static size_t namespace_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
}

static clouddns_status read_repeated(cdns_source_options *options, const char *setting,
                                     clouddns_error **err)
{
    cdns_arena *arena = &options->arena;
    const char *value;
    if ((value = cdns_setting_value(setting, "source")))
        return choose_kinds(options, value, err);
    if ((value = cdns_setting_value(setting, "service_type_filter")))
        return add_service_type(options, value, err);
    if ((value = cdns_setting_value(setting, "default_targets")))
        return cdns_list_add(&options->default_targets, cdns_arena_strdup(arena, value), err);
    if ((value = cdns_setting_value(setting, "gateway_label_filter")))
        return cdns_selector_parse(value, arena, &options->gateway_label_filter, err);
    if ((value = cdns_setting_value(setting, "label_filter")))
        return cdns_selector_parse(value, arena, &options->label_filter, err);
    if ((value = cdns_setting_value(setting, "annotation_filter")))
        return (options->mate ? cdns_selector_parse_pair : cdns_selector_parse)(
            value, arena, &options->annotation_filter, err);
    if ((value = cdns_setting_value(setting, "ingress_class")))
        return cdns_list_add(&options->ingress_classes, cdns_arena_strdup(arena, value), err);
    if (!(value = cdns_setting_value(setting, "namespace")))
        return CLOUDDNS_OK;
    if (!*value || value[namespace_length(value)])
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "namespace is \"%s\"; give one name at a time, in lower case", value);
    return cdns_list_add(&options->namespaces, cdns_arena_strdup(arena, value), err);
}

static clouddns_status read_ingress_service(cdns_source_options *options, const char *value,
                                            clouddns_error **err)
{
    size_t length = namespace_length(value);
    const char *name = cdns_after(value + length, "/");
    if (!length || !name || !*name || name[namespace_length(name)])
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "ingress_service is \"%s\"; use NAMESPACE/NAME",
                         value);
    options->ingress_service = cdns_arena_strdup(&options->arena, value);
    options->ingress_service_namespace = cdns_arena_strndup(&options->arena, value, length);
    return CLOUDDNS_OK;
}

static void choose_prefixes(cdns_source_options *options, const char *prefix)
{
    if (prefix) {
        options->prefixes[0] = cdns_arena_printf(&options->arena, "%s%s", prefix,
                                                 cdns_ends_with(prefix, "/") ? "" : "/");
    } else if (!options->mate) {
        options->prefixes[0] = CDNS_NEW_PREFIX;
        options->prefixes[1] = CDNS_OLD_PREFIX;
    }
}

static clouddns_status read_members(cdns_source_options *options, const char *const *settings,
                                    clouddns_error **err)
{
    const struct {
        const char *key;
        bool *member;
    } switches[] = {EACH_SWITCH(MEMBER)};
    const struct {
        const char *key;
        const char **member;
    } texts[] = {EACH_TEXT(MEMBER)};
    options->exclude_unschedulable = options->aws_evaluate_target_health = true;
    for (size_t i = 0; i < CDNS_COUNT(switches); i++)
        CDNS_TRY(cdns_settings_bool(settings, switches[i].key, switches[i].member, err));
    for (size_t i = 0; i < CDNS_COUNT(texts); i++) {
        const char *text = cdns_settings_get(settings, texts[i].key);
        if (text && !*text)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`%s` is empty", texts[i].key);
        *texts[i].member = cdns_arena_strdup(&options->arena, text);
    }
    if (options->mate && options->external_dns)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`mate` and `external_dns` exclude each other");
    return CLOUDDNS_OK;
}

static clouddns_status rename_crd(cdns_source_options *options, const char *const *settings,
                                  clouddns_error **err)
{
    const char *api_version = cdns_settings_get(settings, "crd_source_apiversion");
    const char *name = cdns_settings_get(settings, "crd_source_kind");
    if (!api_version && !name)
        return CLOUDDNS_OK;
    cdns_arena *arena = &options->arena;
    cdns_kind kind = *cdns_kinds[CDNS_KIND_DNS_ENDPOINT];
    if (api_version) {
        const char *slash = strchr(api_version, '/');
        if (!slash || slash == api_version || !slash[1] || !cdns_is_made_of(slash + 1, "") ||
            !cdns_is_made_of(api_version, "-./"))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "`crd_source_apiversion` is \"%s\"; use GROUP/VERSION", api_version);
        kind.group = cdns_arena_strndup(arena, api_version, (size_t)(slash - api_version));
        kind.versions[0] = cdns_arena_strdup(arena, slash + 1);
    }
    if (name && (!*name || !cdns_is_made_of(name, "")))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "`crd_source_kind` is \"%s\"; give a kind, such as DNSEndpoint", name);
    if (name) {
        /* The usual plural, until the cluster tells the real one. */
        char *resource = cdns_arena_printf(arena, "%ss", name);
        for (char *at = resource; at && *at; at++)
            *at = cdns_lower(*at);
        kind.name = cdns_arena_strdup(arena, name);
        kind.resource = resource;
    }
    options->kinds[kind.id] = cdns_arena_copy(arena, &kind, sizeof kind);
    return CLOUDDNS_OK;
}

static clouddns_status read_object_settings(cdns_source_options *options,
                                            const char *const *settings, clouddns_error **err)
{
    for (size_t i = 0; settings && settings[i]; i++)
        CDNS_TRY(read_repeated(options, settings[i], err));
    cdns_list_sort_unique(&options->namespaces);
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        const cdns_kind *kind = options->kinds[id] = cdns_kinds[id];
        options->reads[id] |= kind->add_names && !kind->opt_in && !options->kinds_named &&
                              !(options->mate && kind->custom);
    }
    return rename_crd(options, settings, err);
}

static clouddns_status read_name_settings(cdns_source_options *options, const char *const *settings,
                                          clouddns_error **err)
{
    static const char *const tools[] = {"none", "mate", "molecule", "kops-dns-controller", NULL};
    unsigned tool = CDNS_COMPATIBILITY_NONE;
    CDNS_TRY(cdns_settings_choice(settings, "compatibility", tools, &tool, err));
    options->compatibility = (cdns_compatibility)tool;
    for (size_t i = 0; i < CDNS_TEMPLATES; i++) {
        const char *text = cdns_settings_get(settings, cdns_template_keys[i]);
        if (text)
            CDNS_TRY(cdns_template_parse(text, &options->arena, &options->templates[i], err));
    }
    choose_prefixes(options, cdns_settings_get(settings, "annotation_prefix"));
    return CLOUDDNS_OK;
}

static clouddns_status read_target_settings(cdns_source_options *options,
                                            const char *const *settings, clouddns_error **err)
{
    const char *service = cdns_settings_get(settings, "ingress_service");
    if (service)
        CDNS_TRY(read_ingress_service(options, service, err));
    CDNS_TRY(read_networks(options, settings, "target_net_filter", &options->target_networks, err));
    CDNS_TRY(
        read_networks(options, settings, "exclude_target_net", &options->excluded_networks, err));
    CDNS_TRY(read_networks(options, settings, "nat64_networks", &options->nat64_networks, err));
    if (!options->resolve_service_load_balancer_hostname)
        return CLOUDDNS_OK;
    return cdns_hostname_resolver_find_servers(settings, &options->arena, &options->resolvers, err);
}

static clouddns_status read_ttl(const char *const *settings, const char *key, uint64_t *seconds,
                                clouddns_error **err)
{
    CDNS_TRY(cdns_settings_duration(settings, key, seconds, err));
    *seconds /= 1000;
    if (*seconds > INT32_MAX)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`%s` is more than 2147483647 seconds", key);
    return CLOUDDNS_OK;
}

static clouddns_status read_record_settings(cdns_source_options *options,
                                            const char *const *settings, clouddns_error **err)
{
    unsigned managed = 0;
    unsigned excluded = 0;
    CDNS_TRY(cdns_types_parse(settings, "managed_record_types", &managed, err));
    CDNS_TRY(cdns_types_parse(settings, "exclude_record_types", &excluded, err));
    options->allows_ptr = options->create_ptr || (managed >> CDNS_PTR & 1U);
    if (!managed && options->external_dns)
        managed = 1U << CDNS_A | 1U << CDNS_AAAA | 1U << CDNS_CNAME;
    options->unmanaged_types = excluded | (managed ? ~managed : 0);
    if (options->create_ptr && (options->unmanaged_types >> CDNS_PTR & 1U))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "`create_ptr` needs PTR among the `managed_record_types`");
    CDNS_TRY(read_ttl(settings, "default_ttl", &options->default_ttl, err));
    return read_ttl(settings, "lowest_ttl", &options->lowest_ttl, err);
}

clouddns_status cdns_source_options_read(cdns_source_options *options, const char *const *settings,
                                         clouddns_error **err)
{
    CDNS_TRY(cdns_settings_check(settings, keys, "source", err));
    CDNS_TRY(read_members(options, settings, err));
    CDNS_TRY(read_object_settings(options, settings, err));
    CDNS_TRY(read_name_settings(options, settings, err));
    CDNS_TRY(read_target_settings(options, settings, err));
    CDNS_TRY(read_record_settings(options, settings, err));
    return options->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_source_options_free(cdns_source_options *options)
{
    cdns_list *lists[] = {&options->namespaces,      &options->ingress_classes,
                          &options->service_types,   &options->default_targets,
                          &options->target_networks, &options->excluded_networks,
                          &options->nat64_networks,  &options->resolvers};
    for (size_t i = 0; i < CDNS_COUNT(lists); i++)
        cdns_list_free(lists[i]);
    cdns_arena_free(&options->arena);
}

const char *cdns_annotation_suffix(const cdns_source_options *options, const char *key)
{
    const char *suffix = NULL;
    for (const char *const *prefix = options->prefixes; *prefix && !suffix; prefix++)
        suffix = cdns_after(key, *prefix);
    return suffix;
}

const char *cdns_annotation(const cdns_source_options *options, const cdns_value *annotations,
                            const char *suffix)
{
    size_t count = cdns_value_is(annotations, CDNS_VALUE_MAP) ? annotations->count : 0;
    for (const char *const *prefix = options->prefixes; *prefix; prefix++)
        for (size_t i = 0; i < count; i++)
            if (cdns_equal(cdns_after(annotations->members[i].key, *prefix), suffix))
                return annotations->members[i].value->text;
    return NULL;
}
