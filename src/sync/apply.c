/* Applying a plan in rounds: names that lost a race, or an answer, are read and planned again. */
#include "base/text.h"
#include "sync/sending.h"

enum {
    MOST_ROUNDS = 6,
    FIRST_PAUSE_MS = 10
};

static bool is_stored(const cdns_unit *unit, const clouddns_record *record, cdns_arena *arena)
{
    const cdns_snapshot *snapshot = &unit->site->snapshot;
    const clouddns_record *stored = cdns_name_is_reserved(record->name)
                                        ? cdns_snapshot_marker(snapshot, unit->name, arena)
                                        : cdns_node_set(cdns_snapshot_find(snapshot, record->name),
                                                        record->type, cdns_record_set_id(record));
    return stored && cdns_record_same(stored, record);
}

static bool is_made_again(const cdns_unit *unit, const clouddns_record *deleted)
{
    for (const clouddns_record *const *record = unit->creates; *record; record++)
        if (cdns_equal((*record)->name, deleted->name) && cdns_record_same_key(*record, deleted))
            return true;
    return false;
}

/* A folded set comes back under other ids; its marker, written with it, tells for it. */
static bool took_effect(const cdns_unit *unit, cdns_arena *arena)
{
    for (const clouddns_record *const *record = unit->creates; *record; record++)
        if (!(unit->folded && cdns_record_set_id(*record)) && !is_stored(unit, *record, arena))
            return false;
    for (const clouddns_record *const *record = unit->deletes; *record; record++)
        if (!(unit->folded && cdns_record_set_id(*record)) && !is_made_again(unit, *record) &&
            is_stored(unit, *record, arena))
            return false;
    return true;
}

/* Reads the names whose answer was lost. Each then is applied, or is to be sent again. */
static clouddns_status settle_unknown(cdns_sending *sending, size_t first, clouddns_error **err)
{
    const cdns_list *units = &sending->cycle->run.plan->units;
    bool any = false;
    for (size_t i = first; i < units->count; i++) {
        const cdns_unit *unit = units->items[i];
        any |= unit->result == CLOUDDNS_RESULT_UNKNOWN;
        if (unit->result == CLOUDDNS_RESULT_UNKNOWN && !cdns_unit_visit_names(unit, cdns_site_miss))
            return cdns_no_memory(err);
    }
    if (any)
        CDNS_TRY(cdns_read_misses(sending->cycle, err));
    for (size_t i = first; any && i < units->count; i++) {
        cdns_unit *unit = units->items[i];
        const cdns_snapshot *snapshot = &unit->site->snapshot;
        if (unit->result == CLOUDDNS_RESULT_UNKNOWN &&
            cdns_snapshot_knows(snapshot, cdns_snapshot_find(snapshot, unit->name)))
            unit->result = took_effect(unit, &sending->arena) ? CLOUDDNS_RESULT_APPLIED
                                                              : CLOUDDNS_RESULT_PLANNED;
    }
    return sending->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static bool is_superseded(const cdns_sending *sending, const cdns_unit *unit)
{
    return unit->result != CLOUDDNS_RESULT_APPLIED && !unit->site->failure &&
           cdns_table_get(&sending->again, unit->name);
}

/* Takes out of the plan what the next round will say anew. */
static clouddns_status retract(cdns_sending *sending, clouddns_error **err)
{
    static const char *const about_zones[] = {"zone-failed", "mass-delete", NULL};
    static const char *const about_writes[] = {"drift", "modified", NULL};
    clouddns_plan *plan = sending->cycle->run.plan;
    cdns_table written = {0};
    size_t kept = 0;
    CDNS_EACH (clouddns_change, change, &plan->changes)
        if (!is_superseded(sending, change->unit))
            plan->changes.items[kept++] = change;
    cdns_list_truncate(&plan->changes, kept);
    kept = 0;
    bool failed = false;
    CDNS_EACH (cdns_unit, unit, &plan->units) {
        if (!is_superseded(sending, unit))
            plan->units.items[kept++] = unit;
        if (unit->result == CLOUDDNS_RESULT_APPLIED && cdns_table_get(&sending->again, unit->name))
            failed |= !cdns_table_put(&written, unit);
    }
    cdns_list_truncate(&plan->units, kept);
    kept = 0;
    CDNS_EACH (clouddns_problem, problem, &plan->problems.list)
        if (!cdns_table_get(&sending->again, problem->name) ||
            cdns_strings_have(about_zones, problem->code) ||
            (cdns_strings_have(about_writes, problem->code) &&
             cdns_table_get(&written, problem->name)))
            plan->problems.list.items[kept++] = problem;
    cdns_list_truncate(&plan->problems.list, kept);
    cdns_table_free(&written);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status plan_again(cdns_sending *sending, size_t *first, clouddns_error **err)
{
    cdns_cycle *cycle = sending->cycle;
    CDNS_TRY(retract(sending, err));
    *first = cycle->run.plan->units.count;
    cycle->run.only = &sending->again;
    clouddns_status status = cdns_cycle_plan(cycle, err);
    cycle->run.only = NULL;
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(&sending->again, &at));)
        cdns_table_remove(&sending->refused, *name);
    cdns_table_free(&sending->again);
    return status;
}

