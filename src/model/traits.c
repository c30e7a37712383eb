#include "model/traits.h"

#include <string.h>

#include "base/text.h"

enum {
    SET_ID_LONGEST = 128
};

const char *const cdns_trait_keys[] = {CDNS_SHARED_TRAIT_KEYS, "opaque", "native", NULL};
const char *const cdns_routing_names[] = {"simple",      "weighted", "latency",    "failover",
                                          "geolocation", "location", "multivalue", NULL};

static const struct {
    cdns_trait trait;
    cdns_routing routing;
} policies[] = {
    {CDNS_WEIGHT, CDNS_WEIGHTED},          {CDNS_REGION, CDNS_LATENCY},
    {CDNS_FAILOVER, CDNS_BY_FAILOVER},     {CDNS_CONTINENT, CDNS_GEOLOCATION},
    {CDNS_COUNTRY, CDNS_GEOLOCATION},      {CDNS_LOCATION, CDNS_BY_LOCATION},
    {CDNS_MULTIVALUE, CDNS_BY_MULTIVALUE},
};

const char *cdns_trait_of(const cdns_traits *traits, cdns_trait trait)
{
    return traits ? traits->of[trait] : NULL;
}

cdns_routing cdns_traits_routing(const cdns_traits *traits)
{
    for (size_t i = 0; traits && i < CDNS_COUNT(policies); i++)
        if (traits->of[policies[i].trait])
            return policies[i].routing;
    return CDNS_SIMPLE;
}

bool cdns_traits_equal(const cdns_traits *a, const cdns_traits *b, cdns_trait first,
                       cdns_trait last)
{
    for (cdns_trait trait = first; a != b && trait <= last; trait++)
        if (!cdns_equal(cdns_trait_of(a, trait), cdns_trait_of(b, trait)))
            return false;
    return true;
}

const cdns_traits *cdns_traits_copy(cdns_arena *arena, const cdns_traits *traits)
{
    if (cdns_traits_equal(traits, NULL, CDNS_SET_ID, CDNS_TYPE_NAME))
        return NULL;
    cdns_traits *copy = cdns_arena_alloc(arena, sizeof *copy);
    for (size_t i = 0; copy && i < CDNS_TRAIT_COUNT; i++)
        copy->of[i] = cdns_arena_strdup(arena, traits->of[i]);
    return copy;
}

/* Codes and ids go into requests as they are, so they are held to a plain alphabet. */
static bool recase_code(const char **code, char (*recase)(char), cdns_arena *arena)
{
    char *copy = cdns_arena_strdup(arena, *code);
    if (!copy)
        return true;
    bool plain = *copy != '\0' && strlen(copy) <= SET_ID_LONGEST;
    for (char *c = copy; *c; c++) {
        plain &= cdns_is_alnum(*c) || *c == '-' || *c == '*';
        if (recase)
            *c = recase(*c);
    }
    *code = copy;
    return plain;
}

static const char *check_values(cdns_traits *traits, cdns_arena *arena)
{
    static const struct {
        cdns_trait trait;
        char (*recase)(char);
    } codes[] = {
        {CDNS_REGION, cdns_lower},    {CDNS_LOCATION, cdns_lower}, {CDNS_FAILOVER, cdns_upper},
        {CDNS_CONTINENT, cdns_upper}, {CDNS_COUNTRY, cdns_upper},  {CDNS_SUBDIVISION, cdns_upper},
        {CDNS_HEALTH_CHECK, NULL},    {CDNS_ALIAS_ZONE, NULL},
    };
    const char **of = traits->of;
    for (size_t i = 0; i < CDNS_COUNT(codes); i++)
        if (!recase_code(&of[codes[i].trait], codes[i].recase, arena))
            return cdns_arena_printf(arena, "%s \"%s\" may hold only letters, digits and \"-\"",
                                     cdns_trait_keys[codes[i].trait], of[codes[i].trait]);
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
    return NULL;
}

const char *cdns_traits_from_user(cdns_traits *traits, cdns_arena *arena)
{
    const char *flaw = check_values(traits, arena);
    if (flaw)
        return flaw;
    const char *set_id = traits->of[CDNS_SET_ID];
    size_t chosen = 0;
    for (size_t i = 0; i < CDNS_COUNT(policies); i++)
        chosen += traits->of[policies[i].trait] != NULL;
    if (chosen > 1)
        return "it has more than one routing policy";
    if (traits->of[CDNS_SUBDIVISION] && !traits->of[CDNS_COUNTRY])
        return "a subdivision needs a country";
    if (!set_id)
        return chosen ? "a routing policy needs a set id" : NULL;
    if (!chosen)
        return "a set id needs a routing policy, such as a weight";
    bool readable = *set_id && *set_id != '#' && strlen(set_id) <= SET_ID_LONGEST;
    for (const char *c = set_id; readable && *c; c += cdns_utf8_length(c))
        readable = cdns_utf8_length(c) && (unsigned char)*c >= ' ' && *c != 0x7f;
    return readable ? NULL
                    : "a set id is 1 to 128 bytes of printable text, and does not start with \"#\"";
}
