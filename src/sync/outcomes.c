#include "sync/outcomes.h"

#include "plan/live.h"
#include "sync/backlog.h"

static void drop_withdrawn(clouddns_plan *plan)
{
    size_t kept = 0;
    CDNS_EACH (clouddns_change, change, &plan->changes)
        if (!change->name_change->withdrawn)
            plan->changes.items[kept++] = change;
    cdns_list_truncate(&plan->changes, kept);
    kept = 0;
    CDNS_EACH (cdns_name_change, name_change, &plan->name_changes)
        if (!name_change->withdrawn)
            plan->name_changes.items[kept++] = name_change;
    cdns_list_truncate(&plan->name_changes, kept);
}

static bool outlasts_pass(const cdns_writer *writer, const clouddns_problem *problem)
{
    if (problem->id == CDNS_CODE_ZONE_FAILED)
        return problem->severity == CLOUDDNS_SEVERITY_ERROR;
    return (problem->id == CDNS_CODE_DRIFT || problem->id == CDNS_CODE_MODIFIED) &&
           cdns_table_get(&writer->delayed, problem->name);
}

void cdns_keep_only_applied(cdns_writer *writer, cdns_plan_mark start)
{
    clouddns_plan *plan = writer->cycle->plan;
    cdns_table_free(&writer->retried);
    cdns_table_free(&writer->delayed);
    cdns_table_free(&writer->refused);
    CDNS_EACH (cdns_name_change, name_change, &plan->name_changes) {
        name_change->withdrawn = name_change->result != CLOUDDNS_RESULT_APPLIED;
        if (!name_change->withdrawn)
            cdns_table_intern(&writer->delayed, &writer->arena, name_change->name);
    }
    drop_withdrawn(plan);
    cdns_list *problems = &plan->problems.list;
    for (size_t i = start.problems; i < problems->count; i++)
        if (outlasts_pass(writer, problems->items[i]))
            problems->items[start.problems++] = problems->items[i];
    start.name_changes = plan->name_changes.count;
    start.changes = plan->changes.count;
    cdns_plan_rewind(plan, start);
    CDNS_EACH (cdns_zone_state, zone, &writer->cycle->zones.all) {
        zone->failure = zone->late ? NULL : zone->failure;
        zone->late = zone->takes_no_names = false;
    }
}

static void close_open_change(cdns_writer *writer, cdns_name_change *name_change, bool failed)
{
    name_change->withdrawn = writer->stopped && !failed;
    if (name_change->withdrawn)
        return;
    name_change->result =
        failed || name_change->state->failure ? CLOUDDNS_RESULT_SKIPPED : CLOUDDNS_RESULT_FAILED;
    if (name_change->result != CLOUDDNS_RESULT_FAILED)
        return;
    cdns_problems_add(&writer->cycle->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_REJECTED,
                      name_change->name, name_change->source,
                      "the write to %s did not go through: the name kept changing, or the "
                      "answers were lost; look for a second writer, and try again",
                      name_change->state->name);
    cdns_problems_set_cause(&writer->cycle->plan->problems, CLOUDDNS_ERR_STALE);
}

/* Returns how many are unknown. */
static size_t close_name_changes(cdns_writer *writer, bool failed)
{
    clouddns_plan *plan = writer->cycle->plan;
    size_t unknown = 0;
    CDNS_EACH (cdns_name_change, name_change, &plan->name_changes) {
        unknown += name_change->result == CLOUDDNS_RESULT_UNKNOWN;
        if (name_change->result != CLOUDDNS_RESULT_PLANNED)
            continue;
        cdns_table_intern(&writer->delayed, &writer->arena, name_change->name);
        if (name_change->withdrawn)
            cdns_problems_add(
                &plan->problems, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_HELD, name_change->name,
                name_change->source,
                "it is not changed in %s, because a later call has newer endpoints for it",
                name_change->state->name);
        else
            close_open_change(writer, name_change, failed);
    }
    return unknown;
}

/* Finds the verdicts of the delayed names, and adds those that the last pass did not make. */
static bool find_verdicts(cdns_writer *writer, cdns_table *verdicts)
{
    clouddns_plan *plan = writer->cycle->plan;
    cdns_table judged = {0};
    for (size_t i = 0; i < plan->verdict_count; i++)
        if (cdns_table_get(&writer->delayed, plan->verdicts[i].name))
            cdns_table_intern(&judged, &writer->arena, plan->verdicts[i].name);
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(&writer->delayed, &at));) {
        const char *copy =
            cdns_table_get(&judged, *name) ? NULL : cdns_arena_strdup(&plan->arena, *name);
        if (copy)
            cdns_plan_add_verdict(plan, copy, CLOUDDNS_OUTCOME_UNCHANGED);
    }
    cdns_table_free(&judged);
    bool whole = !plan->arena.failed;
    for (size_t i = 0; whole && i < plan->verdict_count; i++) {
        clouddns_verdict *verdict = &plan->verdicts[i];
        if (!cdns_table_get(&writer->delayed, verdict->name))
            continue;
        if (verdict->outcome == CLOUDDNS_OUTCOME_CHANGED)
            verdict->outcome = CLOUDDNS_OUTCOME_UNCHANGED;
        whole = cdns_table_put(verdicts, verdict);
    }
    return whole;
}

