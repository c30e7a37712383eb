#include "plan/desired.h"

#include <inttypes.h>

#include "base/text.h"
#include "ownership/registry.h"
#include "plan/adjustments.h"
#include "plan/placement.h"
#include "plan/txt_split.h"

/* An endpoint's targets once references are looked up. */
typedef struct {
    cdns_run *run;
    const cdns_name_state *state;
    const cdns_alias_rules *aliases;
    const clouddns_endpoint *endpoint;
    cdns_desired *desired;
    cdns_buf addresses[2];        /* indexed by CDNS_A and CDNS_AAAA */
    const char *host;             /* the first in sort order */
    const clouddns_lookup *found; /* the lookup that gave it, if any */
    bool several_hosts;
    const char *private_address;
} resolution;

static bool refuse(const resolution *work, const char *reason)
{
    cdns_report(&work->run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, work->endpoint,
                "%s", reason ? reason : cdns_out_of_memory);
    return false;
}

/* NULL if the answer is a failure, which is reported, or is still to be fetched. */
static const clouddns_lookup *look_up(const resolution *work, const char *reference,
                                      const char *advice)
{
    cdns_run *run = work->run;
    const cdns_table *lookups = run->request->lookups;
    const clouddns_lookup *lookup = lookups ? cdns_table_get(lookups, reference) : NULL;
    if (!lookup && lookups) {
        cdns_missing_add_reference(run->missing, reference);
    } else if (!lookup || lookup->failure) {
        cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_LOOKUP_FAILED, work->endpoint,
                    "cannot look up %s: %s; %s", reference,
                    lookup ? lookup->failure : "the planner alone makes no lookups", advice);
        cdns_problems_set_cause(run->report.problems,
                                lookup ? lookup->cause : CLOUDDNS_ERR_UNSUPPORTED);
        return NULL;
    }
    return lookup;
}

static void add_address(resolution *work, const char *address)
{
    cdns_type type = strchr(address, ':') ? CDNS_AAAA : CDNS_A;
    cdns_type asked = work->endpoint->options->type;
    if (asked != CDNS_OTHER && asked != type)
        return;
    cdns_packed_add(&work->addresses[type], address);
    if (cdns_address_is_private(address) &&
        (!work->private_address || strcmp(address, work->private_address) < 0))
        work->private_address = address;
}

static void add_host(resolution *work, const char *host, const clouddns_lookup *found)
{
    int order = work->host ? strcmp(host, work->host) : -1;
    work->several_hosts |= work->host && order != 0;
    if (order < 0 || (order == 0 && found)) {
        work->host = host;
        work->found = found;
    }
}

static bool report_pending(const resolution *work, const char *reason)
{
    cdns_run *run = work->run;
    cdns_report(&run->report, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_PENDING, work->endpoint,
                "%s; what exists is kept", reason ? reason : "it has no targets yet");
    cdns_report_outcome(&run->report, CLOUDDNS_OUTCOME_HELD);
    work->desired->pending = true;
    return false;
}

static bool add_reference(resolution *work, const char *reference)
{
    const clouddns_lookup *lookup = look_up(work, reference, "what exists is kept");
    if (!lookup)
        return false;
    clouddns_visibility other = work->state->zone->zone->is_private ? CLOUDDNS_VISIBILITY_PUBLIC
                                                                    : CLOUDDNS_VISIBILITY_PRIVATE;
    CDNS_EACH (const cdns_address, address, &lookup->addresses)
        if (address->visibility != other)
            add_address(work, address->text);
    if (lookup->host)
        add_host(work, lookup->host, lookup);
    return true;
}

static bool resolve_targets(resolution *work)
{
    bool resolved = true;
    CDNS_EACH_PACKED (target, cdns_endpoint_targets(work->endpoint)) {
        cdns_target_kind kind = cdns_target_kind_of(target);
        if (kind == CDNS_TARGET_REFERENCE)
            resolved &= add_reference(work, target);
        else if (kind == CDNS_TARGET_HOST)
            add_host(work, target, NULL);
        else
            add_address(work, target);
    }
    return resolved;
}

