#include "model/geoproximity.h"

#include "base/text.h"

enum {
    MAX_BIAS = 99,
    MAX_LATITUDE = 90,
    MAX_LONGITUDE = 180
};

/* Reads degrees with at most two decimals, as hundredths. Returns the rest of the text, or NULL. */
static const char *parse_degrees(const char *text, int max, int *out)
{
    text += strspn(text, " ");
    int sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > (max > 99 ? 3U : 2U))
        return NULL;
    int value = 0;
    for (; digits; digits--)
        value = value * 10 + (*text++ - '0');
    text += *text == '.';
    for (int decimal = 0; decimal < 2; decimal++)
        value = value * 10 + (cdns_is_digit(*text) ? *text++ - '0' : 0);
    *out = sign * value;
    return value <= max * 100 ? text + strspn(text, " ") : NULL;
}

static bool parse_coordinates(const char *text, int out[2])
{
    text = text ? cdns_after(parse_degrees(text, MAX_LATITUDE, &out[0]), ",") : NULL;
    text = text ? parse_degrees(text, MAX_LONGITUDE, &out[1]) : NULL;
    return text && !*text;
}

static bool parse_bias(const char *text, int *out)
{
    uint64_t value = 0;
    if (text && !cdns_parse_uint(text + (*text == '-' || *text == '+'), MAX_BIAS, &value))
        return false;
    *out = text && *text == '-' ? -(int)value : (int)value;
    return true;
}

bool cdns_same_coordinates(const char *a, const char *b)
{
    int first[2];
    int second[2];
    return parse_coordinates(a, first) && parse_coordinates(b, second) && first[0] == second[0] &&
           first[1] == second[1];
}

bool cdns_same_bias(const char *a, const char *b)
{
    int first;
    int second;
    return parse_bias(a, &first) && parse_bias(b, &second) && first == second;
}

static const char *without_spaces(const char *text, cdns_arena *arena)
{
    char *copy = cdns_arena_strdup(arena, text);
    size_t length = 0;
    for (; copy && text && *text; text++)
        if (*text != ' ')
            copy[length++] = *text;
    if (copy)
        copy[length] = '\0';
    return copy;
}

const char *cdns_geoproximity_from_user(cdns_attributes *attributes, cdns_arena *arena)
{
    const char **of = attributes->of;
    int degrees[2];
    int bias;
    if (of[CDNS_COORDINATES] && !parse_coordinates(of[CDNS_COORDINATES], degrees))
        return cdns_arena_printf(arena,
                                 "coordinates is \"%s\"; use LATITUDE,LONGITUDE in degrees with at "
                                 "most two decimals, such as 52.52,13.4",
                                 of[CDNS_COORDINATES]);
    if (!parse_bias(of[CDNS_BIAS], &bias))
        return cdns_arena_printf(arena, "bias is \"%s\"; use a whole number from -99 to 99",
                                 of[CDNS_BIAS]);
    if (bias && cdns_attributes_routing(attributes) != CDNS_GEOPROXIMITY)
        return "bias needs proximity_region, local_zone_group or coordinates";
    of[CDNS_COORDINATES] = without_spaces(of[CDNS_COORDINATES], arena);
    of[CDNS_BIAS] = bias ? cdns_arena_printf(arena, "%d", bias) : NULL;
    return NULL;
}
