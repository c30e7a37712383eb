/* Authentication: finds credentials as Google's clients do, and keeps a fresh token. */
#ifndef CDNS_PROVIDER_GOOGLE_AUTH_H
#define CDNS_PROVIDER_GOOGLE_AUTH_H

#include "provider/builtin.h"
#include "provider/google/credentials.h"

typedef struct {
    cdns_arena arena;
    const char *const *settings;
    cdns_host_credentials *host;
    const char *auth_endpoint;
    const char *explicit_file; /* must exist */
    const char *gcloud_file;   /* may be missing */
    const char *metadata_host; /* NULL where it is not to be asked */
    const char *project;       /* NULL until it is known */
    const char *quota_project; /* from the settings or the environment; wins over the token's */

    cdns_google_token token;
    unsigned generation; /* counts the tokens fetched */
    bool from_metadata;
    uint64_t refresh_at_ms;
    uint64_t expires_at_ms;
} cdns_google_auth;

/* Reads the settings and the environment, and contacts nothing. Free it also after a failure. */
clouddns_status cdns_google_auth_init(cdns_google_auth *auth, const cdns_opening *opening,
                                      clouddns_error **err);

/* Makes `token` usable. With `refused`, the present one is not. */
clouddns_status cdns_google_auth_refresh(cdns_google_auth *auth, cdns_http *http,
                                         clouddns_context *context, bool refused,
                                         clouddns_error **err);

/* Makes `project` known. */
clouddns_status cdns_google_auth_find_project(cdns_google_auth *auth, cdns_http *http,
                                              clouddns_context *context, clouddns_error **err);
void cdns_google_auth_free(cdns_google_auth *auth);

/* The project to bill for requests with the present token, or NULL. */
const char *cdns_google_auth_quota_project(const cdns_google_auth *auth);

/* A variable's value; NULL if it is unset or empty. */
const char *cdns_google_variable(const char *name);

#endif
