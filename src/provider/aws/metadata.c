/* Credentials from a container agent (ECS, EKS Pod Identity) or from instance metadata (IMDSv2). */
#include <string.h>

#include "base/text.h"
#include "net/url.h"
#include "provider/aws/credentials.h"

enum {
    INSTANCE_TIMEOUT_MS = 1000,
    CONTAINER_TIMEOUT_MS = 5000,
    RESPONSE_LIMIT = 1 << 20,
};

static clouddns_status send_request(const cdns_aws *aws, clouddns_context *context, cdns_call *call,
                                    const cdns_buf *url, const cdns_buf *header,
                                    clouddns_error **err)
{
    if (url->failed || header->failed)
        return cdns_no_memory(err);
    const char *headers[] = {header->data, NULL};
    cdns_service service = {.http = aws->auth.http, .max_tries = 2};
    call->request.url = url->data;
    call->request.headers = headers;
    call->request.no_proxy = true;
    call->request.limit = RESPONSE_LIMIT;
    clouddns_status status = cdns_call_run(&service, context, call, err);
    call->request.headers = NULL;
    return status;
}

clouddns_status cdns_aws_add_container_url(const cdns_aws_config *config, cdns_buf *out,
                                           clouddns_error **err)
{
    static const char *const agents[] = {"169.254.170.2", "169.254.170.23", "[fd00:ec2::23]", NULL};
    const char *path = cdns_aws_variable(config, "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    const char *full = cdns_aws_variable(config, "AWS_CONTAINER_CREDENTIALS_FULL_URI");
    if (path) {
        cdns_buf_printf(out, "http://%s%s%s", agents[0], *path == '/' ? "" : "/", path);
        return CLOUDDNS_OK;
    }
    if (!full)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "AWS_CONTAINER_CREDENTIALS_* is not set");
    cdns_url url;
    clouddns_status status = cdns_url_parse(full, &url, NULL);
    if (status == CLOUDDNS_ERR_NO_MEMORY)
        return cdns_no_memory(err);
    if (status ||
        !(url.secure || cdns_url_is_loopback(&url) || cdns_strings_have(agents, url.host)))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "AWS_CONTAINER_CREDENTIALS_FULL_URI must be https, or http to loopback or "
                         "the container agent");
    cdns_buf_add(out, full);
    return CLOUDDNS_OK;
}

clouddns_status cdns_aws_container_keys(cdns_aws *aws, clouddns_context *context,
                                        cdns_aws_keys *keys, clouddns_error **err)
{
    cdns_buf url = {0};
    CDNS_TRY(cdns_aws_add_container_url(&aws->config, &url, err));
    const char *file = cdns_aws_variable(&aws->config, "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    const char *token = cdns_aws_variable(&aws->config, "AWS_CONTAINER_AUTHORIZATION_TOKEN");
    cdns_buf header = {0};
    if (file || token)
        cdns_buf_printf(&header, "Authorization: %s", file ? "" : token);
    cdns_call call = {.what = "container credentials", .request.timeout_ms = CONTAINER_TIMEOUT_MS};
    clouddns_status status = file ? cdns_aws_read_token(file, &header, err) : CLOUDDNS_OK;
    if (!status)
        status = send_request(aws, context, &call, &url, &header, err);
    if (!status)
        status = cdns_aws_keys_from_json(aws, &call.request.response, call.what, false, keys, err);
    cdns_call_clear(&call);
    cdns_buf_wipe(&header);
    cdns_buf_free(&url);
    /* The agent's 404 must not make the chain fall through to the node's role. */
    return status == CLOUDDNS_ERR_NOT_FOUND ? CLOUDDNS_ERR_CREDENTIALS : status;
}

clouddns_status cdns_aws_add_instance_url(const cdns_aws_config *config, cdns_buf *out,
                                          clouddns_error **err)
{
    const char *disabled = cdns_aws_variable(config, "AWS_EC2_METADATA_DISABLED");
    const char *endpoint = config->imds_endpoint;
    const char *mode = config->imds_endpoint_mode;
    if (disabled && cdns_equal_nocase(disabled, "true"))
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "turned off by AWS_EC2_METADATA_DISABLED");
    bool ipv6 = mode && cdns_equal_nocase(mode, "ipv6");
    cdns_aws_add_base_url(out, endpoint ? endpoint
                               : ipv6   ? "http://[fd00:ec2::254]"
                                        : "http://169.254.169.254");
    cdns_buf_add(out, "/latest/");
    return CLOUDDNS_OK;
}

/* Truncates the response to its first word. */
static const char *first_word(cdns_call *call)
{
    cdns_buf *response = &call->request.response;
    cdns_buf_truncate(response, strcspn(cdns_buf_text(response), " \t\r\n"));
    return cdns_buf_text(response);
}

static clouddns_status query_imds(cdns_aws *aws, clouddns_context *context, cdns_call *call,
                                  cdns_buf *url, cdns_buf *header, clouddns_error **err)
{
    CDNS_TRY(cdns_aws_add_instance_url(&aws->config, url, err));
    size_t base_length = url->length;
    cdns_buf_add(url, "api/token");
    cdns_buf_add(header, "X-aws-ec2-metadata-token-ttl-seconds: 21600");
    call->what = "IMDSv2 token";
    call->request.method = "PUT";
    clouddns_status status = send_request(aws, context, call, url, header, err);
    if (status && call->request.timed_out && call->request.sent)
        cdns_error_prefix(err, "in a container, the instance's hop limit must be 2");
    if (status)
        return cdns_status_is_fatal(status) ? status : CLOUDDNS_ERR_NOT_FOUND;

    cdns_buf_truncate(header, 0);
    cdns_buf_printf(header, "X-aws-ec2-metadata-token: %s", first_word(call));
    cdns_buf_truncate(url, base_length);
    cdns_buf_add(url, "meta-data/iam/security-credentials/");
    call->what = "the instance's role";
    call->request.method = "GET";
    CDNS_TRY(send_request(aws, context, call, url, header, err));
    /* A role name may contain these characters, and IMDS does not decode them. */
    for (const char *role = first_word(call); *role; role++) {
        if (strchr("+=,@", *role))
            cdns_buf_add_char(url, *role);
        else
            cdns_url_add_encoded(url, (char[]){*role, '\0'});
    }
    return send_request(aws, context, call, url, header, err);
}

clouddns_status cdns_aws_instance_keys(cdns_aws *aws, clouddns_context *context,
                                       cdns_aws_keys *keys, clouddns_error **err)
{
    cdns_buf url = {0};
    cdns_buf header = {0};
    cdns_call call = {.request.timeout_ms = INSTANCE_TIMEOUT_MS};
    clouddns_status status = query_imds(aws, context, &call, &url, &header, err);
    if (!status)
        status = cdns_aws_keys_from_json(aws, &call.request.response, call.what, false, keys, err);
    cdns_call_clear(&call);
    cdns_buf_wipe(&header);
    cdns_buf_free(&url);
    return status;
}
