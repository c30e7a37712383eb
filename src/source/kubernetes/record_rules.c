#include "source/kubernetes/record_rules.h"

#include <inttypes.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/endpoint.h"
#include "source/kubernetes/network.h"

/* The endpoint that the rules are working on. Of two settings with one key, the later counts. */
typedef struct {
    const char *name;
    cdns_list *targets;
    cdns_list *settings;
    bool points_to_host; /* its targets are addresses or host names */
} draft;

typedef struct {
    const char *reverse_name;
    const char *name;
    const char *ttl; /* may be NULL */
} ptr_record;

static const char *setting(const draft *record, const char *key)
{
    return cdns_settings_get(cdns_list_strings(record->settings), key);
}

static cdns_list *copy_of(cdns_converter *converter, const cdns_list *texts)
{
    cdns_list *copy = cdns_converter_list(converter);
    for (size_t i = 0, count = texts->count; i < count; i++)
        cdns_list_push(copy, cdns_list_at(texts, i));
    return copy;
}

static void use_default_targets(cdns_converter *converter, draft *record)
{
    const cdns_source_options *options = converter->options;
    bool applies = record->targets->count ? options->force_default_targets
                                          : converter->kind->takes_default_targets;
    if (!applies || !options->default_targets.count || !record->points_to_host)
        return;
    record->targets = copy_of(converter, &options->default_targets);
    cdns_list_push(record->settings, "type=");
}

static void add_nat64_targets(cdns_converter *converter, draft *record)
{
    const cdns_list *networks = &converter->options->nat64_networks;
    size_t count = networks->count && record->points_to_host ? record->targets->count : 0;
    for (size_t i = 0; i < count; i++) {
        cdns_ip ip;
        if (!cdns_ip_parse(record->targets->items[i], &ip) || !cdns_networks_contain(networks, &ip))
            continue;
        cdns_add_text(record->targets,
                      cdns_converter_printf(converter, "%u.%u.%u.%u", ip.bytes[12], ip.bytes[13],
                                            ip.bytes[14], ip.bytes[15]));
        cdns_list_push(record->settings, "type=");
    }
}

static bool passes_filters(const cdns_source_options *options, const char *target)
{
    cdns_ip ip;
    if (!cdns_ip_parse(target, &ip))
        return !options->target_networks.count;
    return (!options->target_networks.count ||
            cdns_networks_contain(&options->target_networks, &ip)) &&
           !cdns_networks_contain(&options->excluded_networks, &ip);
}

/* False if it had targets, and none is left. */
static bool filter_targets(const cdns_source_options *options, draft *record)
{
    if (!record->targets->count ||
        (!options->target_networks.count && !options->excluded_networks.count) ||
        (!record->points_to_host && !options->external_dns))
        return true;
    size_t kept = 0;
    CDNS_EACH (char, target, record->targets)
        if (passes_filters(options, target))
            record->targets->items[kept++] = target;
    cdns_list_truncate(record->targets, kept);
    return kept;
}

static bool has_host_target(const draft *record)
{
    const char *first = record->points_to_host ? cdns_list_at(record->targets, 0) : NULL;
    return first && cdns_target_kind_of(first) == CDNS_TARGET_HOST;
}

static void choose_alias(cdns_converter *converter, draft *record)
{
    const cdns_source_options *options = converter->options;
    if (converter->alias_type)
        cdns_list_push(record->settings,
                       cdns_converter_printf(converter, "type=%s", converter->alias_type));
    if (options->prefer_alias && !setting(record, "alias"))
        cdns_list_push(record->settings, "alias=true");
    if (options->aws_prefer_cname && !setting(record, "alias") &&
        !cdns_type_is_address(cdns_type_parse(setting(record, "type"))))
        cdns_list_push(record->settings, "alias=false");
    if (!options->aws_evaluate_target_health && !setting(record, "evaluate_health"))
        cdns_list_push(record->settings, "evaluate_health=false");
}

