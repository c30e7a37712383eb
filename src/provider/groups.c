/* One cycle for instance groups: describe, diff, apply. */
#include "loadbalancer/groups.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/text.h"
#include "loadbalancer/steps.h"

enum {
    DELETE_WINDOW_MS = 10 * 60 * 1000
};

/* Waiting does not end a hold, so nothing is forgotten during one. */
static void forget_old_removals(clouddns_groups *groups)
{
    if (groups->is_held)
        return;
    cdns_removal **link = &groups->removals;
    while (*link && cdns_now() - (*link)->at_ms < DELETE_WINDOW_MS)
        link = &(*link)->earlier;
    cdns_removals_free(*link);
    *link = NULL;
}

static clouddns_status make_query(const clouddns_groups *groups, clouddns_backends **out,
                                  clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list attributes = {0};
    const char *reference = cdns_arena_printf(&arena, "groups://%s", groups->name);
    CDNS_EACH (const char, service, &groups->services)
        cdns_list_push(&attributes, cdns_arena_printf(&arena, "service=%s", service));
    clouddns_status status =
        !reference || attributes.failed
            ? cdns_no_memory(err)
            : clouddns_backends_new(reference, cdns_list_strings(&attributes), out, err);
    cdns_list_free(&attributes);
    cdns_arena_free(&arena);
    return status;
}

clouddns_status clouddns_groups_plan(clouddns_groups *groups, clouddns_context *context,
                                     clouddns_provider *provider, clouddns_steps **out,
                                     clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(groups, err);
    CDNS_REQUIRE(provider, err);
    forget_old_removals(groups);
    clouddns_backends *existing = NULL;
    CDNS_TRY(make_query(groups, &existing, err));
    clouddns_status status = clouddns_provider_describe(provider, context, existing, err);
    if (!status)
        status = clouddns_groups_diff(groups, existing, out, err);
    clouddns_backends_free(existing);
    return status;
}

/* False if memory ran out. */
static bool recall_refused(clouddns_groups *groups, clouddns_steps *steps)
{
    groups->round++;
    CDNS_EACH (clouddns_step, step, &steps->list) {
        step->round = groups->round;
        for (const char *const *item = step->items; step->divisible && *item; item++)
            if (cdns_table_get(&groups->refused, *item) &&
                !cdns_list_push(&step->refused_before, *item))
                return false;
    }
    return true;
}

/* False if memory ran out. */
static bool remember_refused(clouddns_groups *groups, const clouddns_steps *steps)
{
    cdns_table_free(&groups->refused);
    cdns_arena_free(&groups->refused_names);
    CDNS_EACH (const clouddns_step, step, &steps->list)
        CDNS_EACH (const char, item, &step->refused)
            if (!cdns_table_intern(&groups->refused, &groups->refused_names, item))
                return false;
    return true;
}

static void remember_removals(clouddns_groups *groups, const clouddns_steps *steps,
                              cdns_removal *removal)
{
    /* A list with no usable node neither starts nor ends a hold. */
    bool was_held = groups->is_held;
    groups->is_held = false;
    CDNS_EACH (const clouddns_problem, problem, &steps->problems.list)
        groups->is_held |=
            problem->id == CDNS_CODE_MASS_DELETE || (was_held && problem->id == CDNS_CODE_NO_NODES);
    *removal = (cdns_removal){groups->removals, cdns_now()};
    CDNS_EACH (const clouddns_step, step, &steps->list)
        if (cdns_equal(step->action, "remove-members") &&
            (step->took_effect || step->result == CLOUDDNS_RESULT_UNKNOWN))
            removal->count += step->item_count - step->refused.count;
    if (removal->count)
        groups->removals = removal;
    else
        free(removal);
}

clouddns_status clouddns_groups_apply(clouddns_groups *groups, clouddns_context *context,
                                      clouddns_provider *provider, clouddns_steps **out,
                                      clouddns_error **err)
{
    CDNS_TRY(clouddns_groups_plan(groups, context, provider, out, err));
    /* Allocated first, so that no removal can go uncounted. */
    cdns_removal *removal = recall_refused(groups, *out) ? malloc(sizeof *removal) : NULL;
    if (!removal) {
        clouddns_steps_free(*out);
        *out = NULL;
        return cdns_no_memory(err);
    }
    clouddns_status status = clouddns_provider_apply_steps(provider, context, *out, err);
    remember_removals(groups, *out, removal);
    return remember_refused(groups, *out) || status ? status : cdns_no_memory(err);
}
