#include "plan/merged_sets.h"

#include "base/text.h"
#include "safety/incomplete_input.h"

/* What the other sources have in the live sets of one class and set id. */
typedef struct {
    const cdns_name_check *check;
    const cdns_rrset_state *rrset; /* the first of those sets */
    cdns_list sets;                /* of clouddns_record, whose values stay */
    cdns_list tags;                /* the sources that stay in the marker */
    const char *source;            /* the key of one that is remembered; may be NULL */
    bool unknown;                  /* some live value may belong to a source that is not known */
    bool named;                    /* one such source is named, and is not the desired item's own */
} others;

static bool is_sibling(const others *found, const cdns_rrset_state *rrset)
{
    return rrset->ours && rrset->live && cdns_sets_compete(rrset->live, found->rrset->live);
}

static void add_remembered(others *found, const char *tag)
{
    cdns_list remembered = {0};
    cdns_find_remembered(found->check, found->rrset, tag, &remembered);
    CDNS_EACH (const cdns_contribution, contribution, &remembered) {
        cdns_list_push(&found->sets, contribution->set);
        cdns_list_push(&found->tags, contribution->source_tag);
        if (!found->source || strcmp(contribution->source, found->source) < 0)
            found->source = contribution->source;
    }
    cdns_list_free(&remembered);
}

static void add_source(others *found, const cdns_rrset_state *rrset, const char *tag,
                       const cdns_desired *desired)
{
    const cdns_scope *scope = found->check->scope;
    if (cdns_source_is_unknown(found->check, rrset, tag)) {
        found->unknown = true;
        found->named |= tag && !(desired && cdns_equal(tag, desired->source_tag));
        if (tag)
            cdns_list_push(&found->tags, cdns_arena_strdup(found->check->state->scratch, tag));
    } else if (scope->source && tag && !cdns_equal(tag, scope->source_tag)) {
        add_remembered(found, tag);
    }
}

/* An endpoint of type AAAA that is pending keeps its set beside the A set of another endpoint. */
static bool has_pending_type(const cdns_name_check *check, const cdns_rrset_state *rrset,
                             const cdns_desired *desired)
{
    for (clouddns_record *const *set = desired->sets; *set; set++)
        if ((*set)->type == rrset->type)
            return false;
    for (const cdns_desired *unusable = check->unusable; unusable; unusable = unusable->next)
        if (unusable->endpoint->options->type == rrset->type &&
            cdns_unusable_covers(check->state, unusable, rrset) &&
            (!rrset->owner.source || cdns_owner_names_source(&rrset->owner, unusable->source_tag)))
            return true;
    return false;
}

static void find_others(others *found, const cdns_desired *desired)
{
    const cdns_name_check *check = found->check;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next) {
        if (!is_sibling(found, rrset))
            continue;
        char tag[CDNS_TAG_SIZE];
        add_source(found, rrset, rrset->owner.source, desired);
        for (const char *list = rrset->owner.sources; cdns_sources_next(&list, tag);)
            add_source(found, rrset, tag, desired);
        bool unknown = cdns_rrset_has_unknown_source(check, rrset);
        bool pending = desired && has_pending_type(check, rrset, desired);
        found->unknown |= unknown;
        /* Values that someone has put there by hand must not become ours. */
        if ((unknown || pending) && !rrset->owner.modified)
            cdns_list_push(&found->sets, rrset->live);
        if (pending && rrset->owner.source)
            cdns_list_push(&found->tags, rrset->owner.source);
    }
}

static clouddns_record **slot_for(cdns_desired *desired, cdns_type type)
{
    return &desired->sets[desired->sets[0] && desired->sets[0]->type != type];
}

static bool is_included(cdns_desired *desired, const cdns_list *sets)
{
    CDNS_EACH (const clouddns_record, set, sets)
        if (!cdns_record_includes(*slot_for(desired, set->type), set))
            return false;
    return true;
}

static bool can_take(cdns_desired *desired, const cdns_list *sets)
{
    CDNS_EACH (const clouddns_record, set, sets)
        if (!cdns_record_includes(*slot_for(desired, set->type), set) &&
            !(cdns_record_merges(set) && cdns_record_merges(desired->sets[0])))
            return false;
    return true;
}

static void add_values(cdns_arena *scratch, cdns_desired *desired, const clouddns_record *set)
{
    clouddns_record **kept = slot_for(desired, set->type);
    if (cdns_record_includes(*kept, set))
        return;
    if (!*kept) {
        *kept = cdns_record_copy(scratch, set);
        return;
    }
    cdns_buf targets = {0};
    cdns_buf_add_bytes(&targets, (*kept)->targets, (*kept)->size);
    cdns_buf_add_bytes(&targets, set->targets, set->size);
    cdns_record_parts parts = cdns_record_parts_of(*kept);
    parts.targets = cdns_packed_sort(&targets);
    parts.values.count = 0;
    scratch->failed |= targets.failed;
    clouddns_record *joined = cdns_record_make(scratch, &parts);
    *kept = joined ? joined : *kept;
    cdns_buf_free(&targets);
}

