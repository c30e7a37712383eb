#include "model/zone.h"

#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/name.h"

clouddns_zone *cdns_zone_copy(cdns_arena *arena, const clouddns_zone *zone)
{
    clouddns_zone copy = *zone;
    copy.id = cdns_arena_strdup(arena, zone->id);
    copy.name = cdns_arena_strdup(arena, zone->name);
    copy.settings = cdns_arena_strings(arena, zone->settings);
    return arena->failed ? NULL : cdns_arena_copy(arena, &copy, sizeof copy);
}

bool cdns_zone_has_id(const clouddns_zone *zone, const char *id)
{
    return cdns_equal(zone->id, id) || cdns_equal(clouddns_zone_setting(zone, "other_id"), id);
}

static bool is_path_suffix(const char *whole, const char *tail)
{
    size_t start = strlen(whole) - strlen(tail);
    return cdns_ends_with(whole, tail) && (start == 0 || whole[start - 1] == '/');
}

/* Google's links differ in their host, and agree from "projects/" on. */
static const char *without_host(const char *network)
{
    const char *path = strstr(network, "/projects/");
    return path ? path + 1 : network;
}

/* Every project may have a network named "default". */
static bool is_in_another_project(const clouddns_zone *zone, const char *attached)
{
    const char *project = clouddns_zone_setting(zone, "project");
    const char *path = cdns_after(attached, "projects/");
    return project && path && !cdns_after(cdns_after(path, project), "/");
}

bool cdns_zone_has_network(const clouddns_zone *zone, const char *network)
{
    network = without_host(network);
    for (size_t i = 0; i < clouddns_zone_network_count(zone); i++) {
        const char *attached = without_host(clouddns_zone_network(zone, i));
        if (!cdns_after(network, "projects/") && is_in_another_project(zone, attached))
            continue;
        if (is_path_suffix(attached, network) || is_path_suffix(network, attached))
            return true;
    }
    return false;
}

static clouddns_status add(clouddns_zones *zones, const char *id, const char *name,
                           const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {"private", "record_count", "network",  "name_server", "tag",
                                       "comment", "reference",    "other_id", "project",     NULL};
    if (!id || !*id || !name)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "a zone needs an id and a name");
    char canonical[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_zone(name, canonical);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the zone name \"%s\" is wrong: %s", name,
                         error);
    clouddns_zone zone = {id, canonical, settings};
    CDNS_TRY(cdns_settings_check(settings, keys, "zone", err));
    CDNS_TRY(cdns_settings_bool(settings, "private", &zone.is_private, err));
    CDNS_TRY(cdns_settings_uint(settings, "record_count", UINT64_MAX, &zone.record_count, err));
    return cdns_list_add(&zones->list, cdns_zone_copy(&zones->arena, &zone), err);
}

clouddns_status clouddns_zones_new(clouddns_zones **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = calloc(1, sizeof **out);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status clouddns_zones_add(clouddns_zones *zones, const char *id, const char *name,
                                   const char *const *settings, clouddns_error **err)
{
    CDNS_REQUIRE(zones, err);
    clouddns_status status = add(zones, id, name, settings, err);
    if (!zones->sticky_error)
        zones->sticky_error = status;
    return status;
}

void cdns_zones_clear(clouddns_zones *zones)
{
    cdns_arena_free(&zones->arena);
    cdns_list_free(&zones->list);
    zones->sticky_error = CLOUDDNS_OK;
}

void clouddns_zones_free(clouddns_zones *zones)
{
    if (zones)
        cdns_zones_clear(zones);
    free(zones);
}

const char *clouddns_zone_setting(const clouddns_zone *zone, const char *key)
{
    return zone && key ? cdns_settings_nth(zone->settings, key, 0) : NULL;
}

const char *clouddns_zone_id(const clouddns_zone *zone)
{
    return zone ? zone->id : NULL;
}

const char *clouddns_zone_name(const clouddns_zone *zone)
{
    return zone ? zone->name : NULL;
}

bool clouddns_zone_is_private(const clouddns_zone *zone)
{
    return zone && zone->is_private;
}

size_t clouddns_zone_network_count(const clouddns_zone *zone)
{
    return zone ? cdns_settings_count(zone->settings, "network") : 0;
}

const char *clouddns_zone_network(const clouddns_zone *zone, size_t index)
{
    return zone ? cdns_settings_nth(zone->settings, "network", index) : NULL;
}

size_t clouddns_zone_name_server_count(const clouddns_zone *zone)
{
    return zone ? cdns_settings_count(zone->settings, "name_server") : 0;
}

const char *clouddns_zone_name_server(const clouddns_zone *zone, size_t index)
{
    return zone ? cdns_settings_nth(zone->settings, "name_server", index) : NULL;
}

size_t clouddns_zone_tag_count(const clouddns_zone *zone)
{
    return zone ? cdns_settings_count(zone->settings, "tag") : 0;
}

const char *clouddns_zone_tag(const clouddns_zone *zone, size_t index)
{
    return zone ? cdns_settings_nth(zone->settings, "tag", index) : NULL;
}

bool clouddns_zones_wants_tags(const clouddns_zones *zones)
{
    return zones && zones->wants_tags;
}

size_t clouddns_zones_item_count(const clouddns_zones *zones)
{
    return zones ? zones->list.count : 0;
}

const clouddns_zone *clouddns_zones_item(const clouddns_zones *zones, size_t index)
{
    return zones ? cdns_list_at(&zones->list, index) : NULL;
}

void cdns_zone_describe(const clouddns_zone *zone, cdns_buf *out)
{
    cdns_buf_add(out, zone->name);
    if (cdns_equal(zone->id, zone->name) && !zone->is_private)
        return;
    cdns_buf_add(out, " (");
    cdns_buf_add_printable(out, *zone->id ? zone->id : "new");
    cdns_buf_add(out, zone->is_private ? ", private)" : ")");
}

bool cdns_zones_alike(const clouddns_zone *a, const clouddns_zone *b)
{
    return cdns_equal(a->name, b->name) && cdns_equal(a->id, b->id) &&
           a->is_private == b->is_private;
}
