#include "base/error.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/buf.h"
#include "config.h"

struct clouddns_error {
    clouddns_status status;
    char *message;
};

/* Shared and never written, because there may be no memory to say that there is none. */
static const clouddns_error no_memory = {CLOUDDNS_ERR_NO_MEMORY, "out of memory"};

void cdns_error_no_memory(clouddns_error **err)
{
    if (err && !*err)
        *err = (clouddns_error *)&no_memory;
}

/* Messages quote input, which must not send escape sequences to a terminal or forge a log line. */
static char *take_printable(cdns_buf *raw)
{
    cdns_buf clean = {.failed = raw->failed};
    cdns_buf_add_printable(&clean, cdns_buf_text(raw));
    cdns_buf_free(raw);
    return cdns_buf_take(&clean);
}

void cdns_error_format(clouddns_error **err, clouddns_status status, const char *format, ...)
{
    if (!err || *err)
        return;
    cdns_buf text = {0};
    va_list args;
    va_start(args, format);
    cdns_buf_vprintf(&text, format, args);
    va_end(args);
    char *message = take_printable(&text);
    *err = message ? malloc(sizeof **err) : NULL;
    if (*err) {
        **err = (clouddns_error){status, message};
    } else {
        free(message);
        cdns_error_no_memory(err);
    }
}

void cdns_error_prefix(clouddns_error **err, const char *format, ...)
{
    if (!err || !*err || *err == &no_memory)
        return;
    cdns_buf text = {0};
    va_list args;
    va_start(args, format);
    cdns_buf_vprintf(&text, format, args);
    va_end(args);
    cdns_buf_printf(&text, ": %s", (*err)->message);
    char *message = take_printable(&text);
    if (message) {
        free((*err)->message);
        (*err)->message = message;
    }
}

clouddns_status cdns_error_pass(clouddns_error **err, clouddns_status status, clouddns_error *cause)
{
    if (err && !*err && status != CLOUDDNS_OK) {
        if (cause && cause != &no_memory)
            cause->status = status;
        *err = cause;
    } else {
        clouddns_error_free(cause);
    }
    return status;
}

void cdns_error_clear(clouddns_error **err)
{
    if (err) {
        clouddns_error_free(*err);
        *err = NULL;
    }
}

bool cdns_status_is_fatal(clouddns_status status)
{
    return status == CLOUDDNS_ERR_NO_MEMORY || status == CLOUDDNS_ERR_CANCELLED ||
           status == CLOUDDNS_ERR_TIMEOUT || status == CLOUDDNS_ERR_CALLBACK;
}

clouddns_status clouddns_error_set(clouddns_error **err, clouddns_status status,
                                   const char *message)
{
    if (status != CLOUDDNS_OK)
        cdns_error_format(err, status, "%s", message ? message : "failed");
    return status;
}

clouddns_status clouddns_error_status(const clouddns_error *error)
{
    return error ? error->status : CLOUDDNS_OK;
}

const char *clouddns_error_message(const clouddns_error *error)
{
    return error ? error->message : "no cause was given";
}

bool clouddns_error_retryable(const clouddns_error *error)
{
    return cdns_status_is_retryable(clouddns_error_status(error));
}

bool cdns_status_is_retryable(clouddns_status status)
{
    return status == CLOUDDNS_ERR_RETRY || status == CLOUDDNS_ERR_STALE ||
           status == CLOUDDNS_ERR_UNKNOWN || status == CLOUDDNS_ERR_TIMEOUT;
}

void clouddns_error_free(clouddns_error *error)
{
    if (error && error != &no_memory) {
        free(error->message);
        free(error);
    }
}

const char *clouddns_version(void)
{
    return CDNS_VERSION;
}

void clouddns_string_free(char *string)
{
    free(string);
}
