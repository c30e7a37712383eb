#include "loadbalancer/balancers.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/settings.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define LOWER_WORD "abcdefghijklmnopqrstuvwxyz0123456789-"

enum {
    FILE_LIMIT = 64 << 20
};

void cdns_part_builder_put(cdns_part_builder *builder, const char *key, const char *value)
{
    if (value && *value)
        cdns_list_push(&builder->attributes,
                       cdns_arena_printf(&builder->arena, "%s=%s", key, value));
}

clouddns_status cdns_part_builder_finish(cdns_part_builder *builder, clouddns_backends *into,
                                         const char *kind, const char *id, clouddns_error **err)
{
    clouddns_status status;
    if (builder->arena.failed || builder->attributes.failed)
        status = cdns_no_memory(err);
    else if (!id || !*id)
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "a %s is not fully described", kind);
    else
        status =
            clouddns_backends_add(into, kind, id, cdns_list_strings(&builder->attributes), err);
    cdns_list_free(&builder->attributes);
    cdns_arena_free(&builder->arena);
    *builder = (cdns_part_builder){0};
    return status;
}

const char *cdns_part_get(const clouddns_part *part, const char *key)
{
    return cdns_settings_get(part->attributes, key);
}

bool cdns_part_is(const clouddns_part *part, const char *kind, const char *key, const char *value)
{
    return cdns_equal(part->kind, kind) && cdns_equal(cdns_part_get(part, key), value);
}

/* The region becomes part of a host name that receives signed requests, so it must be a plain word.
 */
static bool parse_region(cdns_balancer_reference *out, const char *text, size_t length)
{
    if (!length || length >= sizeof out->region || strspn(text, LOWER_WORD) < length)
        return false;
    snprintf(out->region, sizeof out->region, "%.*s", (int)length, text);
    return true;
}

static bool parse_arn(cdns_balancer_reference *out, const char *text)
{
    static const char service[] = ":elasticloadbalancing:";
    const char *region = strstr(text, service);
    region = region ? region + sizeof service - 1 : NULL;
    return region && strstr(region, ":loadbalancer/") &&
           parse_region(out, region, strcspn(region, ":")) &&
           (size_t)snprintf(out->arn, sizeof out->arn, "%s", text) < sizeof out->arn;
}

/* NAME.REGION.elb.amazonaws.com, or NAME.elb.REGION.amazonaws.com for a network load balancer. */
static bool parse_host(cdns_balancer_reference *out, const char *text)
{
    char lower[sizeof out->host] = {0};
    size_t length = strlen(text);
    if (length >= sizeof lower)
        return false;
    for (size_t i = 0; i < length - (text[length - 1] == '.'); i++)
        lower[i] = cdns_lower(text[i]);
    const char *host = cdns_after(lower, "dualstack.");
    snprintf(out->host, sizeof out->host, "%s", host ? host : lower);
    const char *rest = strchr(out->host, '.');
    if (!rest || !strstr(rest, ".elb."))
        return false;
    const char *region = cdns_after(rest, ".elb.") ? rest + 5 : rest + 1;
    return parse_region(out, region, strcspn(region, "."));
}

static bool parse_name(cdns_balancer_reference *out, const char *text)
{
    size_t length = strspn(text, LOWER_WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    snprintf(out->name, sizeof out->name, "%s", text);
    return length && length < sizeof out->name && !text[length];
}

clouddns_status cdns_balancer_reference_parse(const char *text, cdns_balancer_reference *out,
                                              clouddns_error **err)
{
    *out = (cdns_balancer_reference){0};
    const char *rest = cdns_after(text, "elb://");
    rest = rest ? rest : text;
    const char *slash = cdns_after(rest, "arn:") ? NULL : strchr(rest, '/');
    bool ok = !slash || parse_region(out, rest, (size_t)(slash - rest));
    rest = slash ? slash + 1 : rest;
    if (ok && cdns_after(rest, "arn:"))
        ok = parse_arn(out, rest);
    else if (ok)
        ok = strchr(rest, '.') ? parse_host(out, rest) : parse_name(out, rest);
    if (!ok)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "\"%s\" is not elb://REGION/NAME, or a load balancer's ARN or host name",
                         text);
    return CLOUDDNS_OK;
}

bool cdns_balancer_matches(const clouddns_part *balancer, const cdns_balancer_reference *reference)
{
    const char *name = cdns_part_get(balancer, "name");
    const char *host = cdns_part_get(balancer, "host");
    if (!name)
        return false;
    if (*reference->host)
        return host && cdns_equal_nocase(host, reference->host);
    if (*reference->region && !cdns_equal(cdns_part_get(balancer, "region"), reference->region))
        return false;
    if (*reference->name)
        return cdns_equal_nocase(name, reference->name);
    /* The classic API returns no ARN, but the ARN that IAM uses ends in the name. */
    const char *arn = cdns_part_get(balancer, "arn");
    if (arn)
        return cdns_equal(arn, reference->arn);
    const char *account = cdns_part_get(balancer, "account");
    return cdns_equal(strchr(reference->arn, '/') + 1, name) &&
           (!account || cdns_after(cdns_after(strstr(reference->arn, account), account), ":"));
}

