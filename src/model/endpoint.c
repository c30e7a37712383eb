#include "model/endpoint.h"

#include "base/digest.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/properties.h"
#include "model/txt.h"

enum {
    MAX_KIND_LENGTH = 63,
    TAG_DIGEST_LENGTH = 13,
    MAX_RDATA_BYTES = 60000
};

const char *const cdns_endpoint_keys[] = {CDNS_ENDPOINT_ATTRIBUTE_KEYS,
                                          "type",
                                          "ttl",
                                          "visibility",
                                          "zone_id",
                                          "alias",
                                          "source",
                                          "file",
                                          "line",
                                          "pending",
                                          "invalid",
                                          "strings",
                                          "dual_stack",
                                          "property",
                                          "shared",
                                          NULL};

bool cdns_source_is_valid(const char *source)
{
    size_t kind =
        strspn(source, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    return cdns_equal(source, CDNS_FILE_SOURCE) ||
           (kind > 0 && kind <= MAX_KIND_LENGTH && source[kind] == '/' && source[kind + 1]);
}

void cdns_source_tag(const char *source, char out[CDNS_TAG_SIZE])
{
    size_t kind = strcspn(source, "/");
    memcpy(out, source, kind + 1);
    if (source[kind])
        cdns_digest(source, strlen(source), TAG_DIGEST_LENGTH, out + kind + 1);
}

bool cdns_sources_share_group(const char *a, const char *b)
{
    if (cdns_equal(a, b))
        return true;
    a = cdns_after(strchr(a, '/'), "/");
    b = cdns_after(strchr(b, '/'), "/");
    const char *end = a && b ? strchr(a, '/') : NULL;
    return end && strncmp(a, b, (size_t)(end - a) + 1) == 0;
}

bool cdns_source_has_kind(const char *source, const char *kind)
{
    const char *rest = cdns_after(source, kind);
    return rest && (!*rest || *rest == '/');
}

/* Each of these returns NULL or an error, and leaves the default in place of a bad value. */

static const char *parse_ttl(cdns_endpoint_options *options, const char *text, cdns_arena *arena)
{
    uint64_t milliseconds;
    if (!text)
        return NULL;
    if (!cdns_parse_duration(text, &milliseconds) || milliseconds % 1000 ||
        milliseconds / 1000 > INT32_MAX)
        return cdns_arena_printf(
            arena, "the TTL \"%s\" is not 0 to 2147483647 whole seconds, or a duration such as 5m",
            text);
    options->ttl = (uint32_t)(milliseconds / 1000);
    options->ttl_text = cdns_arena_printf(arena, "%u", (unsigned)options->ttl);
    return NULL;
}

static const char *unknown_type(const char *type, cdns_arena *arena)
{
    cdns_buf known = {0};
    cdns_type_list("and", &known);
    const char *error =
        cdns_arena_printf(arena, "the type \"%s\" is none of %s", type, cdns_buf_text(&known));
    arena->failed |= known.failed;
    cdns_buf_free(&known);
    return error;
}

static const char *parse_type(cdns_endpoint_options *options, const char *type, const char *alias,
                              cdns_arena *arena)
{
    options->type = cdns_type_parse(type);
    options->has_unknown_type = type && *type && options->type == CDNS_OTHER;
    if (options->has_unknown_type)
        return unknown_type(type, arena);
    if (alias && !cdns_parse_bool(alias, &options->alias_wanted))
        return cdns_arena_printf(arena, "alias is \"%s\"; use true or false", alias);
    options->alias_refused = alias && !options->alias_wanted;
    if (options->type == CDNS_CNAME && options->alias_wanted)
        options->type = CDNS_OTHER;
    if (options->alias_wanted && !cdns_type_points_to_host(options->type))
        return "only an A or AAAA record can be an alias";
    return NULL;
}

static const char *parse_visibility(cdns_endpoint_options *options, const char *text,
                                    cdns_arena *arena)
{
    if (cdns_equal_nocase(text, "public"))
        options->visibility = CLOUDDNS_VISIBILITY_PUBLIC;
    else if (cdns_equal_nocase(text, "private"))
        options->visibility = CLOUDDNS_VISIBILITY_PRIVATE;
    else if (text)
        return cdns_arena_printf(arena, "visibility is \"%s\"; use public or private", text);
    return NULL;
}

static const char *parse_switch(const char *const *settings, const char *key, bool *out,
                                cdns_arena *arena)
{
    const char *text = cdns_settings_get(settings, key);
    if (text && !cdns_parse_bool(text, out))
        return cdns_arena_printf(arena, "%s is \"%s\"; use true or false", key, text);
    return NULL;
}

static const char *parse_strings(cdns_endpoint_options *options, const char *const *settings,
                                 cdns_arena *arena)
{
    cdns_buf values = {0};
    const char *error = NULL;
    for (; !error && settings && *settings; settings++) {
        const char *value = cdns_setting_value(*settings, "strings");
        if (!value)
            continue;
        const char *why = options->type == CDNS_TXT ? cdns_txt_normalize(value, &values)
                                                    : "only a TXT record has strings";
        cdns_buf_add_char(&values, '\0');
        if (why)
            error = cdns_arena_printf(arena, "the strings %.300s are wrong: %s", value, why);
    }
    cdns_packed sorted = cdns_packed_sort(&values);
    sorted.bytes =
        sorted.count && !error ? cdns_arena_copy(arena, sorted.bytes, sorted.size) : NULL;
    options->strings = sorted.bytes ? sorted : (cdns_packed){"", 0, 0};
    arena->failed |= values.failed;
    cdns_buf_free(&values);
    return error;
}

static const char *keep(const char *const *settings, const char *key, cdns_arena *arena)
{
    return cdns_arena_strdup(arena, cdns_settings_get(settings, key));
}

void cdns_endpoint_options_parse(cdns_endpoint_options *options, const char *const *settings,
                                 cdns_arena *arena)
{
    const char *source = keep(settings, "source", arena);
    options->source = source ? source : CDNS_FILE_SOURCE;
    char tag[CDNS_TAG_SIZE] = "";
    if (cdns_source_is_valid(options->source))
        cdns_source_tag(options->source, tag);
    options->source_tag = cdns_arena_strdup(arena, tag);
    options->file = keep(settings, "file", arena);
    options->zone_id = keep(settings, "zone_id", arena);
    options->pending = keep(settings, "pending", arena);
    options->ttl = CDNS_DEFAULT_TTL;
    cdns_attributes attributes = {0};
    for (size_t i = 0; i < CDNS_ENDPOINT_ATTRIBUTES; i++)
        attributes.of[i] = cdns_settings_get(settings, cdns_endpoint_keys[i]);
    const char *errors[] = {
        keep(settings, "invalid", arena),
        parse_type(options, cdns_settings_get(settings, "type"),
                   cdns_settings_get(settings, "alias"), arena),
        parse_ttl(options, cdns_settings_get(settings, "ttl"), arena),
        parse_visibility(options, cdns_settings_get(settings, "visibility"), arena),
        parse_switch(settings, "dual_stack", &options->dual_stack, arena),
        parse_switch(settings, "shared", &options->shared, arena),
        cdns_attributes_from_user(&attributes, arena),
        cdns_properties_normalize(&attributes.of[CDNS_PROPERTIES], settings, arena),
    };
    const char *strings_error = parse_strings(options, settings, arena);
    options->attributes = cdns_attributes_copy(arena, &attributes);
    for (size_t i = 0; !options->error && i < CDNS_COUNT(errors); i++)
        options->error = errors[i];
    options->error = options->error ? options->error : strings_error;
}

const cdns_endpoint_options *cdns_endpoint_options_with_error(cdns_arena *arena,
                                                              const cdns_endpoint_options *options,
                                                              const char *error)
{
    if (options->error)
        return options;
    cdns_endpoint_options *copy = cdns_arena_copy(arena, options, sizeof *options);
    if (copy)
        copy->error = error;
    return copy;
}

cdns_target_kind cdns_target_kind_of(const char *target)
{
    if (!target[strspn(target, "0123456789.")])
        return CDNS_TARGET_IPV4;
    if (!strchr(target, ':'))
        return CDNS_TARGET_HOST;
    return strstr(target, "://") ? CDNS_TARGET_REFERENCE : CDNS_TARGET_IPV6;
}

static const char *add_reference(const char *text, size_t length, cdns_buf *out)
{
    size_t scheme = strcspn(text, ":");
    if (scheme == 0 || strncmp(text + scheme, "://", 3) != 0 || length <= scheme + 3)
        return "a reference is SCHEME://WHAT";
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] <= ' ')
            return "a reference holds no spaces";
        cdns_buf_add_char(out, (char)(i < scheme ? cdns_lower(text[i]) : text[i]));
    }
    if (cdns_after(text, "http://") || cdns_after(text, "https://"))
        return "it is a URL; give the host name alone";
    return NULL;
}

