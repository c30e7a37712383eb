#include "plan/planning.h"

#include <inttypes.h>

#include "base/text.h"
#include "plan/registry.h"

void cdns_raise_outcome(cdns_planning *run, clouddns_outcome outcome)
{
    run->outcome = outcome > run->outcome ? outcome : run->outcome;
}

const char *cdns_source_key(const cdns_planning *run, const clouddns_endpoint *endpoint)
{
    return run->source ? run->source : endpoint->detail->source;
}

const char *cdns_source_tag_of(const cdns_planning *run, const clouddns_endpoint *endpoint)
{
    return run->source ? run->source_tag : endpoint->detail->source_tag;
}

const char *cdns_source_origin(cdns_planning *run, const clouddns_endpoint *endpoint)
{
    if (run->source)
        return run->source;
    return endpoint ? cdns_endpoint_origin(endpoint, &run->scratch) : "";
}

void cdns_report(cdns_planning *run, clouddns_severity severity, const char *code,
                 const clouddns_endpoint *from, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cdns_problems_vadd(&run->plan->problems, severity, code, run->name,
                       cdns_source_origin(run, from), format, args);
    va_end(args);
    if (severity == CLOUDDNS_SEVERITY_ERROR) {
        cdns_raise_outcome(run, CLOUDDNS_OUTCOME_FAILED);
        run->doubt |= !cdns_equal(code, "conflict");
    }
}

void cdns_planning_miss(cdns_planning *run, cdns_site *site, const char *name)
{
    run->failed |= !cdns_site_miss(site, name);
    run->missed = run->lacking = true;
}

cdns_node *cdns_planning_node(cdns_planning *run, cdns_site *site, const char *name)
{
    cdns_node *node = cdns_snapshot_find(&site->snapshot, name);
    if (cdns_snapshot_knows(&site->snapshot, node))
        return node;
    cdns_planning_miss(run, site, name);
    return NULL;
}

void cdns_planning_begin_name(cdns_planning *run, const char *name)
{
    run->failed |= run->scratch.failed || run->text.failed || run->zones.failed;
    cdns_arena_reset(&run->scratch);
    run->name = name;
    run->wanted = NULL;
    run->outcome = CLOUDDNS_OUTCOME_IGNORED;
    run->doubt = run->missed = false;
}

static void plan_name(cdns_planning *run, const char *name, const clouddns_endpoint *wanted,
                      const cdns_foresight *foresight)
{
    cdns_planning_begin_name(run, name);
    run->wanted = wanted;
    if (!run->failed && cdns_rules_admit_name(run->rules, name))
        cdns_place_name(run, foresight);
    if (run->only || (!wanted && run->outcome <= CLOUDDNS_OUTCOME_UNCHANGED))
        return;
    name = wanted ? name : cdns_arena_strdup(&run->plan->arena, name);
    cdns_plan_add_verdict(run->plan, name, run->outcome);
}

/* A mistyped name most likely stands for the one that is left once the slips are taken out. */
static const char *likely_name(const char *typed, cdns_arena *arena)
{
    char *name = cdns_arena_strdup(arena, typed);
    const char *scheme = strstr(typed, "://");
    size_t length = 0;
    for (const char *c = scheme ? scheme + 3 : typed; name && *c; c++)
        if (cdns_is_alnum(*c) || strchr("-_*", *c) ||
            (*c == '.' && length && name[length - 1] != '.'))
            name[length++] = cdns_lower(*c);
    if (name)
        name[length - (length && name[length - 1] == '.')] = '\0';
    return name;
}

/* An endpoint without a valid name cannot say which records it stands for. An object's are all
 * kept. A file holds too many for that, so there the likely name is kept, if there is one. */
static void plan_nameless(cdns_planning *run, const clouddns_endpoint *endpoint)
{
    cdns_planning_begin_name(run, endpoint->name);
    const char *likely = likely_name(endpoint->name, &run->plan->arena);
    if (!likely)
        return;
    const char *tag = cdns_source_tag_of(run, endpoint);
    bool from_file = cdns_equal(tag, CDNS_FILE_SOURCE);
    cdns_list_push(&run->held, *likely && from_file ? likely : tag);
    run->object_held |= !from_file;
    cdns_sites_holding(run->sites, likely, &run->zones);
    bool elsewhere =
        strchr(likely, '.') && (!cdns_rules_admit_name(run->rules, likely) ||
                                (run->zones.count == 0 && cdns_rules_narrow_zones(run->rules)));
    if (run->only)
        return;
    if (!endpoint->detail->flaw) {
        cdns_report(run, CLOUDDNS_SEVERITY_INFO, "pending", endpoint, "%s; what exists is kept",
                    endpoint->detail->pending);
        cdns_raise_outcome(run, CLOUDDNS_OUTCOME_HELD);
    } else if (!elsewhere) {
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "invalid", endpoint, "%s",
                    endpoint->detail->flaw);
    }
    if (!run->scope)
        cdns_plan_add_verdict(run->plan, endpoint->name, run->outcome);
}