static const char *check_capabilities(const resolution *work, const clouddns_record *set)
{
    const cdns_capabilities *capabilities = cdns_zone_capabilities(work->state->zone);
    const char *provider = cdns_provider_label(work->state->zone->provider);
    cdns_arena *scratch = &work->run->scratch;
    cdns_routing routing = cdns_attributes_routing(set->attributes);
    uint64_t weight;
    if (!(capabilities->types >> set->type & 1U))
        return cdns_arena_printf(scratch, "%s cannot store %s records", provider,
                                 cdns_type_name(set->type));
    if (!(capabilities->routings >> routing & 1U))
        return cdns_arena_printf(scratch, "%s has no %s routing", provider,
                                 cdns_routing_names[routing]);
    if (cdns_attribute_of(set->attributes, CDNS_HEALTH_CHECK) && !capabilities->health_checks)
        return cdns_arena_printf(scratch, "%s takes no health check ids", provider);
    if (capabilities->primary_health_check && !clouddns_record_is_alias(set) &&
        cdns_equal(cdns_attribute_of(set->attributes, CDNS_FAILOVER), "PRIMARY") &&
        !cdns_attribute_of(set->attributes, CDNS_HEALTH_CHECK))
        return cdns_arena_printf(
            scratch, "%s needs a `health_check` for a failover PRIMARY that is not an alias",
            provider);
    if (routing == CDNS_WEIGHTED &&
        !cdns_parse_uint(set->attributes->of[CDNS_WEIGHT], capabilities->max_weight, &weight))
        return cdns_arena_printf(scratch, "%s allows weights from 0 to %" PRIu64, provider,
                                 capabilities->max_weight);
    CDNS_EACH_PACKED (value, cdns_record_values(set))
        if (strlen(value) > capabilities->max_value_bytes)
            return cdns_arena_printf(scratch, "a target takes %zu bytes, and %s allows %" PRIu64,
                                     strlen(value), provider, capabilities->max_value_bytes);
    return NULL;
}

static const char *check_set(const resolution *work, const clouddns_record *set)
{
    const cdns_config *config = work->run->config;
    cdns_routing routing = cdns_attributes_routing(set->attributes);
    if (set->type == CDNS_CNAME && cdns_equal(set->name, work->state->zone->name))
        return "a CNAME cannot be at the apex of a zone; use addresses, or an alias where the "
               "provider has them";
    if ((cdns_type_delegates(set->type) || set->type == CDNS_DNAME) &&
        (*set->name == '*' || routing != CDNS_SIMPLE))
        return "an NS, DS or DNAME record can be neither a wildcard nor routed";
    if (set->type == CDNS_DNAME && set->count > 1)
        return "a DNAME has one target";
    if (set->type == CDNS_DNAME && cdns_equal(set->name, work->state->zone->name))
        return "a DNAME at the apex would hide the whole zone, and its ownership markers";
    if (routing == CDNS_BY_MULTIVALUE && (set->type == CDNS_CNAME || clouddns_record_is_alias(set)))
        return "multivalue routing takes neither a CNAME nor an alias";
    if (config->registry == CDNS_REGISTRY_NONE && !(config->unmarked_types >> set->type & 1U))
        return "the registry \"none\" does not own this type; add it with `types`";
    if (config->registry == CDNS_REGISTRY_MATE && (set->type != CDNS_A || cdns_record_set_id(set)))
        return "mate's markers cover simple A records and aliases alone; use the registry clouddns";
    if (!cdns_registry_manages(config, set))
        return routing == CDNS_GEOPROXIMITY && !config->own_geoproximity
                   ? "this registry owns geoproximity sets only with `own_geoproximity`"
                   : "this registry does not own this type; add it with `types`";
    if (work->endpoint->options->shared && config->registry != CDNS_REGISTRY_CLOUDDNS)
        return "a shared set needs the registry \"clouddns\"";
    if (work->endpoint->options->shared &&
        (set->type == CDNS_CNAME || set->type == CDNS_DNAME || routing != CDNS_SIMPLE ||
         clouddns_record_is_alias(set) || cdns_attribute_of(set->attributes, CDNS_HEALTH_CHECK)))
        return "a CNAME, a DNAME, an alias or a routed set cannot be shared; use addresses as "
               "targets";
    if (cdns_record_forges_marker(config, set))
        return "its text looks like an ownership marker, which no endpoint may set";
    return check_capabilities(work, set);
}

