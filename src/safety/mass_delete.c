#include "safety/mass_delete.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/digest.h"
#include "base/text.h"

/* The scope of a hold that was begun on incomplete input, which tells nothing about the filters. */
#define ANY_SCOPE "any"

/* The numbers that the limit is applied to, for one zone or for all. */
typedef struct {
    uint64_t owned;
    uint64_t young; /* of those, created within the window */
    uint64_t recent_removals;
    uint64_t removals;
    uint64_t old_removals;
    uint64_t remaining; /* at most this many names are still to be removed */
    uint64_t unjudged;  /* the names that are kept only because the input is incomplete, at most */
    bool remaining_is_known;
} tally;

typedef struct {
    const cdns_removal_check *check;
    const cdns_delete_limit *limit;
    char scope[CDNS_HOLD_SCOPE_LENGTH + 1];
    tally all;
    bool has_hold;
    cdns_hold_counts all_before; /* the strictest that a stored hold has */
    uint64_t unseen; /* of its names, those in zones that are missing now, or that look empty */
    bool sees_all_zones;
    bool has_unread_zone;
} judgement;

bool cdns_delete_limit_exceeded(const cdns_delete_limit *limit, uint64_t removed, uint64_t owned)
{
    return removed > limit->count && removed * 100 > owned * limit->percent;
}

bool cdns_mass_delete_is_allowed(const cdns_scope *scope)
{
    return scope->allows_mass_delete || scope->config->delete_limit.count == UINT64_MAX;
}

const clouddns_record *cdns_hold_record(const cdns_snapshot *snapshot, const char *owner)
{
    char name[CDNS_NAME_SIZE];
    cdns_hold_name(owner, snapshot->zone, name);
    return cdns_node_set(cdns_snapshot_find(snapshot, name), CDNS_TXT, NULL);
}

/* Two clusters with one owner id share the record, and each has a value of its own. */
static bool find_hold(const cdns_scope *scope, const cdns_zone_state *zone, cdns_hold *out)
{
    const clouddns_record *record =
        cdns_zone_is_usable(zone) ? cdns_hold_record(zone->snapshot, scope->config->owner) : NULL;
    if (!record)
        return false;
    CDNS_EACH_PACKED (text, cdns_record_targets(record))
        if (cdns_hold_parse(text, scope->config->owner, out) &&
            !cdns_scope_is_other_cluster(scope, out->cluster))
            return true;
    return false;
}

/* A run with other filters may not see the held names. The order of the filters does not matter. */
static void digest_scope(const cdns_scope *scope, char out[CDNS_HOLD_SCOPE_LENGTH + 1])
{
    const cdns_config *config = scope->config;
    const cdns_list *const lists[] = {&config->zones, &config->zone_tags, &config->domains,
                                      &config->excluded_domains, &scope->endpoints->kinds};
    uint64_t sum = (uint64_t)config->zone_type << 8 | config->policy;
    sum += (uint64_t)config->registry << 16 | (uint64_t)config->unmanaged_types << 32;
    sum += config->filter_digest;
    for (size_t i = 0; i < CDNS_COUNT(lists); i++)
        CDNS_EACH (const char, item, lists[i])
            sum += cdns_digest_number(item, i);
    char digits[24];
    cdns_digest(digits, (size_t)snprintf(digits, sizeof digits, "%" PRIu64, sum),
                CDNS_HOLD_SCOPE_LENGTH, out);
}

