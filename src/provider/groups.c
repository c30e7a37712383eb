/* One cycle for instance groups: describe, diff, apply. */
#include "loadbalancer/groups.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/text.h"
#include "loadbalancer/steps.h"

enum {
    DELETE_WINDOW_MS = 10 * 60 * 1000
};

static void forget_old_removals(clouddns_groups *groups)
{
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

clouddns_status clouddns_groups_apply(clouddns_groups *groups, clouddns_context *context,
                                      clouddns_provider *provider, clouddns_steps **out,
                                      clouddns_error **err)
{
    CDNS_TRY(clouddns_groups_plan(groups, context, provider, out, err));
    /* Made first, so that no removal can go uncounted. */
    cdns_removal *removal = calloc(1, sizeof *removal);
    if (!removal) {
        clouddns_steps_free(*out);
        *out = NULL;
        return cdns_no_memory(err);
    }
    clouddns_status status = clouddns_provider_apply_steps(provider, context, *out, err);
    *removal = (cdns_removal){groups->removals, cdns_now()};
    groups->removals = removal;
    CDNS_EACH (const clouddns_step, step, &(*out)->list)
        if (cdns_equal(step->action, "remove-members") &&
            (step->took_effect || step->result == CLOUDDNS_RESULT_UNKNOWN))
            removal->count += step->item_count - step->refused.count;
    return status;
}
