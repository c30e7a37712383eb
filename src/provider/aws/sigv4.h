/* AWS Signature Version 4. It is written here because the signer of libcurl 7.88 and older signs
 * unsorted queries and escaped paths wrongly, and both occur in Route 53 requests. */
#ifndef CDNS_PROVIDER_AWS_SIGV4_H
#define CDNS_PROVIDER_AWS_SIGV4_H

#include "base/buf.h"

typedef struct {
    const char *access_key_id;
    const char *secret_access_key;
    const char *region;
    const char *service;
    const char *time; /* as in X-Amz-Date: "20260131T120000Z" */
    const char *method;
    const char *target;         /* the path and query as sent, encoded as in net/url.h */
    const char *const *headers; /* "name:value" in lower case, sorted by name, trimmed */
    const char *body;
    size_t body_length;
} cdns_sigv4;

/* Adds the value of the Authorization header. */
clouddns_status cdns_sigv4_sign(const cdns_sigv4 *request, cdns_buf *out, clouddns_error **err);

#endif
