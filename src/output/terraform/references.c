/* Targets that are attributes of Terraform's own resources. The planner gets a placeholder for
 * each:
 * "$" and the reference, or "$:" for an IPv6 address. No real address or name starts so. */
#include "output/terraform/references.h"

#include "base/text.h"

typedef enum {
    HOLDS_ANYTHING,
    HOLDS_IPV4,
    HOLDS_HOST
} content;

/* A NULL resource stands for any. The first that fits counts. */
static const struct known_attribute {
    const char *resource;
    const char *attribute;
    content holds;
    const char *alias_zone; /* the attribute with its zone id */
} known_attributes[] = {
    {"aws_lb", "dns_name", HOLDS_HOST, "zone_id"},
    {"aws_alb", "dns_name", HOLDS_HOST, "zone_id"},
    {"aws_elb", "dns_name", HOLDS_HOST, "zone_id"},
    {"aws_globalaccelerator_accelerator", "dns_name", HOLDS_HOST, "hosted_zone_id"},
    {"aws_cloudfront_distribution", "domain_name", HOLDS_HOST, "hosted_zone_id"},
    {"google_compute_address", "address", HOLDS_IPV4},
    {"google_compute_global_address", "address", HOLDS_IPV4},
    {NULL, "dns_name", HOLDS_HOST},
    {NULL, "domain_name", HOLDS_HOST},
    {NULL, "fqdn", HOLDS_HOST},
    {NULL, "hostname", HOLDS_HOST},
    {NULL, "private_dns", HOLDS_HOST},
    {NULL, "public_dns", HOLDS_HOST},
    {NULL, "ip_address", HOLDS_IPV4},
    {NULL, "nat_ip", HOLDS_IPV4},
    {NULL, "network_ip", HOLDS_IPV4},
    {NULL, "private_ip", HOLDS_IPV4},
    {NULL, "public_ip", HOLDS_IPV4},
    {NULL, NULL, HOLDS_ANYTHING},
};

static const char *skip_word(const char *text, const char *punctuation)
{
    while (cdns_is_alnum(*text) || (*text && strchr(punctuation, *text)))
        text++;
    return text;
}

/* [0] or ["key"]; NULL if it is neither. */
static const char *skip_index(const char *text)
{
    bool keyed = text[1] == '"';
    const char *start = text + 1 + keyed;
    const char *end = keyed ? skip_word(start, "_-./") : start + strspn(start, "0123456789");
    return end > start ? cdns_after(end, keyed ? "\"]" : "]") : NULL;
}

bool cdns_tf_is_reference(const char *text)
{
    size_t least = cdns_after(text, "data.")                                ? 4
                   : cdns_after(text, "var.") || cdns_after(text, "local.") ? 2
                                                                            : 3;
    for (size_t words = 1;; words++, text++) {
        if (cdns_is_digit(*text) || (!cdns_is_alnum(*text) && *text != '_'))
            return false;
        text = skip_word(text, "_-");
        while (text && *text == '[' && words > 1)
            text = skip_index(text);
        if (!text || *text != '.')
            return text && !*text && words >= least;
    }
}

static const struct known_attribute *attribute_of(const char *reference)
{
    const char *resource = cdns_after(reference, "data.");
    resource = resource ? resource : reference;
    const struct known_attribute *known = known_attributes;
    for (; known->attribute; known++)
        if ((!known->resource || cdns_after(cdns_after(resource, known->resource), ".")) &&
            cdns_equal(strrchr(reference, '.') + 1, known->attribute))
            break;
    return known;
}

static void set_host_placeholder(clouddns_lookup *lookup, const char *reference,
                                 const char *zone_attribute)
{
    lookup->host = cdns_arena_printf(&lookup->arena, "$%s", reference);
    if (zone_attribute)
        lookup->alias_zone = cdns_arena_printf(&lookup->arena, "$%.*s.%s",
                                               (int)(strrchr(reference, '.') - reference),
                                               reference, zone_attribute);
}

static void add_address_placeholder(clouddns_lookup *lookup, const char *reference, bool ipv6)
{
    cdns_address address = {cdns_arena_printf(&lookup->arena, "$%s%s", ipv6 ? ":" : "", reference)};
    lookup->arena.failed |= !cdns_list_push(
        &lookup->addresses, cdns_arena_copy(&lookup->arena, &address, sizeof address));
}

