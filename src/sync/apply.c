#include "sync/apply.h"

#include "base/text.h"
#include "sync/fetch.h"
#include "sync/holds.h"
#include "sync/reader.h"
#include "sync/writer.h"

enum {
    MOST_ROUNDS = 6,
    FIRST_PAUSE_MS = 10
};

static bool is_stored(const cdns_name_change *name_change, const clouddns_record *record,
                      cdns_arena *arena)
{
    const cdns_snapshot *snapshot = name_change->state->snapshot;
    const clouddns_record *stored = cdns_name_is_reserved(record->name)
                                        ? cdns_snapshot_marker(snapshot, name_change->name, arena)
                                        : cdns_node_set(cdns_snapshot_find(snapshot, record->name),
                                                        record->type, cdns_record_set_id(record));
    return stored && cdns_record_same(stored, record);
}

static bool is_made_again(const cdns_name_change *name_change, const clouddns_record *deleted)
{
    for (const clouddns_record *const *record = name_change->creates; *record; record++)
        if (cdns_equal((*record)->name, deleted->name) && cdns_record_same_key(*record, deleted))
            return true;
    return false;
}

/* A folded set comes back under other ids; its marker, written with it, tells for it. */
static bool took_effect(const cdns_name_change *name_change, cdns_arena *arena)
{
    for (const clouddns_record *const *record = name_change->creates; *record; record++)
        if (!(name_change->folded && cdns_record_set_id(*record)) &&
            !is_stored(name_change, *record, arena))
            return false;
    for (const clouddns_record *const *record = name_change->deletes; *record; record++)
        if (!(name_change->folded && cdns_record_set_id(*record)) &&
            !is_made_again(name_change, *record) && is_stored(name_change, *record, arena))
            return false;
    return true;
}

static clouddns_status read_unknown(cdns_cycle *cycle, size_t first, clouddns_error **err)
{
    cdns_missing missing = {0};
    cdns_list names = {0};
    for (size_t i = first; i < cycle->plan->name_changes.count; i++) {
        const cdns_name_change *name_change = cycle->plan->name_changes.items[i];
        cdns_list_truncate(&names, 0);
        if (name_change->result == CLOUDDNS_RESULT_UNKNOWN)
            cdns_name_change_names(name_change, &names);
        CDNS_EACH (const char, name, &names)
            cdns_missing_add_name(&missing, name_change->state, name);
    }
    clouddns_status status =
        names.failed ? cdns_no_memory(err) : cdns_read_missing(cycle, &missing, err);
    cdns_list_free(&names);
    cdns_missing_free(&missing);
    return status;
}

/* Reads the names whose answer was lost. Each is then either applied, or to be sent again. */
static clouddns_status settle_unknown(cdns_writer *writer, size_t first, clouddns_error **err)
{
    const cdns_list *name_changes = &writer->cycle->plan->name_changes;
    CDNS_TRY(read_unknown(writer->cycle, first, err));
    for (size_t i = first; i < name_changes->count; i++) {
        cdns_name_change *name_change = name_changes->items[i];
        const cdns_snapshot *snapshot = name_change->state->snapshot;
        if (name_change->result == CLOUDDNS_RESULT_UNKNOWN &&
            cdns_snapshot_knows(snapshot, cdns_snapshot_find(snapshot, name_change->name)))
            name_change->result = took_effect(name_change, &writer->arena)
                                      ? CLOUDDNS_RESULT_APPLIED
                                      : CLOUDDNS_RESULT_PLANNED;
    }
    return writer->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static bool is_superseded(const cdns_writer *writer, const cdns_name_change *name_change)
{
    return name_change->result != CLOUDDNS_RESULT_APPLIED && !name_change->state->failure &&
           cdns_table_get(&writer->retried, name_change->name);
}

/* Takes out of the plan what the next round will say anew. */
static clouddns_status retract(cdns_writer *writer, clouddns_error **err)
{
    clouddns_plan *plan = writer->cycle->plan;
    cdns_table written = {0};
    size_t kept = 0;
    CDNS_EACH (clouddns_change, change, &plan->changes)
        if (!is_superseded(writer, change->name_change))
            plan->changes.items[kept++] = change;
    cdns_list_truncate(&plan->changes, kept);
    kept = 0;
    bool failed = false;
    CDNS_EACH (cdns_name_change, name_change, &plan->name_changes) {
        if (!is_superseded(writer, name_change))
            plan->name_changes.items[kept++] = name_change;
        if (name_change->result == CLOUDDNS_RESULT_APPLIED &&
            cdns_table_get(&writer->retried, name_change->name))
            failed |= !cdns_table_put(&written, name_change);
    }
    cdns_list_truncate(&plan->name_changes, kept);
    kept = 0;
    CDNS_EACH (clouddns_problem, problem, &plan->problems.list)
        if (!cdns_table_get(&writer->retried, problem->name) ||
            problem->id == CDNS_CODE_ZONE_FAILED || problem->id == CDNS_CODE_MASS_DELETE ||
            ((problem->id == CDNS_CODE_DRIFT || problem->id == CDNS_CODE_MODIFIED) &&
             cdns_table_get(&written, problem->name)))
            plan->problems.list.items[kept++] = problem;
    cdns_list_truncate(&plan->problems.list, kept);
    cdns_table_free(&written);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status plan_again(cdns_writer *writer, size_t *first, clouddns_error **err)
{
    cdns_cycle *cycle = writer->cycle;
    CDNS_TRY(retract(writer, err));
    *first = cycle->plan->name_changes.count;
    cdns_plan_request request = cycle->request;
    request.retried_names = &writer->retried;
    clouddns_status status = cdns_cycle_plan_names(cycle, &request, err);
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(&writer->retried, &at));)
        cdns_table_remove(&writer->refused, *name);
    cdns_table_free(&writer->retried);
    return status;
}

