#include "provider/zonefile/write.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "provider/zonefile/fields.h"

typedef struct {
    cdns_buf *out;
    const char *copied; /* the old text is processed up to here */
    const char *newline;
    /* What a record that names none would inherit at the end of `out`. */
    const cdns_master_node *owner;
    uint32_t ttl;
} writer;

static void copy_until(writer *state, const char *end)
{
    cdns_buf_add_bytes(state->out, state->copied, (size_t)(end - state->copied));
    state->copied = end;
}

/* A serial of the form YYYYMMDDnn moves on to today. */
static uint32_t next_serial(uint32_t serial)
{
    struct tm now;
    time_t seconds = time(NULL);
    uint32_t month = serial / 10000 % 100;
    uint32_t day = serial / 100 % 100;
    bool is_date = serial >= 1990010100 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
    if (is_date && gmtime_r(&seconds, &now)) {
        uint32_t today = (uint32_t)(now.tm_year + 1900) * 1000000U +
                         (uint32_t)(now.tm_mon + 1) * 10000U + (uint32_t)now.tm_mday * 100U;
        if (today > serial)
            return today;
    }
    return serial == UINT32_MAX ? 1 : serial + 1;
}

static void increase_serial(writer *state, cdns_token serial)
{
    copy_until(state, serial.start);
    cdns_buf_printf(state->out, "%" PRIu32, next_serial((uint32_t)strtoul(serial.start, NULL, 10)));
    state->copied += serial.length;
}

/* The next comment within a record; CDNS_TOKEN_END, again and again, after the last. */
static cdns_token next_comment(cdns_lexer *lexer)
{
    cdns_token token;
    do
        token = cdns_lexer_next(lexer);
    while (token.kind == CDNS_TOKEN_WORD || token.kind == CDNS_TOKEN_QUOTED);
    if (token.kind == CDNS_TOKEN_END)
        lexer->at = "";
    return token;
}

/* New lines spell everything out, so that no $ORIGIN, $TTL or neighbour affects them. Each takes
 * the next of `comments`. */
static void write_set(writer *state, const cdns_master_set *set, cdns_lexer *comments)
{
    for (const cdns_master_record *record = set->first; record; record = record->next) {
        cdns_field_add_name(state->out, set->node->name);
        cdns_buf_printf(state->out, " %" PRIu32 " IN %s %s", record->ttl, set->type, record->data);
        cdns_token comment = next_comment(comments);
        if (comment.kind == CDNS_TOKEN_COMMENT) {
            cdns_buf_add_char(state->out, ' ');
            cdns_buf_add_bytes(state->out, comment.start, comment.length);
        }
        cdns_buf_add(state->out, state->newline);
        state->owner = set->node;
        state->ttl = record->ttl;
    }
}

/* People wrote the comments, so they outlive the record. */
static void drop_record(writer *state, const cdns_master_record *record)
{
    cdns_lexer comments = {.at = record->start};
    copy_until(state, record->start);
    state->copied = record->end;
    if (record == record->set->first)
        for (const cdns_master_set *set = record->set->successor; set; set = set->successor)
            write_set(state, set, &comments);
    for (cdns_token comment; (comment = next_comment(&comments)).kind == CDNS_TOKEN_COMMENT;) {
        cdns_buf_add_bytes(state->out, comment.start, comment.length);
        cdns_buf_add(state->out, state->newline);
    }
}

/* Spells out an owner or a TTL that the record can no longer inherit. */
static void keep_record(writer *state, const cdns_master_record *record)
{
    if (record->inherits_owner && state->owner != record->set->node) {
        copy_until(state, record->start);
        cdns_field_add_name(state->out, record->set->node->name);
    }
    if (record->inherits_ttl && state->ttl != record->ttl) {
        copy_until(state, record->fields);
        cdns_buf_printf(state->out, "%" PRIu32 " ", record->ttl);
    }
    state->owner = record->set->node;
    state->ttl = record->ttl;
}

clouddns_status cdns_master_write(const cdns_master *master, const clouddns_context *context,
                                  const cdns_list *appended, cdns_buf *out, clouddns_error **err)
{
    const char *line_end = strchr(master->text, '\n');
    bool is_crlf = line_end && line_end > master->text && line_end[-1] == '\r';
    writer state = {.out = out, .copied = master->text, .newline = is_crlf ? "\r\n" : "\n"};
    bool has_ttl = false;
    for (size_t i = 0; i < master->records.count; i++) {
        const cdns_master_record *record = master->records.items[i];
        CDNS_TRY(cdns_master_check_context(context, i, err));
        /* Knot does not load a file that has the SOA twice. */
        if (record->set->is_deleted || record->is_repeated_soa) {
            drop_record(&state, record);
            continue;
        }
        /* The first record that is left has nothing to inherit from. */
        if (!has_ttl)
            state.ttl = ~record->ttl;
        has_ttl = true;
        keep_record(&state, record);
        if (cdns_equal(record->set->type, "SOA"))
            increase_serial(&state, master->serial);
    }
    copy_until(&state, state.copied + strlen(state.copied));
    if (out->length && out->data[out->length - 1] != '\n')
        cdns_buf_add(out, state.newline);
    for (size_t i = 0; i < appended->count; i++) {
        CDNS_TRY(cdns_master_check_context(context, i, err));
        write_set(&state, appended->items[i], &(cdns_lexer){.at = ""});
    }
    return cdns_buf_check(out, err);
}
