#include "controller/result_builder.h"

#include "controller/object_check.h"
#include "ownership/registry.h"
#include "sync/sync.h"

/* The result of one object while it is collected. */
typedef struct {
    clouddns_object_result head;
    const clouddns_object_result *previous;
    cdns_arena arena;
    cdns_list wanted;    /* names, sorted */
    cdns_list dropped;   /* names, sorted */
    cdns_table leftover; /* the names whose markers still name the object */
    bool read_markers;   /* `leftover` is complete */
    cdns_table carried;  /* previous verdicts of names that were not planned */
    cdns_list verdicts;
    cdns_problems problems;
    bool waiting; /* some write is left to the next cycle, so there is no result yet */
} draft;

static void raise_outcome(draft *next, clouddns_outcome outcome)
{
    next->head.outcome = outcome > next->head.outcome ? outcome : next->head.outcome;
}

static void collect_names(const cdns_result_input *now, const cdns_affected_object *object,
                          draft *next)
{
    cdns_table wanted = {0};
    for (const cdns_item_link *name = object->names; name; name = name->next) {
        cdns_list_push(&next->wanted, name->item);
        next->wanted.failed |= next->previous && !cdns_table_put(&wanted, name);
    }
    for (size_t i = 0; next->previous && i < next->previous->verdict_count; i++) {
        const clouddns_verdict *old = &next->previous->verdicts[i];
        bool was_wanted = i < next->previous->wanted_count;
        bool carried = now->planned && !cdns_table_get(now->planned, old->name);
        if (cdns_table_get(&wanted, old->name) ||
            cdns_object_result_removed_name(next->previous, i))
            continue;
        cdns_list_push(carried && was_wanted ? &next->wanted : &next->dropped, old->name);
        next->wanted.failed |= carried && !cdns_table_put(&next->carried, old);
    }
    cdns_table_free(&wanted);
}

/* Without any of the object's names, every problem that could hide one of them counts. */
static void add_general_problems(const cdns_result_input *now, draft *next)
{
    raise_outcome(next, CLOUDDNS_OUTCOME_HELD);
    CDNS_EACH (const clouddns_problem, problem, &now->index.general) {
        cdns_problems_add_copy(&next->problems, problem);
        if (problem->id == CDNS_CODE_ZONE_FAILED)
            raise_outcome(next, CLOUDDNS_OUTCOME_FAILED);
    }
}

/* A removed object may have records from before a restart, whose names only the markers know. */
static bool needs_markers(cdns_result_input *now, const draft *next, bool is_host_object)
{
    const cdns_object_tracker *tracker = now->tracker;
    /* A whole sync says nothing of the records that its filters exclude. */
    if (is_host_object && next->head.removed &&
        (tracker->has_leftovers || tracker->has_held_names ||
         cdns_config_filters_records(&tracker->sync->config)))
        return true;
    CDNS_EACH (const char, name, &next->dropped)
        if (!cdns_table_get(&next->carried, name) &&
            cdns_plan_index_marker_decides(&now->index, next->head.source, name))
            return true;
    return false;
}

static clouddns_status find_leftovers(cdns_result_input *now, draft *next, bool is_host_object,
                                      clouddns_error **err)
{
    const cdns_object_tracker *tracker = now->tracker;
    bool removed = is_host_object && next->head.removed;
    if (removed && now->plan->endpoints->incomplete)
        add_general_problems(now, next);
    if (now->plan->endpoints->incomplete || tracker->dry_run ||
        !needs_markers(now, next, is_host_object))
        return CLOUDDNS_OK;
    clouddns_plan *plan;
    clouddns_error *cause = NULL;
    clouddns_status status = clouddns_sync_plan_source(tracker->sync, tracker->context,
                                                       next->head.source, NULL, &plan, &cause);
    next->read_markers = !status && !cdns_plan_has_problem(plan, CDNS_CODE_ZONE_FAILED);
    if (removed && tracker->has_leftovers && !next->dropped.count && !next->read_markers)
        add_general_problems(now, next);
    for (size_t i = 0; i < clouddns_plan_verdict_count(plan); i++) {
        const char *name = cdns_table_intern(&next->leftover, &next->arena, plan->verdicts[i].name);
        if (removed || !name)
            cdns_list_push(&next->dropped, name);
    }
    for (size_t i = 0; removed && i < clouddns_plan_problem_count(plan); i++) {
        const clouddns_problem *problem = clouddns_plan_problem(plan, i);
        if (problem->id == CDNS_CODE_HELD &&
            cdns_plan_index_outcome(&now->index, problem->name) < CLOUDDNS_OUTCOME_HELD)
            cdns_problems_add_copy(&next->problems, problem);
    }
    clouddns_plan_free(plan);
    return cdns_error_pass(err, cdns_status_is_fatal(status) ? status : CLOUDDNS_OK, cause);
}

