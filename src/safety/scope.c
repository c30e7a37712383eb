#include "safety/scope.h"

#include "base/digest.h"
#include "base/text.h"
#include "ownership/registry.h"

clouddns_status cdns_scope_validate(const cdns_config *config, const clouddns_endpoints *endpoints,
                                    const char *source, clouddns_error **err)
{
    CDNS_TRY(cdns_endpoints_check(endpoints, source, err));
    if (source && !cdns_registry_records_sources(config->registry))
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "the registry \"%s\" records no sources, so it allows whole syncs only",
                         cdns_registry_names[config->registry]);
    if (config->cluster_id && endpoints->cluster_id &&
        !cdns_equal(config->cluster_id, endpoints->cluster_id))
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "the endpoints are from the cluster %s, but the sync object is for %s; give "
            "the source the same `cluster_id`",
            endpoints->cluster_id, config->cluster_id);
    return CLOUDDNS_OK;
}

const char *cdns_scope_source(const cdns_scope *scope, const clouddns_endpoint *endpoint)
{
    return scope->source ? scope->source : endpoint->options->source;
}

const char *cdns_scope_source_tag(const cdns_scope *scope, const clouddns_endpoint *endpoint)
{
    return scope->source ? scope->source_tag : endpoint->options->source_tag;
}

/* Any word can be a file's name. So it counts as a kind only if the input or a marker uses it as
 * one. */
static bool is_known_kind(const cdns_scope *scope, const cdns_zone_index *zones, const char *word)
{
    if (cdns_equal(word, CDNS_FILE_SOURCE) || strchr(word, '/'))
        return false;
    const cdns_endpoint_options *options;
    for (size_t at = 0; (options = cdns_table_next(&scope->endpoints->options, &at));)
        if (cdns_source_has_kind(options->source, word))
            return true;
    CDNS_EACH (const cdns_zone_state, zone, &zones->all)
        if (cdns_snapshot_has_kind(zone->snapshot, word))
            return true;
    return cdns_strings_have(cdns_list_strings(&scope->endpoints->kinds), word);
}

/* An endpoint without a valid name cannot say which records it stands for. All records of an
 * object are then kept. A file has too many for that, so there the likely name is kept. */
static void add_nameless(cdns_scope *scope, const clouddns_endpoint *endpoint)
{
    char *likely = cdns_arena_strdup(&scope->arena, endpoint->name);
    if (!likely)
        return;
    cdns_name_guess(endpoint->name, likely);
    const char *tag = cdns_scope_source_tag(scope, endpoint);
    bool from_file = cdns_equal(tag, CDNS_FILE_SOURCE);
    cdns_table_intern(&scope->unnamed, &scope->arena, *likely && from_file ? likely : tag);
    scope->has_unnamed_object |= !from_file;
}

clouddns_status cdns_scope_init(cdns_scope *scope, const cdns_zone_index *zones,
                                clouddns_error **err)
{
    CDNS_TRY(cdns_scope_validate(scope->config, scope->endpoints, scope->source, err));
    if (scope->source)
        cdns_source_tag(scope->source, scope->source_tag);
    const char *cluster_id =
        scope->config->cluster_id ? scope->config->cluster_id : scope->endpoints->cluster_id;
    if (cluster_id)
        cdns_digest(cluster_id, strlen(cluster_id), CDNS_CLUSTER_LENGTH, scope->cluster);
    scope->zones_incomplete = zones->incomplete;
    scope->file_failed = scope->endpoints->file_failed;
    CDNS_EACH (const char, failed, &scope->endpoints->failed_sources)
        scope->file_failed = scope->file_failed || !is_known_kind(scope, zones, failed);
    CDNS_EACH (const clouddns_endpoint, endpoint, &scope->endpoints->nameless)
        add_nameless(scope, endpoint);
    return scope->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_scope_free(cdns_scope *scope)
{
    cdns_table_free(&scope->unnamed);
    cdns_arena_free(&scope->arena);
}

bool cdns_scope_reads_kind(const cdns_scope *scope, const char *tag)
{
    /* A marker that names no source belongs to every input. */
    if (!tag)
        return true;
    const cdns_list *named = &scope->endpoints->kinds;
    const char *const *kinds = named->count ? cdns_list_strings(named)
                                            : cdns_registry_default_kinds(scope->config->registry);
    for (const char *const *kind = kinds; kind && *kind; kind++)
        if (cdns_source_has_kind(tag, *kind))
            return true;
    return !kinds;
}

bool cdns_scope_source_is_present(const cdns_scope *scope, const clouddns_endpoint *wanted,
                                  const char *tag)
{
    while (wanted && !cdns_equal(cdns_scope_source_tag(scope, wanted), tag))
        wanted = wanted->next;
    return wanted != NULL;
}

static bool speaks_for(const cdns_scope *scope, const clouddns_endpoint *wanted, const char *tag)
{
    if (cdns_scope_source_is_present(scope, wanted, tag))
        return true;
    /* An item for a whole kind does not show that any source of that kind is there. */
    return !cdns_ends_with(tag, "/") && cdns_scope_reads_kind(scope, tag);
}

bool cdns_scope_excludes(const cdns_scope *scope, const clouddns_endpoint *wanted,
                         const cdns_owner *owner)
{
    if (scope->saved)
        return false;
    if (scope->source)
        return !cdns_owner_names_source(owner, scope->source_tag) &&
               (owner->source || !cdns_equal(scope->source_tag, CDNS_FILE_SOURCE));
    /* external-dns names no resource for some kinds, such as Pods. We name none only for files. */
    if (!owner->source)
        return owner->registry == CDNS_REGISTRY_EXTERNAL_DNS && !wanted &&
               !scope->config->external_dns && !cdns_scope_reads_kind(scope, CDNS_FILE_SOURCE);
    char tag[CDNS_TAG_SIZE];
    for (const char *list = owner->sources; cdns_sources_next(&list, tag);)
        if (speaks_for(scope, wanted, tag))
            return false;
    return !speaks_for(scope, wanted, owner->source);
}

bool cdns_scope_is_other_cluster(const cdns_scope *scope, const char *cluster)
{
    const cdns_config *config = scope->config;
    return cluster && *cluster && (*scope->cluster || scope->endpoints->is_from_cluster) &&
           !cdns_equal(cluster, scope->cluster) &&
           !cdns_config_adopts(config, CDNS_REGISTRY_CLOUDDNS, config->owner);
}

static void add_writer(const cdns_scope *scope, const cdns_owner *owner, cdns_name_writers *writers)
{
    if (cdns_scope_is_other_cluster(scope, owner->cluster))
        writers->other_cluster = true;
    else
        writers->this_cluster = true;
}

cdns_name_writers cdns_scope_find_writers(const cdns_scope *scope, const cdns_name_state *state)
{
    cdns_name_writers writers = {0};
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next) {
        if (rrset->ours)
            add_writer(scope, &rrset->owner, &writers);
        for (const cdns_contributor *each = rrset->contributors; each; each = each->next)
            if (each->ours)
                add_writer(scope, &each->owner, &writers);
    }
    return writers;
}