/* Collects the names that may hold something of ours, and that nothing has asked for. */
static void sweep_site(cdns_planning *run, cdns_site *site, cdns_list *names)
{
    cdns_snapshot *snapshot = &site->snapshot;
    bool native = run->rules->registry == CDNS_TOOL_CLOUDDNS;
    if (native ? !snapshot->markers_read : !snapshot->complete) {
        site->misses_all |= !native;
        run->lacking = true;
        return;
    }
    site->owned = native ? snapshot->owned : 0;
    if (run->scope)
        return;
    if (native && run->source) {
        run->failed |= !cdns_snapshot_names_of(snapshot, run->source_tag, names);
        return;
    }
    cdns_list candidates = {0};
    cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&snapshot->nodes, &at));) {
        if (!native)
            cdns_list_push(&candidates, node);
        else if (!node->wanted && cdns_node_is_ours(node))
            cdns_list_push(names, node->name);
        node->wanted = false;
    }
    /* Apart from the walk above, because a miss adds to the table. */
    CDNS_EACH (const cdns_node, candidate, &candidates) {
        cdns_planning_begin_name(run, candidate->name);
        if (cdns_site_holds_ours(run, site)) {
            site->owned++;
            cdns_list_push(names, candidate->name);
        }
    }
    run->failed |= candidates.failed;
    cdns_list_free(&candidates);
}

static void plan_unwanted(cdns_planning *run)
{
    cdns_list names = {0};
    CDNS_EACH (cdns_site, site, &run->sites->all)
        if (cdns_site_is_usable(site))
            sweep_site(run, site, &names);
    cdns_list_sort_unique(&names);
    CDNS_EACH (const char, name, &names)
        if (!cdns_table_get(&run->endpoints->names, name))
            plan_name(run, name, NULL, NULL);
    run->failed |= names.failed;
    cdns_list_free(&names);
}

static void plan_wanted(cdns_planning *run)
{
    cdns_foresight ahead[CDNS_FORESIGHT];
    for (size_t at = 0; at < run->endpoints->all.count;) {
        size_t count = cdns_foresee(run->sites, &run->endpoints->all, &at, &run->zones, ahead);
        for (size_t i = 0; i < count; i++)
            plan_name(run, ahead[i].wanted->name, ahead[i].wanted, &ahead[i]);
    }
}

static void plan_listed(cdns_planning *run, const cdns_table *names)
{
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(names, &at));)
        plan_name(run, *name, cdns_table_get(&run->endpoints->names, *name), NULL);
}

static void plan_names(cdns_planning *run)
{
    cdns_list_truncate(&run->held, 0);
    run->object_held = false;
    CDNS_EACH (const clouddns_endpoint, endpoint, &run->endpoints->nameless)
        plan_nameless(run, endpoint);
    cdns_list_sort_unique(&run->held);
    if (run->only) {
        plan_listed(run, run->only);
        return;
    }
    if (run->scope)
        plan_listed(run, run->scope);
    else
        plan_wanted(run);
    plan_unwanted(run);
}

/* A new delegation changes where the names below it belong. True if there is one. */
static bool find_new_cuts(cdns_planning *run, size_t first_change)
{
    if (run->new_cuts.count)
        return false;
    for (size_t i = first_change; i < run->plan->changes.count; i++) {
        const clouddns_change *change = run->plan->changes.items[i];
        if (change->type == CDNS_NS && change->action == CLOUDDNS_ACTION_CREATE)
            cdns_list_push(&run->new_cuts, change->unit);
    }
    return run->new_cuts.count > 0;
}

