#include "plan/plan.h"

#include <stdlib.h>

#include "base/text.h"

clouddns_plan *cdns_plan_new(const char *owner, const clouddns_endpoints *endpoints)
{
    clouddns_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->references = 1;
    plan->owner = cdns_arena_strdup(&plan->arena, owner);
    plan->endpoints = endpoints ? cdns_endpoints_retain(endpoints) : NULL;
    if (plan->owner)
        return plan;
    clouddns_plan_free(plan);
    return NULL;
}

clouddns_plan *cdns_plan_retain(clouddns_plan *plan)
{
    plan->references++;
    return plan;
}

void clouddns_plan_free(clouddns_plan *plan)
{
    if (!plan || --plan->references > 0)
        return;
    clouddns_endpoints_free(plan->endpoints);
    cdns_list_free(&plan->name_changes);
    cdns_list_free(&plan->changes);
    cdns_list_free(&plan->zone_changes);
    cdns_list_free(&plan->found_zones);
    cdns_list_free(&plan->found_names);
    cdns_list_free(&plan->hold_changes);
    cdns_list_free(&plan->contributions);
    cdns_list_free(&plan->set_sources);
    cdns_list_free(&plan->joined_names);
    cdns_problems_free(&plan->problems);
    cdns_arena_free(&plan->arena);
    free(plan->verdicts);
    free(plan);
}

static const clouddns_record **copy_records(cdns_arena *arena,
                                            const clouddns_record *const *records)
{
    size_t count = 0;
    while (records[count])
        count++;
    const clouddns_record **copies = cdns_arena_alloc(arena, (count + 1) * sizeof *copies);
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = cdns_record_copy(arena, records[i]);
    return copies;
}

static const cdns_name_change *add_applied_name(clouddns_plan *plan, const cdns_name_change *old)
{
    cdns_arena *arena = &plan->arena;
    cdns_name_change copy = {cdns_arena_strdup(arena, old->name),
                             cdns_zone_copy(arena, old->zone),
                             .deletes = copy_records(arena, old->deletes),
                             .creates = copy_records(arena, old->creates),
                             .untouched = copy_records(arena, old->untouched),
                             .rank = old->rank,
                             .folded = old->folded,
                             .result = CLOUDDNS_RESULT_APPLIED,
                             .source = cdns_arena_strdup(arena, old->source)};
    const cdns_name_change *kept =
        arena->failed ? NULL : cdns_arena_copy(arena, &copy, sizeof copy);
    return cdns_list_push(&plan->name_changes, kept) ? kept : NULL;
}

const cdns_marker_fields cdns_no_marker_fields = {0};

const cdns_marker_fields *cdns_marker_fields_copy(cdns_arena *arena, cdns_marker_fields fields)
{
    const char **texts[] = {&fields.source, &fields.other_sources, &fields.cluster,
                            &fields.contributors};
    bool any = false;
    for (size_t i = 0; i < CDNS_COUNT(texts); i++) {
        *texts[i] = cdns_arena_strdup(arena, *texts[i]);
        any |= *texts[i] != NULL;
    }
    const cdns_marker_fields *copy = any ? cdns_arena_copy(arena, &fields, sizeof fields) : NULL;
    return copy ? copy : &cdns_no_marker_fields;
}

void cdns_plan_add_applied(clouddns_plan *plan, const cdns_list *changes)
{
    cdns_arena *arena = &plan->arena;
    const cdns_name_change *original = NULL;
    const cdns_name_change *name_change = NULL;
    CDNS_EACH (const clouddns_change, change, changes) {
        if (change->name_change != original)
            name_change = add_applied_name(plan, change->name_change);
        original = change->name_change;
        clouddns_change copy = *change;
        copy.name_change = name_change;
        copy.before = cdns_record_copy(arena, change->before);
        copy.after = cdns_record_copy(arena, change->after);
        copy.set_id = cdns_arena_strdup(arena, change->set_id);
        copy.source = cdns_arena_strdup(arena, change->source);
        copy.marker = cdns_marker_fields_copy(arena, *change->marker);
        cdns_list_push(&plan->changes, name_change && !arena->failed
                                           ? cdns_arena_copy(arena, &copy, sizeof copy)
                                           : NULL);
    }
}

cdns_plan_mark cdns_plan_mark_now(const clouddns_plan *plan)
{
    return (cdns_plan_mark){plan->name_changes.count,  plan->changes.count,
                            plan->problems.list.count, plan->verdict_count,
                            plan->zone_changes.count,  plan->hold_changes.count,
                            plan->contributions.count, plan->set_sources.count};
}

void cdns_plan_rewind(clouddns_plan *plan, cdns_plan_mark mark)
{
    cdns_list_truncate(&plan->name_changes, mark.name_changes);
    cdns_list_truncate(&plan->changes, mark.changes);
    cdns_list_truncate(&plan->problems.list, mark.problems);
    plan->verdict_count = mark.verdicts;
    cdns_list_truncate(&plan->zone_changes, mark.zone_changes);
    cdns_list_truncate(&plan->hold_changes, mark.hold_changes);
    cdns_list_truncate(&plan->contributions, mark.contributions);
    cdns_list_truncate(&plan->set_sources, mark.set_sources);
}

