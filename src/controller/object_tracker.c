#include "controller/object_tracker.h"

#include "base/text.h"
#include "controller/object_check.h"
#include "controller/plan_index.h"

typedef struct node {
    const void *item;
    struct node *next;
} node;

/* An object that this cycle may have affected. */
typedef struct {
    const char *source;
    node *names; /* those that it wants, of the names that were planned */
    node *problems;
} affected_object;

typedef struct {
    cdns_object_tracker *tracker;
    const clouddns_plan *plan;
    const cdns_table *planned; /* NULL if all names were */
    cdns_plan_index index;
    cdns_arena arena;
    cdns_table by_source;
    cdns_list affected;
} update;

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

static affected_object *affect(update *now, const char *source)
{
    size_t before = now->by_source.count;
    affected_object *object =
        cdns_table_obtain(&now->by_source, &now->arena, source, sizeof *object);
    if (!object || now->by_source.count > before)
        cdns_list_push(&now->affected, object);
    return object;
}

static void prepend(update *now, node **list, const void *item)
{
    node *added = cdns_arena_copy(&now->arena, &(node){item, *list}, sizeof *added);
    *list = added ? added : *list;
}

static void add_endpoint(update *now, const clouddns_endpoint *endpoint)
{
    affected_object *object = affect(now, endpoint->options->source);
    if (object && *endpoint->name)
        prepend(now, &object->names, endpoint->name);
}

static void affect_all(update *now, const cdns_table *by_source)
{
    const char *const *source;
    for (size_t at = 0; (source = cdns_table_next(by_source, &at));)
        affect(now, *source);
}

/* An object may have a warning and no name. The source of a warning can also be FILE:LINE. */
static bool is_warning_about_object(const clouddns_problem *problem)
{
    return problem->id == CDNS_CODE_OTHER && cdns_source_is_valid(problem->source) &&
           !strchr(problem->source, ':');
}

static void find_affected(update *now, const cdns_incremental_state *incremental)
{
    const clouddns_endpoints *endpoints = now->plan->endpoints;
    if (incremental) {
        const char *const *name;
        for (size_t at = 0; (name = cdns_table_next(&incremental->touched, &at));)
            for (const clouddns_endpoint *endpoint = cdns_table_get(&endpoints->names, *name);
                 endpoint; endpoint = endpoint->next)
                add_endpoint(now, endpoint);
        CDNS_EACH (const char, source, &incremental->changed_sources)
            affect(now, source);
        affect_all(now, &now->tracker->lingering);
    } else {
        CDNS_EACH (const clouddns_endpoint, endpoint, &endpoints->all)
            add_endpoint(now, endpoint);
        affect_all(now,
                   now->tracker->store ? &now->tracker->store->objects : &now->tracker->results);
    }
    CDNS_EACH (const clouddns_problem, problem, &now->plan->problems.list) {
        affected_object *object = !incremental && is_warning_about_object(problem)
                                      ? affect(now, problem->source)
                                      : cdns_table_get(&now->by_source, problem->source);
        if (object && problem->id != CDNS_CODE_SOURCE_FAILED)
            prepend(now, &object->problems, problem);
    }
}

static bool holds_names(const clouddns_plan *plan)
{
    for (size_t i = 0; i < plan->verdict_count; i++)
        if (plan->verdicts[i].outcome >= CLOUDDNS_OUTCOME_HELD)
            return true;
    return false;
}

static bool leaves_records(const clouddns_plan *plan)
{
    for (size_t i = 0; i < plan->verdict_count; i++)
        if (plan->verdicts[i].outcome >= CLOUDDNS_OUTCOME_HELD &&
            !cdns_table_get(&plan->endpoints->names, plan->verdicts[i].name))
            return true;
    return cdns_plan_has_problem(plan, CDNS_CODE_ZONE_FAILED);
}

static void raise_outcome(draft *next, clouddns_outcome outcome)
{
    next->head.outcome = outcome > next->head.outcome ? outcome : next->head.outcome;
}