/* A TTL that cannot be read stays, so that the endpoint is invalid. */
static void choose_ttl(cdns_converter *converter, draft *record)
{
    const cdns_source_options *options = converter->options;
    const char *given = setting(record, "ttl");
    uint64_t milliseconds = options->default_ttl * 1000;
    if (given && !cdns_parse_duration(given, &milliseconds))
        return;
    bool too_low = milliseconds / 1000 < options->lowest_ttl;
    if (too_low || (!given && options->default_ttl))
        cdns_list_push(record->settings,
                       cdns_converter_printf(converter, "ttl=%" PRIu64,
                                             too_low ? options->lowest_ttl : options->default_ttl));
}

static const char *reverse_name(cdns_converter *converter, const cdns_ip *ip)
{
    static const char digits[] = "0123456789abcdef";
    const unsigned char *bytes = ip->bytes;
    if (ip->size == 4)
        return cdns_converter_printf(converter, "%u.%u.%u.%u.in-addr.arpa", bytes[3], bytes[2],
                                     bytes[1], bytes[0]);
    char nibbles[sizeof ip->bytes * 4 + 1] = "";
    char *end = nibbles;
    for (size_t i = ip->size; i-- > 0; end += 4)
        memcpy(end, (char[]){digits[bytes[i] & 15], '.', digits[bytes[i] >> 4], '.'}, 4);
    return cdns_converter_printf(converter, "%sip6.arpa", nibbles);
}

static void note_ptr_records(cdns_converter *converter, const draft *record)
{
    if (!converter->wants_ptr || !record->points_to_host || *record->name == '*')
        return;
    if (!converter->ptr_records)
        converter->ptr_records = cdns_converter_list(converter);
    /* The reverse names of a pending endpoint are unknown, and its PTR records must stay too. */
    if (!record->targets->count)
        cdns_converter_add_endpoint(converter, "", record->targets, cdns_converter_list(converter));
    for (size_t i = 0, count = record->targets->count; i < count; i++) {
        cdns_ip ip;
        if (!cdns_ip_parse(record->targets->items[i], &ip))
            continue;
        ptr_record ptr = {reverse_name(converter, &ip), record->name, setting(record, "ttl")};
        cdns_list_push(converter->ptr_records,
                       cdns_arena_copy(&converter->scratch, &ptr, sizeof ptr));
    }
}

void cdns_add_record(cdns_converter *converter, const char *name, const cdns_list *targets,
                     const cdns_list *settings)
{
    const cdns_source_options *options = converter->options;
    draft record = {name, copy_of(converter, targets), copy_of(converter, settings)};
    const char *type_name = setting(&record, "type");
    cdns_type type = cdns_type_parse(type_name);
    record.points_to_host = !type_name || (type != CDNS_OTHER && cdns_type_points_to_host(type));
    if (record.targets == &converter->spare || record.settings == &converter->spare)
        return;
    if (!converter->error) {
        use_default_targets(converter, &record);
        add_nat64_targets(converter, &record);
        if (!filter_targets(options, &record))
            return;
        if (has_host_target(&record))
            choose_alias(converter, &record);
        choose_ttl(converter, &record);
        note_ptr_records(converter, &record);
    }
    cdns_converter_add_endpoint(converter, name, record.targets, record.settings);
}

static int compare_ptr_records(const void *left, const void *right)
{
    const ptr_record *a = *(const ptr_record *const *)left;
    const ptr_record *b = *(const ptr_record *const *)right;
    int order = strcmp(a->reverse_name, b->reverse_name);
    return order ? order : strcmp(a->name, b->name);
}

void cdns_add_ptr_records(cdns_converter *converter)
{
    cdns_list *records = converter->ptr_records;
    if (!records || converter->lists.failed)
        return;
    cdns_list_sort(records, compare_ptr_records);
    for (size_t i = 0; i < records->count && !converter->lists.failed;) {
        const ptr_record *first = records->items[i];
        cdns_list *names = cdns_converter_list(converter);
        cdns_list *settings = cdns_converter_list(converter);
        for (const ptr_record *each; (each = cdns_list_at(records, i)) &&
                                     cdns_equal(each->reverse_name, first->reverse_name);
             i++)
            cdns_list_push(names, each->name);
        cdns_list_push(settings, "type=PTR");
        if (first->ttl)
            cdns_list_push(settings, cdns_converter_printf(converter, "ttl=%s", first->ttl));
        cdns_converter_add_endpoint(converter, first->reverse_name, names, settings);
    }
}
