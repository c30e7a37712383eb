/* A clouddns_balancer and a clouddns_member are each a part, seen through typed properties. */
#include <clouddns/balancer.h>

#include "base/settings.h"
#include "base/text.h"
#include "loadbalancer/balancers.h"
#include "model/lookup.h"

static const char *const *attributes_of(const void *part)
{
    return part ? ((const clouddns_part *)part)->attributes : NULL;
}

static const char *text_of(const void *part, const char *key)
{
    const char *value = cdns_settings_get(attributes_of(part), key);
    return value || !part ? value : "";
}

/* The members of an instance group belong to no load balancer. */
static bool has_kind(const clouddns_part *part, const char *kind)
{
    return cdns_equal(part->kind, kind) &&
           (!cdns_equal(kind, "member") || cdns_part_get(part, "balancer"));
}

static size_t count_parts(const clouddns_backends *backends, const char *kind)
{
    size_t count = 0;
    for (size_t i = 0; i < clouddns_backends_part_count(backends); i++)
        count += has_kind(backends->parts.items[i], kind);
    return count;
}

static const void *nth_part(const clouddns_backends *backends, const char *kind, size_t index)
{
    for (size_t i = 0; i < clouddns_backends_part_count(backends); i++)
        if (has_kind(backends->parts.items[i], kind) && index-- == 0)
            return backends->parts.items[i];
    return NULL;
}

size_t clouddns_backends_balancer_count(const clouddns_backends *backends)
{
    return count_parts(backends, "balancer");
}

const clouddns_balancer *clouddns_backends_balancer(const clouddns_backends *backends, size_t index)
{
    return nth_part(backends, "balancer", index);
}

size_t clouddns_backends_member_count(const clouddns_backends *backends)
{
    return count_parts(backends, "member");
}

const clouddns_member *clouddns_backends_member(const clouddns_backends *backends, size_t index)
{
    return nth_part(backends, "member", index);
}

const char *clouddns_balancer_reference(const clouddns_balancer *balancer)
{
    return clouddns_part_id((const clouddns_part *)balancer);
}

clouddns_load_balancer_type clouddns_balancer_type(const clouddns_balancer *balancer)
{
    static const char *const names[] = {"", "classic", "application", "network", "gateway"};
    clouddns_load_balancer_type type = CLOUDDNS_LOAD_BALANCER_TYPE_GATEWAY;
    while (type && !cdns_equal(text_of(balancer, "type"), names[type]))
        type--;
    return type;
}

clouddns_scheme clouddns_balancer_scheme(const clouddns_balancer *balancer)
{
    const char *scheme = text_of(balancer, "scheme");
    return cdns_equal(scheme, "internal")          ? CLOUDDNS_SCHEME_INTERNAL
           : cdns_equal(scheme, "internet-facing") ? CLOUDDNS_SCHEME_INTERNET_FACING
                                                   : CLOUDDNS_SCHEME_UNKNOWN;
}

clouddns_address_type clouddns_balancer_address_type(const clouddns_balancer *balancer)
{
    return cdns_address_type_parse(text_of(balancer, "address_type"));
}

const char *clouddns_balancer_name(const clouddns_balancer *balancer)
{
    return text_of(balancer, "name");
}

const char *clouddns_balancer_region(const clouddns_balancer *balancer)
{
    return text_of(balancer, "region");
}

const char *clouddns_balancer_arn(const clouddns_balancer *balancer)
{
    return text_of(balancer, "arn");
}

const char *clouddns_balancer_host(const clouddns_balancer *balancer)
{
    return text_of(balancer, "host");
}

const char *clouddns_balancer_alias_zone(const clouddns_balancer *balancer)
{
    return text_of(balancer, "alias_zone");
}

const char *clouddns_balancer_vpc(const clouddns_balancer *balancer)
{
    return text_of(balancer, "vpc");
}

size_t clouddns_balancer_availability_zone_count(const clouddns_balancer *balancer)
{
    return cdns_settings_count(attributes_of(balancer), "zone");
}

const char *clouddns_balancer_availability_zone(const clouddns_balancer *balancer, size_t index)
{
    return cdns_settings_nth(attributes_of(balancer), "zone", index);
}

size_t clouddns_balancer_subnet_count(const clouddns_balancer *balancer)
{
    return cdns_settings_count(attributes_of(balancer), "subnet");
}

const char *clouddns_balancer_subnet(const clouddns_balancer *balancer, size_t index)
{
    return cdns_settings_nth(attributes_of(balancer), "subnet", index);
}

/* If gcc merged it with the function that it calls, the ABI check would find no types for it. */
#if __has_attribute(no_icf)
__attribute__((no_icf))
#endif
const char *
clouddns_member_id(const clouddns_member *member)
{
    return clouddns_part_id((const clouddns_part *)member);
}

const char *clouddns_member_balancer(const clouddns_member *member)
{
    return text_of(member, "balancer");
}

const char *clouddns_member_availability_zone(const clouddns_member *member)
{
    return text_of(member, "zone");
}

const char *clouddns_member_state(const clouddns_member *member)
{
    return text_of(member, "state");
}

/* A classic load balancer has its own word. */
bool clouddns_member_is_healthy(const clouddns_member *member)
{
    const char *state = text_of(member, "state");
    return cdns_equal(state, "healthy") || cdns_equal(state, "InService");
}