/* The marker's first source stays first, so that it does not change with each source that syncs. */
static void name_sources(others *found, cdns_desired *desired)
{
    cdns_arena *scratch = found->check->state->scratch;
    char tag[CDNS_TAG_SIZE];
    for (const char *list = desired->other_sources; cdns_sources_next(&list, tag);)
        cdns_list_push(&found->tags, cdns_arena_strdup(scratch, tag));
    cdns_list_push(&found->tags, desired->source_tag);
    const char *first = found->rrset->owner.source;
    if (!first || !cdns_strings_have(cdns_list_strings(&found->tags), first))
        first = desired->source_tag;
    cdns_desired_set_sources(desired, first, &found->tags, scratch);
}

static size_t count_live_values(const others *found)
{
    size_t count = 0;
    for (const cdns_rrset_state *rrset = found->check->state->rrsets; rrset; rrset = rrset->next)
        count += is_sibling(found, rrset) ? rrset->live->count : 0;
    return count;
}

static bool is_live(const others *found, const cdns_desired *desired)
{
    for (clouddns_record *const *set = desired->sets; *set; set++) {
        const cdns_rrset_state *same =
            cdns_name_rrset(found->check->state, (*set)->type, found->rrset->set_id);
        if (!same || !cdns_record_includes(same->live, *set))
            return false;
    }
    return true;
}

/* Whether the item may add values. It may not if it only agreed, from another namespace. */
static bool may_add(const others *found, const cdns_desired *desired)
{
    const cdns_name_check *check = found->check;
    bool grouped = found->source ? cdns_sources_share_group(found->source, desired->source)
                                 : cdns_equal(found->rrset->owner.source, desired->source_tag);
    return !check->scope->source || found->tags.count == 0 || is_live(found, desired) || grouped;
}

/* Once the desired values explain every live one, items for whole kinds are of no more use. */
static void drop_kind_items(others *found)
{
    size_t kept = 0;
    CDNS_EACH (char, tag, &found->tags)
        if (!cdns_ends_with(tag, "/"))
            found->tags.items[kept++] = tag;
    cdns_list_truncate(&found->tags, kept);
}

static void warn_of_kept_values(const others *found, const cdns_desired *desired, bool adds)
{
    const cdns_name_check *check = found->check;
    if (check->report->has_error || ((check->scope->source || check->scope->endpoints->incomplete ||
                                      check->scope->unnamed.count) &&
                                     !adds))
        return;
    cdns_report_outcome(check->report, CLOUDDNS_OUTCOME_HELD);
    cdns_report(
        check->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_HELD, desired->endpoint,
        "no value is dropped from the %s record in %s, because it is shared with a source that %s",
        cdns_type_name(found->rrset->type), check->state->zone->name,
        check->scope->endpoints->incomplete ? "cannot be read"
                                            : "is invalid, or that this sync does not cover");
}

/* Returns false if the item loses to the other sources. Where their values cannot be kept beside
 * its own, the item is left as it is, and the safety check decides. */
static bool extend(others *found, cdns_desired *desired)
{
    const cdns_name_check *check = found->check;
    const cdns_scope *scope = check->scope;
    bool complete = is_included(desired, &found->sets);
    bool fits = can_take(desired, &found->sets) && may_add(found, desired);
    if (!fits && scope->source && found->tags.count &&
        !cdns_equal(found->rrset->owner.source, desired->source_tag)) {
        cdns_report(
            check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CONFLICT, desired->endpoint,
            "the %s record in %s is held by another source of this owner (%s), with other content",
            cdns_type_name(found->rrset->type), check->state->zone->name,
            found->rrset->owner.source);
        return false;
    }
    /* One value that a single source replaces is a plain update, and not a merged set. */
    if (!fits || (found->unknown && !found->named && !complete && count_live_values(found) == 1))
        return true;
    if (found->unknown && !complete)
        warn_of_kept_values(found, desired, !is_live(found, desired));
    if (complete && !scope->source && !scope->endpoints->incomplete)
        drop_kind_items(found);
    /* The other sources may have asked for the TTL that is live. */
    for (clouddns_record **set = desired->sets; found->tags.count && *set; set++) {
        const cdns_rrset_state *same =
            cdns_name_rrset(check->state, (*set)->type, found->rrset->set_id);
        if (same && same->live &&
            (!desired->endpoint->options->ttl_text || same->live->ttl < (*set)->ttl))
            (*set)->ttl = same->live->ttl;
    }
    CDNS_EACH (const clouddns_record, set, &found->sets)
        add_values(check->state->scratch, desired, set);
    name_sources(found, desired);
    return true;
}

