#include "controller/object_tracker.h"

#include <string.h>

#include "controller/result_builder.h"

typedef struct {
    cdns_result_input input;
    cdns_arena arena;
    cdns_table by_source;
    cdns_list affected;
} update;

static cdns_affected_object *affect(update *now, const char *source)
{
    size_t before = now->by_source.count;
    cdns_affected_object *object =
        cdns_table_obtain(&now->by_source, &now->arena, source, sizeof *object);
    if (!object || now->by_source.count > before)
        cdns_list_push(&now->affected, object);
    return object;
}

static void prepend(update *now, cdns_item_link **list, const void *item)
{
    cdns_item_link *added =
        cdns_arena_copy(&now->arena, &(cdns_item_link){item, *list}, sizeof *added);
    *list = added ? added : *list;
}

static void add_endpoint(update *now, const clouddns_endpoint *endpoint)
{
    cdns_affected_object *object = affect(now, endpoint->options->source);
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
    const clouddns_endpoints *endpoints = now->input.plan->endpoints;
    if (incremental) {
        const char *const *name;
        for (size_t at = 0; (name = cdns_table_next(&incremental->touched, &at));)
            for (const clouddns_endpoint *endpoint = cdns_table_get(&endpoints->names, *name);
                 endpoint; endpoint = endpoint->next)
                add_endpoint(now, endpoint);
        CDNS_EACH (const char, source, &incremental->changed_sources)
            affect(now, source);
        affect_all(now, &now->input.tracker->lingering);
    } else {
        CDNS_EACH (const clouddns_endpoint, endpoint, &endpoints->all)
            add_endpoint(now, endpoint);
        affect_all(now, now->input.tracker->store ? &now->input.tracker->store->objects
                                                  : &now->input.tracker->results);
    }
    CDNS_EACH (const clouddns_problem, problem, &now->input.plan->problems.list) {
        cdns_affected_object *object = !incremental && is_warning_about_object(problem)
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

clouddns_status cdns_object_tracker_update(cdns_object_tracker *tracker, const clouddns_plan *plan,
                                           const cdns_incremental_state *incremental,
                                           clouddns_error **err)
{
    update now = {{tracker, plan, incremental ? &incremental->touched : NULL}};
    tracker->has_leftovers = (incremental && tracker->has_leftovers) || leaves_records(plan);
    tracker->has_held_names = (incremental && tracker->has_held_names) || holds_names(plan);
    tracker->fresh_read_failed = false;
    cdns_plan_index_init(&now.input.index, plan);
    find_affected(&now, incremental);
    bool failed = now.input.index.failed || now.arena.failed || now.affected.failed;
    clouddns_status status = failed ? cdns_no_memory(err) : CLOUDDNS_OK;
    for (size_t i = 0; !status && i < now.affected.count; i++) {
        const cdns_affected_object *object = now.affected.items[i];
        cdns_host_object *given =
            tracker->store ? cdns_table_get(&tracker->store->objects, object->source) : NULL;
        clouddns_object_result *result;
        status = cdns_result_build(&now.input, object, given, &result, err);
        if (result)
            status = publish(tracker, result, given, err);
    }
    cdns_plan_index_free(&now.input.index);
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
    clouddns_object_result head = {object->source, object->generation, CLOUDDNS_OUTCOME_FAILED,
                                   object->removed};
    cdns_list verdicts = {0};
    for (size_t i = 0; previous && i < previous->verdict_count; i++) {
        const clouddns_verdict failed = {previous->verdicts[i].name, CLOUDDNS_OUTCOME_FAILED};
        if (!cdns_object_result_removed_name(previous, i))
            cdns_list_push(&verdicts, cdns_arena_copy(&head.arena, &failed, sizeof failed));
    }
    head.wanted_count = previous ? previous->wanted_count : 0;
    clouddns_object_result *result = cdns_object_result_new(&head, &verdicts, &problems->list);
    cdns_list_free(&verdicts);
    cdns_arena_free(&head.arena);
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
