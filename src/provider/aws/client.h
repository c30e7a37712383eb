/* The client for one AWS account: its configuration, its credentials, and signed API calls. */
#ifndef CDNS_PROVIDER_AWS_CLIENT_H
#define CDNS_PROVIDER_AWS_CLIENT_H

#include "net/call.h"
#include "provider/aws/config.h"
#include "provider/aws/response.h"
#include "provider/builtin.h"

/* A zeroed set is empty. */
typedef struct {
    cdns_buf id;
    cdns_buf secret;
    cdns_buf token;
    bool expires;
    int64_t lifetime_ms; /* when they were fetched; below 0 if a clock is wrong */
} cdns_aws_keys;

typedef struct {
    cdns_aws_config config;
    cdns_host_credentials *host;
    cdns_service apis;
    cdns_service auth; /* STS; its calls run in the middle of the others */
    int64_t skew;      /* seconds by which AWS's clock is ahead of ours */

    cdns_aws_keys keys;
    unsigned generation; /* incremented each time the keys are fetched */
    int64_t refresh_at_ms;
    int64_t usable_until_ms;
} cdns_aws;

/* Free it after a failure too. */
clouddns_status cdns_aws_init(cdns_aws *aws, const char *provider, const cdns_opening *opening,
                              clouddns_error **err);
void cdns_aws_free(cdns_aws *aws);

/* It stays in place between cdns_aws_call_init() and cdns_aws_call_clear(). */
typedef struct {
    cdns_call base;
    cdns_buf url;
    cdns_buf body;               /* with one, it is a POST */
    const cdns_aws_keys *signer; /* for STS: the keys to sign with; empty keys mean unsigned */
    const char *secret;          /* something in the body that no message may quote */
    bool returns_if_busy;        /* the caller retries after PriorRequestNotComplete */
    cdns_aws_error aws_error;

    const cdns_aws_api *api;
    const char *region;
    const char *action;
    char what[96];
    int64_t signed_at;
    unsigned generation;
    cdns_buf lines[4];
    const char *headers[6];
} cdns_aws_call;

/* Starts the URL, and for all but Route 53 the form. A NULL `region` is the configured one. */
void cdns_aws_call_init(const cdns_aws *aws, cdns_aws_call *call, const cdns_aws_api *api,
                        const char *region, const char *action);

/* Runs a call, and parses its response into a tree: the <ACTIONResult> if there is one. Once a
 * write may have taken effect, a malformed response is CLOUDDNS_ERR_UNKNOWN. */
clouddns_status cdns_aws_call_run(cdns_aws *aws, clouddns_context *context, cdns_aws_call *call,
                                  json_t **out, clouddns_error **err);
bool cdns_aws_failed_with(const cdns_aws_call *call, const char *code);
void cdns_aws_call_clear(cdns_aws_call *call);

/* Follows page tokens, and fails if one repeats. A zeroed pager is at the first page. */
typedef struct {
    cdns_arena arena;
    cdns_list seen;
    const char *token; /* for the next request; NULL on the first page and after the last */
} cdns_aws_pager;

clouddns_status cdns_aws_pager_next(cdns_aws_pager *pager, const cdns_aws_call *call,
                                    const char *token, clouddns_error **err);
void cdns_aws_pager_free(cdns_aws_pager *pager);

/* The `classify` of both services. */
clouddns_status cdns_aws_classify(void *self, cdns_call *base, clouddns_error **err);

#endif