/* An A or AAAA endpoint may have a host name, which placement makes an alias or refuses. */
static const char *add_address_target(const cdns_endpoint_options *options, const char *text,
                                      cdns_buf *out)
{
    size_t length = cdns_trim(&text, strlen(text));
    if (length == 0)
        return "it is empty";
    if (strstr(text, "://"))
        return add_reference(text, length, out);
    cdns_type type = CDNS_CNAME;
    if (strchr(text, ':'))
        type = CDNS_AAAA;
    else if (strspn(text, "0123456789.") == length)
        type = CDNS_A;
    if (type != CDNS_CNAME && options->type == CDNS_CNAME)
        return "a CNAME needs a host name, not an address";
    if (cdns_type_is_address(options->type) && (type != CDNS_CNAME || options->alias_refused))
        type = options->type;
    return cdns_rdata_from_user(type, text, out);
}

static const char *add_targets(const char *name, const char *const *targets,
                               const cdns_endpoint_options *options, cdns_buf *out,
                               cdns_arena *arena)
{
    bool addresses = cdns_type_points_to_host(options->type);
    if (cdns_strings_count(targets) > CDNS_PACKED_MOST)
        return "it has more targets than DNS can hold";
    for (; targets && *targets; targets++) {
        size_t start = out->length;
        const char *error = addresses ? add_address_target(options, *targets, out)
                                      : cdns_rdata_from_user(options->type, *targets, out);
        if (!error && addresses && cdns_equal(cdns_buf_text(out) + start, name))
            error = "it is the name itself";
        if (!error && out->length > MAX_RDATA_BYTES)
            return "its targets are longer than a DNS answer can hold";
        if (error)
            return cdns_arena_printf(arena, "the target \"%.300s\" is wrong: %s", *targets, error);
        cdns_buf_add_char(out, '\0');
    }
    CDNS_EACH_PACKED (value, options->strings) {
        if (out->length + strlen(value) > MAX_RDATA_BYTES)
            return "its targets are longer than a DNS answer can hold";
        (void)cdns_rdata_from_zone(CDNS_TXT, value, out);
        cdns_buf_add_char(out, '\0');
    }
    return NULL;
}

