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

static clouddns_status convert_again(clouddns_source *source, const clouddns_context *context,
                                     cdns_catalog *catalog, const cdns_list *sources,
                                     cdns_incremental_state *incremental, clouddns_error **err)
{
    size_t dependencies = source->dependencies.items.count;
    cdns_catalog_sort(catalog);
    cdns_incremental_remove_sources(incremental, sources);
    CDNS_TRY(cdns_convert_objects(&source->options, catalog, context, incremental->endpoints, err));
    cdns_incremental_index_added(incremental);
    /* Objects of a kind that the cluster was not yet asked for are missing from these names. */
    incremental->needs_full_plan |= source->dependencies.items.count > dependencies;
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
    cdns_catalog catalog = {.dependencies = &source->dependencies};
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
