#include "source/kubernetes/options.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"

static const char *const keys[] = {"fqdn_template",
                                   "source",
                                   "namespace",
                                   "label_filter",
                                   "annotation_filter",
                                   "ingress_class",
                                   "ingress_service",
                                   "annotation_prefix",
                                   "publish_internal_services",
                                   "publish_node_ports",
                                   "cluster_id",
                                   "mate",
                                   "terraform",
                                   NULL};

/* Takes external-dns's spelling (gateway-httproute) and Kubernetes's (DNSEndpoint) too. */
static clouddns_status choose_kind(cdns_source_options *options, const char *name,
                                   clouddns_error **err)
{
    const char *route = cdns_after(name, "gateway-");
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        const cdns_kind *kind = cdns_kinds[id];
        if (kind->add_names && (cdns_equal_nocase(route ? route : name, kind->key) ||
                                cdns_equal_nocase(name, kind->name))) {
            options->reads[kind->id] = options->kinds_named = true;
            return CLOUDDNS_OK;
        }
    }
    return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                     "source is \"%s\"; use service, ingress, httproute, grpcroute or crd", name);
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
        return choose_kind(options, value, err);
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
        options->prefixes[0] = "external-dns.kubernetes.io/";
        options->prefixes[1] = "external-dns.alpha.kubernetes.io/";
    }
}

clouddns_status cdns_source_options_read(cdns_source_options *options, const char *const *settings,
                                         clouddns_error **err)
{
    CDNS_TRY(cdns_settings_check(settings, keys, "source", err));
    CDNS_TRY(cdns_settings_bool(settings, "mate", &options->mate, err));
    CDNS_TRY(cdns_settings_bool(settings, "terraform", &options->terraform, err));
    CDNS_TRY(cdns_settings_bool(settings, "publish_node_ports", &options->node_ports, err));
    CDNS_TRY(cdns_settings_bool(settings, "publish_internal_services", &options->internal_services,
                                err));
    for (size_t i = 0; settings && settings[i]; i++)
        CDNS_TRY(read_repeated(options, settings[i], err));
    cdns_list_sort_unique(&options->namespaces);
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++)
        options->reads[id] |= cdns_kind_has_names(id) && !options->kinds_named &&
                              !(options->mate && cdns_kinds[id]->custom);
    const char *template = cdns_settings_get(settings, "fqdn_template");
    if (template)
        CDNS_TRY(cdns_template_parse(template, &options->arena, &options->template, err));
    const char *service = cdns_settings_get(settings, "ingress_service");
    if (service)
        CDNS_TRY(read_ingress_service(options, service, err));
    options->cluster_id =
        cdns_arena_strdup(&options->arena, cdns_settings_get(settings, "cluster_id"));
    if (options->cluster_id && !*options->cluster_id)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`cluster_id` is empty");
    choose_prefixes(options, cdns_settings_get(settings, "annotation_prefix"));
    return options->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_source_options_free(cdns_source_options *options)
{
    cdns_list_free(&options->namespaces);
    cdns_list_free(&options->ingress_classes);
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
