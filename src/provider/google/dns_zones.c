/* Listing, creating, attaching and deleting managed zones. */
#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "loadbalancer/nodes.h"
#include "net/url.h"
#include "provider/google/dns.h"

enum {
    NAME_STEM_LENGTH = 48,
    NAME_DIGEST_LENGTH = 10,
    ATTACH_POLLS = 12,
};

/* The key that makes a zone forward queries instead of holding records, or NULL. */
static const char *forwarding_key(const json_t *zone)
{
    static const char *const keys[] = {"peeringConfig", "forwardingConfig",
                                       "serviceDirectoryConfig", "reverseLookupConfig"};
    for (size_t i = 0; i < CDNS_COUNT(keys); i++)
        if (json_is_object(json_object_get(zone, keys[i])))
            return keys[i];
    return NULL;
}

static const json_t *networks_of(const json_t *zone)
{
    return json_object_get(json_object_get(zone, "privateVisibilityConfig"), "networks");
}

static const char *network_at(const json_t *networks, size_t index)
{
    return cdns_google_link_path(cdns_json_text(json_array_get(networks, index), "networkUrl"));
}

static void push(cdns_list *settings, cdns_arena *arena, const char *key, const char *value)
{
    if (value && *value)
        cdns_list_push(settings, cdns_arena_printf(arena, "%s=%s", key, value));
}

static clouddns_status add_zone(const cdns_google *google, const json_t *zone, clouddns_zones *into,
                                clouddns_error **err)
{
    const char *id = cdns_json_text(zone, "name");
    const char *name = cdns_json_text(zone, "dnsName");
    if (!cdns_is_resource_name(id) || !name)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "Cloud DNS gave a zone with no usable name");
    cdns_arena arena = {0};
    cdns_list settings = {0};
    if (cdns_equal_nocase(cdns_json_text(zone, "visibility"), "private"))
        cdns_list_push(&settings, "private=true");
    push(&settings, &arena, "other_id", cdns_json_text(zone, "id"));
    /* Links name a project by its id, never by its number. */
    const char *project = google->auth.project;
    push(&settings, &arena, "project", project && !cdns_is_digit(*project) ? project : NULL);
    push(&settings, &arena, "comment", cdns_json_text(zone, "description"));
    const json_t *networks = networks_of(zone);
    for (size_t i = 0; i < json_array_size(networks); i++)
        push(&settings, &arena, "network", network_at(networks, i));
    const json_t *servers = json_object_get(zone, "nameServers");
    for (size_t i = 0; i < json_array_size(servers); i++)
        push(&settings, &arena, "name_server", json_string_value(json_array_get(servers, i)));
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(zone, "labels"), key, value)
        if (json_is_string(value))
            cdns_list_push(&settings,
                           cdns_arena_printf(&arena, "tag=%s=%s", key, json_string_value(value)));
    clouddns_status status =
        settings.failed ? cdns_no_memory(err)
                        : clouddns_zones_add(into, id, name, cdns_list_strings(&settings), err);
    cdns_list_free(&settings);
    cdns_arena_free(&arena);
    return status;
}

typedef struct {
    const cdns_google *google;
    clouddns_zones *into;
} zone_listing;

