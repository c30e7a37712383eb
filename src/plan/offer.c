/* From an endpoint's targets to the record sets that it asks for in one zone. */
#include <inttypes.h>

#include "base/text.h"
#include "plan/alias_zones.h"
#include "plan/registry.h"

/* An endpoint's targets once references are looked up. */
typedef struct {
    cdns_holding *holding;
    const clouddns_endpoint *from;
    cdns_offer *offer;
    cdns_buf addresses[2];        /* indexed by CDNS_A and CDNS_AAAA */
    const char *host;             /* the first in sort order */
    const clouddns_lookup *found; /* the lookup that gave it, if any */
    bool several_hosts;
    const char *private_address;
} resolution;

static bool refuse(const resolution *work, const char *reason)
{
    cdns_report(work->holding->run, CLOUDDNS_SEVERITY_ERROR, "invalid", work->from, "%s",
                reason ? reason : cdns_flaw_no_memory);
    return false;
}

/* NULL if the answer is a failure, which is reported, or is still to be fetched. */
static const clouddns_lookup *look_up(const resolution *work, const char *reference,
                                      const char *advice)
{
    cdns_planning *run = work->holding->run;
    const clouddns_lookup *lookup = run->lookups ? cdns_table_get(run->lookups, reference) : NULL;
    if (!lookup && run->lookups) {
        cdns_list_push(&run->unresolved, reference);
        run->missed = run->lacking = true;
    } else if (!lookup || lookup->failure) {
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "lookup-failed", work->from,
                    "cannot look up %s: %s; %s", reference,
                    lookup ? lookup->failure : "the planner alone makes no lookups", advice);
        return NULL;
    }
    return lookup;
}

static void add_address(resolution *work, const char *address)
{
    cdns_type type = strchr(address, ':') ? CDNS_AAAA : CDNS_A;
    cdns_type asked = work->from->detail->type;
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
    cdns_planning *run = work->holding->run;
    cdns_report(run, CLOUDDNS_SEVERITY_INFO, "pending", work->from, "%s; what exists is kept",
                reason ? reason : "it has no targets yet");
    cdns_raise_outcome(run, CLOUDDNS_OUTCOME_HELD);
    run->doubt = true;
    return false;
}

