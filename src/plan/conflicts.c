#include "plan/conflicts.h"

#include "base/text.h"

enum {
    PRECEDENCE_LIVE = 1,   /* it has the targets that are live */
    PRECEDENCE_MERGED = 2, /* the marker lists its source among the others */
    PRECEDENCE_MARKED = 4, /* the marker names its source first */
};

/* The source that a marker names keeps the name. Among its endpoints, the live one keeps it. */
static int precedence_of(const cdns_name_state *state, const cdns_desired *desired)
{
    int best = 0;
    for (const cdns_rrset_state *rrset = state->rrsets; desired->sets[0] && rrset;
         rrset = rrset->next) {
        if (!rrset->ours || !rrset->live || !cdns_sets_compete(rrset->live, desired->sets[0]))
            continue;
        bool marked = cdns_equal(rrset->owner.source, desired->source_tag);
        /* A merged set equals no single endpoint, so any values count as live. */
        bool is_live =
            marked && cdns_record_merges(rrset->live) && cdns_record_merges(desired->sets[0]);
        for (clouddns_record *const *set = desired->sets; *set; set++)
            is_live |=
                cdns_packed_equal(cdns_record_targets(*set), cdns_record_targets(rrset->live));
        int precedence =
            PRECEDENCE_MARKED * marked +
            PRECEDENCE_MERGED * cdns_owner_names_source(&rrset->owner, desired->source_tag) +
            PRECEDENCE_LIVE * (is_live && (marked || !rrset->owner.source));
        best = precedence > best ? precedence : best;
    }
    return best;
}

static int compare_sets(const clouddns_record *a, const clouddns_record *b)
{
    if (!a || !b)
        return (a != NULL) - (b != NULL);
    int order = a->type - b->type;
    order = order ? order : memcmp(a->targets, b->targets, a->size < b->size ? a->size : b->size);
    order = order ? order : (a->size > b->size) - (a->size < b->size);
    for (cdns_attribute attribute = CDNS_SET_ID; !order && attribute < CDNS_ENDPOINT_ATTRIBUTES;
         attribute++)
        order = cdns_compare(cdns_attribute_of(a->attributes, attribute),
                             cdns_attribute_of(b->attributes, attribute));
    return order;
}

static int compare_content(const cdns_desired *a, const cdns_desired *b)
{
    int order = compare_sets(a->sets[0], b->sets[0]);
    return order ? order : compare_sets(a->sets[1], b->sets[1]);
}

static int compare_desired(const void *left, const void *right)
{
    const cdns_desired *a = *(const cdns_desired *const *)left;
    const cdns_desired *b = *(const cdns_desired *const *)right;
    int order = b->precedence - a->precedence;
    order = order ? order : strcmp(a->endpoint->options->source, b->endpoint->options->source);
    order = order ? order : compare_content(a, b);
    order = order ? order : cdns_compare(a->endpoint->options->key, b->endpoint->options->key);
    return order
               ? order
               : (a->endpoint->line > b->endpoint->line) - (a->endpoint->line < b->endpoint->line);
}

static clouddns_record **set_of_type(cdns_desired *desired, cdns_type type)
{
    return &desired->sets[desired->sets[0]->type != type];
}

static bool can_merge(cdns_desired *winner, const cdns_desired *other)
{
    const clouddns_record *first = winner->sets[0];
    const clouddns_record *second = other->sets[0];
    if (!cdns_types[first->type].merges || !cdns_types[second->type].merges ||
        !cdns_sets_compete(first, second) ||
        !cdns_attributes_equal(first->attributes, second->attributes, CDNS_WEIGHT,
                               CDNS_HEALTH_CHECK))
        return false;
    if (!clouddns_record_is_alias(first) && !clouddns_record_is_alias(second))
        return !clouddns_record_is_alias(winner->sets[1]);
    /* An alias takes the whole name, unless each endpoint names a type of its own. */
    return winner->endpoint->options->type != CDNS_OTHER &&
           other->endpoint->options->type != CDNS_OTHER && !*set_of_type(winner, second->type);
}

/* The record sets that are being built while endpoints for the same name are merged. */
typedef struct {
    cdns_desired *winner;
    cdns_desired original;                    /* the winner before any merge */
    bool ttl_given[CDNS_MOST_DESIRED_SETS];   /* for each of its sets */
    cdns_buf targets[CDNS_MOST_DESIRED_SETS]; /* of all that were merged */
    cdns_list sources;                        /* the tags of those that were merged or agree */
} merge;

/* The lowest TTL that was asked for counts, and a default yields to any. */
static void merge_in(merge *work, const cdns_desired *other)
{
    bool given = other->endpoint->options->ttl_text != NULL;
    for (clouddns_record *const *set = other->sets; *set; set++) {
        clouddns_record **kept = set_of_type(work->winner, (*set)->type);
        size_t at = (size_t)(kept - work->winner->sets);
        if (!*kept)
            *kept = *set;
        else if (given && (!work->ttl_given[at] || (*set)->ttl < (*kept)->ttl))
            (*kept)->ttl = (*set)->ttl;
        work->ttl_given[at] |= given;
        cdns_buf_add_bytes(&work->targets[at], (*set)->targets, (*set)->size);
    }
}