static uint64_t minus(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static bool has_same_scope(const judgement *work, const cdns_hold *hold)
{
    return !hold || cdns_equal(hold->scope, work->scope) || cdns_equal(hold->scope, ANY_SCOPE);
}

/* Names that a filter or an unusable endpoint keeps today may be removed by the next run. */
static uint64_t count_remaining(const judgement *work, const cdns_removal_count *count,
                                const cdns_hold *hold)
{
    uint64_t kept = minus(count->unwanted, count->other_cluster);
    if (has_same_scope(work, hold) && work->check->scope->unnamed.count == 0)
        kept = 0;
    /* With another registry, the held names do not even count as ours. */
    if (!has_same_scope(work, hold))
        kept += minus(hold->zone.owned, count->owned);
    return (kept > count->removals ? kept : count->removals) + count->unusable;
}

static uint64_t count_unjudged(const cdns_scope *scope, const cdns_removal_count *count)
{
    bool incomplete = scope->endpoints->incomplete || scope->zones_incomplete;
    if (count->all_remaining && (incomplete || scope->unnamed.count))
        return minus(count->unwanted, count->other_cluster);
    return incomplete ? count->owned : 0;
}

static tally tally_of(const judgement *work, const cdns_zone_state *zone, const cdns_hold *hold)
{
    const cdns_scope *scope = work->check->scope;
    const cdns_removal_count *count = &work->check->counts[zone->position];
    return (tally){
        minus(count->owned, count->other_cluster + zone->others_removals + zone->uncounted_names),
        zone->young_names ? zone->young_names->count : 0,
        zone->recent_removals + zone->others_removals,
        count->removals,
        count->old_removals,
        count_remaining(work, count, hold),
        count_unjudged(scope, count),
        count->all_remaining &&
            (has_same_scope(work, hold) || scope->config->registry == CDNS_REGISTRY_CLOUDDNS)};
}

static void add_up(judgement *work)
{
    const cdns_removal_check *check = work->check;
    uint64_t seen = 0;
    work->sees_all_zones = true;
    CDNS_EACH (const cdns_zone_state, zone, &check->zones->all) {
        cdns_hold hold;
        bool stored = find_hold(check->scope, zone, &hold);
        tally one = tally_of(work, zone, stored ? &hold : NULL);
        tally *all = &work->all;
        work->sees_all_zones &= !zone->failure && has_same_scope(work, stored ? &hold : NULL);
        work->has_unread_zone |= zone->failure != NULL;
        if (!cdns_zone_is_usable(zone))
            continue;
        *all = (tally){all->owned + one.owned,
                       all->young + one.young,
                       all->recent_removals + one.recent_removals,
                       all->removals + one.removals,
                       all->old_removals + one.old_removals,
                       all->remaining + one.remaining,
                       all->unjudged + one.unjudged};
        if (stored && (!work->has_hold || hold.all.owned < work->all_before.owned))
            work->all_before.owned = hold.all.owned;
        if (stored && hold.all.removed > work->all_before.removed)
            work->all_before.removed = hold.all.removed;
        work->has_hold |= stored;
        seen += stored ? hold.zone.owned : one.owned;
    }
    work->unseen = minus(work->all_before.owned, seen);
}

/* The window counts only names that are older than it, so short-lived names never fill it. */
static cdns_hold_counts window_counts(const tally *names)
{
    uint64_t young = names->recent_removals ? names->young : 0;
    return (cdns_hold_counts){minus(names->owned, young), names->recent_removals};
}

static bool exceeds(const judgement *work, uint64_t removals, cdns_hold_counts before)
{
    return removals && cdns_delete_limit_exceeded(work->limit, removals + before.removed,
                                                  before.owned + before.removed);
}

static bool is_too_much(const judgement *work, const tally *names)
{
    /* A one-source sync is not held for its own size. */
    if (work->check->scope->source)
        return exceeds(work, names->old_removals > 0, window_counts(names));
    return exceeds(work, names->removals, (cdns_hold_counts){names->owned}) ||
           exceeds(work, names->old_removals, window_counts(names));
}

/* A zone that cannot be read may be about to lose as many names again. */
static bool may_be_half_of_too_much(const judgement *work)
{
    uint64_t owned = work->has_hold ? work->all_before.owned : work->all.owned;
    return work->has_unread_zone && !work->check->scope->source &&
           cdns_delete_limit_exceeded(work->limit, 2 * work->all.removals, 2 * owned);
}

static bool total_is_held(const judgement *work)
{
    return is_too_much(work, &work->all) || may_be_half_of_too_much(work) ||
           (work->has_hold && exceeds(work, work->all.remaining, work->all_before));
}

/* A zone that is missing from one listing may have held removals too. */
static bool unseen_names_keep_hold(const judgement *work)
{
    return work->unseen && exceeds(work, work->all.remaining + work->unseen, work->all_before);
}

/* Whether this run shows that the removals which remain are within the limit. */
static bool may_end(const judgement *work, const tally *names, const cdns_hold *hold)
{
    const cdns_scope *scope = work->check->scope;
    bool allowed = cdns_mass_delete_is_allowed(scope);
    if (scope->endpoints->incomplete || scope->zones_incomplete)
        return false;
    if (scope->source)
        return *hold->source &&
               (allowed || (cdns_equal(hold->source, scope->source_tag) && !names->removals));
    /* An early hold may be the only one that knows the counts over all zones. */
    if (allowed || (names->remaining_is_known && names->remaining == 0))
        return allowed || !cdns_equal(hold->scope, ANY_SCOPE) || !work->has_unread_zone;
    bool one_zone = hold->all.owned <= hold->zone.owned;
    return names->remaining_is_known &&
           (one_zone || (work->sees_all_zones && !unseen_names_keep_hold(work))) &&
           !exceeds(work, names->remaining, hold->zone) && !total_is_held(work) &&
           !is_too_much(work, names);
}

static void begin_hold(const judgement *work, const tally *names, cdns_removal_count *count)
{
    const cdns_scope *scope = work->check->scope;
    cdns_hold *hold = &count->hold;
    *hold = (cdns_hold){window_counts(names),
                        work->has_hold ? work->all_before : window_counts(&work->all)};
    memcpy(hold->scope, work->scope, sizeof hold->scope);
    memcpy(hold->cluster, scope->cluster, sizeof hold->cluster);
    memcpy(hold->source, scope->source_tag, sizeof hold->source);
    count->action = CDNS_HOLD_BEGIN;
}

static void add_recent_removals(cdns_buf *text, cdns_hold_counts counts)
{
    if (counts.removed)
        cdns_buf_printf(text, ", after %" PRIu64 " removed lately", counts.removed);
}

static void report(const judgement *work, const cdns_zone_state *zone, const tally *names,
                   const cdns_removal_count *count, cdns_problems *problems)
{
    const char *owner = work->check->scope->config->owner;
    cdns_buf text = {0};
    cdns_buf_printf(&text,
                    "%" PRIu64 " of the %" PRIu64 " names that %s owns in %s would be removed",
                    names->removals, names->owned, owner, zone->name);
    add_recent_removals(&text, count->hold.zone);
    if (work->all.owned > names->owned || work->all.recent_removals > names->recent_removals) {
        cdns_buf_printf(&text, " (%" PRIu64 " of %" PRIu64 " in all zones", work->all.removals,
                        work->all.owned);
        add_recent_removals(&text, count->hold.all);
        cdns_buf_add_char(&text, ')');
    }
    cdns_buf_add(&text,
                 work->has_unread_zone ? ", and perhaps more in a zone that cannot be read" : "");
    cdns_buf_add(&text, ", so none is.");
    if (count->action != CDNS_HOLD_BEGIN)
        cdns_buf_printf(&text, " The hold began at %" PRIu64 " names.", count->hold.zone.owned);
    if (count->action != CDNS_HOLD_BEGIN && names->owned > count->hold.zone.owned)
        cdns_buf_add(&text, " Removing the names created since then counts too, even if the input "
                            "is correct again.");
    if (work->sees_all_zones && unseen_names_keep_hold(work))
        cdns_buf_printf(&text,
                        " %" PRIu64
                        " names that it owned in other zones then are not there now. They count as "
                        "removals, because a zone may be missing from the listing.",
                        work->unseen);
    if (work->check->owner_clash)
        cdns_buf_printf(&text,
                        " Another cluster uses the owner id %s too. Give each cluster its own id, "
                        "and check the input",
                        owner);
    else
        cdns_buf_add(&text,
                     " Check the input. The hold ends when few enough removals remain. If they are "
                     "meant, sync once with `allow_mass_delete`, or raise `max_delete`");
    problems->list.failed |= text.failed;
    cdns_problems_add(problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_MASS_DELETE, zone->name, NULL,
                      "%s", cdns_buf_text(&text));
    cdns_buf_free(&text);
}

/* Another process may have begun a hold, and created names, since the zone was cached. */
static void ask_for_hold_record(const judgement *work, const cdns_zone_state *zone,
                                const tally *names)
{
    const cdns_removal_check *check = work->check;
    char name[CDNS_NAME_SIZE];
    cdns_hold_name(check->scope->config->owner, zone->name, name);
    const cdns_node *node = cdns_snapshot_find(zone->snapshot, name);
    bool many = names->removals && work->all.removals > work->limit->count && check->writing &&
                !cdns_mass_delete_is_allowed(check->scope);
    if (zone->cache && ((node && node->sets_stale) ||
                        (many && !zone->listed && !cdns_table_get(&zone->reread, name))))
        cdns_missing_add_name(check->missing, zone, name);
}

/* New names must not make a mass delete look small before the input is complete enough to judge it.
 * The first complete run ends such a hold, unless it has too many removals. */
static bool needs_early_hold(const judgement *work, const tally *names,
                             const cdns_removal_count *count)
{
    const cdns_scope *scope = work->check->scope;
    return count->additions && !scope->source && !scope->saved &&
           scope->config->policy == CDNS_POLICY_SYNC && !cdns_mass_delete_is_allowed(scope) &&
           (exceeds(work, names->unjudged, (cdns_hold_counts){names->owned}) ||
            exceeds(work, work->all.unjudged, (cdns_hold_counts){work->all.owned}));
}

static bool judge_zone(const judgement *work, const cdns_zone_state *zone, cdns_problems *problems)
{
    const cdns_scope *scope = work->check->scope;
    cdns_removal_count *count = &work->check->counts[zone->position];
    bool stored = count->had_hold = find_hold(scope, zone, &count->hold);
    tally names = tally_of(work, zone, stored ? &count->hold : NULL);
    ask_for_hold_record(work, zone, &names);
    if (stored && may_end(work, &names, &count->hold)) {
        count->action = CDNS_HOLD_END;
        return false;
    }
    if (!stored && needs_early_hold(work, &names, count)) {
        begin_hold(work, &names, count);
        memcpy(count->hold.scope, ANY_SCOPE, sizeof ANY_SCOPE);
    }
    if (!names.removals || cdns_mass_delete_is_allowed(scope))
        return false;
    count->held_by_total = total_is_held(work) && work->all.owned > names.owned;
    count->held = stored || total_is_held(work) || is_too_much(work, &names);
    if (count->held && !stored)
        begin_hold(work, &names, count);
    if (count->held)
        report(work, zone, &names, count, problems);
    return count->held;
}

bool cdns_mass_delete_check(const cdns_removal_check *check, cdns_problems *problems)
{
    judgement work = {check, &check->scope->config->delete_limit};
    digest_scope(check->scope, work.scope);
    add_up(&work);
    bool held = false;
    CDNS_EACH (const cdns_zone_state, zone, &check->zones->all)
        if (cdns_zone_is_usable(zone))
            held |= judge_zone(&work, zone, problems);
    return held;
}
