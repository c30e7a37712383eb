/* Keeping an informer current: its watch's events, and what follows when the watch ends. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "net/url.h"
#include "source/document/document.h"
#include "source/kubernetes/cluster/informer.h"

#define WATCH_SECONDS "600"

enum {
    SILENCE_MS = 90000, /* a server sends a bookmark each minute */
    ESTABLISHED_MS = 1000,
    MAX_PING_MS = 10000,
    MAX_SHORT_WATCHES = 3,
    SHORT_WATCH_PAUSE_MS = 100,
    MAX_EVENT_BYTES = 16 << 20,
    DEFAULT_THROTTLE_MS = 1000,
    MAX_THROTTLED_MS = 300000, /* after this, the objects are too old to act on */
};

static clouddns_status change_object(cdns_informer *informer, const cdns_value *root, bool deleted,
                                     clouddns_error **err)
{
    cdns_object *after;
    CDNS_TRY(cdns_object_new(informer->options, informer->kind, root, &after, err));
    cdns_buf key = {0};
    cdns_object_key(informer->kind, root, &key);
    cdns_object *before = cdns_table_remove(&informer->objects, cdns_buf_text(&key));
    bool failed = key.failed || (after && !deleted && !cdns_table_put(&informer->objects, after));
    cdns_informer_compare(informer, before, deleted ? NULL : after);
    if (deleted || failed)
        free(after);
    free(before);
    cdns_buf_free(&key);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static void note_throttle(cdns_informer *informer, uint64_t delay_ms)
{
    delay_ms = delay_ms ? delay_ms : DEFAULT_THROTTLE_MS;
    informer->throttle_delay_ms = delay_ms < MAX_THROTTLED_MS ? delay_ms : MAX_THROTTLED_MS;
}

static clouddns_status take_event(void *self, const cdns_value *event, clouddns_error **err)
{
    static const char *const types[] = {"ADDED", "MODIFIED", "DELETED", "BOOKMARK", NULL};
    cdns_informer *informer = self;
    const char *type = cdns_value_find_text(event, "type");
    const cdns_value *object = cdns_value_get(event, "object");
    const char *version = cdns_value_find_text(object, "metadata.resourceVersion");
    if (cdns_equal(type, "ERROR")) {
        const char *message = cdns_value_find_text(object, "message");
        const char *delay = cdns_value_find_text(object, "details.retryAfterSeconds");
        uint64_t seconds;
        if (cdns_equal(cdns_value_find_text(object, "code"), "429"))
            note_throttle(informer, delay && cdns_parse_uint(delay, UINT32_MAX, &seconds)
                                        ? seconds * 1000
                                        : 0);
        bool expired = cdns_equal(cdns_value_find_text(object, "code"), "410");
        return cdns_fail(err, expired ? CLOUDDNS_ERR_STALE : CLOUDDNS_ERR_PROTOCOL,
                         "the watch ended: %.400s", message ? message : "no cause was given");
    }
    if (!cdns_strings_have(types, type) || !version || !*version ||
        !cdns_equal(cdns_value_find_text(object, "kind"), informer->kind->name))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "the watch sent something that is not an event of a %s",
                         informer->kind->name);
    if (!cdns_equal(type, "BOOKMARK"))
        CDNS_TRY(change_object(informer, object, cdns_equal(type, "DELETED"), err));
    informer->watch_established = true;
    cdns_buf_truncate(&informer->resource_version, 0);
    cdns_buf_add(&informer->resource_version, version);
    return cdns_buf_check(&informer->resource_version, err);
}

clouddns_status cdns_informer_take_events(void *self, const char *bytes, size_t length,
                                          clouddns_error **err)
{
    cdns_informer *informer = self;
    cdns_buf *event = &informer->partial_event;
    cdns_visitor visitor = {.name = "the watch", .document = take_event, .self = informer};
    while (length) {
        const char *newline = memchr(bytes, '\n', length);
        size_t piece = newline ? (size_t)(newline - bytes) + 1 : length;
        cdns_buf_add_bytes(event, bytes, piece);
        CDNS_TRY(cdns_buf_check(event, err));
        if (event->length > MAX_EVENT_BYTES)
            return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "an event passes the limit of %d MiB",
                             MAX_EVENT_BYTES >> 20);
        if (newline) {
            CDNS_TRY(cdns_document_read_json(&visitor, event->data, event->length, 1, err));
            cdns_buf_truncate(event, 0);
        }
        bytes += piece;
        length -= piece;
    }
    return CLOUDDNS_OK;
}

static clouddns_status fail_watch(cdns_informer *informer, clouddns_status status,
                                  clouddns_error *cause, clouddns_error **err)
{
    informer->throttled_since = 0;
    informer->watch_failed |= !cdns_status_is_fatal(status);
    return cdns_informer_fail(informer, status, cause, err);
}