static clouddns_status read_zones(void *self, const json_t *page, clouddns_error **err)
{
    const zone_listing *listing = self;
    const json_t *zones;
    CDNS_TRY(cdns_google_array(page, "managedZones", &zones, err));
    for (size_t i = 0; i < json_array_size(zones); i++) {
        const json_t *zone = json_array_get(zones, i);
        /* The root can be a private zone, and would claim every name. */
        if (!forwarding_key(zone) && !cdns_equal(cdns_json_text(zone, "dnsName"), "."))
            CDNS_TRY(add_zone(listing->google, zone, listing->into, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_cloud_dns_list_zones(void *self, clouddns_context *context,
                                          clouddns_zones *into, clouddns_error **err)
{
    cdns_google *google = &((cdns_cloud_dns *)self)->google;
    CDNS_TRY(cdns_google_find_project(google, context, err));
    cdns_google_call call = {.kind = "dns#managedZonesListResponse", .key_member = "managedZones"};
    cdns_google_begin(google, &call, "dns.managedZones.list", NULL, "/managedZones", NULL, NULL);
    cdns_url_add_query(&call.url, "fields",
                       "kind,nextPageToken,managedZones(name,id,dnsName,description,visibility,"
                       "labels,nameServers,privateVisibilityConfig,peeringConfig,forwardingConfig,"
                       "serviceDirectoryConfig,reverseLookupConfig)");
    clouddns_status status =
        cdns_google_list(google, context, &call, read_zones, &(zone_listing){google, into}, err);
    cdns_google_end(&call);
    return status;
}

/* Replaces `call` with one whose response is the zone. */
static clouddns_status fetch_zone(cdns_google *google, clouddns_context *context, const char *id,
                                  cdns_google_call *call, clouddns_error **err)
{
    cdns_google_end(call);
    CDNS_TRY(cdns_google_find_project(google, context, err));
    *call = (cdns_google_call){.kind = "dns#managedZone", .key_member = "dnsName"};
    cdns_google_begin(google, call, "dns.managedZones.get", NULL, "/managedZones/%s", id, NULL);
    return cdns_google_run(google, context, call, err);
}

clouddns_status cdns_cloud_dns_get_zone(void *self, clouddns_context *context, const char *id,
                                        clouddns_zones *into, clouddns_error **err)
{
    uint64_t number;
    if (!cdns_is_resource_name(id) && !cdns_parse_uint(id, UINT64_MAX, &number))
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "\"%s\" is not the id of a Cloud DNS zone",
                         id);
    cdns_google_call call = {0};
    clouddns_status status = fetch_zone(&((cdns_cloud_dns *)self)->google, context, id, &call, err);
    if (!status && forwarding_key(call.response))
        status = cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "zone %s has a %s, and holds no records",
                           id, forwarding_key(call.response));
    if (!status)
        status = add_zone(&((cdns_cloud_dns *)self)->google, call.response, into, err);
    cdns_google_end(&call);
    return status;
}

/* The link for NAME, projects/PROJECT/global/networks/NAME or a link. */
static clouddns_status network_link(const cdns_google *google, const char *network, cdns_buf *link,
                                    clouddns_error **err)
{
    const char *path = cdns_google_link_path(network);
    cdns_buf_add(link, CDNS_COMPUTE_LINKS);
    if (cdns_after(path, "projects/") && strstr(path, "/global/networks/"))
        cdns_buf_add(link, path);
    else if (cdns_is_resource_name(path))
        cdns_buf_printf(link, "projects/%s/global/networks/%s", google->auth.project, path);
    else
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                         "network \"%s\": write NAME or projects/PROJECT/global/networks/NAME",
                         network);
    return cdns_buf_check(link, err);
}

/* The same reference gives the same id, so a retry finds the zone that the first try created. */
static void add_zone_id(cdns_buf *id, const clouddns_zone *wanted)
{
    const char *name = clouddns_zone_name(wanted);
    const char *reference = clouddns_zone_setting(wanted, "reference");
    char digest[NAME_DIGEST_LENGTH + 1];
    reference = reference ? reference : name;
    cdns_digest(reference, strlen(reference), NAME_DIGEST_LENGTH, digest);
    cdns_buf_add(id, name[0] >= 'a' && name[0] <= 'z' ? "" : "z-");
    for (size_t i = 0; name[i] && i < NAME_STEM_LENGTH; i++)
        cdns_buf_add_char(id, cdns_is_alnum(name[i]) ? name[i] : '-');
    cdns_buf_printf(id, "-%s", digest);
}

static clouddns_status write_new_zone(const cdns_google *google, const clouddns_zone *wanted,
                                      const char *id, const char *dns_name, cdns_buf *body,
                                      clouddns_error **err)
{
    const char *comment = clouddns_zone_setting(wanted, "comment");
    const char *network = clouddns_zone_network(wanted, 0);
    cdns_buf link = {0};
    clouddns_status status = network ? network_link(google, network, &link, err) : CLOUDDNS_OK;
    cdns_buf_add_char(body, '{');
    cdns_json_add_field(body, "name", id);
    cdns_json_add_field(body, "dnsName", dns_name);
    cdns_json_add_field(body, "description", comment ? comment : "");
    cdns_json_add_field(body, "visibility",
                        clouddns_zone_is_private(wanted) ? "private" : "public");
    if (network) {
        cdns_buf_add(body, ", \"privateVisibilityConfig\": {\"networks\": [{");
        cdns_json_add_field(body, "networkUrl", link.data);
        cdns_buf_add(body, "}]}");
    }
    cdns_buf_add_char(body, '}');
    cdns_buf_free(&link);
    return status;
}

clouddns_status cdns_cloud_dns_create_zone(void *self, clouddns_context *context,
                                           const clouddns_zone *wanted, clouddns_zones *into,
                                           clouddns_error **err)
{
    cdns_google *google = &((cdns_cloud_dns *)self)->google;
    CDNS_TRY(cdns_google_find_project(google, context, err));
    cdns_buf id = {0};
    cdns_buf dns_name = {0};
    add_zone_id(&id, wanted);
    cdns_buf_printf(&dns_name, "%s.", clouddns_zone_name(wanted));
    cdns_google_call call = {.kind = "dns#managedZone", .key_member = "dnsName"};
    cdns_google_begin(google, &call, "dns.managedZones.create", NULL, "/managedZones", NULL, NULL);
    clouddns_error *cause = NULL;
    clouddns_status status =
        id.failed || dns_name.failed
            ? cdns_no_memory(&cause)
            : write_new_zone(google, wanted, id.data, dns_name.data, &call.body, &cause);
    if (!status)
        status = cdns_google_run(google, context, &call, &cause);
    if (status == CLOUDDNS_ERR_STALE) {
        clouddns_error *second = NULL;
        status = fetch_zone(google, context, id.data, &call, &second);
        /* No zone of ours is there, so the conflict was about something else. */
        if (status == CLOUDDNS_ERR_NOT_FOUND ||
            (!status && !cdns_equal(cdns_json_text(call.response, "dnsName"), dns_name.data))) {
            status = CLOUDDNS_ERR_REJECTED;
            clouddns_error_free(second);
        } else {
            clouddns_error_free(cause);
            cause = second;
        }
    }
    if (!status)
        status = add_zone(google, call.response, into, &cause);
    cdns_google_end(&call);
    cdns_buf_free(&id);
    cdns_buf_free(&dns_name);
    return cdns_error_pass(err, status, cause);
}

static bool has_network(const json_t *zone, const char *link)
{
    const json_t *networks = networks_of(zone);
    for (size_t i = 0; i < json_array_size(networks); i++)
        if (cdns_equal(network_at(networks, i), cdns_google_link_path(link)))
            return true;
    return false;
}

/* A patch replaces the list, so it repeats all that the zone has. */
static clouddns_status patch_networks(cdns_google *google, clouddns_context *context,
                                      const char *id, const json_t *zone, const char *link,
                                      clouddns_error **err)
{
    const json_t *networks = networks_of(zone);
    const json_t *clusters =
        json_object_get(json_object_get(zone, "privateVisibilityConfig"), "gkeClusters");
    cdns_google_call call = {
        .call.request.method = "PATCH", .kind = "dns#operation", .key_member = "status"};
    cdns_google_begin(google, &call, "dns.managedZones.patch", NULL, "/managedZones/%s", id, NULL);
    cdns_buf_add(&call.body, "{\"privateVisibilityConfig\": {\"networks\": [");
    for (size_t i = 0; i < json_array_size(networks); i++) {
        cdns_json_add_tree(&call.body, json_array_get(networks, i));
        cdns_buf_add_char(&call.body, ',');
    }
    cdns_buf_add_char(&call.body, '{');
    cdns_json_add_field(&call.body, "networkUrl", link);
    cdns_buf_add(&call.body, "}]");
    if (clusters) {
        cdns_json_add_key(&call.body, "gkeClusters");
        cdns_json_add_tree(&call.body, clusters);
    }
    cdns_buf_add(&call.body, "}}");
    clouddns_status status = cdns_google_run(google, context, &call, err);
    cdns_google_end(&call);
    return status;
}

clouddns_status cdns_cloud_dns_attach_network(void *self, clouddns_context *context,
                                              const clouddns_zone *zone, const char *network,
                                              clouddns_error **err)
{
    cdns_google *google = &((cdns_cloud_dns *)self)->google;
    const char *id = clouddns_zone_id(zone);
    cdns_google_call seen = {0};
    cdns_buf link = {0};
    cdns_backoff polls = {.max_tries = ATTACH_POLLS};
    clouddns_status status = fetch_zone(google, context, id, &seen, err);
    if (!status)
        status = network_link(google, network, &link, err);
    if (!status && !has_network(seen.response, link.data))
        status = patch_networks(google, context, id, seen.response, link.data, err);
    /* The patch may still be pending when it is answered. */
    for (uint64_t delay_ms; !status && !has_network(seen.response, link.data);) {
        status = cdns_backoff_next(&polls, &delay_ms)
                     ? cdns_sleep(context, delay_ms, err)
                     : cdns_fail(err, CLOUDDNS_ERR_UNKNOWN, "zone %s still lacks network %s", id,
                                 network);
        if (!status)
            status = fetch_zone(google, context, id, &seen, err);
    }
    cdns_google_end(&seen);
    cdns_buf_free(&link);
    return status;
}

/* Cloud DNS itself refuses a zone that holds more than its SOA and NS. */
clouddns_status cdns_cloud_dns_delete_zone(void *self, clouddns_context *context,
                                           const clouddns_zone *zone, clouddns_error **err)
{
    cdns_cloud_dns *dns = self;
    const char *id = clouddns_zone_id(zone);
    CDNS_TRY(cdns_google_find_project(&dns->google, context, err));
    cdns_google_call call = {.call.request.method = "DELETE"};
    cdns_google_begin(&dns->google, &call, "dns.managedZones.delete", NULL, "/managedZones/%s", id,
                      NULL);
    clouddns_status status = cdns_google_run(&dns->google, context, &call, err);
    cdns_google_end(&call);
    /* A new zone with this id numbers its changes from the start. */
    if (!status || status == CLOUDDNS_ERR_NOT_FOUND)
        cdns_table_remove(&dns->own_changes, id);
    return status;
}
