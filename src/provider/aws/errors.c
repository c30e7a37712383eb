/* What each of AWS's error codes means for a call. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "provider/aws/client.h"

enum {
    MAX_MESSAGE_LENGTH = 1000,
    HARMLESS_SKEW_SECONDS = 60,
    MIN_SECRET_LENGTH = 8, /* a shorter one is a dummy, and would match ordinary words */
};

static const char *const throttling_codes[] = {"Throttling",
                                               "ThrottlingException",
                                               "RequestLimitExceeded",
                                               "RequestThrottled",
                                               "PriorRequestNotComplete",
                                               "ConcurrentModification",
                                               NULL};
static const char *const transient_codes[] = {"RequestTimeout", "IDPCommunicationError", NULL};
static const char *const expired_codes[] = {"ExpiredToken", "ExpiredTokenException",
                                            "RequestExpired", NULL};
static const char *const authentication_codes[] = {"AuthFailure",
                                                   "IncompleteSignature",
                                                   "InvalidClientTokenId",
                                                   "InvalidIdentityToken",
                                                   "InvalidSignatureException",
                                                   "MissingAuthenticationToken",
                                                   "RequestTimeTooSkewed",
                                                   "SignatureDoesNotMatch",
                                                   "UnrecognizedClientException",
                                                   NULL};
static const char *const denied_codes[] = {"AccessDenied", "AccessDeniedException",
                                           "NotAuthorizedException", "UnauthorizedOperation", NULL};
static const char *const not_found_codes[] = {"NoSuchHostedZone", "NoSuchChange", NULL};

static clouddns_status on_authentication_error(cdns_aws *aws, cdns_aws_call *call)
{
    int64_t date = call->base.request.date;
    bool skewed = date && call->signed_at && llabs(date - call->signed_at) > HARMLESS_SKEW_SECONDS;
    if (skewed)
        aws->skew = date - time(NULL);
    if (!call->signer && call->generation == aws->generation)
        aws->refresh_at_ms = aws->usable_until_ms = 0;
    call->base.refresh = skewed || aws->host ||
                         cdns_strings_have(expired_codes, call->aws_error.code) ||
                         strstr(cdns_buf_text(&call->aws_error.message), "Signature expired");
    return CLOUDDNS_ERR_CREDENTIALS;
}

static clouddns_status status_of(cdns_aws *aws, cdns_aws_call *call)
{
    const char *code = call->aws_error.code;
    int http = call->base.request.code;
    call->base.throttled = http == 429 || cdns_strings_have(throttling_codes, code);
    call->base.busy = call->returns_if_busy && cdns_equal(code, "PriorRequestNotComplete");
    if (call->base.throttled || http == 408 || cdns_strings_have(transient_codes, code))
        return CLOUDDNS_ERR_RETRY;
    if (http >= 500)
        return CLOUDDNS_ERR_UNKNOWN;
    /* A proxy's 404 does not mean that a zone is gone, nor its 400 that a record is bad. */
    if (!*code)
        return http == 413 ? CLOUDDNS_ERR_REJECTED : CLOUDDNS_ERR_PROTOCOL;
    if (cdns_strings_have(expired_codes, code) || cdns_strings_have(authentication_codes, code))
        return on_authentication_error(aws, call);
    if (cdns_strings_have(denied_codes, code) || http == 401 || http == 403)
        return CLOUDDNS_ERR_DENIED;
    if (cdns_strings_have(not_found_codes, code) || cdns_ends_with(code, "NotFound"))
        return CLOUDDNS_ERR_NOT_FOUND;
    return CLOUDDNS_ERR_REJECTED;
}

static void redact(cdns_buf *message, const char *secret)
{
    size_t length = secret ? strlen(secret) : 0;
    if (length < MIN_SECRET_LENGTH)
        return;
    for (char *at = message->data; at && (at = strstr(at, secret)); at += length)
        memset(at, '*', length);
}

clouddns_status cdns_aws_classify(void *self, cdns_call *base, clouddns_error **err)
{
    cdns_aws *aws = self;
    cdns_aws_call *call = base->self;
    const cdns_request *request = &base->request;
    if (request->code / 100 == 2)
        return CLOUDDNS_OK;
    CDNS_TRY(cdns_aws_parse_error(cdns_buf_text(&request->response), request->response.length,
                                  &call->aws_error, err));
    clouddns_status status = status_of(aws, call);
    if (!call->aws_error.code[0])
        return cdns_fail(
            err, status,
            "%s: HTTP %d, but the response is not an AWS error; check the endpoint and any proxy",
            call->what, request->code);

    /* When a signature is wrong, AWS quotes the request, including the session token. */
    cdns_buf *message = &call->aws_error.message;
    const char *quote = strstr(cdns_buf_text(message), "\n\nThe Canonical String");
    if (quote)
        cdns_buf_truncate(message, (size_t)(quote - message->data));
    const cdns_aws_keys *keys = call->signer ? call->signer : &aws->keys;
    redact(message, keys->secret.data);
    redact(message, keys->token.data);
    redact(message, call->secret);
    const char *summary = status == CLOUDDNS_ERR_DENIED        ? " is denied"
                          : status == CLOUDDNS_ERR_CREDENTIALS ? " refused the credentials"
                                                               : "";
    return cdns_fail(err, status, "%s%s: %s: %.*s", call->what, summary, call->aws_error.code,
                     (int)MAX_MESSAGE_LENGTH, cdns_buf_text(message));
}
