#include "sync/call_order.h"

#include "base/text.h"
#include "sync/write_queue.h"

static bool writes(const cdns_cycle *cycle)
{
    return cycle->kind == CDNS_CYCLE_ONE_SOURCE || cycle->kind == CDNS_CYCLE_WHOLE;
}

/* A one-source sync does not follow a whole sync. It takes its names out of that one instead. */
static bool must_follow(const cdns_cycle *cycle, const cdns_cycle *earlier)
{
    if (cycle->kind == CDNS_CYCLE_EXCLUSIVE || earlier->kind == CDNS_CYCLE_EXCLUSIVE)
        return true;
    return writes(cycle) && writes(earlier) &&
           (cycle->kind == CDNS_CYCLE_WHOLE || (cycle->declares_zones && earlier->declares_zones) ||
            cdns_equal(cycle->request.source, earlier->request.source));
}

/* The answer to such a write can still change what a whole sync must do. */
static bool has_unclaimed_write(const clouddns_sync *sync)
{
    CDNS_EACH (const cdns_zone_cache, zone, &sync->zones)
        CDNS_EACH (const cdns_submission, submission, &zone->queue.sending)
            if (!submission->owner)
                return true;
    return false;
}

static bool must_wait(const cdns_cycle *cycle)
{
    CDNS_EACH (const cdns_cycle, other, &cycle->sync->cycles)
        if (other->arrival < cycle->arrival && must_follow(cycle, other))
            return true;
    return cycle->kind == CDNS_CYCLE_WHOLE && !cycle->loop && has_unclaimed_write(cycle->sync);
}

clouddns_status cdns_wait_for_earlier_calls(cdns_cycle *cycle, clouddns_error **err)
{
    while (must_wait(cycle))
        CDNS_TRY(cdns_cycle_wait(cycle, err));
    return CLOUDDNS_OK;
}

bool cdns_has_newer_input(const cdns_cycle *cycle, const char *name)
{
    if (cycle->newer_sources.count == 0)
        return false;
    const clouddns_endpoint *endpoint = cdns_table_get(&cycle->request.endpoints->names, name);
    while (endpoint && !cdns_table_get(&cycle->newer_sources, endpoint->options->source_tag))
        endpoint = endpoint->next;
    return endpoint || cdns_table_get(&cycle->newer_names, name);
}

static bool overtake(const cdns_cycle *cycle, cdns_cycle *whole)
{
    char tag[CDNS_TAG_SIZE];
    cdns_source_tag(cycle->request.source, tag);
    bool noted = cdns_table_intern(&whole->newer_sources, &whole->arena, tag);
    for (size_t i = 0; noted && i < cycle->plan->verdict_count; i++)
        noted =
            cdns_table_intern(&whole->newer_names, &whole->arena, cycle->plan->verdicts[i].name);
    return noted;
}

static bool concerns(const cdns_cycle *cycle, const cdns_table *names,
                     const cdns_submission *submission)
{
    const cdns_cycle *owner = submission->owner;
    for (size_t i = 0; i < submission->count; i++) {
        const cdns_name_change *name_change = submission->name_changes[i];
        if (cdns_table_get(names, name_change->name) ||
            cdns_equal(name_change->source, cycle->request.source) ||
            (owner && cdns_has_newer_input(owner, name_change->name)))
            return true;
    }
    return false;
}

/* A whole sync's write is taken back if the provider does not have it yet. */
static bool is_queued_by_others(const cdns_cycle *cycle, const cdns_table *names,
                                cdns_zone_cache *zone)
{
    bool found = false;
    const cdns_list *const lists[] = {&zone->queue.sending, &zone->queue.waiting};
    for (size_t i = 0; i < CDNS_COUNT(lists); i++) {
        for (size_t at = lists[i]->count; at-- > 0;) {
            cdns_submission *submission = lists[i]->items[at];
            if ((submission->owner && submission->owner->kind != CDNS_CYCLE_WHOLE) ||
                !concerns(cycle, names, submission))
                continue;
            cdns_submission_recall(cycle, submission);
            found |= submission->stage == CDNS_SUBMISSION_SENDING;
        }
    }
    return found;
}

static bool is_written_by_others(const cdns_cycle *cycle, const cdns_table *names)
{
    bool found = false;
    CDNS_EACH (cdns_zone_cache, zone, &cycle->sync->zones)
        found |= is_queued_by_others(cycle, names, zone);
    CDNS_EACH (const cdns_cycle, other, &cycle->sync->cycles)
        for (size_t i = 0; other != cycle && i < other->claimed_names.count; i++)
            found = found || cdns_table_get(names, other->claimed_names.items[i]);
    return found;
}

/* Otherwise many calls could each stay within the limit on removals, and pass it together. */
static void announce_removals(cdns_cycle *cycle)
{
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        const cdns_removal_count *count = &cycle->plan->removal_counts[zone->position];
        if (!zone->cache || cycle->request.allows_mass_delete)
            continue;
        uint64_t removals = count->held ? 0 : count->old_removals;
        zone->cache->planned_removals += removals - zone->own_removals;
        zone->own_removals = removals;
    }
}

static clouddns_status wait_for_names(cdns_cycle *cycle, bool *waited, clouddns_error **err)
{
    cdns_table names = {0};
    bool noted = true;
    for (size_t i = 0; i < cycle->plan->verdict_count; i++)
        noted &= cdns_table_put(&names, &cycle->plan->verdicts[i]);
    CDNS_EACH (cdns_cycle, other, &cycle->sync->cycles)
        if (other->kind == CDNS_CYCLE_WHOLE && other->arrival < cycle->arrival)
            noted &= overtake(cycle, other);
    clouddns_status status = noted ? CLOUDDNS_OK : cdns_no_memory(err);
    while (!status && is_written_by_others(cycle, &names)) {
        *waited = true;
        status = cdns_cycle_wait(cycle, err);
    }
    cdns_table_free(&names);
    return status;
}

clouddns_status cdns_claim_names(cdns_cycle *cycle, bool *outdated, clouddns_error **err)
{
    *outdated = false;
    bool one_source = cycle->kind == CDNS_CYCLE_ONE_SOURCE;
    cdns_list_truncate(&cycle->claimed_names, 0);
    if (one_source && cycle->sync->cycles.count > 1)
        CDNS_TRY(wait_for_names(cycle, outdated, err));
    if (*outdated)
        return CLOUDDNS_OK;
    /* Also those that need no write now, because a write to another zone can make them stale. */
    for (size_t i = 0;
         one_source && cycle->plan->name_changes.count && i < cycle->plan->verdict_count; i++)
        CDNS_TRY(cdns_list_add(&cycle->claimed_names, cycle->plan->verdicts[i].name, err));
    announce_removals(cycle);
    return CLOUDDNS_OK;
}

void cdns_end_writing(cdns_cycle *cycle)
{
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        if (zone->cache)
            zone->cache->planned_removals -= zone->own_removals;
        zone->own_removals = 0;
    }
    cdns_list_free(&cycle->claimed_names);
    cdns_table_free(&cycle->newer_sources);
    cdns_table_free(&cycle->newer_names);
    cycle->sync->queued_names -= cycle->queued;
    cycle->queued = 0;
    cycle->declares_zones = false;
    cycle->kind = cycle->kind == CDNS_CYCLE_TASK ? CDNS_CYCLE_TASK : CDNS_CYCLE_READS;
    cdns_lock_notify(&cycle->sync->lock);
}