static const clouddns_record *live_alias(const resolution *work, cdns_type type)
{
    const cdns_rrset_state *rrset = cdns_name_rrset(
        work->state, type, cdns_attribute_of(work->endpoint->options->attributes, CDNS_SET_ID));
    return rrset && clouddns_record_is_alias(rrset->live) ? rrset->live : NULL;
}

/* AWS documents that an alias to a CDN cannot evaluate health, so we never turn that on. But such
 * aliases exist, and they keep the setting. */
static bool may_evaluate_health(const resolution *work, cdns_type type, const char *host)
{
    const clouddns_record *live = live_alias(work, type);
    return !work->aliases->is_cdn(host) ||
           (live && cdns_equal(live->targets, host) &&
            cdns_equal(live->attributes->of[CDNS_EVALUATE_HEALTH], "true"));
}

static bool is_managed(const resolution *work, cdns_type type)
{
    return !(work->run->config->unmanaged_types >> type & 1U);
}

static bool add_set(resolution *work, cdns_type type, cdns_packed targets, const char *alias_zone)
{
    const cdns_endpoint_options *options = work->endpoint->options;
    if (!is_managed(work, type))
        return true;
    cdns_attributes attributes = options->attributes ? *options->attributes : (cdns_attributes){0};
    bool evaluates = alias_zone && !attributes.of[CDNS_EVALUATE_HEALTH] &&
                     may_evaluate_health(work, type, targets.bytes);
    attributes.of[CDNS_ALIAS_ZONE] = alias_zone;
    attributes.of[CDNS_EVALUATE_HEALTH] = !alias_zone ? NULL : evaluates ? "true" : "false";
    cdns_record_parts parts = {work->endpoint->name, type, alias_zone ? 0 : options->ttl, targets,
                               .attributes = &attributes};
    clouddns_record *set = cdns_record_make(&work->run->scratch, &parts);
    set = set ? cdns_with_txt_split(work->state, work->endpoint, NULL, set) : NULL;
    const char *error = set ? check_set(work, set) : cdns_out_of_memory;
    error = error ? error : cdns_adjust_set(work->run, work->state, work->endpoint, &set);
    work->desired->sets[work->desired->sets[0] != NULL] = set;
    return !error || refuse(work, error);
}

static cdns_packed single_target(const char *target)
{
    return (cdns_packed){target, strlen(target) + 1, 1};
}

/* An alias that differs only by its IPv6 prefix is right as it is. */
static bool add_alias(resolution *work, cdns_type type, const char *alias_zone)
{
    const char *host = work->host;
    const clouddns_record *live = live_alias(work, type);
    if (live && work->aliases->is_load_balancer(host) &&
        work->aliases->same_host(live->targets, host))
        host = live->targets;
    else if (type == CDNS_AAAA && !work->run->config->external_dns)
        host =
            cdns_arena_printf(&work->run->scratch, "%s%s", work->aliases->ipv6_prefix(host), host);
    return host && add_set(work, type, single_target(host), alias_zone);
}

/* The address families that a name in the same zone will have, as bits of cdns_target_kind. */
static unsigned families_of(const resolution *work, const char *name)
{
    unsigned families = 0;
    for (const clouddns_endpoint *other = cdns_table_get(&work->run->endpoints->names, name); other;
         other = other->next)
        families |= other->kinds;
    if (families)
        return families & ~CDNS_TARGET_IPV6 ? families | CDNS_TARGET_IPV4 : families;
    const cdns_node *node = cdns_zone_node(work->state->zone, name, work->run->missing);
    for (const clouddns_record *set = node ? node->sets : NULL; set; set = set->next)
        families |= set->type == CDNS_A      ? CDNS_TARGET_IPV4
                    : set->type == CDNS_AAAA ? CDNS_TARGET_IPV6
                                             : 0U;
    return families;
}

