#include "model/attributes.h"

#include <string.h>

#include "base/text.h"
#include "model/geoproximity.h"

enum {
    MAX_SET_ID_LENGTH = 128
};

const char *const cdns_attribute_keys[] = {CDNS_ENDPOINT_ATTRIBUTE_KEYS, "opaque", "native", NULL};
const char *const cdns_routing_names[] = {"simple",     "weighted",     "latency",
                                          "failover",   "geolocation",  "location",
                                          "multivalue", "geoproximity", NULL};

static const struct {
    cdns_attribute attribute;
    cdns_routing routing;
} policies[] = {
    {CDNS_WEIGHT, CDNS_WEIGHTED},
    {CDNS_REGION, CDNS_LATENCY},
    {CDNS_FAILOVER, CDNS_BY_FAILOVER},
    {CDNS_CONTINENT, CDNS_GEOLOCATION},
    {CDNS_COUNTRY, CDNS_GEOLOCATION},
    {CDNS_LOCATION, CDNS_BY_LOCATION},
    {CDNS_MULTIVALUE, CDNS_BY_MULTIVALUE},
    {CDNS_PROXIMITY_REGION, CDNS_GEOPROXIMITY},
    {CDNS_LOCAL_ZONE_GROUP, CDNS_GEOPROXIMITY},
    {CDNS_COORDINATES, CDNS_GEOPROXIMITY},
};

const char *cdns_attribute_of(const cdns_attributes *attributes, cdns_attribute attribute)
{
    return attributes ? attributes->of[attribute] : NULL;
}

cdns_routing cdns_attributes_routing(const cdns_attributes *attributes)
{
    for (size_t i = 0; attributes && i < CDNS_COUNT(policies); i++)
        if (attributes->of[policies[i].attribute])
            return policies[i].routing;
    return CDNS_SIMPLE;
}

static bool same_value(cdns_attribute attribute, const char *a, const char *b)
{
    return cdns_equal(a, b) || (attribute == CDNS_COORDINATES && cdns_same_coordinates(a, b)) ||
           (attribute == CDNS_BIAS && cdns_same_bias(a, b));
}

bool cdns_attributes_equal(const cdns_attributes *a, const cdns_attributes *b, cdns_attribute first,
                           cdns_attribute last)
{
    for (cdns_attribute attribute = first; a != b && attribute <= last; attribute++)
        if (!same_value(attribute, cdns_attribute_of(a, attribute),
                        cdns_attribute_of(b, attribute)))
            return false;
    return true;
}

const cdns_attributes *cdns_attributes_copy(cdns_arena *arena, const cdns_attributes *attributes)
{
    if (cdns_attributes_equal(attributes, NULL, CDNS_SET_ID, CDNS_TYPE_NAME))
        return NULL;
    cdns_attributes *copy = cdns_arena_alloc(arena, sizeof *copy);
    for (size_t i = 0; copy && i < CDNS_ATTRIBUTE_COUNT; i++)
        copy->of[i] = cdns_arena_strdup(arena, attributes->of[i]);
    return copy;
}

/* Codes and ids go into requests as they are, so only a few characters are allowed. */
static bool normalize_code(const char **code, char (*convert_case)(char), cdns_arena *arena)
{
    char *copy = cdns_arena_strdup(arena, *code);
    if (!copy)
        return true;
    bool plain = *copy != '\0' && strlen(copy) <= MAX_SET_ID_LENGTH;
    for (char *c = copy; *c; c++) {
        plain &= cdns_is_alnum(*c) || *c == '-' || *c == '*';
        if (convert_case)
            *c = convert_case(*c);
    }
    *code = copy;
    return plain;
}

static const char *check_values(cdns_attributes *attributes, cdns_arena *arena)
{
    static const struct {
        cdns_attribute attribute;
        char (*convert_case)(char);
    } codes[] = {
        {CDNS_REGION, cdns_lower},           {CDNS_LOCATION, cdns_lower},
        {CDNS_FAILOVER, cdns_upper},         {CDNS_CONTINENT, cdns_upper},
        {CDNS_COUNTRY, cdns_upper},          {CDNS_SUBDIVISION, cdns_upper},
        {CDNS_HEALTH_CHECK, NULL},           {CDNS_ALIAS_ZONE, NULL},
        {CDNS_PROXIMITY_REGION, cdns_lower}, {CDNS_LOCAL_ZONE_GROUP, cdns_lower},
    };
    const char **of = attributes->of;
    for (size_t i = 0; i < CDNS_COUNT(codes); i++)
        if (!normalize_code(&of[codes[i].attribute], codes[i].convert_case, arena))
            return cdns_arena_printf(arena, "%s \"%s\" may hold only letters, digits and \"-\"",
                                     cdns_attribute_keys[codes[i].attribute],
                                     of[codes[i].attribute]);
    uint64_t weight = 0;
    if (of[CDNS_WEIGHT] && !cdns_parse_uint(of[CDNS_WEIGHT], INT32_MAX, &weight))
        return cdns_arena_printf(arena, "weight \"%s\" is not a whole number from 0 up",
                                 of[CDNS_WEIGHT]);
    if (of[CDNS_WEIGHT])
        of[CDNS_WEIGHT] = cdns_arena_printf(arena, "%u", (unsigned)weight);
    if (of[CDNS_FAILOVER] && !cdns_equal(of[CDNS_FAILOVER], "PRIMARY") &&
        !cdns_equal(of[CDNS_FAILOVER], "SECONDARY"))
        return "failover must be PRIMARY or SECONDARY";
    bool multivalue = false;
    bool evaluate = true;
    if ((of[CDNS_MULTIVALUE] && !cdns_parse_bool(of[CDNS_MULTIVALUE], &multivalue)) ||
        (of[CDNS_EVALUATE_HEALTH] && !cdns_parse_bool(of[CDNS_EVALUATE_HEALTH], &evaluate)))
        return "multivalue and evaluate_health must be true or false";
    of[CDNS_MULTIVALUE] = multivalue ? "true" : NULL;
    of[CDNS_EVALUATE_HEALTH] = evaluate ? NULL : "false";
    return cdns_geoproximity_from_user(attributes, arena);
}

const char *cdns_attributes_from_user(cdns_attributes *attributes, cdns_arena *arena)
{
    const char *error = check_values(attributes, arena);
    if (error)
        return error;
    const char *set_id = attributes->of[CDNS_SET_ID];
    size_t chosen = 0;
    for (size_t i = 0; i < CDNS_COUNT(policies); i++)
        chosen += attributes->of[policies[i].attribute] != NULL;
    if (chosen > 1)
        return "it has more than one routing policy";
    if (attributes->of[CDNS_SUBDIVISION] && !attributes->of[CDNS_COUNTRY])
        return "a subdivision needs a country";
    if (!set_id)
        return chosen ? "a routing policy needs a set id" : NULL;
    if (!chosen)
        return "a set id needs a routing policy, such as a weight";
    bool readable = *set_id && *set_id != '#' && strlen(set_id) <= MAX_SET_ID_LENGTH;
    for (const char *c = set_id; readable && *c; c += cdns_utf8_length(c))
        readable = cdns_utf8_length(c) && (unsigned char)*c >= ' ' && *c != 0x7f;
    return readable ? NULL
                    : "a set id is 1 to 128 bytes of printable text, and does not start with \"#\"";
}
