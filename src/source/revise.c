/* Bringing the last read up to date with the few objects that have changed since. */
#include "base/text.h"
#include "source/kubernetes/naming.h"
#include "source/source.h"

static clouddns_status compare_files(const clouddns_source *source, bool *same,
                                     clouddns_error **err)
{
    cdns_buf stamp = {0};
    clouddns_status status = cdns_source_stamp(source, &stamp, err);
    *same = cdns_equal(cdns_buf_text(&stamp), cdns_buf_text(&source->stamp));
    cdns_buf_free(&stamp);
    return status;
}

static clouddns_status name_again(clouddns_source *source, const clouddns_context *context,
                                  cdns_catalog *catalog, const cdns_list *sources,
                                  cdns_incremental_state *incremental, clouddns_error **err)
{
    size_t needs = source->needs.needs.count;
    cdns_catalog_sort(catalog);
    cdns_incremental_withdraw(incremental, sources);
    CDNS_TRY(cdns_name_objects(&source->options, catalog, context, incremental->endpoints, err));
    cdns_incremental_enter(incremental);
    /* Objects of a kind that the cluster was not yet asked for are missing from these names. */
    incremental->needs_full_plan |= source->needs.needs.count > needs;
    return CLOUDDNS_OK;
}

static clouddns_status revise(clouddns_source *source, const clouddns_context *context,
                              cdns_incremental_state *incremental, bool *revised,
                              clouddns_error **err)
{
    bool same_files;
    CDNS_TRY(compare_files(source, &same_files, err));
    if (!same_files || source->files_hold_objects || incremental->endpoints->incomplete)
        return CLOUDDNS_OK;
    CDNS_TRY(CDNS_WITH_CLUSTER(source, cdns_cluster_refresh(source->cluster, context, false, err)));
    source->stirred = false;
    cdns_catalog catalog = {.needs = &source->needs};
    cdns_list sources = {0};
    clouddns_status status = CDNS_WITH_CLUSTER(
        source, cdns_cluster_lend_changed(source->cluster, &catalog, &sources, revised, err));
    if (!status && *revised)
        status = name_again(source, context, &catalog, &sources, incremental, err);
    cdns_list_free(&sources);
    cdns_catalog_free(&catalog);
    return status;
}

clouddns_status cdns_source_revise(clouddns_source *source, const clouddns_context *context,
                                   cdns_incremental_state *incremental, clouddns_error **err)
{
    bool revised = false;
    clouddns_status status =
        incremental->endpoints ? revise(source, context, incremental, &revised, err) : CLOUDDNS_OK;
    if (status || !revised || incremental->needs_full_plan)
        cdns_incremental_close(incremental);
    return status;
}
