/* Calls to one of Google's JSON APIs. */
#ifndef CDNS_PROVIDER_GOOGLE_CLIENT_H
#define CDNS_PROVIDER_GOOGLE_CLIENT_H

#include "net/call.h"
#include "provider/builtin.h"
#include "provider/google/auth.h"

/* What a link that we send starts with, whatever the endpoint. */
#define CDNS_COMPUTE_LINKS "https://www.googleapis.com/compute/v1/"

typedef struct {
    const char *name;     /* "dns" or "compute" */
    const char *variable; /* gcloud's, for another endpoint */
} cdns_google_api;

typedef struct {
    cdns_service service;
    cdns_google_auth auth;
    const char *base; /* up to "/projects/" */
    cdns_buf authorization;
    cdns_buf quota_header;
    const char *headers[4];
} cdns_google;

/* Zero it, start with cdns_google_begin(), and end with cdns_google_end(). */
typedef struct {
    cdns_call call;
    cdns_buf url;
    cdns_buf body;
    const char
        *kind; /* a valid 2xx response has this `kind`, or `key_member`; NULL if it is empty */
    const char *key_member; /* may be NULL */
    const bool *is_done;    /* once true, a list asks for no more pages; may be NULL */
    json_t *response;       /* also the body of an error */
    unsigned generation;    /* of the token last sent */
} cdns_google_call;

/* Is called for each page of a list. */
typedef clouddns_status cdns_google_page_fn(void *self, const json_t *page, clouddns_error **err);

/* Checks the keys, which `google` and `gce` share. Close it also after a failure. */
clouddns_status cdns_google_connect(cdns_google *google, const cdns_google_api *api,
                                    const cdns_opening *opening, clouddns_error **err);
void cdns_google_close(cdns_google *google);

/* Makes google->identity.project known. */
clouddns_status cdns_google_find_project(cdns_google *google, clouddns_context *context,
                                         clouddns_error **err);

/* Starts the URL at a project, the provider's own for NULL. `what` is the API's name for the
 * method. In `path` a `%s` stands for `first`, encoded, and another for `second`. */
void cdns_google_begin(const cdns_google *google, cdns_google_call *call, const char *what,
                       const char *project, const char *path, const char *first,
                       const char *second);

/* Makes a call ready for cdns_call_run_all(). One with a body is a POST unless it says otherwise.
 */
clouddns_status cdns_google_finish_request(cdns_google_call *call, clouddns_error **err);
clouddns_status cdns_google_run(cdns_google *google, clouddns_context *context,
                                cdns_google_call *call, clouddns_error **err);

/* Runs the call for every page. */
clouddns_status cdns_google_list(cdns_google *google, clouddns_context *context,
                                 cdns_google_call *call, cdns_google_page_fn *on_page, void *self,
                                 clouddns_error **err);
void cdns_google_end(cdns_google_call *call);

/* The token for the page after this one, or NULL. */
const char *cdns_google_next_page(const json_t *page);

/* The part of a link from "projects/" on, as hosts differ; anything else, NULL too, as it is. */
const char *cdns_google_link_path(const char *link);

/* errors.c */

/* Parses and classifies the response in call->call.request. `secret` may be NULL. */
clouddns_status cdns_google_classify(cdns_google_call *call, const char *secret,
                                     clouddns_error **err);

/* The status for an HTTP code and the `error` member of an answer or an operation. */
clouddns_status cdns_google_status(cdns_call *call, const json_t *error);

/* Whether `error` has this reason, spelt asCamel there or AS_SNAKE. */
bool cdns_google_has_reason(const json_t *error, const char *reason);

/* Never NULL. */
const char *cdns_google_message(const json_t *error);

/* A member that is a list or absent; anything else is CLOUDDNS_ERR_PROTOCOL. */
clouddns_status cdns_google_array(const json_t *object, const char *key, const json_t **out,
                                  clouddns_error **err);

#endif