clouddns_status cdns_informer_watch(cdns_informer *informer, const clouddns_context *context,
                                    clouddns_error **err)
{
    cdns_buf *url = &informer->watch_url;
    cdns_buf_free(url);
    cdns_informer_add_url(informer, url);
    cdns_url_add_query(url, "watch", "true");
    cdns_url_add_query(url, "allowWatchBookmarks", "true");
    cdns_url_add_query(url, "timeoutSeconds", WATCH_SECONDS);
    cdns_url_add_query(url, "resourceVersion", cdns_buf_text(&informer->resource_version));
    CDNS_TRY(cdns_buf_check(url, err));
    cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "GET %s", url->data);
    uint64_t ping_ms = informer->api->timeout_ms / 3;
    informer->watch = (cdns_request){.url = url->data,
                                     .stall_ms = SILENCE_MS,
                                     .sink = cdns_informer_take_events,
                                     .sink_self = informer,
                                     .ping_url = informer->api->client.version_url,
                                     .ping_ms = ping_ms < MAX_PING_MS ? ping_ms : MAX_PING_MS};
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_api_start(informer->api, context, &informer->watch, &cause);
    if (status != CLOUDDNS_OK)
        return fail_watch(informer, status, cause, err);
    informer->watching = true;
    informer->watch_established = false;
    informer->throttle_delay_ms = 0;
    informer->watch_started_at = cdns_now();
    return CLOUDDNS_OK;
}

static clouddns_status watch_error(cdns_informer *informer, clouddns_error **err)
{
    cdns_request *watch = &informer->watch;
    if (watch->status != CLOUDDNS_OK) {
        *err = watch->error;
        watch->error = NULL;
        return watch->status;
    }
    if (watch->code != 200)
        return cdns_api_error(informer->api, watch, err);
    return cdns_fail(err, CLOUDDNS_ERR_RETRY, "the server ends each watch at once");
}

/* A busy server asks for a pause. A new list would only add to its load. */
static bool pause_if_throttled(cdns_informer *informer)
{
    if (informer->watch.code == 429)
        note_throttle(informer, informer->watch.retry_after_ms);
    uint64_t now = cdns_now();
    if (!informer->throttle_delay_ms) {
        informer->throttled_since = 0;
        return false;
    }
    informer->throttled_since = informer->throttled_since ? informer->throttled_since : now;
    if (now - informer->throttled_since >= MAX_THROTTLED_MS)
        return false;
    cdns_informer_stop_watch(informer);
    informer->retry_at = cdns_time_after(informer->throttle_delay_ms);
    return true;
}

/* A watch may end at any time. Only one that will not start again is a failure. */
static clouddns_status handle_end(cdns_informer *informer, clouddns_error **err)
{
    if (pause_if_throttled(informer))
        return CLOUDDNS_OK;
    clouddns_error *cause = NULL;
    clouddns_status status = watch_error(informer, &cause);
    bool transient = status == CLOUDDNS_ERR_RETRY || status == CLOUDDNS_ERR_STALE ||
                     status == CLOUDDNS_ERR_CREDENTIALS;
    if (!transient ||
        (!informer->watch_established && ++informer->short_watches >= MAX_SHORT_WATCHES))
        return fail_watch(informer, status, cause, err);
    clouddns_error_free(cause);
    cdns_informer_stop_watch(informer);
    informer->listed = status != CLOUDDNS_ERR_STALE;
    informer->retry_at = cdns_now() + (informer->watch_established ? 0 : SHORT_WATCH_PAUSE_MS);
    return CLOUDDNS_OK;
}

clouddns_status cdns_informer_check_watch(cdns_informer *informer, clouddns_error **err)
{
    if (!informer->watching)
        return CLOUDDNS_OK;
    uint64_t now = cdns_now();
    uint64_t age = now - informer->watch_started_at;
    if (informer->watch.code == 200 && !informer->watch.done) {
        informer->watch_established |= age >= ESTABLISHED_MS;
        informer->current_at = now;
    }
    if (informer->watch_established &&
        (!informer->watch.done || informer->watch.status == CLOUDDNS_OK)) {
        informer->short_watches = informer->backoff.tries = 0;
        informer->throttled_since = 0;
        cdns_informer_recover(informer);
    }
    if (informer->watch.done)
        return handle_end(informer, err);
    if (informer->watch.code || age < informer->api->timeout_ms)
        return CLOUDDNS_OK;
    clouddns_error *cause = NULL;
    cdns_error_format(&cause, CLOUDDNS_ERR_RETRY, "the server does not answer the watch");
    return fail_watch(informer, CLOUDDNS_ERR_RETRY, cause, err);
}
