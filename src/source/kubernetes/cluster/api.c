#include "source/kubernetes/cluster/api.h"

#include "base/text.h"
#include "source/document/document.h"

enum {
    MAX_TRIES = 3,
    MAX_MESSAGE_BYTES = 1 << 16,
};

clouddns_status cdns_api_start(cdns_api *api, const clouddns_context *context,
                               cdns_request *request, clouddns_error **err)
{
    CDNS_TRY(cdns_api_authenticate(api, context, err));
    request->headers = cdns_list_strings(&api->headers);
    return cdns_http_start(api->http, request, err);
}

static clouddns_status status_of_code(int code)
{
    if (code == 401)
        return CLOUDDNS_ERR_CREDENTIALS;
    if (code == 403)
        return CLOUDDNS_ERR_DENIED;
    if (code == 404)
        return CLOUDDNS_ERR_NOT_FOUND;
    if (code == 410)
        return CLOUDDNS_ERR_STALE;
    return code == 429 || code >= 500 ? CLOUDDNS_ERR_RETRY : CLOUDDNS_ERR_PROTOCOL;
}

clouddns_status cdns_api_error(cdns_api *api, const cdns_request *request, clouddns_error **err)
{
    clouddns_status status = status_of_code(request->code);
    if (status == CLOUDDNS_ERR_CREDENTIALS) {
        api->renew_at = 0;
        return cdns_fail(err, status, "the API server refuses the credentials (HTTP 401)");
    }
    if (request->code / 100 == 3)
        return cdns_fail(err, status, "HTTP %d, a redirect, which is not followed", request->code);
    cdns_arena arena = {0};
    const cdns_value *answer = NULL;
    if (request->response.length < MAX_MESSAGE_BYTES)
        (void)cdns_document_parse("answer.json", cdns_buf_text(&request->response), &arena, &answer,
                                  NULL);
    const char *message = cdns_value_find_text(answer, "message");
    cdns_error_format(err, status, "HTTP %d: %.400s", request->code,
                      message ? message : "the body is not a Kubernetes Status");
    cdns_arena_free(&arena);
    return status;
}

static clouddns_status try_once(cdns_api *api, const clouddns_context *context,
                                cdns_request *request, clouddns_error **err)
{
    api->unreachable = true;
    cdns_request_clear(request);
    CDNS_TRY(cdns_api_authenticate(api, context, err));
    request->headers = cdns_list_strings(&api->headers);
    request->timeout_ms = request->stall_ms = api->timeout_ms;
    cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "GET %s", request->url);
    clouddns_status status = cdns_http_send(api->http, context, request, err);
    api->unreachable = request->code == 0 || request->code == 401;
    CDNS_TRY(status);
    return request->code == 200 ? CLOUDDNS_OK : cdns_api_error(api, request, err);
}

clouddns_status cdns_api_get(cdns_api *api, const clouddns_context *context, cdns_request *request,
                             clouddns_error **err)
{
    cdns_backoff backoff = {.max_tries = MAX_TRIES};
    clouddns_error *cause = NULL;
    clouddns_status status;
    do {
        status = try_once(api, context, request, &cause);
        if (request->code == 401) {
            cdns_error_clear(&cause);
            status = try_once(api, context, request, &cause);
        }
        backoff.first_ms = request->retry_after_ms * 2;
    } while ((!request->timed_out || request->reused_connection) &&
             cdns_retry(context, &backoff, &status, &cause));
    return cdns_error_pass(err, status, cause);
}

void cdns_api_add_group_url(const cdns_api *api, const cdns_kind *kind, const char *version,
                            cdns_buf *url)
{
    cdns_buf_printf(url, "%s/api%s%s/%s", api->client.server, *kind->group ? "s/" : "", kind->group,
                    version);
}

/* A CRD that is being deleted loses its objects one by one, which must not look as if users had
 * deleted them. Meanwhile it allows no `create`. */
static void find_served(const cdns_value *resources, const cdns_kind *kind, char *served)
{
    CDNS_EACH_VALUE (resource, resources) {
        const char *name = cdns_value_find_text(resource, "name");
        if (!name || strlen(name) >= CDNS_RESOURCE_SIZE || !cdns_is_made_of(name, "-") ||
            !(cdns_equal(name, kind->resource) ||
              cdns_equal(cdns_value_find_text(resource, "kind"), kind->name)))
            continue;
        CDNS_EACH_VALUE (verb, cdns_value_get(resource, "verbs"))
            if (cdns_equal(verb->text, "create"))
                memcpy(served, name, strlen(name) + 1);
    }
}

static clouddns_status read_resources(const cdns_buf *answer, const cdns_kind *kind, char *served,
                                      clouddns_error **err)
{
    cdns_arena arena = {0};
    const cdns_value *root;
    clouddns_status status =
        cdns_document_parse("discovery.json", cdns_buf_text(answer), &arena, &root, err);
    if (status == CLOUDDNS_OK && !cdns_equal(cdns_value_find_text(root, "kind"), "APIResourceList"))
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the answer is not an APIResourceList");
    find_served(cdns_value_get(root, "resources"), kind, served);
    cdns_arena_free(&arena);
    return status;
}

static clouddns_status probe(cdns_api *api, const clouddns_context *context, const cdns_kind *kind,
                             const char *version, char *served, clouddns_error **err)
{
    cdns_buf url = {0};
    cdns_api_add_group_url(api, kind, version, &url);
    cdns_request request = {.url = url.data};
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_buf_check(&url, &cause);
    if (status == CLOUDDNS_OK)
        status = cdns_api_get(api, context, &request, &cause);
    if (status == CLOUDDNS_OK)
        status = read_resources(&request.response, kind, served, &cause);
    else if (status == CLOUDDNS_ERR_NOT_FOUND && request.code == 404)
        status = CLOUDDNS_OK;
    cdns_request_clear(&request);
    cdns_buf_free(&url);
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_api_discover(cdns_api *api, const clouddns_context *context,
                                  const cdns_kind *kind, const char **version,
                                  char resource[CDNS_RESOURCE_SIZE], clouddns_error **err)
{
    *version = NULL;
    for (const char *const *each = kind->versions; *each && !*version; each++) {
        *resource = '\0';
        CDNS_TRY(probe(api, context, kind, *each, resource, err));
        *version = *resource ? *each : NULL;
    }
    return CLOUDDNS_OK;
}

void cdns_api_free(cdns_api *api)
{
    cdns_http_free(api->http);
    cdns_buf_wipe(&api->authorization);
    cdns_buf_wipe(&api->key);
    cdns_buf_free(&api->certificate);
    cdns_list_free(&api->headers);
    cdns_client_config_free(&api->client);
}