static void collect_names(const update *now, const affected_object *object, draft *next)
{
    cdns_table wanted = {0};
    for (const node *name = object->names; name; name = name->next) {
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
static void add_general_problems(const update *now, draft *next)
{
    raise_outcome(next, CLOUDDNS_OUTCOME_HELD);
    CDNS_EACH (const clouddns_problem, problem, &now->index.general) {
        cdns_problems_add_copy(&next->problems, problem);
        if (problem->id == CDNS_CODE_ZONE_FAILED)
            raise_outcome(next, CLOUDDNS_OUTCOME_FAILED);
    }
}

/* A removed object may have records from before a restart, whose names only the markers know. */
static bool needs_markers(update *now, const draft *next, bool is_host_object)
{
    const cdns_object_tracker *tracker = now->tracker;
    if (is_host_object && next->head.removed && (tracker->has_leftovers || tracker->has_held_names))
        return true;
    CDNS_EACH (const char, name, &next->dropped)
        if (!cdns_table_get(&next->carried, name) &&
            cdns_plan_index_marker_decides(&now->index, next->head.source, name))
            return true;
    return false;
}

static clouddns_status find_leftovers(update *now, draft *next, bool is_host_object,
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
    clouddns_plan_free(plan);
    return cdns_error_pass(err, cdns_status_is_fatal(status) ? status : CLOUDDNS_OK, cause);
}

/* What a fresh read finds is left to the next cycle, which starts at once. */
static clouddns_status read_afresh(const update *now, cdns_host_object *object, draft *next,
                                   clouddns_error **err)
{
    const cdns_object_tracker *tracker = now->tracker;
    if (!object || !object->needs_fresh_read || now->plan->endpoints->incomplete ||
        tracker->dry_run)
        return CLOUDDNS_OK;
    clouddns_context fresh;
    cdns_context_child(&fresh, tracker->context);
    fresh.reads_afresh = true;
    clouddns_plan *plan;
    clouddns_error *cause = NULL;
    clouddns_status status =
        clouddns_sync_plan_source(tracker->sync, &fresh, object->source, NULL, &plan, &cause);
    if (status) {
        cdns_problems_add(&next->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CYCLE_FAILED, NULL,
                          NULL, "%s", clouddns_error_message(cause));
        cdns_problems_set_cause(&next->problems, status);
    }
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        if (clouddns_plan_problem(plan, i)->id == CDNS_CODE_ZONE_FAILED)
            cdns_problems_add_copy(&next->problems, clouddns_plan_problem(plan, i));
    object->needs_fresh_read = next->problems.list.count > 0;
    if (object->needs_fresh_read)
        raise_outcome(next, CLOUDDNS_OUTCOME_FAILED);
    else if (clouddns_plan_verdict_count(plan))
        next->waiting = tracker->store->needs_rebuild = true;
    clouddns_plan_free(plan);
    return cdns_error_pass(err, cdns_status_is_fatal(status) ? status : CLOUDDNS_OK, cause);
}

static void add_verdict(update *now, draft *next, const char *name, bool wanted)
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

static clouddns_object_result *finish(update *now, const affected_object *object, draft *next)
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
    for (const node *problem = object->problems; problem; problem = problem->next) {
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

/* Takes over `result`. It replaces the object's last one, and is handed on if it is news. */
static clouddns_status publish(cdns_object_tracker *tracker, clouddns_object_result *result,
                               cdns_host_object *object, clouddns_error **err)
{
    clouddns_object_result *previous = cdns_table_get(&tracker->results, result->source);
    bool wrote = false;
    for (size_t i = 0; i < result->verdict_count && !tracker->dry_run; i++)
        wrote |= result->verdicts[i].outcome == CLOUDDNS_OUTCOME_CHANGED;
    bool is_news = wrote || !previous || (object && object->awaits_result) ||
                   !cdns_object_results_agree(previous, result, !tracker->dry_run);
    if (!cdns_table_put(&tracker->results, result)) {
        cdns_object_result_release(result);
        return cdns_no_memory(err);
    }
    cdns_table_remove(&tracker->lingering, result->source);
    cdns_object_result_release(previous);
    if (result->wanted_count < result->verdict_count && !clouddns_object_result_is_synced(result) &&
        !cdns_table_put(&tracker->lingering, result))
        return cdns_no_memory(err);
    if (object)
        object->awaits_result = false;
    clouddns_status status = is_news ? tracker->receive(tracker->self, result, err) : CLOUDDNS_OK;
    if (result->removed && clouddns_object_result_is_synced(result)) {
        if (object)
            cdns_object_store_forget(tracker->store, result->source);
        cdns_object_result_release(cdns_table_remove(&tracker->results, result->source));
    }
    return status;
}

static clouddns_status update_object(update *now, const affected_object *object, draft *next,
                                     clouddns_error **err)
{
    cdns_object_tracker *tracker = now->tracker;
    cdns_host_object *given =
        tracker->store ? cdns_table_get(&tracker->store->objects, object->source) : NULL;
    next->head.source = object->source;
    next->previous = cdns_table_get(&tracker->results, object->source);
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
    if (result && next->waiting) {
        cdns_object_result_release(result);
        return CLOUDDNS_OK;
    }
    return result ? publish(tracker, result, given, err) : cdns_no_memory(err);
}

clouddns_status cdns_object_tracker_update(cdns_object_tracker *tracker, const clouddns_plan *plan,
                                           const cdns_incremental_state *incremental,
                                           clouddns_error **err)
{
    update now = {tracker, plan, incremental ? &incremental->touched : NULL};
    tracker->has_leftovers = (incremental && tracker->has_leftovers) || leaves_records(plan);
    tracker->has_held_names = (incremental && tracker->has_held_names) || holds_names(plan);
    cdns_plan_index_init(&now.index, plan);
    find_affected(&now, incremental);
    bool failed = now.index.failed || now.arena.failed || now.affected.failed;
    clouddns_status status = failed ? cdns_no_memory(err) : CLOUDDNS_OK;
    for (size_t i = 0; !status && i < now.affected.count; i++) {
        draft next = {0};
        status = update_object(&now, now.affected.items[i], &next, err);
        free_draft(&next);
    }
    cdns_plan_index_free(&now.index);
    cdns_table_free(&now.by_source);
    cdns_list_free(&now.affected);
    cdns_arena_free(&now.arena);
    return status;
}

/* The verdicts of the last result are kept, because they hold the names that may have to go. */
static clouddns_status fail_object(cdns_object_tracker *tracker, cdns_host_object *object,
                                   const cdns_problems *problems, clouddns_error **err)
{
    const clouddns_object_result *previous = cdns_table_get(&tracker->results, object->source);
    draft next = {{object->source, object->generation, CLOUDDNS_OUTCOME_FAILED, object->removed}};
    for (size_t i = 0; previous && i < previous->verdict_count; i++) {
        const clouddns_verdict failed = {previous->verdicts[i].name, CLOUDDNS_OUTCOME_FAILED};
        if (!cdns_object_result_removed_name(previous, i))
            cdns_list_push(&next.verdicts, cdns_arena_copy(&next.arena, &failed, sizeof failed));
    }
    next.head.wanted_count = previous ? previous->wanted_count : 0;
    clouddns_object_result *result =
        cdns_object_result_new(&next.head, &next.verdicts, &problems->list);
    free_draft(&next);
    return result ? publish(tracker, result, object, err) : cdns_no_memory(err);
}

clouddns_status cdns_object_tracker_fail(cdns_object_tracker *tracker, const clouddns_error *cause,
                                         clouddns_error **err)
{
    cdns_problems problems = {0};
    cdns_problems_add(&problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CYCLE_FAILED, NULL, NULL, "%s",
                      clouddns_error_message(cause));
    cdns_problems_set_cause(&problems, clouddns_error_status(cause));
    clouddns_status status = CLOUDDNS_OK;
    cdns_host_object *object;
    for (size_t at = 0;
         !status && tracker->store && (object = cdns_table_next(&tracker->store->objects, &at));)
        if (object->awaits_result)
            status = fail_object(tracker, object, &problems, err);
    cdns_problems_free(&problems);
    return status;
}

void cdns_object_tracker_free(cdns_object_tracker *tracker)
{
    clouddns_object_result *result;
    for (size_t at = 0; (result = cdns_table_next(&tracker->results, &at));)
        cdns_object_result_release(result);
    cdns_table_free(&tracker->results);
    cdns_table_free(&tracker->lingering);
}
