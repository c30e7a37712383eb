#include "provider/aws/client.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/os.h"
#include "base/settings.h"
#include "base/text.h"
#include "net/url.h"
#include "provider/aws/credentials.h"
#include "provider/aws/sigv4.h"

enum {
    RESPONSE_LIMIT = 32 << 20,
    MAX_PAGES = 10000,
};

static clouddns_status sign(const cdns_aws *aws, cdns_aws_call *call, const cdns_aws_keys *keys,
                            const char **headers, clouddns_error **err)
{
    cdns_url url;
    CDNS_TRY(cdns_url_parse(call->url.data, &url, err));
    call->signed_at = time(NULL) + aws->skew;
    time_t moment = (time_t)call->signed_at;
    struct tm parts;
    char stamp[32];
    if (!gmtime_r(&moment, &parts) || !strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", &parts))
        return cdns_fail(err, CLOUDDNS_ERR_IO, "the clock is out of range");
    for (size_t i = 0; i < CDNS_COUNT(call->lines); i++)
        cdns_buf_wipe(&call->lines[i]);
    cdns_buf *line = call->lines;
    cdns_buf_printf(line++, "host:%.*s", (int)(url.path - url.authority), url.authority);
    cdns_buf_printf(line++, "x-amz-date:%s", stamp);
    if (keys->token.length)
        cdns_buf_printf(line++, "x-amz-security-token:%s", keys->token.data);
    size_t count = (size_t)(line - call->lines);
    for (size_t i = 0; i < count; i++) {
        CDNS_TRY(cdns_buf_check(&call->lines[i], err));
        headers[i] = call->lines[i].data;
    }
    cdns_sigv4 request = {keys->id.data,   keys->secret.data,         call->region, call->api->name,
                          stamp,           call->base.request.method, url.path,     headers,
                          call->body.data, call->body.length};
    cdns_buf_add(line, "Authorization: ");
    CDNS_TRY(cdns_sigv4_sign(&request, line, err));
    headers[count] = line->data;
    return CLOUDDNS_OK;
}

static clouddns_status prepare(void *self, clouddns_context *context, cdns_call *base,
                               clouddns_error **err)
{
    cdns_aws *aws = self;
    cdns_aws_call *call = base->self;
    if (call->url.failed || call->body.failed)
        return cdns_no_memory(err);
    clouddns_status status = call->signer ? CLOUDDNS_OK : cdns_aws_refresh_keys(aws, context, err);
    if (status) {
        cdns_error_prefix(err, "%s", call->what);
        return status;
    }
    call->generation = aws->generation;
    call->aws_error.code[0] = '\0';
    if (!base->request.method)
        base->request.method = call->body.length ? "POST" : "GET";
    base->request.url = call->url.data;
    base->request.body = call->body.data;
    base->request.body_length = call->body.length;
    base->request.headers = call->headers;
    memset(call->headers, 0, sizeof call->headers);
    const char **next = call->headers;
    if (call->body.length)
        *next++ = call->api == &cdns_api_route53
                      ? "Content-Type: application/xml"
                      : "Content-Type: application/x-www-form-urlencoded; charset=utf-8";
    const cdns_aws_keys *keys = call->signer ? call->signer : &aws->keys;
    return keys->id.length ? sign(aws, call, keys, next, err) : CLOUDDNS_OK;
}

clouddns_status cdns_aws_init(cdns_aws *aws, const char *provider, const cdns_opening *opening,
                              clouddns_error **err)
{
    *aws = (cdns_aws){.host = opening->host};
    aws->auth = (cdns_service){.self = aws, .prepare = prepare, .classify = cdns_aws_classify};
    aws->apis = aws->auth;
    aws->apis.traffic = opening->traffic;
    CDNS_TRY(cdns_aws_config_init(&aws->config, provider, opening->settings, cdns_environ(),
                                  opening->host != NULL, err));
    CDNS_TRY(cdns_rate_limit_configure(&aws->apis.rate_limit, opening->settings, err));
    cdns_http_options options = {.ca_file = aws->config.ca_bundle};
    CDNS_TRY(cdns_settings_duration(opening->settings, "timeout", &options.stall_ms, err));
    CDNS_TRY(cdns_http_new(&options, &aws->apis.http, err));
    return cdns_http_new(&options, &aws->auth.http, err);
}

void cdns_aws_free(cdns_aws *aws)
{
    cdns_service_free(&aws->apis);
    cdns_http_free(aws->auth.http);
    cdns_aws_keys_clear(&aws->keys);
    cdns_aws_config_free(&aws->config);
}

void cdns_aws_call_init(const cdns_aws *aws, cdns_aws_call *call, const cdns_aws_api *api,
                        const char *region, const char *action)
{
    *call = (cdns_aws_call){.api = api, .action = action};
    snprintf(call->what, sizeof call->what, "%s:%s", api->name, action);
    call->base = (cdns_call){.request.limit = RESPONSE_LIMIT, .what = call->what, .self = call};
    call->region = cdns_aws_add_endpoint(&aws->config, api, region, &call->url);
    cdns_buf_add_char(&call->url, '/');
    if (api == &cdns_api_route53) {
        cdns_buf_add(&call->url, api->version);
    } else {
        cdns_form_add(&call->body, "Action", action);
        cdns_form_add(&call->body, "Version", api->version);
    }
}

clouddns_status cdns_aws_call_run(cdns_aws *aws, clouddns_context *context, cdns_aws_call *call,
                                  json_t **out, clouddns_error **err)
{
    *out = NULL;
    CDNS_TRY(cdns_call_run(call->signer ? &aws->auth : &aws->apis, context, &call->base, err));
    const cdns_request *request = &call->base.request;
    char name[96];
    snprintf(name, sizeof name, "%sResponse", call->action);
    json_t *tree = NULL;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_aws_parse_tree(cdns_buf_text(&request->response),
                                                 request->response.length, name, &tree, &cause);
    if (status == CLOUDDNS_ERR_PROTOCOL && request->at_most_once)
        status = CLOUDDNS_ERR_UNKNOWN;
    cdns_error_prefix(&cause, "%s", call->what);
    snprintf(name, sizeof name, "%sResult", call->action);
    json_t *result = json_object_get(tree, name);
    *out = json_incref(result ? result : tree);
    json_decref(tree);
    return cdns_error_pass(err, status, cause);
}

bool cdns_aws_failed_with(const cdns_aws_call *call, const char *code)
{
    return cdns_equal(call->aws_error.code, code);
}

void cdns_aws_call_clear(cdns_aws_call *call)
{
    cdns_call_clear(&call->base);
    cdns_buf_free(&call->url);
    cdns_buf_wipe(&call->body);
    cdns_buf_wipe(&call->aws_error.message);
    for (size_t i = 0; i < CDNS_COUNT(call->lines); i++)
        cdns_buf_wipe(&call->lines[i]);
}

clouddns_status cdns_aws_pager_next(cdns_aws_pager *pager, const cdns_aws_call *call,
                                    const char *token, clouddns_error **err)
{
    pager->token = NULL;
    if (!token || !*token)
        return CLOUDDNS_OK;
    if (cdns_strings_have(cdns_list_strings(&pager->seen), token) || pager->seen.count == MAX_PAGES)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "%s: the page tokens repeat, or there are too many pages", call->what);
    pager->token = cdns_arena_strdup(&pager->arena, token);
    return cdns_list_add(&pager->seen, pager->token, err);
}

void cdns_aws_pager_free(cdns_aws_pager *pager)
{
    cdns_list_free(&pager->seen);
    cdns_arena_free(&pager->arena);
}