/* Marks the zones in which too much would go. True if there is a new one. */
static bool trip_guards(cdns_planning *run, size_t first_unit)
{
    bool tripped = false;
    CDNS_EACH (cdns_site, site, &run->sites->all)
        site->removals = 0;
    for (size_t i = first_unit; i < run->plan->units.count; i++) {
        const cdns_unit *unit = run->plan->units.items[i];
        unit->site->removals += unit->removes;
    }
    CDNS_EACH (cdns_site, site, &run->sites->all) {
        /* Names made since the guard tripped must not thin the share out until it lets go. */
        bool whole = !run->source && !run->only;
        if (site->owned_when_held && site->owned_when_held < site->owned)
            site->owned = site->owned_when_held;
        if (whole && !site->held_removals && !site->failure && !run->endpoints->incomplete)
            site->owned_when_held = 0;
        uint64_t among = site->owned + site->recent_removals;
        if (site->removals &&
            cdns_delete_limit_exceeded(&run->rules->delete_limit,
                                       site->removals + site->recent_removals, among)) {
            site->held_removals = site->removals;
            site->owned_when_held = whole ? site->owned : site->owned_when_held;
            tripped = true;
            const char *earlier =
                site->recent_removals
                    ? cdns_arena_printf(&run->scratch, ", after %" PRIu64 " removed lately",
                                        site->recent_removals)
                    : NULL;
            cdns_problems_add(
                &run->guard_problems, CLOUDDNS_SEVERITY_ERROR, "mass-delete", site->name, NULL,
                "%" PRIu64 " of the %" PRIu64
                " names that %s owns in %s would be removed%s, so none is. Check the input; if "
                "this is meant, pass --allow-mass-delete or raise --max-delete",
                site->removals, site->owned, run->rules->owner, site->name, earlier ? earlier : "");
        }
    }
    return tripped;
}

clouddns_status cdns_planning_check(cdns_planning *run, clouddns_error **err)
{
    if (run->endpoints->lapse)
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "an earlier call on these endpoints failed, so they are incomplete; make them again");
    if (!run->source)
        return CLOUDDNS_OK;
    if (!cdns_source_is_valid(run->source))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "the source \"%s\" is not KIND/NAME or KIND/NAMESPACE/NAME", run->source);
    if (run->rules->registry >= CDNS_TOOL_MATE)
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                         "the registry \"%s\" records no sources, so it allows whole syncs only",
                         cdns_tool_names[run->rules->registry]);
    CDNS_EACH (const clouddns_endpoint, endpoint, &run->endpoints->all)
        if (!cdns_equal(endpoint->detail->source, CDNS_FILE_SOURCE) &&
            !cdns_equal(endpoint->detail->source, run->source))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s belongs to the source %s, not to %s",
                             endpoint->name, endpoint->detail->source, run->source);
    cdns_source_tag(run->source, run->source_tag);
    return CLOUDDNS_OK;
}

clouddns_status cdns_planning_run(cdns_planning *run, clouddns_error **err)
{
    CDNS_TRY(cdns_planning_check(run, err));
    cdns_plan_mark start = cdns_plan_mark_now(run->plan);
    cdns_list_truncate(&run->unresolved, 0);
    cdns_list_truncate(&run->new_cuts, 0);
    run->lacking = false;
    CDNS_EACH (cdns_site, site, &run->sites->all)
        site->copy = NULL;
    do {
        cdns_plan_rewind(run->plan, start);
        plan_names(run);
    } while (!run->lacking && !run->failed &&
             (find_new_cuts(run, start.changes) || trip_guards(run, start.units)));
    if (run->lacking) {
        cdns_plan_rewind(run->plan, start);
    } else {
        CDNS_EACH (const clouddns_problem, problem, &run->guard_problems.list)
            cdns_problems_add_copy(&run->plan->problems, problem);
        CDNS_EACH (const clouddns_problem, problem, &run->endpoints->problems.list)
            cdns_problems_add_copy(&run->plan->problems, problem);
    }
    cdns_planning_begin_name(run, NULL);
    if (run->failed || run->held.failed || run->new_cuts.failed || run->unresolved.failed)
        return cdns_no_memory(err);
    CDNS_TRY(cdns_problems_check(&run->guard_problems, err));
    return cdns_plan_check(run->plan, err);
}

void cdns_planning_clear(cdns_planning *run)
{
    cdns_list_free(&run->unresolved);
    cdns_list_free(&run->held);
    cdns_list_free(&run->new_cuts);
    cdns_list_free(&run->zones);
    cdns_problems_free(&run->guard_problems);
    cdns_arena_free(&run->scratch);
    cdns_buf_free(&run->text);
}
