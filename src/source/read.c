/* One read of all inputs. Endpoints can only be added to, so a read starts again when an input
 * fails part of the way, or when names need a kind that the cluster has not been asked for. */
#include <stdlib.h>
#include <string.h>

#include "source/kubernetes/converter.h"
#include "source/source.h"

typedef struct {
    clouddns_source *source;
    clouddns_context *context;
    clouddns_error **failures; /* one for each input; NULL if a failure ends the read */
    bool nodes_only;
    bool incomplete;
    bool again;
    cdns_contents contents;
    cdns_catalog catalog;
} read_state;

clouddns_status cdns_source_fingerprint(const clouddns_source *source, cdns_buf *out,
                                        clouddns_error **err)
{
    cdns_buf_free(out);
    CDNS_EACH (const cdns_input, input, &source->inputs)
        cdns_input_add_fingerprint(input, out);
    return cdns_buf_check(out, err);
}

static clouddns_status start(clouddns_source *source, clouddns_context *context, bool nodes,
                             clouddns_error **err)
{
    if (!source->inputs.count && !source->cluster)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the source has no file and no cluster");
    CDNS_TRY(clouddns_context_check(context, err));
    source->changed = false;
    CDNS_TRY(CDNS_WITH_CLUSTER(source, cdns_cluster_refresh(source->cluster, context, nodes, err)));
    return cdns_source_fingerprint(source, &source->fingerprint, err);
}

static clouddns_status read_input(read_state *read, size_t index, clouddns_error **err)
{
    cdns_input *input = read->source->inputs.items[index];
    if (!read->failures)
        return cdns_input_read(input, &read->contents, err);
    clouddns_error **failure = &read->failures[index];
    if (*failure) {
        read->incomplete = true;
        return cdns_endpoints_fail_file(read->contents.endpoints, input->path,
                                        clouddns_error_message(*failure), err);
    }
    clouddns_status status = cdns_input_read(input, &read->contents, failure);
    read->again = status == CLOUDDNS_ERR_INPUT;
    return read->again ? CLOUDDNS_OK
                       : clouddns_error_set(err, status, clouddns_error_message(*failure));
}

static clouddns_status load_objects(read_state *read, clouddns_error **err)
{
    clouddns_source *source = read->source;
    read->again = read->incomplete = false;
    read->contents = (cdns_contents){
        .options = &source->options, .context = read->context, .nodes_only = read->nodes_only};
    read->catalog = (cdns_catalog){.dependencies = &source->dependencies};
    CDNS_TRY(clouddns_endpoints_new(&read->contents.endpoints, err));
    for (size_t i = 0; i < source->inputs.count && !read->again; i++)
        CDNS_TRY(read_input(read, i, err));
    source->files_hold_objects = false;
    for (cdns_kind_id kind = 0; kind < CDNS_KINDS; kind++) {
        source->files_hold_objects |= read->contents.objects[kind].count > 0;
        CDNS_EACH (cdns_object, object, &read->contents.objects[kind])
            CDNS_TRY(cdns_catalog_add(&read->catalog, kind, object, err));
    }
    CDNS_TRY(
        CDNS_WITH_CLUSTER(source, cdns_cluster_fill_catalog(source->cluster, &read->catalog, err)));
    cdns_catalog_sort(&read->catalog);
    return CLOUDDNS_OK;
}

static void discard(read_state *read)
{
    clouddns_endpoints_free(read->contents.endpoints);
    cdns_contents_free(&read->contents);
    cdns_catalog_free(&read->catalog);
}

static clouddns_status cover(const read_state *read, clouddns_error **err)
{
    const clouddns_source *source = read->source;
    clouddns_endpoints *endpoints = read->contents.endpoints;
    /* An empty list of kinds would mean that all were read, so add one that gives no names. */
    CDNS_TRY(clouddns_endpoints_cover_kind(endpoints, cdns_kinds[CDNS_KIND_NAMESPACE]->key, err));
    CDNS_TRY(CDNS_WITH_CLUSTER(source, cdns_cluster_report(source->cluster, endpoints, err)));
    if (!source->inputs.count || read->incomplete)
        return CLOUDDNS_OK;
    for (cdns_kind_id kind = 0; kind < CDNS_KINDS; kind++)
        if (source->options.reads[kind])
            CDNS_TRY(clouddns_endpoints_cover_kind(endpoints, cdns_kinds[kind]->key, err));
    return clouddns_endpoints_cover_kind(endpoints, "file", err);
}

