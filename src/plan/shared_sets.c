#include "plan/shared_sets.h"

#include "base/digest.h"
#include "base/text.h"
#include "ownership/view.h"
#include "safety/refusal_report.h"
#include "safety/shared_sets.h"

/* One shared set while it is built. */
typedef struct {
    cdns_name_check *check;
    cdns_type type;
    const cdns_desired *shared;
    const cdns_rrset_state *rrset; /* NULL unless there is a set or a marker to build on */
    cdns_contributor *ours;
    cdns_buf targets;
    const cdns_desired *first;
    uint32_t ttl;
    const cdns_attributes *attributes; /* only provider-specific properties */
} draft;

static const clouddns_record *set_of(const cdns_desired *desired, cdns_type type)
{
    for (clouddns_record *const *set = desired->sets; *set; set++)
        if ((*set)->type == type)
            return *set;
    return NULL;
}

/* Whether a live set that the shared item competes for is shared already, or is held by its source
 * alone. Otherwise the plain item wins. */
static bool holds_set(const cdns_name_state *state, const cdns_desired *shared,
                      const cdns_desired *plain)
{
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next)
        if (rrset->live && cdns_sets_compete(rrset->live, shared->sets[0]) &&
            (rrset->contributors ||
             (rrset->ours && cdns_owner_names_source(&rrset->owner, shared->source_tag) &&
              !cdns_owner_names_source(&rrset->owner, plain->source_tag))))
            return true;
    return false;
}

/* The loser keeps what its source has, like a pending endpoint. */
static void lose(cdns_name_check *check, cdns_desired **link, const cdns_desired *winner)
{
    cdns_desired *loser = *link;
    cdns_report(check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CONFLICT, loser->endpoint,
                "%s also wants this name in %s, and keeps it; set `shared` on both or on neither",
                winner->handed_over ? winner->source
                                    : cdns_report_origin(check->report, winner->endpoint),
                check->state->zone->name);
    *link = loser->next;
    cdns_make_unusable(check, loser, true);
}

static const cdns_desired *find_winner(const cdns_name_state *state, const cdns_desired *item,
                                       const cdns_desired *others, bool is_shared)
{
    while (others &&
           !(cdns_desired_clash(item, others) &&
             holds_set(state, is_shared ? item : others, is_shared ? others : item) != is_shared))
        others = others->next;
    return others;
}

cdns_desired *cdns_take_shared(cdns_name_check *check, cdns_desired **all)
{
    cdns_desired *shared = NULL;
    for (cdns_desired **link = all, *item; (item = *link);) {
        if (!item->sets[0] || !item->endpoint->options->shared) {
            link = &item->next;
            continue;
        }
        *link = item->next;
        /* Sorted, so that the order of the input does not matter. */
        cdns_desired **place = &shared;
        while (*place && strcmp((*place)->source, item->source) < 0)
            place = &(*place)->next;
        item->next = *place;
        *place = item;
    }
    /* The plain items go first, so that one which loses does not keep a shared item out. */
    cdns_desired **lists[] = {all, &shared};
    for (size_t i = 0; shared && i < CDNS_COUNT(lists); i++) {
        for (cdns_desired **link = lists[i]; *link;) {
            const cdns_desired *winner = find_winner(check->state, *link, *lists[!i], i == 1);
            if (winner)
                lose(check, link, winner);
            else
                link = &(*link)->next;
        }
    }
    return shared;
}

void cdns_yield_to_other_sources(cdns_name_check *check, cdns_desired **shared,
                                 const cdns_desired *plain)
{
    for (; plain; plain = plain->next)
        for (cdns_desired **link = shared; plain->handed_over && *link;) {
            if (cdns_desired_clash(*link, plain))
                lose(check, link, plain);
            else
                link = &(*link)->next;
        }
}

