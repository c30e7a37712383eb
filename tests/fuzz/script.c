#include "script.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "net/http.h"

enum {
    SILENCE = 1,
    MOST_ANSWERS = 100,
    MOST_REQUESTS = 150,
    MOST_RUNNING = 64,
    LONGEST_WAIT_MS = 1000,
};

typedef struct {
    int code;
    const char *words;
    const char *body;
    bool used;
} answer;

static answer answers[MOST_ANSWERS];
static size_t answer_count;
static size_t request_count;
static cdns_request *running[MOST_RUNNING];
static uint64_t now_ms;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names. */
int __real_clock_gettime(clockid_t clock, struct timespec *out);
int __wrap_clock_gettime(clockid_t clock, struct timespec *out);
int __wrap_nanosleep(const struct timespec *span, struct timespec *left);

int __wrap_clock_gettime(clockid_t clock, struct timespec *out)
{
    if (clock != CLOCK_MONOTONIC)
        return __real_clock_gettime(clock, out);
    *out = (struct timespec){(time_t)(1 + now_ms / 1000), (long)(now_ms % 1000) * 1000000};
    return 0;
}

int __wrap_nanosleep(const struct timespec *span, struct timespec *left)
{
    (void)left;
    now_ms += (uint64_t)span->tv_sec * 1000 + (uint64_t)span->tv_nsec / 1000000 + 1;
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void script_load(char *text)
{
    answer_count = request_count = 0;
    for (char *at = text ? strstr(text, "@@ ") : NULL; at && answer_count < MOST_ANSWERS;) {
        *at = '\0';
        at += 3;
        const char *code = strsep(&at, " ");
        const char *words = strsep(&at, "\n");
        uint64_t number;
        if (at && cdns_parse_uint(code, 999, &number))
            answers[answer_count++] = (answer){(int)number, words, at, false};
        at = at ? strstr(at, "@@ ") : NULL;
    }
}

static bool mentions(const cdns_request *request, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        const char *method = request->method ? request->method : "GET";
        if (!memmem(method, strlen(method), words, length) &&
            !memmem(request->url, strlen(request->url), words, length) &&
            !(request->body && memmem(request->body, request->body_length, words, length)))
            return false;
    }
    return true;
}

static const answer *choose(const cdns_request *request)
{
    static const answer none = {404, "", "", false};
    answer *best = NULL;
    for (answer *each = answers; each < answers + answer_count; each++) {
        if (mentions(request, each->words) &&
            (!best || strlen(each->words) > strlen(best->words) ||
             (best->used && cdns_equal(each->words, best->words))))
            best = each;
    }
    if (best)
        best->used = true;
    return best ? best : &none;
}

static void deliver(cdns_request *request)
{
    const answer *given = choose(request);
    size_t length = strlen(given->body);
    request->done = request->sent = true;
    request->code = given->code;
    if (given->code == SILENCE && request->sink) {
        request->done = false;
        request->code = 200;
    } else if (++request_count > MOST_REQUESTS) {
        request->status = cdns_fail(&request->error, CLOUDDNS_ERR_CANCELLED, "too many requests");
    } else if (!given->code) {
        request->status = cdns_fail(&request->error, CLOUDDNS_ERR_RETRY, "the connection broke");
    } else if (request->sink && given->code / 100 == 2) {
        /* In two pieces, so that one event is split. */
        request->status =
            request->sink(request->sink_self, given->body, length / 2, &request->error);
        if (!request->status)
            request->status = request->sink(request->sink_self, given->body + length / 2,
                                            length - length / 2, &request->error);
    } else {
        cdns_buf_add_bytes(&request->response, given->body, length);
        request->status = cdns_buf_check(&request->response, &request->error);
    }
}

clouddns_status cdns_http_new(const cdns_http_options *options, cdns_http **out,
                              clouddns_error **err)
{
    (void)options;
    *out = malloc(1);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

const cdns_http_options *cdns_http_options_of(const cdns_http *http)
{
    (void)http;
    return NULL;
}

void cdns_http_free(cdns_http *http)
{
    free(http);
}

void cdns_request_clear(cdns_request *request)
{
    for (size_t i = 0; i < MOST_RUNNING; i++)
        running[i] = running[i] == request ? NULL : running[i];
    cdns_buf_free(&request->response);
    cdns_error_clear(&request->error);
    request->status = CLOUDDNS_OK;
    request->done = request->sent = false;
    request->code = 0;
}

clouddns_status cdns_http_start(cdns_http *http, cdns_request *request, clouddns_error **err)
{
    (void)http;
    cdns_request_clear(request);
    for (size_t i = 0; i < MOST_RUNNING; i++) {
        if (!running[i]) {
            running[i] = request;
            return CLOUDDNS_OK;
        }
    }
    return cdns_fail(err, CLOUDDNS_ERR_IO, "too many requests at once");
}

clouddns_status cdns_http_poll(cdns_http *http, const clouddns_context *context,
                               uint64_t milliseconds, clouddns_error **err)
{
    (void)http;
    CDNS_TRY(clouddns_context_check(context, err));
    for (size_t i = 0; i < MOST_RUNNING; i++) {
        cdns_request *request = running[i];
        running[i] = NULL;
        if (request) {
            deliver(request);
            milliseconds = 0;
        }
    }
    now_ms += 1 + (milliseconds < LONGEST_WAIT_MS ? milliseconds : LONGEST_WAIT_MS);
    return CLOUDDNS_OK;
}

clouddns_status cdns_http_send(cdns_http *http, const clouddns_context *context,
                               cdns_request *request, clouddns_error **err)
{
    (void)http;
    cdns_request_clear(request);
    CDNS_TRY(clouddns_context_check(context, err));
    deliver(request);
    clouddns_error *cause = request->error;
    request->error = NULL;
    return cdns_error_pass(err, request->status, cause);
}