/* Returns the target under which the planner finds the placeholder; NULL if memory ran out. */
static const char *add_placeholder(cdns_tf *work, const char *reference, cdns_type type)
{
    const char *key = cdns_arena_printf(&work->cycle.arena, CDNS_TERRAFORM_SCHEME "%s/%s",
                                        cdns_type_name(type), reference);
    if (!key || cdns_table_get(&work->cycle.lookups, key))
        return key;
    clouddns_lookup *lookup = cdns_lookup_new(key);
    if (lookup && type == CDNS_CNAME)
        set_host_placeholder(lookup, reference, attribute_of(reference)->alias_zone);
    else if (lookup)
        add_address_placeholder(lookup, reference, type == CDNS_AAAA);
    if (lookup && !lookup->arena.failed && cdns_list_push(&work->placeholders, lookup))
        return cdns_table_put(&work->cycle.lookups, lookup) ? key : NULL;
    clouddns_lookup_free(lookup);
    return NULL;
}

/* A, AAAA, or CNAME for any host name; CDNS_OTHER if it is unknown. */
static cdns_type type_of(const char *reference, const cdns_endpoint_options *options)
{
    content holds = attribute_of(reference)->holds;
    if (holds == HOLDS_HOST || options->alias_wanted ||
        cdns_attribute_of(options->attributes, CDNS_ALIAS_ZONE))
        return CDNS_CNAME;
    return options->type == CDNS_OTHER && holds == HOLDS_IPV4 ? CDNS_A : options->type;
}

/* Returns NULL, or what is wrong with the reference. */
static const char *add_reference(cdns_tf *work, const cdns_endpoint_options *options,
                                 const char *reference, cdns_list *targets, cdns_list *settings)
{
    cdns_arena *arena = &work->cycle.arena;
    /* Else whoever may annotate an object could publish any value in Terraform's state. */
    if (!cdns_equal(options->source, CDNS_FILE_SOURCE))
        return "only an endpoint file may refer to Terraform's resources";
    if (!cdns_tf_is_reference(reference))
        return cdns_arena_printf(
            arena, "\"%.300s\" is not a reference to an attribute, such as aws_lb.api.dns_name",
            reference);
    cdns_type type = type_of(reference, options);
    if (type == CDNS_OTHER)
        return cdns_arena_printf(
            arena, "the type of %.300s is unknown; give the type A, AAAA or CNAME", reference);
    /* CloudFront's health cannot be evaluated. */
    if (type == CDNS_CNAME && strstr(reference, "aws_cloudfront_distribution."))
        cdns_list_push(settings, "evaluate_health=false");
    cdns_list_push(targets, add_placeholder(work, reference, type));
    return NULL;
}

static clouddns_status copy_endpoint(cdns_tf *work, const clouddns_endpoint *endpoint,
                                     cdns_list *targets, cdns_list *settings, clouddns_error **err)
{
    cdns_arena *arena = &work->cycle.arena;
    cdns_endpoint_list_settings(endpoint, arena, settings);
    cdns_list_push(settings, cdns_arena_printf(arena, "line=%u", (unsigned)endpoint->line));
    CDNS_EACH_PACKED (target, cdns_endpoint_targets(endpoint)) {
        const char *reference = endpoint->kinds & CDNS_TARGET_REFERENCE
                                    ? cdns_after(target, CDNS_TERRAFORM_SCHEME)
                                    : NULL;
        const char *error =
            reference ? add_reference(work, endpoint->options, reference, targets, settings) : NULL;
        if (error)
            cdns_list_push(settings, cdns_arena_printf(arena, "invalid=%s", error));
        if (!reference)
            cdns_list_push(targets, target);
    }
    if (arena->failed || targets->failed || settings->failed)
        return cdns_no_memory(err);
    return clouddns_endpoints_add(work->wanted, endpoint->name, cdns_list_strings(targets),
                                  cdns_list_strings(settings), err);
}

clouddns_status cdns_tf_copy_endpoints(cdns_tf *work, clouddns_error **err)
{
    const clouddns_endpoints *given = work->cycle.request.endpoints;
    CDNS_TRY(clouddns_endpoints_new(&work->wanted, err));
    CDNS_EACH (const clouddns_problem, problem, &given->problems.list)
        cdns_problems_add_copy(&work->cycle.plan->problems, problem);
    cdns_list targets = {0};
    cdns_list settings = {0};
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; !status && i < given->all.count; i++) {
        cdns_list_truncate(&targets, 0);
        cdns_list_truncate(&settings, 0);
        status = copy_endpoint(work, given->all.items[i], &targets, &settings, err);
    }
    cdns_list_free(&targets);
    cdns_list_free(&settings);
    return status;
}

const char *cdns_tf_reference_in(const clouddns_record *set, const char *value)
{
    const char *reference = cdns_type_class(set->type) == CDNS_A ? cdns_after(value, "$") : NULL;
    return reference && *reference == ':' ? reference + 1 : reference;
}