/* A copy of the options with the targets as they were given, by which the safety check finds the
 * records of an invalid endpoint. NULL if memory ran out. */
static const cdns_endpoint_options *with_given_targets(cdns_arena *arena,
                                                       const cdns_endpoint_options *options,
                                                       const char *const *targets)
{
    cdns_buf texts = {0};
    for (size_t i = 0; targets && targets[i] && i < CDNS_PACKED_MOST; i++)
        cdns_packed_add(&texts, targets[i]);
    cdns_endpoint_options copy = *options;
    copy.given_targets = cdns_packed_sort(&texts);
    copy.given_targets.bytes =
        copy.given_targets.size ? cdns_arena_copy(arena, texts.data, copy.given_targets.size) : "";
    arena->failed |= texts.failed;
    cdns_buf_free(&texts);
    return cdns_arena_copy(arena, &copy, sizeof copy);
}

clouddns_endpoint *cdns_endpoint_new(cdns_arena *arena, const char *name,
                                     const char *const *targets,
                                     const cdns_endpoint_options *options, cdns_buf *scratch)
{
    cdns_buf_truncate(scratch, 0);
    const char *error = add_targets(name, targets, options, scratch, arena);
    if (error) {
        options = cdns_endpoint_options_with_error(arena, options, error);
        cdns_buf_truncate(scratch, 0);
    }
    if (options && options->error)
        options = with_given_targets(arena, options, targets);
    cdns_packed sorted = cdns_packed_sort(scratch);
    clouddns_endpoint *endpoint = cdns_arena_alloc(arena, offsetof(clouddns_endpoint, targets) +
                                                              (sorted.size < 4 ? 4 : sorted.size));
    if (!endpoint || arena->failed || scratch->failed)
        return NULL;
    endpoint->name = name;
    endpoint->options = options;
    endpoint->size = (uint16_t)sorted.size;
    endpoint->count = (uint16_t)sorted.count;
    memcpy(endpoint->targets, sorted.bytes, sorted.size);
    if (cdns_endpoint_class(endpoint) != CDNS_A)
        return endpoint;
    CDNS_EACH_PACKED (target, sorted) {
        endpoint->kinds |= cdns_target_kind_of(target);
        endpoint->has_private |= cdns_address_is_private(target);
    }
    return endpoint;
}

cdns_packed cdns_endpoint_targets(const clouddns_endpoint *endpoint)
{
    return (cdns_packed){endpoint->targets, endpoint->size, endpoint->count};
}

cdns_packed cdns_endpoint_given_targets(const clouddns_endpoint *endpoint)
{
    return endpoint->options->error ? endpoint->options->given_targets
                                    : cdns_endpoint_targets(endpoint);
}

cdns_type cdns_endpoint_class(const clouddns_endpoint *endpoint)
{
    return endpoint->options->type == CDNS_OTHER ? CDNS_A
                                                 : cdns_type_class(endpoint->options->type);
}

