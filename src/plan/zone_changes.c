#include "plan/zone_changes.h"

#include "base/suggest.h"
#include "base/text.h"
#include "plan/declarations.h"

typedef struct {
    const cdns_zone_request *request;
    cdns_zone_index *zones;
    clouddns_plan *plan;
    cdns_list *matches;
    cdns_missing *missing;
    cdns_arena *arena; /* the index's; its `failed` stands for every allocation */
} zone_run;

/* How well an existing zone fits a declaration. */
typedef enum {
    ANOTHER_ZONE,
    POSSIBLE,
    BY_NAME_OR_NETWORK,
    BY_SETTING,
    BY_TERRAFORM_COMMENT,
} zone_fit;

cdns_zone_state *cdns_add_absent_zone(cdns_zone_index *zones, const clouddns_zone *zone,
                                      const cdns_provider_info *provider,
                                      cdns_zone_existence existence)
{
    clouddns_zone *copy = cdns_zone_copy(&zones->arena, zone);
    cdns_zone_state *state = copy ? cdns_zone_index_add(zones, copy, provider, NULL) : NULL;
    zones->arena.failed |= !state;
    if (state) {
        copy->id = "";
        state->existence = existence;
        state->has_details = true;
    }
    return state;
}

static bool is_named(const cdns_provider_info *provider, const char *name)
{
    return !name || !provider->name || cdns_equal(name, provider->name);
}

const cdns_provider_info *cdns_zone_creator(const cdns_list *providers, const char *name,
                                            size_t *count)
{
    const cdns_provider_info *creator = NULL;
    *count = 0;
    CDNS_EACH (const cdns_provider_info, provider, providers) {
        if (provider->creates_zones && is_named(provider, name)) {
            creator = provider;
            ++*count;
        }
    }
    return *count == 1 ? creator : NULL;
}

static cdns_zone_state *add_placeholder(const zone_run *run, const clouddns_zone *zone,
                                        const char *failure)
{
    cdns_zone_state *state = cdns_add_absent_zone(
        run->zones, zone, run->request->providers->items[0], CDNS_ZONE_PLACEHOLDER);
    if (state)
        state->failure = failure;
    return state;
}

static void refuse(const zone_run *run, const cdns_declared_zone *declared, cdns_problem_code code,
                   const char *message)
{
    message = message ? message : cdns_out_of_memory;
    cdns_problems_add(&run->plan->problems, CLOUDDNS_SEVERITY_ERROR, code, declared->zone.name,
                      declared->origin, "%s", message);
    cdns_zone_state *state = add_placeholder(run, &declared->zone, message);
    if (state)
        state->declared = true;
}

static zone_fit fit_of(const zone_run *run, const cdns_zone_state *state,
                       const cdns_declared_zone *declared)
{
    const cdns_zone_request *request = run->request;
    const clouddns_zone *wanted = &declared->zone;
    const clouddns_zone *zone = state->zone;
    if (*wanted->id)
        return cdns_zone_has_id(zone, wanted->id) ? POSSIBLE : ANOTHER_ZONE;
    const char *comment = clouddns_zone_setting(zone, "comment");
    if (request->terraform_comment && cdns_equal(comment, request->terraform_comment))
        return BY_TERRAFORM_COMMENT;
    if (cdns_config_selects_by_id(request->config, zone))
        return BY_SETTING;
    if (clouddns_zone_network_count(wanted) == 0 || cdns_zones_share_a_network(zone, wanted))
        return BY_NAME_OR_NETWORK;
    /* A zone that cannot be examined may be the right one, so no second one is created. The same
     * holds for a provider without networks, and for a zone of ours whose networks all changed. */
    bool possible = state->failure || !state->provider->attaches_networks ||
                    (!state->declared &&
                     cdns_equal(cdns_after(comment, CDNS_ZONE_COMMENT), request->config->owner) &&
                     !cdns_zone_is_declared(request->endpoints, zone));
    return possible ? POSSIBLE : ANOTHER_ZONE;
}

static void find_best(const zone_run *run, const cdns_declared_zone *declared, cdns_list *best)
{
    const clouddns_zone *wanted = &declared->zone;
    zone_fit best_fit = POSSIBLE;
    CDNS_EACH (cdns_zone_state, state, &run->zones->all) {
        if (!cdns_equal(state->name, wanted->name) ||
            state->zone->is_private != wanted->is_private ||
            !is_named(state->provider, declared->provider))
            continue;
        if (!state->has_details && !state->failure && clouddns_zone_network_count(wanted) &&
            (!*wanted->id || cdns_zone_has_id(state->zone, wanted->id)))
            cdns_missing_add_details(run->missing, state);
        zone_fit fit = fit_of(run, state, declared);
        if (fit > best_fit) {
            best_fit = fit;
            cdns_list_truncate(best, 0);
        }
        if (fit == best_fit)
            cdns_list_push(best, state);
    }
}

static void use_zone(const zone_run *run, cdns_zone_state *state,
                     const cdns_declared_zone *declared, bool creates)
{
    state->declared = true;
    if (run->matches)
        cdns_list_push(run->matches,
                       cdns_arena_copy(run->arena, &(cdns_zone_match){declared, state},
                                       sizeof(cdns_zone_match)));
    cdns_list networks = {0};
    const char *network;
    for (size_t i = 0; (network = clouddns_zone_network(&declared->zone, i)); i++)
        if ((creates || (state->provider->attaches_networks &&
                         !cdns_zone_has_network(state->zone, network))) &&
            !cdns_strings_have(cdns_list_strings(&networks), network))
            cdns_list_push(&networks, network);
    if (!state->failure && (creates || networks.count)) {
        clouddns_zone_change *change =
            cdns_plan_add_zone_change(run->plan, state, cdns_list_strings(&networks), creates);
        if (change)
            change->origin = declared->origin;
    }
    run->arena->failed |= networks.failed;
    cdns_list_free(&networks);
}

