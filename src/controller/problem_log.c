#include "controller/problem_log.h"

#include "base/text.h"
#include "controller/controller.h"
#include "model/problem.h"
#include "plan/plan.h"

typedef struct {
    const char *key;
    clouddns_problem problem; /* with no code for a dry run's change */
} entry;

typedef struct {
    clouddns_controller *controller;
    const clouddns_context *context;
    cdns_problem_log fresh;
    cdns_buf key;
    bool failed;
} update;

static void tell(const update *now, const clouddns_problem *problem, bool cleared)
{
    static const clouddns_level levels[] = {CLOUDDNS_LEVEL_INFO, CLOUDDNS_LEVEL_WARNING,
                                            CLOUDDNS_LEVEL_ERROR};
    const clouddns_controller_ops *listener = &now->controller->listener;
    void (*slot)(void *, const clouddns_problem *) =
        cleared ? listener->cleared : listener->appeared;
    if (slot)
        slot(now->controller->self, problem);
    else
        cdns_log(now->context, cleared ? CLOUDDNS_LEVEL_INFO : levels[problem->severity],
                 "[%s]%s%s%s%s%s: %s", problem->code, *problem->name ? " " : "", problem->name,
                 *problem->source ? " (" : "", problem->source, *problem->source ? ")" : "",
                 cleared ? "cleared" : problem->message);
}

/* Notes what now->key stands for. True if it is news. */
static bool note(update *now, const clouddns_problem *problem)
{
    cdns_problem_log *fresh = &now->fresh;
    const char *key = cdns_buf_text(&now->key);
    if (cdns_table_get(&fresh->table, key))
        return false;
    entry *noted = cdns_table_obtain(&fresh->table, &fresh->arena, key, sizeof *noted);
    now->failed |= !cdns_list_push(&fresh->order, noted);
    if (noted && problem)
        noted->problem = (clouddns_problem){problem->severity,
                                            cdns_arena_strdup(&fresh->arena, problem->code),
                                            cdns_arena_strdup(&fresh->arena, problem->name),
                                            cdns_arena_strdup(&fresh->arena, problem->source),
                                            cdns_arena_strdup(&fresh->arena, problem->message),
                                            problem->id,
                                            problem->cause};
    return !cdns_table_get(&now->controller->problem_log.table, key);
}

static void note_problem(update *now, const clouddns_problem *problem)
{
    cdns_buf_truncate(&now->key, 0);
    cdns_buf_printf(&now->key, "%s\n%s\n%s\n%s", problem->code, problem->name, problem->source,
                    cdns_problem_code_message_varies(problem->id) ? "" : problem->message);
    if (note(now, problem))
        tell(now, problem, false);
}

static void add_targets(const clouddns_record *record, cdns_buf *out)
{
    for (size_t i = 0; i < clouddns_record_target_count(record); i++)
        cdns_buf_printf(out, "%s%s", i ? ", " : " ", clouddns_record_target(record, i));
}

static void add_attributes(const clouddns_record *record, cdns_buf *out)
{
    if (clouddns_record_is_alias(record))
        cdns_buf_add(out, " alias");
    else
        cdns_buf_printf(out, " ttl=%u", (unsigned)record->ttl);
    for (cdns_attribute attribute = CDNS_SET_ID; attribute <= CDNS_PROPERTIES; attribute++) {
        const char *value = cdns_attribute_of(record->attributes, attribute);
        if (value)
            cdns_buf_printf(out, " %s=%s", cdns_attribute_keys[attribute], value);
    }
}

/* Such as "update a.example.com A 192.0.2.2 in Z1 (SOURCE): ttl=60; was 192.0.2.1 ttl=300". */
static void describe(const clouddns_change *change, cdns_buf *out)
{
    const clouddns_record *record = change->after ? change->after : change->before;
    const char *source = clouddns_change_source(change);
    cdns_buf_truncate(out, 0);
    cdns_buf_printf(out, "%s %s %s", cdns_action_name(change->action), clouddns_change_name(change),
                    clouddns_change_type(change));
    add_targets(record, out);
    cdns_buf_printf(out, " in %s", clouddns_zone_id(clouddns_change_zone(change)));
    if (*source)
        cdns_buf_printf(out, " (%s)", source);
    if (record) {
        cdns_buf_add_char(out, ':');
        add_attributes(record, out);
    }
    if (change->before && change->after) {
        cdns_buf_add(out, "; was");
        add_targets(change->before, out);
        add_attributes(change->before, out);
    }
}

static void note_change(update *now, const clouddns_change *change)
{
    if (now->controller->dry_run) {
        describe(change, &now->key);
        if (note(now, NULL))
            cdns_log(now->context, CLOUDDNS_LEVEL_INFO, "would %s", cdns_buf_text(&now->key));
    } else if (clouddns_change_result(change) == CLOUDDNS_RESULT_APPLIED) {
        describe(change, &now->key);
        clouddns_context_log(now->context, CLOUDDNS_LEVEL_INFO, cdns_buf_text(&now->key));
    }
}

/* A cycle that failed has not seen everything, so nothing counts as cleared. */
static void close_old_entries(update *now, bool carry_over)
{
    CDNS_EACH (const entry, old, &now->controller->problem_log.order) {
        const clouddns_problem *problem = old->problem.code ? &old->problem : NULL;
        if (carry_over) {
            cdns_buf_truncate(&now->key, 0);
            cdns_buf_add(&now->key, old->key);
            note(now, problem);
        } else if (problem && !cdns_table_get(&now->fresh.table, old->key)) {
            tell(now, problem, true);
        }
    }
}

clouddns_status cdns_problem_log_update(clouddns_controller *controller,
                                        const clouddns_context *context, const clouddns_plan *plan,
                                        const clouddns_error *failure, clouddns_error **err)
{
    update now = {.controller = controller, .context = context};
    for (size_t i = 0; i < clouddns_plan_change_count(plan); i++)
        note_change(&now, clouddns_plan_change(plan, i));
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        note_problem(&now, clouddns_plan_problem(plan, i));
    if (failure)
        note_problem(&now,
                     &(clouddns_problem){CLOUDDNS_SEVERITY_ERROR,
                                         cdns_problem_code_name(CDNS_CODE_CYCLE_FAILED), "", "",
                                         clouddns_error_message(failure), CDNS_CODE_CYCLE_FAILED,
                                         clouddns_error_status(failure)});
    close_old_entries(&now, failure);
    bool failed = now.failed || now.key.failed || now.fresh.arena.failed;
    cdns_buf_free(&now.key);
    cdns_problem_log_free(failed ? &now.fresh : &controller->problem_log);
    if (failed)
        return cdns_no_memory(err);
    controller->problem_log = now.fresh;
    return CLOUDDNS_OK;
}

void cdns_problem_log_free(cdns_problem_log *problem_log)
{
    cdns_table_free(&problem_log->table);
    cdns_list_free(&problem_log->order);
    cdns_arena_free(&problem_log->arena);
}