const char *cdns_endpoint_origin(const clouddns_endpoint *endpoint, cdns_arena *arena)
{
    const cdns_endpoint_options *options = endpoint->options;
    if (!options->file || !cdns_equal(options->source, CDNS_FILE_SOURCE))
        return options->source;
    const char *place =
        endpoint->line ? cdns_arena_printf(arena, "%s:%u", options->file, (unsigned)endpoint->line)
                       : NULL;
    return place ? place : options->file;
}

const char *clouddns_endpoint_setting(const clouddns_endpoint *endpoint, const char *key)
{
    static const char *const visibilities[] = {NULL, "public", "private"};
    if (!endpoint)
        return NULL;
    const cdns_endpoint_options *options = endpoint->options;
    const char *alias = options->alias_wanted ? "true" : NULL;
    /* In the order of the keys that follow the attributes. */
    const char *own[] = {options->type == CDNS_OTHER ? NULL : cdns_type_name(options->type),
                         options->ttl_text,
                         visibilities[options->visibility],
                         options->zone_id,
                         options->alias_refused ? "false" : alias,
                         options->source,
                         options->file,
                         NULL,
                         options->pending,
                         options->error,
                         options->strings.count ? options->strings.bytes : NULL,
                         options->dual_stack ? "true" : NULL,
                         NULL,
                         options->shared ? "true" : NULL};
    _Static_assert(CDNS_ENDPOINT_ATTRIBUTES + CDNS_COUNT(own) + 1 == CDNS_COUNT(cdns_endpoint_keys),
                   "each key needs a value");
    for (size_t i = 0; i < CDNS_ENDPOINT_ATTRIBUTES + CDNS_COUNT(own); i++)
        if (cdns_equal(key, cdns_endpoint_keys[i]))
            return i < CDNS_ENDPOINT_ATTRIBUTES
                       ? cdns_attribute_of(options->attributes, (cdns_attribute)i)
                       : own[i - CDNS_ENDPOINT_ATTRIBUTES];
    return NULL;
}

void cdns_endpoint_list_settings(const clouddns_endpoint *endpoint, cdns_arena *arena,
                                 cdns_list *out)
{
    for (const char *const *key = cdns_endpoint_keys; *key; key++) {
        const char *value = clouddns_endpoint_setting(endpoint, *key);
        if (value && !cdns_equal(*key, "strings"))
            cdns_list_push(out, cdns_arena_printf(arena, "%s=%s", *key, value));
    }
    CDNS_EACH_PACKED (value, endpoint->options->strings)
        cdns_list_push(out, cdns_arena_printf(arena, "strings=%s", value));
}

void cdns_settings_for_record(const clouddns_record *set, cdns_arena *arena, cdns_list *out)
{
    for (cdns_attribute attribute = CDNS_SET_ID; attribute < CDNS_ENDPOINT_ATTRIBUTES;
         attribute++) {
        const char *value = cdns_attribute_of(set->attributes, attribute);
        if (value && !(attribute == CDNS_ALIAS_ZONE && cdns_equal(value, CDNS_OWN_ZONE)))
            cdns_list_push(
                out, cdns_arena_printf(arena, "%s=%s", cdns_attribute_keys[attribute], value));
    }
    cdns_list_push(out, cdns_arena_printf(arena, "type=%s", cdns_type_name(set->type)));
    cdns_list_push(out, clouddns_record_is_alias(set)
                            ? "alias=true"
                            : cdns_arena_printf(arena, "ttl=%u", (unsigned)set->ttl));
    cdns_packed values = set->split_known ? cdns_record_values(set) : (cdns_packed){"", 0, 0};
    CDNS_EACH_PACKED (value, values)
        cdns_list_push(out, cdns_arena_printf(arena, "strings=%s", value));
}

const char *clouddns_endpoint_name(const clouddns_endpoint *endpoint)
{
    return endpoint ? endpoint->name : NULL;
}

const char *clouddns_endpoint_source(const clouddns_endpoint *endpoint)
{
    return endpoint ? endpoint->options->source : NULL;
}

const char *clouddns_endpoint_flaw(const clouddns_endpoint *endpoint)
{
    return endpoint ? endpoint->options->error : NULL;
}

size_t clouddns_endpoint_target_count(const clouddns_endpoint *endpoint)
{
    return endpoint ? endpoint->count : 0;
}

const char *clouddns_endpoint_target(const clouddns_endpoint *endpoint, size_t index)
{
    return endpoint ? cdns_packed_at(cdns_endpoint_targets(endpoint), index) : NULL;
}