static void finish_merge(const cdns_name_check *check, merge *work)
{
    cdns_arena *scratch = check->state->scratch;
    clouddns_record **sets = work->winner->sets;
    for (size_t i = 0; sets[i]; i++) {
        cdns_record_parts parts = cdns_record_parts_of(sets[i]);
        parts.targets = cdns_packed_sort(&work->targets[i]);
        parts.values.count = 0;
        scratch->failed |= work->targets[i].failed;
        clouddns_record *set = cdns_record_make(scratch, &parts);
        sets[i] = set ? set : sets[i];
        if (parts.targets.count > CDNS_PACKED_MOST) {
            cdns_report(check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID,
                        work->winner->endpoint,
                        "its endpoints have %zu values together, more than a record set can hold",
                        parts.targets.count);
            sets[0] = sets[1] = NULL;
        }
    }
}

/* external-dns lets two sources have the A set and the AAAA set of one name. The one that loses
 * here keeps the set whose marker names it, like a pending endpoint. */
static void keep_set_of_loser(cdns_name_check *check, cdns_desired *winner, cdns_desired *loser)
{
    const clouddns_record *set = loser->sets[0];
    const cdns_rrset_state *own = cdns_name_rrset(check->state, set->type, cdns_record_set_id(set));
    if (!own || !own->ours || !own->live || !cdns_equal(own->owner.source, loser->source_tag) ||
        cdns_equal(winner->source_tag, loser->source_tag) || winner->sets[1] ||
        winner->sets[0]->type == set->type || !cdns_type_is_address(set->type) ||
        !cdns_type_is_address(winner->sets[0]->type))
        return;
    winner->spares_sibling = true;
    cdns_make_unusable(check, loser, true);
}

/* Each later item that clashes with the one at `at` merges into it or loses, and leaves the list.
 */
static void resolve_against(cdns_name_check *check, cdns_list *sorted, size_t at)
{
    cdns_desired *winner = sorted->items[at];
    merge work = {winner, *winner};
    merge_in(&work, &work.original);
    size_t kept = at + 1;
    for (size_t i = at + 1; i < sorted->count; i++) {
        cdns_desired *other = sorted->items[i];
        if (!cdns_desired_clash(winner, other)) {
            sorted->items[kept++] = other;
            continue;
        }
        bool grouped = cdns_sources_share_group(winner->source, other->source);
        if (compare_content(&work.original, other) != 0 && !(grouped && can_merge(winner, other))) {
            cdns_report(check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CONFLICT, other->endpoint,
                        "%s also wants this name in %s, with other content, and keeps it; rename "
                        "one, or give each a set id",
                        cdns_report_origin(check->report, winner->endpoint),
                        check->state->zone->name);
            keep_set_of_loser(check, winner, other);
            continue;
        }
        if (grouped)
            merge_in(&work, other);
        cdns_list_push(&work.sources, other->source_tag);
    }
    cdns_list_truncate(sorted, kept);
    if (work.sources.count) {
        finish_merge(check, &work);
        cdns_desired_set_sources(winner, winner->source_tag, &work.sources, check->state->scratch);
    }
    cdns_list_free(&work.sources);
    for (size_t i = 0; i < CDNS_MOST_DESIRED_SETS; i++)
        cdns_buf_free(&work.targets[i]);
}

/* Links an item into the list of those with sets, or of those without. */
static void sort_out(cdns_name_check *check, cdns_desired *desired, cdns_desired ***end)
{
    if (desired->sets[0]) {
        **end = desired;
        *end = &desired->next;
        desired->next = NULL;
    } else {
        desired->next = (cdns_desired *)check->unusable;
        check->unusable = desired;
    }
}

cdns_desired *cdns_resolve_conflicts(cdns_name_check *check, cdns_desired *all)
{
    cdns_desired *result = NULL;
    cdns_desired **end = &result;
    cdns_list valid = {0};
    bool alone = all && !all->next;
    for (cdns_desired *desired = all, *next; desired; desired = next) {
        next = desired->next;
        if (alone || !desired->sets[0]) {
            sort_out(check, desired, &end);
            continue;
        }
        desired->precedence = precedence_of(check->state, desired);
        cdns_list_push(&valid, desired);
    }
    cdns_list_sort(&valid, compare_desired);
    for (size_t at = 0; at < valid.count; at++) {
        resolve_against(check, &valid, at);
        sort_out(check, valid.items[at], &end);
    }
    check->state->scratch->failed |= valid.failed;
    cdns_list_free(&valid);
    check->desired = result;
    return result;
}
