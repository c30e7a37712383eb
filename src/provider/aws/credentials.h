/* The credential chain of the AWS SDKs, and the cache of its result. */
#ifndef CDNS_PROVIDER_AWS_CREDENTIALS_H
#define CDNS_PROVIDER_AWS_CREDENTIALS_H

#include "provider/aws/client.h"

/* Fetches aws->keys if they are missing or about to expire. */
clouddns_status cdns_aws_refresh_keys(cdns_aws *aws, clouddns_context *context,
                                      clouddns_error **err);

/* The other functions are credential sources and their helpers. Each replaces *keys, which the
 * caller clears in any case. */
clouddns_status cdns_aws_find_keys(cdns_aws *aws, clouddns_context *context, cdns_aws_keys *keys,
                                   clouddns_error **err);

/* `origin` starts any message. The token may be NULL. */
clouddns_status cdns_aws_keys_set(cdns_aws_keys *keys, const char *origin, const char *id,
                                  const char *secret, const char *token, clouddns_error **err);

/* From AccessKeyId, SecretAccessKey, SessionToken or Token, and Expiration. */
clouddns_status cdns_aws_keys_from_tree(const cdns_aws *aws, const json_t *tree, const char *origin,
                                        cdns_aws_keys *keys, clouddns_error **err);
clouddns_status cdns_aws_keys_from_json(const cdns_aws *aws, const cdns_buf *text,
                                        const char *origin, bool versioned, cdns_aws_keys *keys,
                                        clouddns_error **err);
void cdns_aws_keys_clear(cdns_aws_keys *keys);

/* Reads a file that holds one token, without the space around it. */
clouddns_status cdns_aws_read_token(const char *path, cdns_buf *out, clouddns_error **err);

typedef struct {
    const char *arn;
    const char *external_id;
    const char *session_name;
    const char *duration_seconds;
    const char *token_file; /* for a web identity; without one, *keys sign the request */
} cdns_aws_role;

clouddns_status cdns_aws_assume_role(cdns_aws *aws, clouddns_context *context,
                                     const cdns_aws_role *role, cdns_aws_keys *keys,
                                     clouddns_error **err);

/* These two give CLOUDDNS_ERR_NOT_FOUND, and say why, where there is no such service. */
clouddns_status cdns_aws_container_keys(cdns_aws *aws, clouddns_context *context,
                                        cdns_aws_keys *keys, clouddns_error **err);
clouddns_status cdns_aws_instance_keys(cdns_aws *aws, clouddns_context *context,
                                       cdns_aws_keys *keys, clouddns_error **err);

/* These append the URLs that the two functions above use. */
clouddns_status cdns_aws_add_container_url(const cdns_aws_config *config, cdns_buf *out,
                                           clouddns_error **err);
clouddns_status cdns_aws_add_instance_url(const cdns_aws_config *config, cdns_buf *out,
                                          clouddns_error **err);

#endif
