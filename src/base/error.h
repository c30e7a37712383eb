/* Making and passing on errors. */
#ifndef CDNS_BASE_ERROR_H
#define CDNS_BASE_ERROR_H

#include <clouddns/base.h>

#define CDNS_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define CDNS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the caller if `call` fails. Only for functions with nothing to release. */
#define CDNS_TRY(call)                                                                             \
    do {                                                                                           \
        clouddns_status tried_ = (call);                                                           \
        if (tried_ != CLOUDDNS_OK)                                                                 \
            return tried_;                                                                         \
    } while (0)

/* Refuses a NULL argument of a public function. */
#define CDNS_REQUIRE(argument, err)                                                                \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: %s is NULL", __func__, #argument);    \
    } while (0)

/* Sets *err, unless err is NULL or already set, and yields `status`. A macro, so that static
 * analysis sees the value; `status` is evaluated twice. */
#define cdns_fail(err, status, ...) (cdns_error_format(err, status, __VA_ARGS__), (status))
#define cdns_no_memory(err) (cdns_error_no_memory(err), CLOUDDNS_ERR_NO_MEMORY)

void cdns_error_format(clouddns_error **err, clouddns_status status, const char *format, ...)
    CDNS_PRINTF(3, 4);
void cdns_error_no_memory(clouddns_error **err);

/* Puts "<text>: " before the message of *err, if there is one. */
void cdns_error_prefix(clouddns_error **err, const char *format, ...) CDNS_PRINTF(2, 3);

/* Hands `cause` to *err, or frees it if that is not wanted. Returns `status`. */
clouddns_status cdns_error_pass(clouddns_error **err, clouddns_status status,
                                clouddns_error *cause);

/* Frees *err and sets it to NULL. */
void cdns_error_clear(clouddns_error **err);

/* Whether a failure ends the whole call, rather than one zone, name or source. */
bool cdns_status_is_fatal(clouddns_status status);
bool cdns_status_is_retryable(clouddns_status status);

#endif