static void plan_creation(const zone_run *run, const cdns_declared_zone *declared)
{
    size_t able;
    const cdns_provider_info *creator =
        cdns_zone_creator(run->request->providers, declared->provider, &able);
    cdns_zone_state *state =
        creator ? cdns_add_absent_zone(run->zones, &declared->zone, creator, CDNS_ZONE_PLANNED)
                : NULL;
    if (state)
        use_zone(run, state, declared, true);
    else if (!creator)
        refuse(run, declared, CDNS_CODE_INVALID,
               able ? "the zone is missing, and several providers could create it; name one with "
                      "`provider`"
                    : "the zone is missing, and no provider of this sync can create it");
}

static void refuse_ambiguous(const zone_run *run, const cdns_declared_zone *declared,
                             const cdns_list *states)
{
    cdns_buf listed = {0};
    CDNS_EACH (const cdns_zone_state, state, states) {
        cdns_buf_add(&listed, listed.length ? ", " : "");
        cdns_zone_describe(state->zone, &listed);
    }
    refuse(run, declared, CDNS_CODE_AMBIGUOUS_ZONE,
           cdns_arena_printf(run->arena, "several zones fit: %s; pick one with `id`",
                             cdns_buf_text(&listed)));
    run->arena->failed |= listed.failed;
    cdns_buf_free(&listed);
}

static const char *why_invalid(const zone_run *run, const cdns_declared_zone *declared)
{
    const char *network;
    for (size_t i = 0; !declared->error && (network = clouddns_zone_network(&declared->zone, i));
         i++)
        if (!run->request->terraform_comment && cdns_after(network, CDNS_TERRAFORM_SCHEME))
            return "only Terraform output takes a network that is Terraform's";
    return declared->error;
}

static void plan_missing(const zone_run *run, const cdns_declared_zone *declared)
{
    const clouddns_zone *zone = &declared->zone;
    /* A zone that the scope would hide again would be created on every run. */
    if (!cdns_config_includes_zone(run->request->config, zone))
        return;
    if (*zone->id)
        refuse(run, declared, CDNS_CODE_NO_ZONE,
               cdns_arena_printf(run->arena, "no %s zone %s has the id %s",
                                 zone->is_private ? "private" : "public", zone->name, zone->id));
    else
        plan_creation(run, declared);
}

static void plan_declared(const zone_run *run, const cdns_declared_zone *declared)
{
    const char *error = why_invalid(run, declared);
    if (error)
        refuse(run, declared, CDNS_CODE_INVALID, error);
    if (error || !cdns_config_overlaps_zone(run->request->config, declared->zone.name))
        return;
    cdns_list best = {0};
    find_best(run, declared, &best);
    if (best.count > 1)
        refuse_ambiguous(run, declared, &best);
    else if (best.count == 1)
        use_zone(run, best.items[0], declared, false);
    else
        plan_missing(run, declared);
    run->arena->failed |= best.failed;
    cdns_list_free(&best);
}

/* A misspelt zone must not pass in silence, and its names must not go to a parent zone. */
static void check_selector(const zone_run *run, const char *selector)
{
    CDNS_EACH (const cdns_zone_state, state, &run->zones->all)
        if (cdns_zone_selector_matches(selector, state->zone))
            return;
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    CDNS_EACH (const clouddns_zone, zone, run->request->out_of_scope) {
        const char *spelling = strchr(selector, '.') ? zone->name : zone->id;
        size_t distance =
            cdns_zone_selector_matches(selector, zone) ? 0 : cdns_edit_distance(selector, spelling);
        nearest = distance < least ? spelling : nearest;
        least = distance < least ? distance : least;
    }
    if (least == 0)
        cdns_problems_add(&run->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NO_ZONE,
                          selector, NULL,
                          "`zone=%s` is left out again by `zone_type` or `zone_tag`", selector);
    else
        cdns_problems_add(&run->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NO_ZONE,
                          selector, NULL, "`zone=%s` matches no zone%s%s", selector,
                          nearest ? "; the nearest is " : "", nearest ? nearest : "");
    char name[CDNS_NAME_SIZE];
    if (strchr(selector, '.') && !cdns_name_from_user(selector, name))
        add_placeholder(run, &(clouddns_zone){"", name}, "it does not exist");
}

clouddns_status cdns_plan_zones(const cdns_zone_request *request, cdns_zone_index *zones,
                                clouddns_plan *plan, cdns_list *matches, cdns_missing *missing,
                                clouddns_error **err)
{
    zone_run run = {request, zones, plan, matches, missing, &zones->arena};
    cdns_plan_mark start = cdns_plan_mark_now(plan);
    cdns_zone_index_undeclare(zones);
    if (matches)
        cdns_list_truncate(matches, 0);
    cdns_list declarations = {0};
    run.arena->failed |= !cdns_join_declarations(request->endpoints, run.arena, &declarations);
    CDNS_EACH (const cdns_declared_zone, declared, &declarations)
        plan_declared(&run, declared);
    cdns_list_free(&declarations);
    CDNS_EACH (const char, selector, &request->config->zones)
        check_selector(&run, selector);
    if (missing->count)
        cdns_plan_rewind(plan, start);
    if (run.arena->failed || (matches && matches->failed) ||
        !cdns_zone_index_build(zones, request->config))
        return cdns_no_memory(err);
    CDNS_TRY(cdns_missing_check(missing, err));
    return cdns_plan_check(plan, err);
}
