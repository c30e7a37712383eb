/* Assuming a role. */
#include "net/url.h"
#include "provider/aws/credentials.h"

clouddns_status cdns_aws_assume_role(cdns_aws *aws, clouddns_context *context,
                                     const cdns_aws_role *role, cdns_aws_keys *keys,
                                     clouddns_error **err)
{
    cdns_buf token = {0};
    clouddns_status status = CLOUDDNS_OK;
    if (role->token_file) {
        cdns_aws_keys_clear(keys);
        status = cdns_aws_read_token(role->token_file, &token, err);
    }
    cdns_aws_call call;
    cdns_aws_call_init(aws, &call, &cdns_api_sts, NULL,
                       role->token_file ? "AssumeRoleWithWebIdentity" : "AssumeRole");
    call.signer = keys;
    call.secret = token.data;
    cdns_form_add(&call.body, "RoleArn", role->arn);
    cdns_form_add(&call.body, "RoleSessionName",
                  role->session_name ? role->session_name : "clouddns");
    cdns_form_add(&call.body, "DurationSeconds", role->duration_seconds);
    cdns_form_add(&call.body, "ExternalId", role->token_file ? NULL : role->external_id);
    cdns_form_add(&call.body, "WebIdentityToken", token.data);
    json_t *response = NULL;
    if (!status)
        status = cdns_aws_call_run(aws, context, &call, &response, err);
    if (!status)
        status = cdns_aws_keys_from_tree(aws, json_object_get(response, "Credentials"), call.what,
                                         keys, err);
    if (status)
        cdns_error_prefix(err, "cannot assume the role %s", role->arn);
    json_decref(response);
    cdns_aws_call_clear(&call);
    cdns_buf_wipe(&token);
    return status;
}
