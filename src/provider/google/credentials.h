/* Google's credentials files, and the exchanges that turn them into access tokens. */
#ifndef CDNS_PROVIDER_GOOGLE_CREDENTIALS_H
#define CDNS_PROVIDER_GOOGLE_CREDENTIALS_H

#include "base/json.h"
#include "net/http.h"

#define CDNS_GOOGLE_SCOPE "https://www.googleapis.com/auth/cloud-platform"

enum {
    CDNS_GOOGLE_FILE_LIMIT = 1024 * 1024
};

typedef struct {
    cdns_buf text;           /* wipe it */
    uint64_t lifetime_ms;    /* 0: until it is refused */
    char quota_project[128]; /* billed for the requests that use this token; may be empty */
} cdns_google_token;

/* What an exchange needs. */
typedef struct {
    cdns_http *http;
    clouddns_context *context;
    const char *endpoint; /* in place of Google's token hosts; may be NULL */
} cdns_google_exchange;

/* credentials.c */

/* Whether it is safe as a project's id or number in a URL or a header. */
bool cdns_google_is_project(const char *text);

/* Decodes `text` in place, and checks that it holds all that its type needs. */
clouddns_status cdns_google_credentials_parse(cdns_buf *text, const char *name, json_t **out,
                                              clouddns_error **err);

/* Replaces the token's text. One that could not go into a header is refused. */
clouddns_status cdns_google_token_set(cdns_google_token *token, const char *text,
                                      clouddns_error **err);

/* jwt.c: the signed assertion of a service account key. */
clouddns_status cdns_google_sign_assertion(const json_t *key, int64_t now, cdns_buf *out,
                                           clouddns_error **err);

/* exchange.c */

/* `credentials` comes from cdns_google_credentials_parse(). */
clouddns_status cdns_google_get_token(const cdns_google_exchange *exchange,
                                      const json_t *credentials, cdns_google_token *token,
                                      clouddns_error **err);

/* Swaps `token` for one of the service account with this address. */
clouddns_status cdns_google_impersonate(const cdns_google_exchange *exchange, const char *account,
                                        cdns_google_token *token, clouddns_error **err);

/* Reads a token endpoint's answer, in either of its two shapes. */
clouddns_status cdns_google_token_parse(const char *bytes, size_t length, int64_t now,
                                        cdns_google_token *token, clouddns_error **err);

/* Replaces `out` with what the metadata server at `host` has at `path`. CLOUDDNS_ERR_DENIED means
 * that there is such a server, and that it refused. */
clouddns_status cdns_google_get_metadata(const cdns_google_exchange *exchange, const char *host,
                                         const char *path, cdns_buf *out, clouddns_error **err);

#endif
