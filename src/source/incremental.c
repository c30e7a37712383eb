/* Updates the result of the last read with the few objects that have changed since. */
#include "base/text.h"
#include "source/kubernetes/converter.h"
#include "source/source.h"

static clouddns_status compare_files(const clouddns_source *source, bool *same,
                                     clouddns_error **err)
{
    cdns_buf fingerprint = {0};
    clouddns_status status = cdns_source_fingerprint(source, &fingerprint, err);
    *same = cdns_equal(cdns_buf_text(&fingerprint), cdns_buf_text(&source->fingerprint));
    cdns_buf_free(&fingerprint);
    return status;
}

/* Of a kind that is not read for its names, the catalog has every object that was listed. */
static size_t count_dependencies(const clouddns_source *source)
{
    size_t count = 0;
    for (size_t kind = 0; kind < CDNS_KINDS; kind++)
        count += source->dependencies.namespaces[kind].count +
                 (source->options.reads[kind] ? source->dependencies.indexes[kind].count : 0);
    return count;
}

static clouddns_status convert_again(clouddns_source *source, const clouddns_context *context,
                                     cdns_catalog *catalog, const cdns_list *sources,
                                     cdns_incremental_state *incremental, clouddns_error **err)
{
    size_t dependencies = count_dependencies(source);
    cdns_catalog_sort(catalog);
    cdns_incremental_remove_sources(incremental, sources);
    CDNS_TRY(cdns_convert_objects(&source->options, catalog, context, incremental->endpoints, err));
    cdns_incremental_index_added(incremental);
    /* The objects behind a new dependency were missing from the catalog. */
    incremental->needs_full_plan |= count_dependencies(source) > dependencies;
    return CLOUDDNS_OK;
}

static clouddns_status update(clouddns_source *source, const clouddns_context *context,
                              cdns_incremental_state *incremental, bool *updated,
                              clouddns_error **err)
{
    bool same_files;
    CDNS_TRY(compare_files(source, &same_files, err));
    if (!same_files || source->files_hold_objects || incremental->endpoints->incomplete)
        return CLOUDDNS_OK;
    CDNS_TRY(CDNS_WITH_CLUSTER(source, cdns_cluster_refresh(source->cluster, context, false, err)));
    source->changed = false;
    cdns_catalog catalog = {.incremental = true, .dependencies = &source->dependencies};
    cdns_list sources = {0};
    clouddns_status status = CDNS_WITH_CLUSTER(
        source, cdns_cluster_fill_changed(source->cluster, &catalog, &sources, updated, err));
    if (!status && *updated)
        status = convert_again(source, context, &catalog, &sources, incremental, err);
    cdns_list_free(&sources);
    cdns_catalog_free(&catalog);
    return status;
}

clouddns_status cdns_source_update_incremental(clouddns_source *source,
                                               const clouddns_context *context,
                                               cdns_incremental_state *incremental,
                                               clouddns_error **err)
{
    bool updated = false;
    clouddns_status status =
        incremental->endpoints ? update(source, context, incremental, &updated, err) : CLOUDDNS_OK;
    if (status || !updated || incremental->needs_full_plan)
        cdns_incremental_close(incremental);
    return status;
}
