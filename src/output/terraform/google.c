/* The resources of Terraform's Google provider. */
#include "base/settings.h"
#include "base/text.h"
#include "output/terraform/labels.h"
#include "output/terraform/references.h"
#include "output/terraform/zones.h"

#define ZONE_TYPE "google_dns_managed_zone"
#define RECORD_TYPE "google_dns_record_set"
#define COMPUTE_LINKS "https://www.googleapis.com/compute/v1/"

enum {
    NAME_STEM_LENGTH = 48
};

/* NULL leaves it to Terraform's provider. */
static const char *project_of(const cdns_tf_zone *zone)
{
    const cdns_origin *origin = zone->live->provider->provider->origin;
    return origin ? cdns_settings_get(origin->opening.settings, "project") : NULL;
}

static const char *new_zone_name(cdns_tf *work, const cdns_tf_zone *zone)
{
    const char *name = zone->live->name;
    char *id =
        cdns_arena_printf(&work->cycle.arena, "%s%.*s-%s", *name >= 'a' && *name <= 'z' ? "" : "z-",
                          (int)NAME_STEM_LENGTH, name, cdns_tf_label_digest(zone->label));
    for (char *c = id; c && *c; c++)
        *c = (char)(cdns_is_alnum(*c) ? *c : '-');
    return id;
}

static void write_network(cdns_tf *work, const cdns_tf_zone *zone, const char *network)
{
    cdns_arena *arena = &work->cycle.arena;
    const char *reference = cdns_after(network, CDNS_TERRAFORM_SCHEME);
    const char *path = strstr(network, "projects/");
    if (!reference &&
        (path ? !strstr(path, "/global/networks/") : strchr(network, '/') || !project_of(zone))) {
        cdns_tf_refuse_network(work, zone, network,
                               "write projects/PROJECT/global/networks/NAME, or NAME with "
                               "the provider google:project=PROJECT");
        return;
    }
    cdns_hcl_open(&work->hcl, "networks");
    if (reference)
        cdns_hcl_code(&work->hcl, "network_url", "%s", reference);
    else
        cdns_hcl_text(&work->hcl, "network_url",
                      path
                          ? cdns_arena_printf(arena, COMPUTE_LINKS "%s", path)
                          : cdns_arena_printf(arena, COMPUTE_LINKS "projects/%s/global/networks/%s",
                                              project_of(zone), network));
    cdns_hcl_close(&work->hcl);
}

static void write_absolute_name(cdns_tf *work, const char *key, const char *name)
{
    cdns_hcl_text(&work->hcl, key, cdns_arena_printf(&work->cycle.arena, "%s.", name));
}

static void write_managed_zone(cdns_tf *work, const cdns_tf_zone *zone)
{
    cdns_hcl *hcl = &work->hcl;
    const clouddns_zone *info = zone->live->zone;
    cdns_hcl_open(hcl, "resource \"" ZONE_TYPE "\" \"%s\"", zone->label);
    cdns_hcl_text(hcl, "project", project_of(zone));
    cdns_hcl_text(hcl, "name", *info->id ? info->id : new_zone_name(work, zone));
    write_absolute_name(work, "dns_name", info->name);
    cdns_hcl_text(hcl, "description", work->comment);
    cdns_hcl_text(hcl, "visibility", info->is_private ? "private" : "public");
    if (zone->networks.count) {
        cdns_hcl_open(hcl, "private_visibility_config");
        CDNS_EACH (const char, network, &zone->networks)
            write_network(work, zone, network);
        cdns_hcl_close(hcl);
    }
    cdns_hcl_close(hcl);
}

static void write_existing_zone(cdns_tf *work, const cdns_tf_zone *zone)
{
    cdns_hcl_open(&work->hcl, "data \"" ZONE_TYPE "\" \"%s\"", zone->label);
    cdns_hcl_text(&work->hcl, "project", project_of(zone));
    cdns_hcl_text(&work->hcl, "name", zone->live->zone->id);
    cdns_hcl_close(&work->hcl);
    CDNS_EACH (const char, network, &zone->networks) {
        const char *reference = cdns_after(network, CDNS_TERRAFORM_SCHEME);
        if (!cdns_zone_has_network(zone->live->zone, network))
            cdns_tf_report(
                work, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED, zone->live->name,
                zone->origin,
                "Terraform's Google provider cannot attach %s to the zone %s, which it "
                "does not own; attach it with `clouddns apply` or gcloud, and list it by "
                "name",
                reference ? reference : network, zone->live->zone->id);
    }
}

static void write_values(cdns_hcl *hcl, const clouddns_record *set)
{
    cdns_buf values = {0};
    for (size_t i = 0; i < set->value_count; i++) {
        const char *reference = cdns_tf_reference_in(set, clouddns_record_target(set, i));
        cdns_buf_add(&values, values.length ? ", " : "");
        if (!reference)
            cdns_hcl_quote(&values, clouddns_record_value(set, i));
        else if (set->type == CDNS_CNAME)
            cdns_buf_printf(&values, "\"${trimsuffix(%s, \".\")}.\"", reference);
        else
            cdns_buf_add(&values, reference);
    }
    cdns_hcl_code(hcl, "rrdatas", "[%s]", cdns_buf_text(&values));
    hcl->text.failed |= values.failed;
    cdns_buf_free(&values);
}

static void write_item(cdns_hcl *hcl, const clouddns_record *set)
{
    const char *weight = set->attributes->of[CDNS_WEIGHT];
    cdns_hcl_open(hcl, "%s", weight ? "wrr" : "geo");
    if (weight)
        cdns_hcl_code(hcl, "weight", "%s", weight);
    cdns_hcl_text(hcl, "location", set->attributes->of[CDNS_LOCATION]);
    write_values(hcl, set);
    cdns_hcl_close(hcl);
}

/* The routed sets of one name and type are one resource. */
static void write_record(cdns_tf *work, const cdns_tf_zone *zone, const cdns_tf_set *const *items,
                         size_t count)
{
    cdns_hcl *hcl = &work->hcl;
    const clouddns_record *set = items[0]->set;
    cdns_hcl_open(hcl, "resource \"" RECORD_TYPE "\" \"%s\"", items[0]->label);
    cdns_hcl_text(hcl, "project", project_of(zone));
    cdns_hcl_code(hcl, "managed_zone", "%s.name", zone->address);
    write_absolute_name(work, "name", set->name);
    cdns_hcl_text(hcl, "type", cdns_type_name(set->type));
    cdns_hcl_code(hcl, "ttl", "%u", (unsigned)set->ttl);
    if (cdns_record_set_id(set)) {
        cdns_hcl_open(hcl, "routing_policy");
        for (size_t i = 0; i < count; i++)
            write_item(hcl, items[i]->set);
        cdns_hcl_close(hcl);
    } else {
        write_values(hcl, set);
    }
    cdns_hcl_close(hcl);
}

static void write_zone(cdns_tf *work, const cdns_tf_zone *zone)
{
    if (zone->managed)
        write_managed_zone(work, zone);
    else
        write_existing_zone(work, zone);
    const cdns_tf_set *const *sets = (const cdns_tf_set *const *)zone->sets.items;
    for (size_t first = 0, end = 0; first < zone->sets.count; first = end) {
        while (end < zone->sets.count && cdns_equal(sets[end]->label, sets[first]->label))
            end++;
        if (!sets[first]->blocked)
            write_record(work, zone, sets + first, end - first);
    }
}

const cdns_tf_cloud cdns_tf_google = {"google", ZONE_TYPE, RECORD_TYPE, .overwrites = true,
                                      .write = write_zone};