static clouddns_status run_rounds(cdns_sending *sending, bool replan, clouddns_error **err)
{
    cdns_backoff backoff = {.max_tries = MOST_ROUNDS, .first_ms = FIRST_PAUSE_MS};
    for (size_t first = 0;; sending->round++) {
        CDNS_TRY(cdns_send_round(sending, first, err));
        CDNS_TRY(settle_unknown(sending, first, err));
        uint64_t pause;
        if (sending->again.count == 0 || !replan || !cdns_backoff_next(&backoff, &pause))
            return CLOUDDNS_OK;
        /* The jitter parts two writers that keep losing to each other. */
        if (sending->round > 0)
            CDNS_TRY(cdns_sleep(sending->cycle->context, pause, err));
        CDNS_TRY(plan_again(sending, &first, err));
    }
}

/* Gives each unit that is still open its last result. Returns how many are unknown. */
static size_t close_units(cdns_sending *sending, bool interrupted)
{
    clouddns_plan *plan = sending->cycle->run.plan;
    size_t unknown = 0;
    CDNS_EACH (cdns_unit, unit, &plan->units) {
        unknown += unit->result == CLOUDDNS_RESULT_UNKNOWN;
        if (unit->result != CLOUDDNS_RESULT_PLANNED)
            continue;
        unit->result =
            interrupted || unit->site->failure ? CLOUDDNS_RESULT_SKIPPED : CLOUDDNS_RESULT_FAILED;
        cdns_table_intern(&sending->troubled, &sending->arena, unit->name);
        if (unit->result == CLOUDDNS_RESULT_FAILED)
            cdns_problems_add(&plan->problems, CLOUDDNS_SEVERITY_ERROR, "rejected", unit->name,
                              unit->source,
                              "the write to %s did not go through: the name kept changing, or the "
                              "answers were lost; look for a second writer, and try again",
                              unit->site->name);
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
static bool correct_verdicts(const cdns_sending *sending)
{
    clouddns_plan *plan = sending->cycle->run.plan;
    cdns_table verdicts = {0};
    bool whole = true;
    for (size_t i = 0; sending->troubled.count && i < plan->verdict_count; i++) {
        clouddns_verdict *verdict = &plan->verdicts[i];
        if (cdns_table_get(&sending->troubled, verdict->name)) {
            verdict->outcome = verdict->outcome == CLOUDDNS_OUTCOME_CHANGED
                                   ? CLOUDDNS_OUTCOME_UNCHANGED
                                   : verdict->outcome;
            whole &= cdns_table_put(&verdicts, verdict);
        }
    }
    CDNS_EACH (const cdns_unit, unit, &plan->units)
        raise_verdict(&verdicts, unit->name,
                      unit->result == CLOUDDNS_RESULT_APPLIED ? CLOUDDNS_OUTCOME_CHANGED
                                                              : CLOUDDNS_OUTCOME_FAILED);
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list)
        if (problem->severity == CLOUDDNS_SEVERITY_ERROR)
            raise_verdict(&verdicts, problem->name, CLOUDDNS_OUTCOME_FAILED);
    cdns_table_free(&verdicts);
    return whole;
}

clouddns_status cdns_apply_units(cdns_cycle *cycle, bool replan, clouddns_error **err)
{
    cdns_sending sending = {cycle};
    cycle->run.plan->applied = true;
    clouddns_status status = run_rounds(&sending, replan, err);
    size_t unknown = close_units(&sending, status != CLOUDDNS_OK);
    if ((!correct_verdicts(&sending) || sending.arena.failed) && !status)
        status = cdns_no_memory(err);
    if (!status)
        status = cdns_plan_check(cycle->run.plan, err);
    if (!status && unknown)
        status = cdns_fail(err, CLOUDDNS_ERR_UNKNOWN,
                           "the answers to %zu writes were lost, and the zone could not be read to "
                           "tell; run again",
                           unknown);
    if (!status)
        status = cdns_await_writes(&sending, err);
    cdns_table_free(&sending.again);
    cdns_table_free(&sending.troubled);
    cdns_table_free(&sending.refused);
    cdns_list_free(&sending.awaited);
    cdns_arena_free(&sending.arena);
    return status;
}