/* A target that needs a lookup may still become an alias, so it does not count. */
static bool becomes_cname(const resolution *work, const clouddns_endpoint *endpoint)
{
    const cdns_endpoint_options *options = endpoint->options;
    const char *host = endpoint->targets;
    if (options->type != CDNS_OTHER || endpoint->kinds != CDNS_TARGET_HOST)
        return options->type == CDNS_CNAME;
    return options->alias_refused ||
           !(options->alias_wanted || cdns_attribute_of(options->attributes, CDNS_ALIAS_ZONE) ||
             work->aliases->zone_of(host) || work->aliases->is_load_balancer(host) ||
             work->aliases->website_endpoint(host));
}

/* Whether a name in the same zone will be a CNAME. */
static bool is_cname(const resolution *work, const char *name)
{
    const clouddns_endpoint *other = cdns_table_get(&work->run->endpoints->names, name);
    bool cname = false;
    if (!other)
        return cdns_node_set(cdns_zone_node(work->state->zone, name, work->run->missing),
                             CDNS_CNAME, NULL) != NULL;
    for (; other; other = other->next) {
        if (!cdns_zone_suits(other, work->state->zone) || !other->kinds)
            continue;
        if (!becomes_cname(work, other))
            return false;
        cname = true;
    }
    return cname;
}

static bool has_ipv6_alias(const resolution *work)
{
    const cdns_rrset_state *rrset =
        cdns_name_rrset(work->state, CDNS_AAAA,
                        cdns_attribute_of(work->endpoint->options->attributes, CDNS_SET_ID));
    return rrset && clouddns_record_is_alias(rrset->live) &&
           (rrset->ours || cdns_rrset_is_adoptable(work->state, rrset));
}

static bool may_add_ipv6(const resolution *work)
{
    const cdns_config *config = work->run->config;
    return config->registry != CDNS_REGISTRY_MATE && config->alias_ipv6 != CDNS_IPV6_NEVER &&
           (config->external_dns || !work->aliases->website_endpoint(work->host));
}

static bool add_aliases(resolution *work, const char *alias_zone, bool same_zone)
{
    const cdns_config *config = work->run->config;
    if (same_zone && is_cname(work, work->host))
        return refuse(work,
                      cdns_arena_printf(&work->run->scratch,
                                        "an alias needs a target of its own type, and %s is "
                                        "a CNAME; leave out `alias` and `type` to get a CNAME",
                                        work->host));
    if (work->endpoint->options->type != CDNS_OTHER)
        return add_alias(work, work->endpoint->options->type, alias_zone);
    unsigned families = same_zone ? families_of(work, work->host) : 0;
    bool dual = same_zone ? families & CDNS_TARGET_IPV6
                          : config->alias_ipv6 == CDNS_IPV6_ALWAYS || config->external_dns ||
                                (work->found && work->found->dual_stack) ||
                                work->endpoint->options->dual_stack || has_ipv6_alias(work);
    bool adds_ipv6 = dual && may_add_ipv6(work);
    if (families == CDNS_TARGET_IPV6)
        return add_alias(work, CDNS_AAAA, alias_zone);
    return add_alias(work, CDNS_A, alias_zone) &&
           (!adds_ipv6 || add_alias(work, CDNS_AAAA, alias_zone));
}

static bool add_cname(resolution *work)
{
    if (cdns_type_is_address(work->endpoint->options->type))
        return refuse(work,
                      cdns_arena_printf(&work->run->scratch,
                                        "the target \"%s\" is not an address, and cannot be an "
                                        "alias here; leave the type out to get a CNAME",
                                        work->host));
    return add_set(work, CDNS_CNAME, single_target(work->host), NULL);
}