/* Whether the value is in the set without any claim, so that it is not ours to claim. */
static bool was_there(const draft *set, const char *target)
{
    if (set->rrset && set->rrset->live)
        CDNS_EACH_PACKED (live, cdns_record_targets(set->rrset->live))
            if (strcmp(live, target) == 0)
                return !cdns_is_claimed(set->rrset->contributors, target);
    return false;
}

static cdns_contributor *find_contributor(cdns_contributor *all, const char *tag,
                                          const char *cluster)
{
    while (all && !(cdns_equal(all->owner.source, tag) && cdns_equal(all->owner.cluster, cluster)))
        all = all->next;
    return all;
}

/* Adds digests to a contributor of ours, which it makes if needed. They stay sorted. */
static void claim(draft *set, const char *tag, const char *cluster, const char *digests)
{
    cdns_arena *scratch = set->check->state->scratch;
    cdns_contributor *own = find_contributor(set->ours, tag, cluster);
    cdns_contributor blank = {
        set->ours, {CDNS_REGISTRY_CLOUDDNS, .source = tag, .cluster = cluster}, "", true};
    if (!own && (own = cdns_arena_copy(scratch, &blank, sizeof blank)))
        set->ours = own;
    if (!own)
        return;
    cdns_list all = {0};
    const char *lists[] = {own->values, digests};
    char digest[CDNS_TAG_SIZE];
    for (size_t i = 0; i < CDNS_COUNT(lists); i++)
        while (cdns_sources_next(&lists[i], digest))
            cdns_list_push(&all, cdns_arena_strdup(scratch, digest));
    cdns_list_sort_unique(&all);
    cdns_buf text = {0};
    CDNS_EACH (const char, each, &all)
        cdns_buf_printf(&text, "%s%s", each_at ? "," : "", each);
    const char *joined = cdns_arena_strdup(scratch, cdns_buf_text(&text));
    own->values = joined ? joined : own->values;
    scratch->failed |= all.failed || text.failed;
    cdns_list_free(&all);
    cdns_buf_free(&text);
}

/* A sync that does not know its cluster keeps the one that the marker has. */
static const char *cluster_for(const draft *set, const cdns_desired *desired)
{
    for (const cdns_contributor *old = set->rrset ? set->rrset->contributors : NULL;
         !desired->cluster && old; old = old->next)
        if (old->ours && cdns_equal(old->owner.source, desired->source_tag))
            return old->owner.cluster;
    return desired->cluster;
}

static bool is_frozen(const draft *set, const char *tag)
{
    const cdns_contributor *old = set->rrset ? set->rrset->contributors : NULL;
    while (old && !(old->ours && cdns_equal(old->owner.source, tag)))
        old = old->next;
    return old && set->check->scope->config->policy == CDNS_POLICY_CREATE_ONLY;
}

static void report(const draft *set, const cdns_desired *desired, cdns_refusal refusal)
{
    cdns_rrset_change change = {.current = set->rrset};
    cdns_report_refusal(set->check, &(cdns_proposal){NULL, desired, &change, refusal});
}

static void add_wanted_values(draft *set)
{
    for (const cdns_desired *desired = set->shared; desired; desired = desired->next) {
        const clouddns_record *wanted = set_of(desired, set->type);
        if (!wanted)
            continue;
        set->ttl = !set->first || wanted->ttl < set->ttl ? wanted->ttl : set->ttl;
        set->attributes = set->first ? set->attributes : wanted->attributes;
        set->first = set->first ? set->first : desired;
        if (is_frozen(set, desired->source_tag)) {
            if (!cdns_record_includes(set->rrset->live, wanted))
                report(set, desired, CDNS_REFUSED_POLICY);
            continue;
        }
        CDNS_EACH_PACKED (target, cdns_record_targets(wanted)) {
            char digest[CDNS_SUM_LENGTH + 1];
            cdns_digest(target, strlen(target), CDNS_SUM_LENGTH, digest);
            cdns_packed_add(&set->targets, target);
            if (was_there(set, target))
                set->check->relies_on_unclaimed_value = true;
            else
                claim(set, desired->source_tag, cluster_for(set, desired), digest);
        }
    }
}