/* The sources that only agreed with the set, and that no marker lists. The first takes it over. */
static void find_heir(others *found)
{
    const cdns_name_check *check = found->check;
    cdns_list all = {0};
    const cdns_contribution *heir = NULL;
    cdns_contributions_find(check->scope->contributions, NULL, check->state->zone->zone->id,
                            check->state->name, &all);
    CDNS_EACH (const cdns_contribution, candidate, &all) {
        cdns_list sets = {0};
        if (!cdns_equal(candidate->source_tag, check->scope->source_tag) &&
            (!heir || strcmp(candidate->source, heir->source) < 0) &&
            cdns_find_remembered(check, found->rrset, candidate->source_tag, &sets))
            heir = candidate;
        cdns_list_free(&sets);
    }
    if (heir)
        add_remembered(found, heir->source_tag);
    check->state->scratch->failed |= all.failed;
    cdns_list_free(&all);
}

/* Only a source that is in the input may adopt a set, undo a manual edit, or change the routing. */
static void hand_over_values(const others *found, cdns_desired *rest, const clouddns_record *set)
{
    const cdns_name_state *state = found->check->state;
    const cdns_rrset_state *same = cdns_name_rrset(state, set->type, found->rrset->set_id);
    if (!same || !same->live || !same->ours || same->owner.modified)
        return;
    cdns_record_parts parts = cdns_record_parts_of(set);
    parts.attributes = same->live->attributes;
    const clouddns_record *values = cdns_record_make(state->scratch, &parts);
    if (values)
        add_values(state->scratch, rest, values);
}

/* What is left of a set when this source no longer wants it. NULL if nothing is, or if that is not
 * known. With only one value, every source must want that value. */
static cdns_desired *hand_over(others *found)
{
    const cdns_name_check *check = found->check;
    cdns_arena *scratch = check->state->scratch;
    if (found->tags.count == 0)
        find_heir(found);
    cdns_list_sort_unique(&found->tags);
    const char *first = NULL;
    CDNS_EACH (const char, tag, &found->tags)
        first = first || cdns_ends_with(tag, "/") ? first : tag;
    if (!first || (found->unknown && count_live_values(found) > 1))
        return NULL;
    /* A marker of external-dns needs the key of a source, and a tag must not be taken for one. */
    const char *unknown_key =
        found->rrset->owner.registry == CDNS_REGISTRY_EXTERNAL_DNS ? CDNS_FILE_SOURCE : first;
    cdns_desired rest = {.source = found->source ? found->source : unknown_key,
                         .source_tag = first,
                         .handed_over = true};
    CDNS_EACH (const clouddns_record, set, &found->sets)
        hand_over_values(found, &rest, set);
    name_sources(found, &rest);
    return scratch->failed || !rest.sets[0] ? NULL : cdns_arena_copy(scratch, &rest, sizeof rest);
}

static bool is_still_wanted(const cdns_name_check *check, const cdns_desired *all,
                            const cdns_rrset_state *rrset)
{
    if (cdns_check_input_allows_removal(check, rrset) == CDNS_REFUSED_UNUSABLE)
        return true;
    while (all && !cdns_desired_displaces(all, rrset))
        all = all->next;
    return all != NULL;
}

static void keep_in(cdns_name_check *check, cdns_desired **all, const cdns_rrset_state *rrset)
{
    cdns_desired **link = all;
    while (*link && !cdns_sets_compete((*link)->sets[0], rrset->live))
        link = &(*link)->next;
    if (*link ? !cdns_desired_may_join(check, *link, rrset)
              : !check->scope->source || is_still_wanted(check, *all, rrset))
        return;
    others found = {check, rrset};
    find_others(&found, *link);
    if (!*link) {
        *link = hand_over(&found);
    } else if (found.sets.count && !extend(&found, *link)) {
        /* It protects the set like an invalid endpoint, since its source still has values there. */
        cdns_desired *loser = *link;
        *link = loser->next;
        cdns_make_unusable(check, loser, false);
    }
    check->desired = *all;
    check->state->scratch->failed |= found.sets.failed || found.tags.failed;
    cdns_list_free(&found.sets);
    cdns_list_free(&found.tags);
}

static bool may_have_other_sources(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    return rrset && rrset->ours && rrset->live && !rrset->owner.modified &&
           !cdns_scope_excludes(check->scope, check->wanted, &rrset->owner);
}

void cdns_keep_other_sources(cdns_name_check *check, cdns_desired **all)
{
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next) {
        /* An AAAA set is handled with the A set beside it, unless that was passed over. */
        const cdns_rrset_state *ipv4 =
            rrset->type == CDNS_AAAA ? cdns_name_rrset(check->state, CDNS_A, rrset->set_id) : NULL;
        if (may_have_other_sources(check, rrset) && !may_have_other_sources(check, ipv4))
            keep_in(check, all, rrset);
    }
}