void cdns_plan_rewind_names(clouddns_plan *plan, cdns_plan_mark mark)
{
    cdns_list *problems = &plan->problems.list;
    for (size_t i = mark.problems; i < problems->count; i++) {
        const clouddns_problem *problem = problems->items[i];
        if (problem->id == CDNS_CODE_ZONE_FAILED)
            problems->items[mark.problems++] = problems->items[i];
    }
    mark.zone_changes = plan->zone_changes.count;
    cdns_plan_rewind(plan, mark);
}

void cdns_plan_skip_unsent(clouddns_plan *plan)
{
    CDNS_EACH (cdns_name_change, name_change, &plan->name_changes)
        if (name_change->result == CLOUDDNS_RESULT_PLANNED)
            name_change->result = CLOUDDNS_RESULT_SKIPPED;
}

void cdns_name_change_names(const cdns_name_change *name_change, cdns_list *names)
{
    const clouddns_record *const *const sides[] = {name_change->deletes, name_change->creates};
    cdns_list_push(names, name_change->name);
    for (size_t i = 0; i < CDNS_COUNT(sides); i++)
        for (const clouddns_record *const *record = sides[i]; *record; record++)
            if (!cdns_name_is_reserved((*record)->name) &&
                !cdns_equal((*record)->name, name_change->name))
                cdns_list_push(names, (*record)->name);
}

clouddns_zone_change *cdns_plan_add_zone_change(clouddns_plan *plan, cdns_zone_state *zone,
                                                const char *const *networks, bool creates)
{
    cdns_arena *arena = &plan->arena;
    clouddns_zone_change change = {
        cdns_zone_copy(arena, zone->zone),
        cdns_arena_strdup(arena, zone->provider->name ? zone->provider->name : ""),
        cdns_arena_strings(arena, networks), creates, .state = zone};
    clouddns_zone_change *kept =
        arena->failed ? NULL : cdns_arena_copy(arena, &change, sizeof change);
    return cdns_list_push(&plan->zone_changes, kept) ? kept : NULL;
}

clouddns_verdict *cdns_plan_add_verdict(clouddns_plan *plan, const char *name,
                                        clouddns_outcome outcome)
{
    if (plan->verdict_count == plan->verdict_capacity) {
        /* A plan is about a few names, or about all that are wanted. */
        size_t wanted = plan->endpoints && plan->verdict_count ? plan->endpoints->all.count : 0;
        size_t capacity =
            (plan->verdict_capacity > wanted ? plan->verdict_capacity : wanted) / 4 * 5 + 16;
        clouddns_verdict *verdicts = realloc(plan->verdicts, capacity * sizeof *verdicts);
        if (!verdicts) {
            plan->arena.failed = true;
            return NULL;
        }
        plan->verdicts = verdicts;
        plan->verdict_capacity = capacity;
    }
    plan->verdicts[plan->verdict_count] = (clouddns_verdict){name, outcome};
    return &plan->verdicts[plan->verdict_count++];
}

void cdns_plan_count_removals(clouddns_plan *plan, const cdns_zone_index *zones)
{
    for (size_t i = 0; i < zones->added; i++) {
        cdns_removal_count *count = &plan->removal_counts[i];
        count->additions = count->removals = count->old_removals = 0;
        count->has_exempt_removal = false;
    }
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes) {
        const cdns_zone_state *zone = name_change->state;
        if (name_change->result != CLOUDDNS_RESULT_PLANNED)
            continue;
        cdns_removal_count *count = &plan->removal_counts[zone->position];
        count->additions += name_change->adds_name;
        if (name_change->is_exempt && count->has_exempt_removal)
            continue;
        count->has_exempt_removal |= name_change->is_exempt;
        count->removals += name_change->removes;
        count->old_removals +=
            name_change->removes &&
            !(zone->young_names && cdns_table_get(zone->young_names, name_change->name));
    }
}

void cdns_plan_add_hold_change(clouddns_plan *plan, cdns_hold_change change)
{
    change.zone = cdns_zone_copy(&plan->arena, change.zone);
    change.value = cdns_arena_strdup(&plan->arena, change.value);
    cdns_list_push(&plan->hold_changes, cdns_arena_copy(&plan->arena, &change, sizeof change));
}

clouddns_status cdns_plan_check(const clouddns_plan *plan, clouddns_error **err)
{
    if (plan->arena.failed || plan->name_changes.failed || plan->changes.failed ||
        plan->zone_changes.failed || plan->hold_changes.failed || plan->contributions.failed ||
        plan->set_sources.failed || plan->found_names.failed)
        return cdns_no_memory(err);
    return cdns_problems_check(&plan->problems, err);
}