/* A CNAME to a bucket's website works everywhere, so an alias is made only where one is needed. */
static bool needs_website_alias(const resolution *work, const char *regional)
{
    const cdns_endpoint_options *options = work->endpoint->options;
    return work->run->config->external_dns || options->alias_wanted ||
           cdns_type_is_address(options->type) || regional == work->host ||
           cdns_attribute_of(options->attributes, CDNS_ALIAS_ZONE) ||
           cdns_equal(work->endpoint->name, work->state->zone->name);
}

/* An alias that names the bucket does not resolve. But an endpoint that describes the live alias
 * in full, as an export does, must not change it. */
static const char *website_alias_target(const resolution *work, const char *regional)
{
    const cdns_endpoint_options *options = work->endpoint->options;
    const clouddns_record *live = live_alias(work, options->type);
    bool described = live && cdns_equal(live->targets, work->host) &&
                     cdns_attribute_of(options->attributes, CDNS_ALIAS_ZONE);
    if (regional == work->host || !(described || work->run->config->external_dns))
        return regional;
    cdns_report(&work->run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_BUCKET_ALIAS,
                work->endpoint,
                "an alias to an S3 website does not resolve if it names the bucket; change the "
                "target to %s",
                regional);
    return work->host;
}

static bool add_host_sets(resolution *work)
{
    static const char advice[] = "give the target's zone id as alias_zone, or ask for a CNAME";
    const cdns_endpoint_options *options = work->endpoint->options;
    const cdns_zone_state *state = work->state->zone;
    if (cdns_equal(work->host, work->endpoint->name))
        return refuse(work, "its target is the name itself");
    bool forbidden = state->zone->is_private && work->aliases->is_cdn(work->host);
    const char *website = work->aliases->website_endpoint(work->host);
    if (!cdns_zone_capabilities(state)->alias || options->type == CDNS_CNAME ||
        options->alias_refused || forbidden || (website && !needs_website_alias(work, website)))
        return add_cname(work);
    if (website)
        work->host = website_alias_target(work, website);
    const char *zone = cdns_attribute_of(options->attributes, CDNS_ALIAS_ZONE);
    zone = zone ? zone : work->found ? work->found->alias_zone : NULL;
    zone = zone ? zone : work->aliases->zone_of(work->host);
    if (!zone && work->aliases->is_load_balancer(work->host)) {
        work->found = look_up(work, work->host, advice);
        if (!work->found)
            return false;
        zone = work->found->alias_zone;
    }
    bool same_zone = zone ? cdns_equal(zone, state->zone->id)
                          : options->alias_wanted && cdns_name_within(work->host, state->name);
    if (same_zone)
        zone = *state->zone->id ? state->zone->id : CDNS_OWN_ZONE;
    if (zone)
        return add_aliases(work, zone, same_zone);
    if (!options->alias_wanted && !website && !work->aliases->is_load_balancer(work->host))
        return add_cname(work);
    cdns_report(&work->run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_LOOKUP_FAILED,
                work->endpoint, "the zone id for an alias to %s is unknown; %s", work->host,
                advice);
    cdns_problems_set_cause(work->run->report.problems, CLOUDDNS_ERR_INVALID);
    return false;
}

static void warn_if_private(const resolution *work, const char *target)
{
    const cdns_zone_state *zone = work->state->zone;
    if (!target || zone->zone->is_private)
        return;
    const char *advice = "set visibility to private if that is not meant";
    CDNS_EACH (const cdns_kind_hint, hint, &work->run->endpoints->hints)
        if (cdns_source_has_kind(work->desired->source, hint->kind))
            advice = hint->private_address;
    cdns_report(
        &work->run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_PRIVATE_ADDRESS, work->endpoint,
        "%s cannot be reached from the internet, but is published in the public zone %s; %s",
        target, zone->name, advice);
}

static bool add_addresses(resolution *work, cdns_type type)
{
    cdns_buf *addresses = &work->addresses[type];
    return !addresses->length || add_set(work, type, cdns_packed_sort(addresses), NULL);
}

