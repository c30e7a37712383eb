#include "sync/apply.h"

#include "base/text.h"
#include "sync/backlog.h"
#include "sync/call_order.h"
#include "sync/fetch.h"
#include "sync/holds.h"
#include "sync/outcomes.h"
#include "sync/writer.h"
#include "sync/zone_reads.h"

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
    return name_change->result != CLOUDDNS_RESULT_APPLIED && !name_change->withdrawn &&
           !name_change->state->failure && cdns_table_get(&writer->retried, name_change->name);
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

static clouddns_status pause_unlocked(const cdns_cycle *cycle, uint64_t milliseconds,
                                      clouddns_error **err)
{
    cdns_cycle_unlock(cycle);
    clouddns_status status = cdns_sleep(cycle->context, milliseconds, err);
    cdns_cycle_relock(cycle);
    return status;
}

static clouddns_status run_rounds(cdns_writer *writer, size_t first, bool replan,
                                  clouddns_error **err)
{
    cdns_backoff backoff = {.max_tries = MOST_ROUNDS, .first_ms = FIRST_PAUSE_MS};
    for (writer->round = 0;; writer->round++) {
        writer->was_cut_off = false;
        CDNS_TRY(cdns_send_round(writer, first, err));
        if (writer->stopped)
            return CLOUDDNS_OK;
        CDNS_TRY(settle_unknown(writer, first, err));
        uint64_t pause = 0;
        if (writer->retried.count == 0 || !replan ||
            (!writer->was_cut_off && !cdns_backoff_next(&backoff, &pause)))
            return CLOUDDNS_OK;
        /* The jitter separates two writers that keep losing to each other. */
        if (writer->round > 0)
            CDNS_TRY(pause_unlocked(writer->cycle, pause, err));
        CDNS_TRY(plan_again(writer, &first, err));
    }
}

static clouddns_status write_all(cdns_writer *writer, size_t first, bool replan,
                                 clouddns_error **err)
{
    cdns_cycle *cycle = writer->cycle;
    cycle->plan->applied = true;
    CDNS_TRY(cdns_begin_holds(cycle, err));
    writer->began = cdns_now();
    CDNS_TRY(run_rounds(writer, first, replan, err));
    return writer->stopped ? CLOUDDNS_OK : cdns_end_holds(cycle, err);
}

static clouddns_status finish(cdns_writer *writer, clouddns_status status, clouddns_error **err)
{
    cdns_cycle *cycle = writer->cycle;
    clouddns_error *cause = NULL;
    clouddns_status closed = cdns_close_outcomes(writer, status != CLOUDDNS_OK, &cause);
    status = status ? cdns_error_pass(NULL, status, cause) : cdns_error_pass(err, closed, cause);
    cdns_end_writing(cycle);
    if (!status && writer->awaited.count)
        status = cdns_await_writes(writer, err);
    cdns_table_free(&writer->retried);
    cdns_table_free(&writer->delayed);
    cdns_table_free(&writer->refused);
    cdns_list_free(&writer->awaited);
    cdns_arena_free(&writer->arena);
    return status;
}

clouddns_status cdns_apply_planned_names(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_writer writer = {cycle};
    return finish(&writer, write_all(&writer, 0, false, err), err);
}

static clouddns_status remember_contributions(const cdns_cycle *cycle, clouddns_error **err)
{
    cdns_contributions *store = &cycle->sync->contributions;
    if (cycle->request.source) {
        char tag[CDNS_TAG_SIZE];
        cdns_source_tag(cycle->request.source, tag);
        cdns_contributions_forget(store, tag);
        if (!cycle->request.endpoints->all.count && !cycle->request.endpoints->nameless.count &&
            cdns_plan_has_problem(cycle->plan, CDNS_CODE_CONFLICT) &&
            !cdns_contributions_add_gone(store, tag))
            return cdns_no_memory(err);
    } else {
        cdns_contributions_clear(store, &cycle->newer_sources);
    }
    CDNS_EACH (const cdns_set_sources, chain, &cycle->plan->set_sources)
        if (!cdns_set_sources_put(&store->set_sources, chain))
            return cdns_no_memory(err);
    CDNS_EACH (const cdns_contribution, contribution, &cycle->plan->contributions) {
        if (!cdns_table_get(&cycle->newer_sources, contribution->source_tag) &&
            !cdns_contributions_add(store, contribution)) {
            /* A source that is remembered in part would lose its other values. */
            cdns_contributions_forget(store, contribution->source_tag);
            return cdns_no_memory(err);
        }
    }
    return CLOUDDNS_OK;
}

static bool has_late_zone(const cdns_cycle *cycle)
{
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all)
        if (zone->late)
            return true;
    return false;
}

/* Names that are added while a zone is late must not make its removals look like a small share. */
static void note_uncounted_names(const cdns_cycle *cycle, size_t first)
{
    bool late = has_late_zone(cycle);
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all)
        if (zone->cache && !late && cycle->kind == CDNS_CYCLE_WHOLE)
            zone->cache->uncounted_names = 0;
    for (size_t i = first;
         late && cycle->kind == CDNS_CYCLE_WHOLE && i < cycle->plan->name_changes.count; i++) {
        const cdns_name_change *name_change = cycle->plan->name_changes.items[i];
        if (name_change->adds_name && name_change->result == CLOUDDNS_RESULT_APPLIED)
            name_change->state->cache->uncounted_names++;
    }
}

static clouddns_status run_pass(cdns_writer *writer, clouddns_error **err)
{
    cdns_cycle *cycle = writer->cycle;
    cdns_plan_mark start = cdns_plan_mark_now(cycle->plan);
    for (bool outdated = true; outdated;) {
        cdns_plan_rewind_names(cycle->plan, start);
        CDNS_TRY(cdns_cycle_plan_names(cycle, &cycle->request, err));
        CDNS_TRY(cdns_claim_names(cycle, &outdated, err));
    }
    writer->planning_ms = cdns_now() - cycle->planned_at;
    CDNS_TRY(remember_contributions(cycle, err));
    if (cycle->loop)
        cdns_backlog_set_ages(cycle);
    clouddns_status status = write_all(writer, start.name_changes, true, err);
    note_uncounted_names(cycle, start.name_changes);
    return status;
}

clouddns_status cdns_plan_and_apply_names(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_writer writer = {cycle};
    cdns_plan_mark start = cdns_plan_mark_now(cycle->plan);
    cycle->impatient = true;
    clouddns_status status = run_pass(&writer, err);
    if (!status && has_late_zone(cycle) && !cycle->loop) {
        cdns_keep_only_applied(&writer, start);
        cycle->impatient = false;
        status = run_pass(&writer, err);
    }
    cycle->plan->unfinished = has_late_zone(cycle);
    cycle->sync->has_synced |= !status && !writer.stopped && !cycle->plan->unfinished;
    return finish(&writer, status, err);
}