static void put_all(cdns_part_builder *builder, const char *key, const json_t *list,
                    const char *member)
{
    const json_t *item;
    size_t i;
    json_array_foreach (list, i, item)
        cdns_part_builder_put(builder, key,
                              member ? cdns_json_text(item, member) : json_string_value(item));
}

/* As `address=SUBNET/FIELD=VALUE`, the fields that SetSubnets must be given again. */
static void put_addresses(cdns_part_builder *builder, const json_t *zone, bool internal)
{
    const char *subnet = cdns_json_text(zone, "SubnetId");
    const json_t *address = json_array_get(json_object_get(zone, "LoadBalancerAddresses"), 0);
    const json_t *prefix = json_array_get(json_object_get(zone, "SourceNatIpv6Prefixes"), 0);
    const char *fields[][2] = {
        {"AllocationId", cdns_json_text(address, "AllocationId")},
        {"PrivateIPv4Address", internal ? cdns_json_text(address, "PrivateIPv4Address") : NULL},
        {"IPv6Address", cdns_json_text(address, "IPv6Address")},
        {"SourceNatIpv6Prefix", json_string_value(prefix)},
    };
    for (size_t i = 0; subnet && i < CDNS_COUNT(fields); i++)
        if (fields[i][1] && *fields[i][1])
            cdns_part_builder_put(
                builder, "address",
                cdns_arena_printf(&builder->arena, "%s/%s=%s", subnet, fields[i][0], fields[i][1]));
}

/* A classic load balancer's account appears only as the owner of its security group. */
static const char *account_of(const json_t *tree)
{
    const char *owner = cdns_json_text(json_object_get(tree, "SourceSecurityGroup"), "OwnerAlias");
    return owner && !owner[strspn(owner, DIGITS)] ? owner : NULL;
}

/* For a listing without LoadBalancerName: the name from an ARN (.../[TYPE/]NAME[/ID]) or from a
 * host name ([internal-]NAME-ID....). NULL if neither has it. */
static const char *derive_name(const char *arn, const char *host, cdns_arena *arena)
{
    const char *path = arn ? strchr(arn, '/') : NULL;
    if (path) {
        const char *second = strchr(path + 1, '/');
        const char *name = (second ? second : path) + 1;
        return cdns_arena_strndup(arena, name, strcspn(name, "/"));
    }
    if (!host)
        return NULL;
    const char *name = cdns_after(host, "internal-");
    name = name ? name : host;
    size_t length = strcspn(name, ".");
    while (length && name[length] != '-')
        length--;
    return length ? cdns_arena_strndup(arena, name, length) : NULL;
}

/* For a listing from a file: the region from the ARN, the host name or the first zone. */
static const char *derive_region(const char *reference, const json_t *zones, cdns_arena *arena)
{
    cdns_balancer_reference parsed;
    if (reference && !cdns_balancer_reference_parse(reference, &parsed, NULL) && *parsed.region)
        return cdns_arena_strdup(arena, parsed.region);
    const json_t *first = json_array_get(zones, 0);
    const char *zone =
        json_is_string(first) ? json_string_value(first) : cdns_json_text(first, "ZoneName");
    size_t letters = zone ? strcspn(zone, DIGITS) : 0;
    size_t digits = zone ? strspn(zone + letters, DIGITS) : 0;
    return digits ? cdns_arena_strndup(arena, zone, letters + digits) : NULL;
}

