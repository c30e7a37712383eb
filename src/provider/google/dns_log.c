/* Following a zone's change log. A cursor is "ID@TIME" of the newest change seen: the time tells a
 * zone that was deleted and made again, whose ids start over. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "net/url.h"
#include "provider/google/dns.h"

#define EMPTY_LOG "@"

enum {
    CURSOR_SIZE = 80,
    /* Beyond this, reading the zone again is cheaper. */
    MAX_CHANGES = 500,
};

typedef struct {
    clouddns_page *page;
    const char *cursor;
    uint64_t seen;            /* the cursor's id */
    char newest[CURSOR_SIZE]; /* the next cursor */
    uint64_t expected;        /* the id that must come next; the newest's at first */
    bool reached;
} log_reader;

static clouddns_status gap_in_log(clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_STALE, "the change log has a gap since the last read");
}

static clouddns_status locate(const json_t *change, uint64_t *id, char cursor[CURSOR_SIZE],
                              clouddns_error **err)
{
    const char *text = cdns_json_text(change, "id");
    const char *time = cdns_json_text(change, "startTime");
    if (!text || !cdns_parse_uint(text, INT64_MAX, id))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "Cloud DNS gave a change with no usable id");
    snprintf(cursor, CURSOR_SIZE, "%llu@%.40s", (unsigned long long)*id, time ? time : "");
    return CLOUDDNS_OK;
}

static clouddns_status report_names(clouddns_page *page, const json_t *change, const char *key,
                                    clouddns_error **err)
{
    const json_t *sets;
    CDNS_TRY(cdns_google_array(change, key, &sets, err));
    for (size_t i = 0; i < json_array_size(sets); i++) {
        const char *name = cdns_json_text(json_array_get(sets, i), "name");
        if (!name)
            return gap_in_log(err);
        CDNS_TRY(clouddns_page_add_change(page, cdns_json_text(change, "id"), name, err));
    }
    return CLOUDDNS_OK;
}

/* Reports changes, newest first, down to the cursor's. */
static clouddns_status follow(void *self, const json_t *response, clouddns_error **err)
{
    log_reader *log = self;
    const json_t *changes;
    CDNS_TRY(cdns_google_array(response, "changes", &changes, err));
    for (size_t i = 0; i < json_array_size(changes) && !log->reached; i++) {
        const json_t *change = json_array_get(changes, i);
        char cursor[CURSOR_SIZE];
        uint64_t id;
        CDNS_TRY(locate(change, &id, cursor, err));
        if (!log->newest[0]) {
            memcpy(log->newest, cursor, CURSOR_SIZE);
            log->expected = id;
        }
        log->reached = cdns_equal(cursor, log->cursor);
        if (id != log->expected-- ||
            (!log->reached && (id <= log->seen || id - log->seen > MAX_CHANGES)))
            return gap_in_log(err);
        if (!log->reached) {
            CDNS_TRY(report_names(log->page, change, "additions", err));
            CDNS_TRY(report_names(log->page, change, "deletions", err));
        }
    }
    return CLOUDDNS_OK;
}

static void begin_log(const cdns_google *google, const log_reader *log, uint64_t count,
                      const char *fields, cdns_google_call *call)
{
    *call = (cdns_google_call){.kind = "dns#changesListResponse", .key_member = "changes"};
    cdns_google_begin(google, call, "dns.changes.list", NULL, "/managedZones/%s/changes",
                      clouddns_zone_id(clouddns_page_zone(log->page)), NULL);
    cdns_buf_printf(&call->url, "&sortBy=changeSequence&sortOrder=descending&maxResults=%u",
                    (unsigned)count);
    cdns_url_add_query(&call->url, "fields", fields);
}

/* Asks only where the log ends. */
static clouddns_status probe(cdns_google *google, clouddns_context *context, const log_reader *log,
                             uint64_t *id, char cursor[CURSOR_SIZE], clouddns_error **err)
{
    cdns_google_call call;
    const json_t *changes = NULL;
    begin_log(google, log, 1, "kind,changes(id,startTime)", &call);
    clouddns_status status = cdns_google_run(google, context, &call, err);
    if (!status)
        status = cdns_google_array(call.response, "changes", &changes, err);
    if (!status && json_array_size(changes))
        status = locate(json_array_get(changes, 0), id, cursor, err);
    cdns_google_end(&call);
    return status;
}

static clouddns_status catch_up(cdns_google *google, clouddns_context *context, log_reader *log,
                                uint64_t newest, clouddns_error **err)
{
    if (newest <= log->seen || newest - log->seen > MAX_CHANGES)
        return gap_in_log(err);
    cdns_google_call call;
    begin_log(google, log, newest - log->seen + 1,
              "kind,nextPageToken,changes(id,startTime,additions/name,deletions/name)", &call);
    call.is_done = &log->reached;
    clouddns_status status = cdns_google_list(google, context, &call, follow, log, err);
    cdns_google_end(&call);
    if (status)
        return status;
    return log->reached ? clouddns_page_set_next(log->page, log->newest, err) : gap_in_log(err);
}

clouddns_status cdns_cloud_dns_read_changes(void *self, clouddns_context *context,
                                            clouddns_page *page, clouddns_error **err)
{
    cdns_cloud_dns *dns = self;
    CDNS_TRY(cdns_google_find_project(&dns->google, context, err));
    log_reader log = {page, clouddns_page_cursor(page)};
    char number[CURSOR_SIZE] = "";
    if (log.cursor)
        snprintf(number, sizeof number, "%.*s", (int)strcspn(log.cursor, "@"), log.cursor);
    bool can_follow = cdns_parse_uint(number, INT64_MAX, &log.seen);

    /* After writes of our own the log has surely moved, which saves the probe. */
    cdns_own_change *own =
        cdns_table_get(&dns->own_changes, clouddns_zone_id(clouddns_page_zone(page)));
    uint64_t newest = own ? own->id : 0;
    if (own)
        own->id = 0;
    if (can_follow && newest > log.seen)
        return catch_up(&dns->google, context, &log, newest, err);

    char cursor[CURSOR_SIZE] = EMPTY_LOG;
    CDNS_TRY(probe(&dns->google, context, &log, &newest, cursor, err));
    if (!log.cursor || cdns_equal(cursor, log.cursor))
        return clouddns_page_set_next(page, cursor, err);
    return can_follow ? catch_up(&dns->google, context, &log, newest, err) : gap_in_log(err);
}
