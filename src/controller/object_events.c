#include "controller/object_events.h"

#include <stdlib.h>

#include "base/digest.h"
#include "base/text.h"
#include "source/kubernetes/cluster/status_writer.h"

enum {
    DIGEST_LENGTH = 15,
    REASON_SIZE = 48,
};

/* One allocation, with its key. A digest is empty while there is nothing to say. */
typedef struct {
    const char *source;
    char problems[DIGEST_LENGTH + 1];
    char ignored[DIGEST_LENGTH + 1];
} reported_state;

typedef struct {
    const cdns_object_events *events;
    const clouddns_object_result *result;
    bool is_first; /* since the start, so its state may be an old one */
    cdns_buf message;
    cdns_buf state;
} writer;

/* With `last`, the Event is left out if its state is the one that was last reported there. */
static clouddns_status finish_event(writer *to, cdns_event event, char *last, clouddns_error **err)
{
    bool is_empty = to->state.length == 0;
    cdns_buf_printf(&to->state, " %s", to->events->owner);
    CDNS_TRY(cdns_buf_check(&to->message, err));
    CDNS_TRY(cdns_buf_check(&to->state, err));
    char digest[DIGEST_LENGTH + 1] = "";
    if (!is_empty)
        cdns_digest(to->state.data, to->state.length, DIGEST_LENGTH, digest);
    bool is_known = last && cdns_equal(last, digest);
    if (last)
        memcpy(last, digest, sizeof digest);
    event.source = to->result->source;
    event.message = to->message.data;
    event.state = digest;
    event.is_news = !last || !to->is_first;
    const clouddns_source *source = to->events->source;
    clouddns_status status =
        is_empty || is_known
            ? CLOUDDNS_OK
            : CDNS_WITH_CLUSTER(source, cdns_cluster_add_event(source->cluster, &event, err));
    cdns_buf_truncate(&to->message, 0);
    cdns_buf_truncate(&to->state, 0);
    return status;
}

/* Adds the wanted or the dropped names that have this outcome. */
static void add_names(writer *to, bool wanted, clouddns_outcome outcome)
{
    for (size_t i = 0; i < to->result->verdict_count; i++) {
        const clouddns_verdict *verdict = &to->result->verdicts[i];
        if ((i < to->result->wanted_count) == wanted && verdict->outcome == outcome)
            cdns_buf_printf(&to->state, "%s%s", to->state.length ? ", " : "", verdict->name);
    }
}

/* "no-zone" becomes "NoZone". */
static const char *reason_for(const char *code, char out[REASON_SIZE])
{
    size_t length = 0;
    for (const char *at = code; *at && length < REASON_SIZE - 1; at++)
        if (*at != '-')
            out[length++] = (char)(at == code || at[-1] == '-' ? cdns_upper(*at) : *at);
    out[length] = '\0';
    return out;
}

static clouddns_status report_problems(writer *to, reported_state *last, clouddns_error **err)
{
    const clouddns_problem *worst = NULL;
    for (int severity = CLOUDDNS_SEVERITY_ERROR; severity >= CLOUDDNS_SEVERITY_INFO; severity--) {
        for (size_t i = 0; i < to->result->problem_count; i++) {
            const clouddns_problem *problem = &to->result->problems[i];
            if ((int)problem->severity != severity)
                continue;
            cdns_buf_printf(&to->message, "%s[%s] %s%s%s.", worst ? " " : "", problem->code,
                            problem->name, *problem->name ? ": " : "", problem->message);
            cdns_buf_printf(&to->state, "%s %s %s\n", problem->code, problem->name,
                            cdns_problem_code_message_varies(problem->id) ? "" : problem->message);
            worst = worst ? worst : problem;
        }
    }
    char reason[REASON_SIZE];
    cdns_event event = {.reason = reason_for(worst ? worst->code : "", reason),
                        .is_warning = worst && worst->severity != CLOUDDNS_SEVERITY_INFO};
    return finish_event(to, event, last->problems, err);
}

static clouddns_status report(writer *to, reported_state *last, clouddns_error **err)
{
    const char *owner = to->events->owner;
    add_names(to, false, CLOUDDNS_OUTCOME_CHANGED);
    cdns_buf_printf(&to->message, "Removed from DNS by %s: %s", owner, cdns_buf_text(&to->state));
    CDNS_TRY(finish_event(to, (cdns_event){.reason = "Removed"}, NULL, err));

    add_names(to, true, CLOUDDNS_OUTCOME_CHANGED);
    /* A problem may end without a write of ours, for instance by that of another replica. */
    if (!to->state.length && *last->problems && !to->result->problem_count)
        add_names(to, true, CLOUDDNS_OUTCOME_UNCHANGED);
    cdns_buf_printf(&to->message, "Published in DNS by %s: %s", owner, cdns_buf_text(&to->state));
    CDNS_TRY(finish_event(to, (cdns_event){.reason = "Published"}, NULL, err));

    /* With a domain filter, a misspelt domain is no error, so nothing else would tell of it. */
    add_names(to, true, CLOUDDNS_OUTCOME_IGNORED);
    cdns_buf_printf(&to->message,
                    "Not published, because it is outside the domains and zones of %s: %s", owner,
                    cdns_buf_text(&to->state));
    CDNS_TRY(finish_event(to, (cdns_event){.reason = "OutOfScope"}, last->ignored, err));
    return report_problems(to, last, err);
}

static reported_state *add_object(cdns_object_events *events, const char *source)
{
    size_t size = strlen(source) + 1;
    reported_state *state = calloc(1, sizeof *state + size);
    if (!state)
        return NULL;
    state->source = memcpy(state + 1, source, size);
    if (cdns_table_put(&events->reported, state))
        return state;
    free(state);
    return NULL;
}

clouddns_status cdns_object_events_add(cdns_object_events *events,
                                       const clouddns_object_result *result, clouddns_error **err)
{
    reported_state *last = cdns_table_get(&events->reported, result->source);
    writer to = {events, result, .is_first = !last};
    last = last ? last : add_object(events, result->source);
    clouddns_status status = last ? report(&to, last, err) : cdns_no_memory(err);
    if (result->removed && clouddns_object_result_is_synced(result))
        free(cdns_table_remove(&events->reported, result->source));
    cdns_buf_free(&to.message);
    cdns_buf_free(&to.state);
    return status;
}

void cdns_object_events_free(cdns_object_events *events)
{
    reported_state *state;
    for (size_t at = 0; (state = cdns_table_next(&events->reported, &at));)
        free(state);
    cdns_table_free(&events->reported);
}