static void raise_verdict(cdns_table *verdicts, const char *name, clouddns_outcome outcome,
                          bool waiting)
{
    clouddns_verdict *verdict = cdns_table_get(verdicts, name);
    if (verdict && verdict->outcome < outcome) {
        verdict->outcome = outcome;
        verdict->waiting = waiting;
    }
}

/* The names of writes that are still in flight are held. Without `verdicts` it only collects them.
 */
static void visit_unanswered(cdns_writer *writer, cdns_table *verdicts)
{
    CDNS_EACH (const cdns_zone_cache, zone, &writer->cycle->sync->zones) {
        CDNS_EACH (const cdns_submission, submission, &zone->queue.sending) {
            for (size_t i = 0; !submission->owner && i < submission->count; i++) {
                const char *name = submission->name_changes[i]->name;
                writer->cycle->plan->has_unanswered_writes = true;
                if (verdicts)
                    raise_verdict(verdicts, name, CLOUDDNS_OUTCOME_HELD, true);
                else
                    cdns_table_intern(&writer->delayed, &writer->arena, name);
            }
        }
    }
}

static bool correct_verdicts(cdns_writer *writer)
{
    clouddns_plan *plan = writer->cycle->plan;
    cdns_table verdicts = {0};
    bool whole = find_verdicts(writer, &verdicts);
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes) {
        bool applied = name_change->result == CLOUDDNS_RESULT_APPLIED;
        raise_verdict(&verdicts, name_change->name,
                      applied                  ? CLOUDDNS_OUTCOME_CHANGED
                      : name_change->withdrawn ? CLOUDDNS_OUTCOME_HELD
                                               : CLOUDDNS_OUTCOME_FAILED,
                      name_change->withdrawn && writer->stopped);
    }
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list)
        if (problem->severity == CLOUDDNS_SEVERITY_ERROR)
            raise_verdict(&verdicts, problem->name, CLOUDDNS_OUTCOME_FAILED, false);
    if (plan->has_unanswered_writes)
        visit_unanswered(writer, &verdicts);
    cdns_table_free(&verdicts);
    return whole;
}

/* The placements show what the planner saw, so those of names that were written are renewed. */
static void renew_placements(const cdns_writer *writer)
{
    clouddns_plan *plan = writer->cycle->plan;
    for (size_t i = 0; writer->cycle->wrote && i < plan->verdict_count; i++) {
        const clouddns_verdict *verdict = &plan->verdicts[i];
        if (verdict->outcome <= CLOUDDNS_OUTCOME_UNCHANGED &&
            !cdns_table_get(&writer->delayed, verdict->name))
            continue;
        for (clouddns_placement *each = verdict->placements; each; each = each->next)
            if (each->state->snapshot->markers_read)
                cdns_placement_set_live(
                    each, cdns_snapshot_find(each->state->snapshot, verdict->name), &plan->arena);
    }
}

/* A controller's cycle hands its unsent changes to the next, and reports what the last one left in
 * flight. */
static clouddns_status hand_over(cdns_writer *writer, clouddns_error **err)
{
    cdns_cycle *cycle = writer->cycle;
    clouddns_plan *plan = cycle->plan;
    size_t own = plan->name_changes.count;
    size_t waiting = 0;
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes)
        waiting += name_change->withdrawn && writer->stopped;
    CDNS_TRY(cdns_backlog_hand_over(cycle, err));
    for (size_t i = own; i < plan->name_changes.count; i++)
        cdns_table_intern(&writer->delayed, &writer->arena,
                          ((const cdns_name_change *)plan->name_changes.items[i])->name);
    visit_unanswered(writer, NULL);
    /* An answer that came after the planning can have made this plan out of date. */
    bool goes_on = writer->stopped || cycle->events_seen != cycle->sync->background_events;
    cycle->sync->background_events += goes_on;
    plan->unfinished |= goes_on || plan->has_unanswered_writes;
    if (waiting && writer->done)
        cdns_log(cycle->context, CLOUDDNS_LEVEL_INFO,
                 "%zu names are written, and %zu are still waiting", writer->done, waiting);
    return CLOUDDNS_OK;
}

clouddns_status cdns_close_outcomes(cdns_writer *writer, bool failed, clouddns_error **err)
{
    cdns_cycle *cycle = writer->cycle;
    size_t unknown = close_name_changes(writer, failed);
    clouddns_status status = cycle->loop ? hand_over(writer, err) : CLOUDDNS_OK;
    if (cycle->plan->arena.failed || (writer->delayed.count && !correct_verdicts(writer)) ||
        writer->arena.failed)
        status = cdns_no_memory(err);
    drop_withdrawn(cycle->plan);
    if (!status)
        renew_placements(writer);
    CDNS_TRY(status ? status : cdns_plan_check(cycle->plan, err));
    /* A controller tries again by itself, and must not take the other zones for failed. */
    if (unknown && !cycle->loop)
        return cdns_fail(err, CLOUDDNS_ERR_UNKNOWN,
                         "the answers to %zu writes were lost, and the zone could not be read to "
                         "tell; run again",
                         unknown);
    return CLOUDDNS_OK;
}