static bool add_reference(resolution *work, const char *reference)
{
    const clouddns_lookup *lookup = look_up(work, reference, "what exists is kept");
    if (!lookup)
        return false;
    clouddns_visibility other = work->holding->site->zone->is_private ? CLOUDDNS_VISIBILITY_PUBLIC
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
    CDNS_EACH_PACKED (target, cdns_endpoint_targets(work->from)) {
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

static const char *beyond_limits(const cdns_holding *holding, const clouddns_record *set)
{
    const cdns_capabilities *can = &holding->site->capabilities;
    const char *provider = holding->site->provider_name;
    cdns_arena *scratch = &holding->run->scratch;
    cdns_routing routing = cdns_traits_routing(set->traits);
    uint64_t weight;
    if (!(can->types >> set->type & 1U))
        return cdns_arena_printf(scratch, "%s cannot store %s records", provider,
                                 cdns_type_name(set->type));
    if (!(can->routings >> routing & 1U))
        return cdns_arena_printf(scratch, "%s has no %s routing", provider,
                                 cdns_routing_names[routing]);
    if (cdns_trait_of(set->traits, CDNS_HEALTH_CHECK) && !can->health_checks)
        return cdns_arena_printf(scratch, "%s takes no health check ids", provider);
    if (routing == CDNS_WEIGHTED &&
        !cdns_parse_uint(set->traits->of[CDNS_WEIGHT], can->max_weight, &weight))
        return cdns_arena_printf(scratch, "%s allows weights from 0 to %" PRIu64, provider,
                                 can->max_weight);
    if (set->count > can->max_set_values)
        return cdns_arena_printf(scratch, "it has %u targets, and %s allows %" PRIu64, set->count,
                                 provider, can->max_set_values);
    CDNS_EACH_PACKED (value, cdns_record_values(set))
        if (strlen(value) > can->max_value_bytes)
            return cdns_arena_printf(scratch, "a target takes %zu bytes, and %s allows %" PRIu64,
                                     strlen(value), provider, can->max_value_bytes);
    return NULL;
}

static const char *against_the_rules(const cdns_holding *holding, const clouddns_record *set)
{
    const cdns_rules *rules = holding->run->rules;
    cdns_routing routing = cdns_traits_routing(set->traits);
    if (set->type == CDNS_CNAME && cdns_equal(set->name, holding->site->name))
        return "a CNAME cannot stand at the apex of a zone; use addresses, or an alias on Route 53";
    if (set->type == CDNS_NS && (*set->name == '*' || routing != CDNS_SIMPLE))
        return "an NS record can be neither a wildcard nor routed";
    if (routing == CDNS_BY_MULTIVALUE && (set->type == CDNS_CNAME || clouddns_record_is_alias(set)))
        return "multivalue routing takes neither a CNAME nor an alias";
    if (rules->registry == CDNS_TOOL_NONE && !(rules->unmarked_types >> set->type & 1U))
        return "the registry \"none\" does not own this type; add it with --types";
    for (cdns_tool tool = 0; set->type == CDNS_TXT && tool < CDNS_TOOL_NONE; tool++) {
        bool trusted = tool == rules->registry || rules->registry != CDNS_TOOL_CLOUDDNS ||
                       cdns_rules_adopt_from(rules, tool);
        CDNS_EACH_PACKED (text, cdns_record_targets(set))
            if (trusted && cdns_registries[tool]->recognises(rules, text))
                return "its text reads as an ownership marker, which no endpoint may set";
    }
    return beyond_limits(holding, set);
}

static bool add_set(resolution *work, cdns_type type, cdns_packed targets, const char *alias_zone)
{
    const cdns_detail *detail = work->from->detail;
    cdns_traits traits = detail->traits ? *detail->traits : (cdns_traits){0};
    bool evaluates = alias_zone && !traits.of[CDNS_EVALUATE_HEALTH] &&
                     !cdns_name_within(targets.bytes, "cloudfront.net");
    traits.of[CDNS_ALIAS_ZONE] = alias_zone;
    traits.of[CDNS_EVALUATE_HEALTH] = !alias_zone ? NULL : evaluates ? "true" : "false";
    cdns_record_parts parts = {work->from->name, type, alias_zone ? 0 : detail->ttl, targets,
                               .traits = &traits};
    clouddns_record *set = cdns_record_make(&work->holding->run->scratch, &parts);
    const char *flaw = set ? against_the_rules(work->holding, set) : cdns_flaw_no_memory;
    work->offer->sets[work->offer->sets[0] != NULL] = set;
    return !flaw || refuse(work, flaw);
}

static cdns_packed only(const char *target)
{
    return (cdns_packed){target, strlen(target) + 1, 1};
}

/* An alias that differs only by the prefix "dualstack." is right as it is. */
static bool add_alias(resolution *work, cdns_type type, const char *alias_zone)
{
    const char *host = work->host;
    const cdns_slot *slot = cdns_holding_slot(
        work->holding, type, cdns_trait_of(work->from->detail->traits, CDNS_SET_ID));
    if (slot && clouddns_record_is_alias(slot->live) && cdns_host_is_load_balancer(host) &&
        cdns_equal(cdns_host_without_dualstack(slot->live->targets),
                   cdns_host_without_dualstack(host)))
        host = slot->live->targets;
    else if (type == CDNS_AAAA && cdns_host_needs_dualstack(host))
        host = cdns_arena_printf(&work->holding->run->scratch, "dualstack.%s", host);
    return host && add_set(work, type, only(host), alias_zone);
}

/* The address families that a name in the same zone will have, as bits of cdns_target_kind. */
static unsigned families_of(cdns_holding *holding, const char *name)
{
    unsigned families = 0;
    for (const clouddns_endpoint *other = cdns_table_get(&holding->run->endpoints->names, name);
         other; other = other->next)
        families |= other->kinds;
    if (families)
        return families & ~CDNS_TARGET_IPV6 ? families | CDNS_TARGET_IPV4 : families;
    const cdns_node *node = cdns_planning_node(holding->run, holding->site, name);
    for (const clouddns_record *set = node ? node->sets : NULL; set; set = set->next)
        families |= set->type == CDNS_A      ? CDNS_TARGET_IPV4
                    : set->type == CDNS_AAAA ? CDNS_TARGET_IPV6
                                             : 0U;
    return families;
}

static bool holds_twin(const resolution *work)
{
    cdns_slot *slot = cdns_holding_slot(work->holding, CDNS_AAAA,
                                        cdns_trait_of(work->from->detail->traits, CDNS_SET_ID));
    return slot && clouddns_record_is_alias(slot->live) &&
           (slot->ours || cdns_slot_is_adoptable(work->holding, slot));
}

static bool add_aliases(resolution *work, const char *alias_zone, bool same_zone)
{
    const cdns_rules *rules = work->holding->run->rules;
    if (work->from->detail->type != CDNS_OTHER)
        return add_alias(work, work->from->detail->type, alias_zone);
    unsigned families = same_zone ? families_of(work->holding, work->host) : 0;
    bool dual = same_zone ? families & CDNS_TARGET_IPV6
                          : (work->found && work->found->dual_stack) || holds_twin(work);
    bool twin = rules->registry != CDNS_TOOL_MATE &&
                (rules->alias_ipv6 == CDNS_IPV6_AUTO
                     ? dual
                     : rules->alias_ipv6 == CDNS_IPV6_ALWAYS && (dual || !same_zone));
    if (families == CDNS_TARGET_IPV6)
        return add_alias(work, CDNS_AAAA, alias_zone);
    return add_alias(work, CDNS_A, alias_zone) && (!twin || add_alias(work, CDNS_AAAA, alias_zone));
}

static bool add_cname(resolution *work)
{
    if (work->from->detail->type <= CDNS_AAAA)
        return refuse(work, cdns_arena_printf(&work->holding->run->scratch,
                                              "the target \"%s\" is no address, and cannot be an "
                                              "alias here; leave the type out to get a CNAME",
                                              work->host));
    return add_set(work, CDNS_CNAME, only(work->host), NULL);
}

static bool add_host_sets(resolution *work)
{
    static const char advice[] = "give the target's zone id as alias_zone, or ask for a CNAME";
    const cdns_detail *detail = work->from->detail;
    const cdns_site *site = work->holding->site;
    if (cdns_equal(work->host, work->from->name))
        return refuse(work, "its target is the name itself");
    bool barred = site->zone->is_private && cdns_name_within(work->host, "cloudfront.net");
    if (!site->capabilities.alias || detail->type == CDNS_CNAME || detail->alias_refused || barred)
        return add_cname(work);
    const char *zone = cdns_trait_of(detail->traits, CDNS_ALIAS_ZONE);
    zone = zone ? zone : work->found ? work->found->alias_zone : NULL;
    zone = zone ? zone : cdns_alias_zone_of(work->host);
    if (!zone && cdns_host_is_load_balancer(work->host)) {
        work->found = look_up(work, work->host, advice);
        if (!work->found)
            return false;
        zone = work->found->alias_zone;
    }
    bool same_zone = zone ? cdns_equal(zone, site->zone->id)
                          : detail->alias_wanted && cdns_name_within(work->host, site->name);
    if (same_zone)
        zone = *site->zone->id ? site->zone->id : CDNS_OWN_ZONE;
    if (zone)
        return add_aliases(work, zone, same_zone);
    if (!detail->alias_wanted && !cdns_host_is_load_balancer(work->host))
        return add_cname(work);
    cdns_report(work->holding->run, CLOUDDNS_SEVERITY_ERROR, "lookup-failed", work->from,
                "the zone id for an alias to %s is unknown; %s", work->host, advice);
    return false;
}

static void warn_if_private(const resolution *work, const char *target)
{
    cdns_planning *run = work->holding->run;
    const cdns_site *site = work->holding->site;
    bool ingress = cdns_after(cdns_source_key(run, work->from), "ingress/");
    if (target && !site->zone->is_private)
        cdns_report(
            run, CLOUDDNS_SEVERITY_WARNING, "private-address", work->from,
            "%s cannot be reached from the internet, but is published in the public zone %s; %s",
            target, site->name,
            ingress ? "if the ingress controller reports a node's address, name its Service with "
                      "--ingress-service"
                    : "set visibility to private if that is not meant");
}

static bool add_address_sets(resolution *work)
{
    cdns_planning *run = work->holding->run;
    if (!resolve_targets(work))
        return false;
    bool has_addresses = work->addresses[CDNS_A].length || work->addresses[CDNS_AAAA].length;
    if (!has_addresses && !work->host)
        return report_pending(work, "its reference has no address for this zone yet");
    if (work->host && (has_addresses || work->several_hosts))
        cdns_report(run, CLOUDDNS_SEVERITY_WARNING, "mixed-targets", work->from,
                    has_addresses
                        ? "it has addresses and host names; the addresses are used, and not %s"
                        : "it has several host names, and DNS allows one; %s is used",
                    work->host);
    if (!has_addresses) {
        if (!add_host_sets(work))
            return false;
        bool internal =
            work->found ? work->found->internal : cdns_host_is_internal_balancer(work->host);
        warn_if_private(work, internal ? work->host : NULL);
        return true;
    }
    for (cdns_type type = CDNS_A; type <= CDNS_AAAA; type++)
        if (work->addresses[type].length &&
            !add_set(work, type, cdns_packed_sort(&work->addresses[type]), NULL))
            return false;
    warn_if_private(work, work->private_address);
    return true;
}

void cdns_add_offer(cdns_holding *holding, const clouddns_endpoint *endpoint)
{
    cdns_arena *scratch = &holding->run->scratch;
    cdns_offer *offer =
        cdns_arena_copy(scratch, &(cdns_offer){holding->offers, endpoint}, sizeof *offer);
    if (!offer)
        return;
    holding->offers = offer;
    resolution work = {holding, endpoint, offer};
    bool sound;
    if (endpoint->detail->flaw)
        sound = refuse(&work, endpoint->detail->flaw);
    else if (endpoint->count == 0)
        sound = report_pending(&work, endpoint->detail->pending);
    else if (cdns_endpoint_class(endpoint) == CDNS_A)
        sound = add_address_sets(&work);
    else
        sound = add_set(&work, endpoint->detail->type, cdns_endpoint_targets(endpoint), NULL);
    if (!sound)
        offer->sets[0] = offer->sets[1] = NULL;
    for (cdns_type type = CDNS_A; type <= CDNS_AAAA; type++) {
        scratch->failed |= work.addresses[type].failed;
        cdns_buf_free(&work.addresses[type]);
    }
}