/* What a fresh read finds is left to the next cycle, which starts at once. */
static clouddns_status read_afresh(const cdns_result_input *now, cdns_host_object *object,
                                   draft *next, clouddns_error **err)
{
    cdns_object_tracker *tracker = now->tracker;
    if (!object || !object->needs_fresh_read || now->plan->endpoints->incomplete ||
        tracker->dry_run)
        return CLOUDDNS_OK;
    clouddns_context fresh;
    cdns_context_child(&fresh, tracker->context);
    fresh.reads_afresh = true;
    clouddns_plan *plan;
    clouddns_error *cause = NULL;
    bool by_source = cdns_registry_records_sources(tracker->sync->config.registry);
    clouddns_status status =
        by_source
            ? clouddns_sync_plan_source(tracker->sync, &fresh, object->source, NULL, &plan, &cause)
            : clouddns_sync_plan(tracker->sync, &fresh, now->plan->endpoints, &plan, &cause);
    if (status) {
        cdns_problems_add(&next->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CYCLE_FAILED, NULL,
                          NULL, "%s", clouddns_error_message(cause));
        cdns_problems_set_cause(&next->problems, status);
    }
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        if (clouddns_plan_problem(plan, i)->id == CDNS_CODE_ZONE_FAILED)
            cdns_problems_add_copy(&next->problems, clouddns_plan_problem(plan, i));
    object->needs_fresh_read = next->problems.list.count > 0;
    tracker->fresh_read_failed |= object->needs_fresh_read;
    if (object->needs_fresh_read)
        raise_outcome(next, CLOUDDNS_OUTCOME_FAILED);
    else if (!by_source || clouddns_plan_verdict_count(plan))
        next->waiting = tracker->store->needs_rebuild = true;
    clouddns_plan_free(plan);
    return cdns_error_pass(err, cdns_status_is_fatal(status) ? status : CLOUDDNS_OK, cause);
}

static void add_verdict(cdns_result_input *now, draft *next, const char *name, bool wanted)
{
    const char *source = next->head.source;
    const clouddns_verdict *carried = cdns_table_get(&next->carried, name);
    clouddns_verdict verdict =
        carried ? *carried : cdns_plan_index_verdict(&now->index, source, name, wanted);
    if (carried && verdict.outcome == CLOUDDNS_OUTCOME_CHANGED)
        verdict.outcome = CLOUDDNS_OUTCOME_UNCHANGED;
    /* A plan names only one of the objects that are merged into a set that cannot be written. */
    clouddns_outcome of_all = cdns_plan_index_outcome(&now->index, name);
    if (wanted && !carried && verdict.outcome < CLOUDDNS_OUTCOME_HELD &&
        of_all >= CLOUDDNS_OUTCOME_HELD && !now->tracker->dry_run &&
        cdns_object_lacks_records(now->tracker->sync, now->tracker->context, source,
                                  cdns_table_get(&now->plan->endpoints->names, name)))
        verdict.outcome = of_all;
    bool is_left = !wanted && cdns_table_get(&next->leftover, name);
    if (verdict.outcome < CLOUDDNS_OUTCOME_HELD && is_left)
        verdict.outcome = CLOUDDNS_OUTCOME_HELD;
    if (!wanted && !is_left && next->read_markers &&
        cdns_plan_index_marker_decides(&now->index, source, name))
        return;
    if (!wanted && verdict.outcome <= CLOUDDNS_OUTCOME_UNCHANGED)
        return;
    raise_outcome(next, verdict.outcome);
    next->waiting |= verdict.waiting;
    cdns_plan_index_add_problems(&now->index, source, &verdict, &next->problems);
    cdns_list_push(&next->verdicts, cdns_arena_copy(&next->arena, &verdict, sizeof verdict));
}

static clouddns_object_result *finish(cdns_result_input *now, const cdns_affected_object *object,
                                      draft *next)
{
    cdns_list_sort_unique(&next->wanted);
    cdns_list_sort_unique(&next->dropped);
    CDNS_EACH (const char, name, &next->wanted)
        add_verdict(now, next, name, true);
    next->head.wanted_count = next->verdicts.count;
    CDNS_EACH (const char, name, &next->dropped)
        add_verdict(now, next, name, false);
    if (!next->verdicts.count)
        raise_outcome(next, CLOUDDNS_OUTCOME_UNCHANGED);
    for (const cdns_item_link *problem = object->problems; problem; problem = problem->next) {
        cdns_problems_add_copy(&next->problems, problem->item);
        raise_outcome(next, cdns_problem_outcome(problem->item));
    }
    cdns_problems_sort(&next->problems);
    next->verdicts.failed |= next->wanted.failed || next->dropped.failed;
    return cdns_object_result_new(&next->head, &next->verdicts, &next->problems.list);
}

static void free_draft(draft *next)
{
    cdns_list_free(&next->wanted);
    cdns_list_free(&next->dropped);
    cdns_table_free(&next->leftover);
    cdns_table_free(&next->carried);
    cdns_list_free(&next->verdicts);
    cdns_problems_free(&next->problems);
    cdns_arena_free(&next->arena);
}

static clouddns_status build(cdns_result_input *now, const cdns_affected_object *object,
                             cdns_host_object *given, draft *next, clouddns_object_result **out,
                             clouddns_error **err)
{
    next->head.source = object->source;
    next->previous = cdns_table_get(&now->tracker->results, object->source);
    collect_names(now, object, next);
    next->head.generation = given ? given->generation : 0;
    next->head.removed = given ? given->removed : !next->wanted.count && !object->problems;
    /* An object that is missing from an input that failed may still exist. */
    if (!given && next->head.removed && (!next->previous || now->plan->endpoints->incomplete))
        return CLOUDDNS_OK;
    /* A write in flight may still create a record of a removed object. */
    if (next->head.removed && now->plan->has_unanswered_writes)
        return CLOUDDNS_OK;
    CDNS_TRY(read_afresh(now, given, next, err));
    CDNS_TRY(find_leftovers(now, next, given != NULL, err));
    clouddns_object_result *result = finish(now, object, next);
    if (!result)
        return cdns_no_memory(err);
    if (next->waiting)
        cdns_object_result_release(result);
    else
        *out = result;
    return CLOUDDNS_OK;
}

clouddns_status cdns_result_build(cdns_result_input *now, const cdns_affected_object *object,
                                  cdns_host_object *given, clouddns_object_result **out,
                                  clouddns_error **err)
{
    draft next = {0};
    *out = NULL;
    clouddns_status status = build(now, object, given, &next, out, err);
    free_draft(&next);
    return status;
}