static clouddns_status add_hints(clouddns_endpoints *endpoints, clouddns_error **err)
{
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        cdns_kind_hint hint = {cdns_kinds[id]->key, cdns_kinds[id]->private_address_hint};
        if (hint.private_address)
            CDNS_TRY(cdns_list_add(&endpoints->hints,
                                   cdns_arena_copy(&endpoints->arena, &hint, sizeof hint), err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status check_files(read_state *read, clouddns_error **err)
{
    if (!read->source->inputs.count || read->incomplete)
        return CLOUDDNS_OK;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_contents_check_defines_names(&read->contents, &cause);
    read->incomplete = status != CLOUDDNS_OK || read->contents.has_kustomization;
    if (status != CLOUDDNS_ERR_INPUT || !read->failures)
        return cdns_error_pass(err, status, cause);
    status = cdns_endpoints_fail_file(read->contents.endpoints, read->contents.file.name,
                                      clouddns_error_message(cause), err);
    clouddns_error_free(cause);
    return status;
}

static clouddns_status set_cluster_id(const clouddns_source *source, clouddns_endpoints *endpoints,
                                      clouddns_error **err)
{
    const char *id = source->options.cluster_id;
    if (!id)
        CDNS_TRY(
            CDNS_WITH_CLUSTER(source, cdns_cluster_get_id(source->cluster, endpoints, &id, err)));
    endpoints->is_from_cluster = source->cluster && !endpoints->incomplete;
    endpoints->cluster_id = cdns_arena_strdup(&endpoints->arena, id);
    return id && !endpoints->cluster_id ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status read_once(read_state *read, clouddns_error **err)
{
    clouddns_source *source = read->source;
    CDNS_TRY(load_objects(read, err));
    if (read->again)
        return CLOUDDNS_OK;
    CDNS_TRY(check_files(read, err));
    CDNS_TRY(add_hints(read->contents.endpoints, err));
    cdns_dependencies_free(&source->dependencies);
    CDNS_TRY(cdns_convert_objects(&source->options, &read->catalog, read->context,
                                  read->contents.endpoints, err));
    CDNS_TRY(CDNS_WITH_CLUSTER(
        source, cdns_cluster_list_dependencies(source->cluster, read->context, &read->again, err)));
    if (read->again)
        return CLOUDDNS_OK;
    CDNS_TRY(cover(read, err));
    return set_cluster_id(source, read->contents.endpoints, err);
}

static clouddns_status read_all(read_state *read, clouddns_endpoints **out, clouddns_error **err)
{
    clouddns_status status = start(read->source, read->context, false, err);
    while (status == CLOUDDNS_OK && !*out) {
        status = read_once(read, err);
        if (status == CLOUDDNS_OK && !read->again) {
            *out = read->contents.endpoints;
            read->contents.endpoints = NULL;
        }
        discard(read);
    }
    return status;
}

clouddns_status clouddns_source_read(clouddns_source *source, clouddns_context *context,
                                     clouddns_endpoints **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(source, err);
    return read_all(&(read_state){.source = source, .context = context}, out, err);
}

clouddns_status cdns_source_read_partial(clouddns_source *source, clouddns_context *context,
                                         clouddns_endpoints **out, clouddns_error **err)
{
    *out = NULL;
    read_state read = {source, context, calloc(source->inputs.count + 1, sizeof(clouddns_error *))};
    if (!read.failures)
        return cdns_no_memory(err);
    clouddns_status status = read_all(&read, out, err);
    for (size_t i = 0; i < source->inputs.count; i++)
        clouddns_error_free(read.failures[i]);
    free(read.failures);
    return status;
}

/* Beside other Nodes, an empty List would look like a pool whose nodes are all gone. */
static clouddns_status check_no_list_is_empty(const read_state *read, clouddns_error **err)
{
    const cdns_contents *contents = &read->contents;
    if (!contents->empty_list_file || !read->catalog.objects[CDNS_KIND_NODE].count)
        return CLOUDDNS_OK;
    return cdns_bad_input(err, contents->empty_list_file, contents->empty_list_line, "%s",
                          "this List is empty, as after a request that failed; if its Nodes are "
                          "really gone, leave it out");
}

clouddns_status cdns_source_nodes(clouddns_source *source, clouddns_context *context, char **out,
                                  clouddns_error **err)
{
    *out = NULL;
    CDNS_TRY(start(source, context, true, err));
    read_state read = {.source = source, .context = context, .nodes_only = true};
    cdns_buf nodes = {0};
    clouddns_status status = load_objects(&read, err);
    if (status == CLOUDDNS_OK)
        status = CDNS_WITH_CLUSTER(source, cdns_cluster_check_nodes(source->cluster, err));
    if (status == CLOUDDNS_OK)
        status = check_no_list_is_empty(&read, err);
    if (status == CLOUDDNS_OK)
        status = cdns_catalog_add_nodes(&read.catalog, &nodes, err);
    if (status == CLOUDDNS_OK)
        status = cdns_buf_finish(&nodes, out, err);
    cdns_buf_free(&nodes);
    discard(&read);
    return status;
}

clouddns_status clouddns_source_read_nodes(clouddns_source *source, clouddns_context *context,
                                           char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(source, err);
    free(source->nodes);
    CDNS_TRY(cdns_source_nodes(source, context, &source->nodes, err));
    *out = strdup(source->nodes);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}