static clouddns_status run_rounds(cdns_writer *writer, bool replan, clouddns_error **err)
{
    cdns_backoff backoff = {.max_tries = MOST_ROUNDS, .first_ms = FIRST_PAUSE_MS};
    for (size_t first = 0;; writer->round++) {
        CDNS_TRY(cdns_send_round(writer, first, err));
        CDNS_TRY(settle_unknown(writer, first, err));
        uint64_t pause;
        if (writer->retried.count == 0 || !replan || !cdns_backoff_next(&backoff, &pause))
            return CLOUDDNS_OK;
        /* The jitter separates two writers that keep losing to each other. */
        if (writer->round > 0)
            CDNS_TRY(cdns_sleep(writer->cycle->context, pause, err));
        CDNS_TRY(plan_again(writer, &first, err));
    }
}

/* Gives each name change that is still open its last result. Returns how many are unknown. */
static size_t close_name_changes(cdns_writer *writer, bool interrupted)
{
    clouddns_plan *plan = writer->cycle->plan;
    size_t unknown = 0;
    CDNS_EACH (cdns_name_change, name_change, &plan->name_changes) {
        unknown += name_change->result == CLOUDDNS_RESULT_UNKNOWN;
        if (name_change->result != CLOUDDNS_RESULT_PLANNED)
            continue;
        name_change->result = interrupted || name_change->state->failure ? CLOUDDNS_RESULT_SKIPPED
                                                                         : CLOUDDNS_RESULT_FAILED;
        cdns_table_intern(&writer->delayed, &writer->arena, name_change->name);
        if (name_change->result != CLOUDDNS_RESULT_FAILED)
            continue;
        cdns_problems_add(&plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_REJECTED,
                          name_change->name, name_change->source,
                          "the write to %s did not go through: the name kept changing, or the "
                          "answers were lost; look for a second writer, and try again",
                          name_change->state->name);
        cdns_problems_set_cause(&plan->problems, CLOUDDNS_ERR_STALE);
    }
    return unknown;
}

static void raise_verdict(cdns_table *verdicts, const char *name, clouddns_outcome outcome)
{
    clouddns_verdict *verdict = cdns_table_get(verdicts, name);
    if (verdict && verdict->outcome < outcome)
        verdict->outcome = outcome;
}

/* The planner's verdicts take every write to work. */
static bool correct_verdicts(const cdns_writer *writer)
{
    clouddns_plan *plan = writer->cycle->plan;
    cdns_table verdicts = {0};
    bool whole = true;
    for (size_t i = 0; writer->delayed.count && i < plan->verdict_count; i++) {
        clouddns_verdict *verdict = &plan->verdicts[i];
        if (cdns_table_get(&writer->delayed, verdict->name)) {
            verdict->outcome = verdict->outcome == CLOUDDNS_OUTCOME_CHANGED
                                   ? CLOUDDNS_OUTCOME_UNCHANGED
                                   : verdict->outcome;
            whole &= cdns_table_put(&verdicts, verdict);
        }
    }
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes)
        raise_verdict(&verdicts, name_change->name,
                      name_change->result == CLOUDDNS_RESULT_APPLIED ? CLOUDDNS_OUTCOME_CHANGED
                                                                     : CLOUDDNS_OUTCOME_FAILED);
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list)
        if (problem->severity == CLOUDDNS_SEVERITY_ERROR)
            raise_verdict(&verdicts, problem->name, CLOUDDNS_OUTCOME_FAILED);
    cdns_table_free(&verdicts);
    return whole;
}

clouddns_status cdns_apply_name_changes(cdns_cycle *cycle, bool replan, clouddns_error **err)
{
    cdns_writer writer = {cycle};
    cycle->plan->applied = true;
    clouddns_status status = cdns_begin_holds(cycle, err);
    status = status ? status : run_rounds(&writer, replan, err);
    status = status ? status : cdns_end_holds(cycle, err);
    size_t unknown = close_name_changes(&writer, status != CLOUDDNS_OK);
    if ((!correct_verdicts(&writer) || writer.arena.failed) && !status)
        status = cdns_no_memory(err);
    if (!status)
        status = cdns_plan_check(cycle->plan, err);
    if (!status && unknown)
        status = cdns_fail(err, CLOUDDNS_ERR_UNKNOWN,
                           "the answers to %zu writes were lost, and the zone could not be read to "
                           "tell; run again",
                           unknown);
    if (!status)
        status = cdns_await_writes(&writer, err);
    cdns_table_free(&writer.retried);
    cdns_table_free(&writer.delayed);
    cdns_table_free(&writer.refused);
    cdns_list_free(&writer.awaited);
    cdns_arena_free(&writer.arena);
    return status;
}
