#include "plan/declarations.h"

#include "base/text.h"

bool cdns_zones_share_a_network(const clouddns_zone *zone, const clouddns_zone *wanted)
{
    for (size_t i = 0; i < clouddns_zone_network_count(wanted); i++)
        if (cdns_zone_has_network(zone, clouddns_zone_network(wanted, i)))
            return true;
    return false;
}

static bool mean_one_zone(const cdns_declared_zone *a, const cdns_declared_zone *b)
{
    return !a->error && !b->error && cdns_equal(a->zone.name, b->zone.name) &&
           a->zone.is_private == b->zone.is_private && cdns_equal(a->provider, b->provider) &&
           cdns_equal(a->zone.id, b->zone.id) &&
           (*a->zone.id || cdns_zones_share_a_network(&a->zone, &b->zone));
}

static const cdns_declared_zone *join(cdns_arena *arena, const cdns_declared_zone *a,
                                      const cdns_declared_zone *b)
{
    size_t first = cdns_strings_count(a->zone.settings);
    size_t second = cdns_strings_count(b->zone.settings);
    const char **settings = cdns_arena_alloc(arena, (first + second + 1) * sizeof *settings);
    if (!settings)
        return NULL;
    memcpy(settings, a->zone.settings, first * sizeof *settings);
    memcpy(settings + first, b->zone.settings, second * sizeof *settings);
    cdns_declared_zone both = *a;
    both.zone.settings = settings;
    return cdns_arena_copy(arena, &both, sizeof both);
}

static bool add_joined(cdns_arena *arena, const cdns_declared_zone *declared, cdns_list *out)
{
    size_t kept = 0;
    const cdns_declared_zone *joined = declared;
    CDNS_EACH (cdns_declared_zone, earlier, out) {
        if (joined && mean_one_zone(earlier, declared))
            joined = join(arena, earlier, joined);
        else
            out->items[kept++] = earlier;
    }
    cdns_list_truncate(out, kept);
    return cdns_list_push(out, joined);
}

static bool lacks_networks(const cdns_declared_zone *declared)
{
    return declared->zone.is_private && clouddns_zone_network_count(&declared->zone) == 0;
}

bool cdns_join_declarations(const clouddns_endpoints *endpoints, cdns_arena *arena, cdns_list *out)
{
    bool whole = true;
    /* A private zone without networks may mean one that another declaration creates. */
    for (int later = 0; later <= 1; later++)
        CDNS_EACH (const cdns_declared_zone, declared, &endpoints->zones)
            if (lacks_networks(declared) == later)
                whole = whole && add_joined(arena, declared, out);
    return whole;
}

bool cdns_zone_is_declared(const clouddns_endpoints *endpoints, const clouddns_zone *zone)
{
    CDNS_EACH (const cdns_declared_zone, declared, &endpoints->zones)
        if (cdns_equal(declared->zone.name, zone->name) &&
            (*declared->zone.id ? cdns_zone_has_id(zone, declared->zone.id)
                                : cdns_zones_share_a_network(zone, &declared->zone)))
            return true;
    return false;
}