static bool add_address_sets(resolution *work)
{
    cdns_run *run = work->run;
    if (!resolve_targets(work))
        return false;
    bool has_addresses = work->addresses[CDNS_A].length || work->addresses[CDNS_AAAA].length;
    if (!has_addresses && !work->host)
        return report_pending(work, "its reference has no address for this zone yet");
    if (work->host && (has_addresses || work->several_hosts))
        cdns_report(
            &run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_MIXED_TARGETS, work->endpoint,
            has_addresses ? "it has addresses and host names; the addresses are used, and not %s"
                          : "it has several host names, and DNS allows one; %s is used",
            work->host);
    if (!has_addresses) {
        if (!add_host_sets(work))
            return false;
        bool internal =
            work->found ? work->found->internal : work->aliases->is_internal(work->host);
        warn_if_private(work, internal ? work->host : NULL);
        return true;
    }
    if (!add_addresses(work, CDNS_A) || !add_addresses(work, CDNS_AAAA))
        return false;
    warn_if_private(work, work->private_address);
    return true;
}

cdns_desired *cdns_desired_of(cdns_run *run, const cdns_name_state *state,
                              const clouddns_endpoint *endpoint)
{
    cdns_desired blank = {NULL, endpoint, cdns_scope_source(&run->scope, endpoint),
                          cdns_scope_source_tag(&run->scope, endpoint)};
    blank.marker_source = blank.source_tag;
    blank.cluster = *run->scope.cluster ? run->scope.cluster : NULL;
    cdns_desired *desired = cdns_arena_copy(&run->scratch, &blank, sizeof blank);
    if (!desired)
        return NULL;
    resolution work = {run, state, cdns_zone_capabilities(state->zone)->alias_rules, endpoint,
                       desired};
    bool valid;
    if (!is_managed(&work, endpoint->options->type))
        valid = true;
    else if (endpoint->options->error)
        valid = refuse(&work, endpoint->options->error);
    else if (endpoint->count == 0)
        valid = report_pending(&work, endpoint->options->pending);
    else if (cdns_endpoint_class(endpoint) == CDNS_A)
        valid = add_address_sets(&work);
    else
        valid = add_set(&work, endpoint->options->type, cdns_endpoint_targets(endpoint), NULL);
    if (!valid)
        desired->sets[0] = desired->sets[1] = NULL;
    for (size_t i = 0; i < CDNS_COUNT(work.addresses); i++) {
        run->scratch.failed |= work.addresses[i].failed;
        cdns_buf_free(&work.addresses[i]);
    }
    if (!valid || desired->sets[0])
        return desired;
    cdns_report(&run->report, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_SKIPPED, endpoint,
                "its type is not among the `managed_record_types`, so it is skipped");
    return NULL;
}

static bool is_routed_ipv6_alias(const clouddns_record *set)
{
    return set && set->type == CDNS_AAAA && clouddns_record_is_alias(set) &&
           cdns_record_set_id(set);
}

void cdns_match_ipv6_siblings(cdns_run *run, const cdns_name_state *state, cdns_desired *all)
{
    bool found = false;
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next)
        found |= is_routed_ipv6_alias(rrset->live);
    for (const cdns_desired *each = all; each; each = each->next)
        found |= is_routed_ipv6_alias(each->sets[0]) || is_routed_ipv6_alias(each->sets[1]);
    for (cdns_desired *each = all; found && each; each = each->next) {
        const clouddns_record *ipv4 = each->sets[0];
        if (!ipv4 || each->sets[1] || ipv4->type != CDNS_A || !clouddns_record_is_alias(ipv4) ||
            !cdns_record_set_id(ipv4) || each->endpoint->options->type != CDNS_OTHER)
            continue;
        const char *zone = ipv4->attributes->of[CDNS_ALIAS_ZONE];
        resolution work = {run,
                           state,
                           cdns_zone_capabilities(state->zone)->alias_rules,
                           each->endpoint,
                           each,
                           .host = ipv4->targets};
        /* An alias within the zone has the types that its target has. */
        bool same_zone = cdns_equal(zone, state->zone->zone->id) || cdns_equal(zone, CDNS_OWN_ZONE);
        if (!same_zone && may_add_ipv6(&work) && !add_alias(&work, CDNS_AAAA, zone))
            each->sets[0] = each->sets[1] = NULL;
    }
}