static clouddns_status add_balancer(clouddns_backends *into, const json_t *tree, bool classic,
                                    const char *region, clouddns_error **err)
{
    const char *name = cdns_json_text(tree, "LoadBalancerName");
    const char *host = cdns_json_text(tree, "DNSName");
    const char *arn = cdns_json_text(tree, "LoadBalancerArn");
    const char *scheme = cdns_json_text(tree, "Scheme");
    const json_t *zones = json_object_get(tree, "AvailabilityZones");
    cdns_part_builder builder = {0};
    name = name ? name : derive_name(arn, host, &builder.arena);
    region = region ? region : derive_region(arn ? arn : host, zones, &builder.arena);
    if (!region) {
        bool failed = builder.arena.failed;
        cdns_arena_free(&builder.arena);
        return failed ? cdns_no_memory(err)
                      : cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                                  "a load balancer has no LoadBalancerArn, DNSName or "
                                  "AvailabilityZones that names its region");
    }
    cdns_part_builder_put(&builder, "name", name);
    cdns_part_builder_put(&builder, "region", region);
    cdns_part_builder_put(&builder, "type", classic ? "classic" : cdns_json_text(tree, "Type"));
    cdns_part_builder_put(&builder, "arn", arn);
    cdns_part_builder_put(&builder, "account", account_of(tree));
    cdns_part_builder_put(&builder, "host", host);
    cdns_part_builder_put(
        &builder, "alias_zone",
        cdns_json_text(tree, classic ? "CanonicalHostedZoneNameID" : "CanonicalHostedZoneId"));
    cdns_part_builder_put(&builder, "scheme", scheme);
    cdns_part_builder_put(&builder, "address_type",
                          classic ? "ipv4" : cdns_json_text(tree, "IpAddressType"));
    cdns_part_builder_put(&builder, "source_nat",
                          cdns_json_text(tree, "EnablePrefixForIpv6SourceNat"));
    cdns_part_builder_put(&builder, "vpc", cdns_json_text(tree, classic ? "VPCId" : "VpcId"));
    put_all(&builder, "zone", zones, classic ? NULL : "ZoneName");
    put_all(&builder, "subnet", classic ? json_object_get(tree, "Subnets") : zones,
            classic ? NULL : "SubnetId");
    put_all(&builder, "instance", json_object_get(tree, "Instances"), "InstanceId");
    for (size_t i = 0; i < json_array_size(zones); i++)
        put_addresses(&builder, json_array_get(zones, i), cdns_equal(scheme, "internal"));
    /* The id of one with no name is no valid reference, so no step can reach another one. */
    const char *id =
        name ? cdns_arena_printf(&builder.arena, "elb://%s/%s", region, name)
             : cdns_arena_printf(&builder.arena, "load balancer %zu", into->parts.count + 1);
    return cdns_part_builder_finish(&builder, into, "balancer", id, err);
}

clouddns_status cdns_balancers_add(clouddns_backends *into, const json_t *response,
                                   const char *region, clouddns_error **err)
{
    const json_t *classic = json_object_get(response, "LoadBalancerDescriptions");
    const json_t *list = classic ? classic : json_object_get(response, "LoadBalancers");
    if (!json_is_array(list) && !json_is_string(list))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "expected a list of LoadBalancerDescriptions or LoadBalancers");
    for (size_t i = 0; i < json_array_size(list); i++)
        CDNS_TRY(add_balancer(into, json_array_get(list, i), classic != NULL, region, err));
    return CLOUDDNS_OK;
}

static clouddns_status add_matching(clouddns_backends *into, const clouddns_backends *all,
                                    clouddns_error **err)
{
    cdns_balancer_reference reference;
    bool filtered = *into->reference != '\0';
    if (filtered)
        CDNS_TRY(cdns_balancer_reference_parse(into->reference, &reference, err));
    size_t before = into->parts.count;
    CDNS_EACH (const clouddns_part, part, &all->parts)
        if (!filtered || cdns_balancer_matches(part, &reference))
            CDNS_TRY(clouddns_backends_add(into, part->kind, part->id, part->attributes, err));
    if (into->parts.count == before)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "it contains no load balancer%s%s",
                         filtered ? " " : "", into->reference);
    return CLOUDDNS_OK;
}

clouddns_status cdns_balancers_parse(clouddns_backends *into, const char *bytes, size_t length,
                                     const char *file, clouddns_error **err)
{
    json_t *tree = NULL;
    CDNS_TRY(cdns_json_parse(bytes, length, file, CLOUDDNS_ERR_INPUT, &tree, err));
    clouddns_backends *all = NULL;
    clouddns_error *cause = NULL;
    clouddns_status status = clouddns_backends_new("", NULL, &all, &cause);
    if (!status)
        status = cdns_balancers_add(all, tree, NULL, &cause);
    if (!status)
        status = add_matching(into, all, &cause);
    clouddns_backends_free(all);
    json_decref(tree);
    cdns_error_prefix(&cause, "%s", file);
    return cdns_error_pass(err, status == CLOUDDNS_ERR_PROTOCOL ? CLOUDDNS_ERR_INPUT : status,
                           cause);
}

clouddns_status clouddns_backends_read_balancers(clouddns_backends *backends,
                                                 clouddns_context *context, const char *path,
                                                 clouddns_error **err)
{
    CDNS_REQUIRE(backends, err);
    CDNS_REQUIRE(path, err);
    bool piped = cdns_equal(path, "-");
    const char *name = piped ? "standard input" : path;
    cdns_buf text = {0};
    clouddns_error *cause = NULL;
    clouddns_status status =
        piped ? cdns_file_read_descriptor(context, STDIN_FILENO, name, FILE_LIMIT, &text, &cause)
              : cdns_file_read(path, FILE_LIMIT, &text, &cause);
    if (!status)
        status = cdns_text_decode(&text, name, &cause);
    if (!status)
        status = cdns_balancers_parse(backends, cdns_buf_text(&text), text.length, name, &cause);
    cdns_buf_free(&text);
    return cdns_error_pass(err, status == CLOUDDNS_ERR_NOT_FOUND ? CLOUDDNS_ERR_INPUT : status,
                           cause);
}
