/* Traefik's IngressRoutes. They have no status, so an annotation or a template gives the targets.
 */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"

/* Returns what follows the opening parenthesis of Host(, HostSNI( or HostHeader(; else NULL. */
static const char *host_matcher(const char *at)
{
    static const char *const suffixes[] = {"", "SNI", "Header"};
    for (size_t i = 0; i < CDNS_COUNT(suffixes); i++) {
        const char *rest = cdns_after(cdns_after(at, "Host"), suffixes[i]);
        rest = rest ? cdns_after(rest + strspn(rest, " \t\r\n"), "(") : NULL;
        if (rest)
            return rest;
    }
    return NULL;
}

/* A rule reads like Host(`a.example.com`, `b.example.com`) && PathPrefix(`/api`). */
static void add_hosts_of_rule(cdns_converter *converter, const char *rule, cdns_list *hosts)
{
    for (const char *start = rule; (start = strstr(start, "Host")); start++) {
        const char *end;
        for (const char *at = host_matcher(start); at; at = end + 1) {
            at += strspn(at, " \t\r\n,");
            end = *at == '`' ? strchr(at + 1, '`') : NULL;
            if (!end)
                break;
            const char *host =
                cdns_converter_printf(converter, "%.*s", (int)(end - at - 1), at + 1);
            cdns_add_text(hosts, cdns_equal(host, "*") ? NULL : host);
        }
    }
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_list *hosts = cdns_annotation_hostnames(converter);
    CDNS_EACH_VALUE (route, cdns_value_find(converter->root, "spec.routes"))
        add_hosts_of_rule(converter, text_or(route, "match", ""), hosts);
    converter->pending = "it has no target annotation";
    cdns_converter_add_names(converter, hosts, cdns_annotation_targets(converter, converter->root));
    cdns_converter_add_template_pairs(converter);
    if (!cdns_converter_uses_templates(converter))
        return;
    const cdns_list *names = cdns_template_result(converter, CDNS_FQDN_TEMPLATE);
    cdns_list *targets = cdns_template_result(converter, CDNS_TARGET_TEMPLATE);
    if (!targets->count && !converter->options->external_dns)
        targets = cdns_annotation_targets(converter, converter->root);
    converter->ignores_settings = converter->options->external_dns;
    cdns_converter_add_names(converter, names, targets);
    converter->ignores_settings = false;
}

static bool reads_current_group(const cdns_source_options *options)
{
    return !options->traefik_disable_new;
}

static bool reads_legacy_group(const cdns_source_options *options)
{
    return options->traefik_enable_legacy;
}

/* clang-format off */
static const cdns_field fields[] = {MAP("spec", MAPS("routes", TEXT("match"))), {0}};

#define TRAEFIK_KIND(ID, kind_name, kind_key, api_group, enabled) { \
    CDNS_KIND_##ID, .name = (kind_name), .key = (kind_key), .group = (api_group), \
    .resource = kind_key "s", .versions = {"v1alpha1"}, .custom = true, \
    .source_name = "traefik-proxy", .opt_in = true, .is_enabled = (enabled), .fields = fields, \
    .annotations = CDNS_USES_COMMON, .add_names = add_names}

const cdns_kind cdns_traefik_http_kind = TRAEFIK_KIND(TRAEFIK_HTTP,
    "IngressRoute", "ingressroute", "traefik.io", reads_current_group);
const cdns_kind cdns_traefik_tcp_kind = TRAEFIK_KIND(TRAEFIK_TCP,
    "IngressRouteTCP", "ingressroutetcp", "traefik.io", reads_current_group);
const cdns_kind cdns_traefik_udp_kind = TRAEFIK_KIND(TRAEFIK_UDP,
    "IngressRouteUDP", "ingressrouteudp", "traefik.io", reads_current_group);
const cdns_kind cdns_legacy_traefik_http_kind = TRAEFIK_KIND(LEGACY_TRAEFIK_HTTP,
    "IngressRoute", "ingressroute", "traefik.containo.us", reads_legacy_group);
const cdns_kind cdns_legacy_traefik_tcp_kind = TRAEFIK_KIND(LEGACY_TRAEFIK_TCP,
    "IngressRouteTCP", "ingressroutetcp", "traefik.containo.us", reads_legacy_group);
const cdns_kind cdns_legacy_traefik_udp_kind = TRAEFIK_KIND(LEGACY_TRAEFIK_UDP,
    "IngressRouteUDP", "ingressrouteudp", "traefik.containo.us", reads_legacy_group);
/* clang-format on */