static const cdns_desired *find_desired(const draft *set, const char *tag)
{
    const cdns_desired *desired = set->shared;
    while (desired && !(cdns_equal(desired->source_tag, tag) && set_of(desired, set->type)))
        desired = desired->next;
    return desired;
}

/* A source whose plain endpoint cannot take the set over must not leave the name either. */
static bool wants_it_plain(const cdns_name_check *check, const cdns_rrset_state *rrset,
                           const char *tag)
{
    for (const cdns_desired *plain = check->desired; plain; plain = plain->next)
        if (cdns_equal(plain->source_tag, tag) && cdns_desired_displaces(plain, rrset))
            return true;
    return false;
}

/* Keeps what our contributors have now, where a guard says so. */
static void keep_guarded_values(draft *set)
{
    const cdns_name_check *check = set->check;
    for (const cdns_contributor *old = set->rrset ? set->rrset->contributors : NULL; old;
         old = old->next) {
        const cdns_desired *desired = find_desired(set, old->owner.source);
        cdns_refusal refusal = old->ours
                                   ? cdns_check_contributor(check, set->rrset, old, desired != NULL)
                                   : CDNS_ALLOWED;
        if (!old->ours || (!refusal && !wants_it_plain(check, set->rrset, old->owner.source)))
            continue;
        const cdns_contributor *wanted =
            find_contributor(set->ours, old->owner.source, old->owner.cluster);
        bool differs = !wanted || !cdns_equal(wanted->values, old->values);
        if (refusal > CDNS_REFUSED_OTHER_CLUSTER && differs &&
            !(desired && is_frozen(set, old->owner.source)))
            report(set, desired, refusal);
        claim(set, old->owner.source, old->owner.cluster, old->values);
    }
}

static void add_live_values(draft *set)
{
    const cdns_rrset_state *rrset = set->rrset;
    if (!rrset || !rrset->live)
        return;
    CDNS_EACH_PACKED (target, cdns_record_targets(rrset->live))
        if (!cdns_is_claimed(rrset->contributors, target) ||
            cdns_is_claimed_by_others(rrset->contributors, target) ||
            cdns_is_claimed(set->ours, target))
            cdns_packed_add(&set->targets, target);
    /* The first contributor sets the TTL and the properties, and only a lone one is known to be the
     * first. */
    if (!set->first || !cdns_is_only_contributor(rrset) || rrset->contributors->next ||
        !find_desired(set, rrset->contributors->owner.source) ||
        is_frozen(set, rrset->contributors->owner.source)) {
        set->ttl = rrset->live->ttl;
        set->attributes = rrset->live->attributes;
    }
}

/* An A set and an AAAA set are shared each by itself. One that is not shared is in the way. */
static bool spares_sibling(const draft *set)
{
    const cdns_name_state *state = set->check->state;
    cdns_type other = set->type == CDNS_A ? CDNS_AAAA : CDNS_A;
    const cdns_rrset_state *sibling = cdns_name_rrset(state, other, NULL);
    if (!cdns_type_is_address(set->type) || !sibling)
        return false;
    for (const cdns_desired *desired = set->shared; sibling->ours && desired;
         desired = desired->next)
        if (set_of(desired, other))
            return true;
    return sibling->contributors || !set->first || (set->rrset && !set->rrset->contributors) ||
           cdns_rrset_is_joinable(state, sibling);
}

