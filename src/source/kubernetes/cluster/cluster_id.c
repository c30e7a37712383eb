#include "source/kubernetes/cluster/cluster_id.h"

#include "base/text.h"
#include "source/document/document.h"

enum {
    FIRST_RETRY_MS = 500
};

static clouddns_status take_uid(cdns_cluster_id *id, const cdns_buf *response, clouddns_error **err)
{
    cdns_arena arena = {0};
    const cdns_value *root;
    clouddns_status status =
        cdns_document_parse("namespace.json", cdns_buf_text(response), &arena, &root, err);
    const char *uid = cdns_value_find_text(root, "metadata.uid");
    if (status == CLOUDDNS_OK && (!uid || !*uid))
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the answer has no metadata.uid");
    if (status == CLOUDDNS_OK) {
        cdns_buf_free(&id->uid);
        cdns_buf_add(&id->uid, uid);
        status = cdns_buf_check(&id->uid, err);
    }
    cdns_arena_free(&arena);
    return status;
}

clouddns_status cdns_cluster_id_read(cdns_cluster_id *id, cdns_api *api,
                                     const clouddns_context *context, clouddns_error **err)
{
    if (id->done)
        return CLOUDDNS_OK;
    cdns_error_clear(&id->failure);
    cdns_buf url = {0};
    cdns_buf_printf(&url, "%s/api/v1/namespaces/kube-system", api->client.server);
    cdns_request request = {.url = url.data};
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_buf_check(&url, &cause);
    if (status == CLOUDDNS_OK)
        status = cdns_api_get(api, context, &request, &cause);
    if (status == CLOUDDNS_OK)
        status = take_uid(id, &request.response, &cause);
    bool refused = request.code == 403 || request.code == 404;
    cdns_request_clear(&request);
    cdns_buf_free(&url);
    if (cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    if (refused)
        cdns_log(context, id->is_optional ? CLOUDDNS_LEVEL_INFO : CLOUDDNS_LEVEL_WARNING,
                 "cannot read the namespace kube-system, so a second cluster with this owner id "
                 "would not be noticed; set `cluster_id`, or add the RBAC rule {apiGroups: [\"\"], "
                 "resources: [namespaces], resourceNames: [kube-system], verbs: [get]}");
    id->done = refused || status == CLOUDDNS_OK;
    cdns_error_prefix(&cause,
                      "cannot read the namespace kube-system, which identifies the cluster");
    uint64_t delay;
    id->backoff.first_ms = FIRST_RETRY_MS;
    (void)cdns_backoff_next(&id->backoff, &delay);
    id->retry_at = cdns_time_after(delay);
    if (id->done)
        clouddns_error_free(cause);
    else
        id->failure = cause;
    return CLOUDDNS_OK;
}

void cdns_cluster_id_free(cdns_cluster_id *id)
{
    cdns_buf_free(&id->uid);
    clouddns_error_free(id->failure);
}