bool cdns_plan_has_problem(const clouddns_plan *plan, cdns_problem_code code)
{
    return plan && cdns_problems_have(&plan->problems, code);
}

static int compare_changes(const void *left, const void *right)
{
    const clouddns_change *a = *(const clouddns_change *const *)left;
    const clouddns_change *b = *(const clouddns_change *const *)right;
    int order = cdns_compare(a->name_change->zone->name, b->name_change->zone->name);
    order = order ? order : a->name_change->zone->is_private - b->name_change->zone->is_private;
    order = order ? order : cdns_compare(a->name_change->zone->id, b->name_change->zone->id);
    order = order ? order : strcmp(a->name_change->name, b->name_change->name);
    order = order ? order : strcmp(cdns_type_name(a->type), cdns_type_name(b->type));
    return order ? order : cdns_compare(a->set_id, b->set_id);
}

void cdns_plan_sort(clouddns_plan *plan)
{
    cdns_list_sort(&plan->changes, compare_changes);
    cdns_problems_sort(&plan->problems);
}

const char *cdns_action_name(clouddns_action action)
{
    static const char *const names[] = {"create", "update", "delete", "adopt", "release"};
    return names[action];
}

const clouddns_verdict *clouddns_plan_verdict(const clouddns_plan *plan, size_t index)
{
    return plan && index < plan->verdict_count ? &plan->verdicts[index] : NULL;
}

const char *clouddns_zone_change_network(const clouddns_zone_change *zone_change, size_t index)
{
    return index < clouddns_zone_change_network_count(zone_change) ? zone_change->networks[index]
                                                                   : NULL;
}

size_t clouddns_plan_change_count(const clouddns_plan *plan)
{
    return plan ? plan->changes.count : 0;
}

const clouddns_change *clouddns_plan_change(const clouddns_plan *plan, size_t index)
{
    return plan ? cdns_list_at(&plan->changes, index) : NULL;
}

size_t clouddns_plan_zone_change_count(const clouddns_plan *plan)
{
    return plan ? plan->zone_changes.count : 0;
}

const clouddns_zone_change *clouddns_plan_zone_change(const clouddns_plan *plan, size_t index)
{
    return plan ? cdns_list_at(&plan->zone_changes, index) : NULL;
}

size_t clouddns_plan_problem_count(const clouddns_plan *plan)
{
    return plan ? plan->problems.list.count : 0;
}

const clouddns_problem *clouddns_plan_problem(const clouddns_plan *plan, size_t index)
{
    return plan ? cdns_list_at(&plan->problems.list, index) : NULL;
}

size_t clouddns_plan_verdict_count(const clouddns_plan *plan)
{
    return plan ? plan->verdict_count : 0;
}

const char *clouddns_plan_owner(const clouddns_plan *plan)
{
    return plan ? plan->owner : NULL;
}

bool clouddns_plan_is_empty(const clouddns_plan *plan)
{
    return plan && plan->changes.count == 0 && plan->zone_changes.count == 0;
}

bool clouddns_plan_has_errors(const clouddns_plan *plan)
{
    return plan && cdns_problems_have_errors(&plan->problems);
}

clouddns_action clouddns_change_action(const clouddns_change *change)
{
    return change ? change->action : 0;
}

const clouddns_zone *clouddns_change_zone(const clouddns_change *change)
{
    return change ? change->name_change->zone : NULL;
}

const char *clouddns_change_name(const clouddns_change *change)
{
    return change ? change->name_change->name : NULL;
}

const char *clouddns_change_type(const clouddns_change *change)
{
    return change ? cdns_type_name(change->type) : NULL;
}

const clouddns_record *clouddns_change_before(const clouddns_change *change)
{
    return change ? change->before : NULL;
}

const clouddns_record *clouddns_change_after(const clouddns_change *change)
{
    return change ? change->after : NULL;
}

const char *clouddns_change_source(const clouddns_change *change)
{
    return change ? change->source : NULL;
}

clouddns_result clouddns_change_result(const clouddns_change *change)
{
    return change ? change->name_change->result : 0;
}

const clouddns_zone *clouddns_zone_change_zone(const clouddns_zone_change *zone_change)
{
    return zone_change ? zone_change->zone : NULL;
}

bool clouddns_zone_change_creates(const clouddns_zone_change *zone_change)
{
    return zone_change && zone_change->creates;
}

size_t clouddns_zone_change_network_count(const clouddns_zone_change *zone_change)
{
    return zone_change ? cdns_strings_count(zone_change->networks) : 0;
}

clouddns_result clouddns_zone_change_result(const clouddns_zone_change *zone_change)
{
    return zone_change ? zone_change->result : 0;
}

const char *clouddns_verdict_name(const clouddns_verdict *verdict)
{
    return verdict ? verdict->name : NULL;
}

clouddns_outcome clouddns_verdict_outcome(const clouddns_verdict *verdict)
{
    return verdict ? verdict->outcome : 0;
}