static void propose(draft *set, cdns_desired **all)
{
    cdns_name_check *check = set->check;
    cdns_arena *scratch = check->state->scratch;
    const cdns_rrset_state *rrset = set->rrset;
    cdns_record_parts parts = {check->state->name, set->type, set->ttl,
                               cdns_packed_sort(&set->targets), .attributes = set->attributes};
    bool same =
        rrset && rrset->live && cdns_packed_equal(parts.targets, cdns_record_targets(rrset->live));
    if (rrset && !set->first && !set->ours && (parts.targets.count == 0 || same)) {
        cdns_proposal_add(
            check, cdns_propose(check, NULL),
            (cdns_rrset_change){NULL, rrset, rrset->live && !same ? CDNS_DELETE : CDNS_RELEASE});
        return;
    }
    if (parts.targets.count == 0)
        return;
    cdns_desired whole =
        set->first ? *set->first
                   : (cdns_desired){.source = CDNS_FILE_SOURCE, .source_tag = CDNS_FILE_SOURCE};
    whole.next = *all;
    whole.sets[0] = cdns_record_make(scratch, &parts);
    whole.sets[1] = NULL;
    whole.shared = true;
    whole.contributors = set->ours;
    whole.spares_sibling = spares_sibling(set);
    cdns_desired *kept = whole.sets[0] ? cdns_arena_copy(scratch, &whole, sizeof whole) : NULL;
    *all = kept ? kept : *all;
}

/* A plain endpoint that can take over a set of ours decides about it. */
static bool is_taken_over(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    for (const cdns_desired *plain = check->desired; plain; plain = plain->next)
        for (clouddns_record *const *set = plain->sets; *set; set++)
            if (rrset->live
                    ? cdns_desired_displaces(plain, rrset) && cdns_is_only_contributor(rrset)
                    : (*set)->type == rrset->type && !cdns_record_set_id(*set))
                return true;
    return false;
}

static bool has_contributor_in_scope(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    const cdns_contributor *each = rrset ? rrset->contributors : NULL;
    while (each && !cdns_contributor_is_in_scope(check, each))
        each = each->next;
    return each != NULL;
}

void cdns_plan_shared_sets(cdns_name_check *check, const cdns_desired *shared, cdns_desired **all)
{
    unsigned types = 0;
    for (const cdns_desired *desired = shared; desired; desired = desired->next)
        for (clouddns_record *const *set = desired->sets; *set; set++)
            types |= 1U << (*set)->type;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next)
        if (has_contributor_in_scope(check, rrset) && !is_taken_over(check, rrset) &&
            cdns_rrset_is_joinable(check->state, rrset))
            types |= 1U << rrset->type;
    for (cdns_type type = 0; types >> type; type++) {
        if (!(types >> type & 1U))
            continue;
        const cdns_rrset_state *rrset = cdns_name_rrset(check->state, type, NULL);
        draft set = {check, type, shared,
                     rrset && cdns_rrset_is_joinable(check->state, rrset) ? rrset : NULL};
        add_wanted_values(&set);
        keep_guarded_values(&set);
        add_live_values(&set);
        check->state->scratch->failed |= set.targets.failed;
        propose(&set, all);
        cdns_buf_free(&set.targets);
    }
}

const char *cdns_contributors_format(const cdns_contributor *contributors, cdns_arena *arena)
{
    const char *text = "";
    for (const cdns_contributor *each = contributors; text && each; each = each->next)
        text = cdns_arena_printf(arena, "%s%s%s;%s;%s", text, *text ? " " : "", each->owner.source,
                                 each->owner.cluster ? each->owner.cluster : "", each->values);
    return text;
}

const cdns_contributor *cdns_contributors_parse(const char *text, cdns_arena *arena)
{
    cdns_contributor *all = NULL;
    char *rest = *text ? cdns_arena_strdup(arena, text) : NULL;
    for (char *item; (item = strsep(&rest, " "));) {
        const char *source = strsep(&item, ";");
        const char *cluster = strsep(&item, ";");
        cdns_contributor added = {all,
                                  {CDNS_REGISTRY_CLOUDDNS, .source = source,
                                   .cluster = cluster && *cluster ? cluster : NULL},
                                  item,
                                  true};
        cdns_contributor *kept = item ? cdns_arena_copy(arena, &added, sizeof added) : NULL;
        all = kept ? kept : all;
    }
    return all;
}
