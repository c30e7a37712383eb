#include "sync/zone_round.h"

#include "sync/call_order.h"
#include "sync/write_results.h"

enum {
    /* The same writes are stale for the third time only after every name was read again. */
    STALE_TRIES = 3,
};

void cdns_writer_count_queued(const cdns_writer *writer)
{
    cdns_cycle *cycle = writer->cycle;
    size_t settled = writer->done + writer->refused.count;
    uint64_t queued = writer->total > settled ? writer->total - settled : 0;
    cycle->sync->queued_names += queued - cycle->queued;
    cycle->queued = queued;
}

static void set_aside(cdns_zone_round *round, cdns_name_change *name_change, clouddns_result result)
{
    cdns_writer *writer = round->writer;
    bool again = result == CLOUDDNS_RESULT_PLANNED || result == CLOUDDNS_RESULT_UNKNOWN;
    name_change->result = result;
    round->has_retried |= again;
    cdns_table_intern(&writer->delayed, &writer->arena, name_change->name);
    cdns_table_intern(again ? &writer->retried : &writer->refused, &writer->arena,
                      name_change->name);
}

static void set_all_aside(cdns_zone_round *round, cdns_span span, clouddns_result result)
{
    for (size_t i = 0; i < span.count; i++)
        set_aside(round, span.name_changes[i], result);
}

static void invalidate(const cdns_zone_round *round, const cdns_name_change *name_change)
{
    round->writer->arena.failed |= !cdns_invalidate_names(round->zone->cache, name_change);
}

/* Queues a copy of the list, so that the list can be used again. */
static void queue_list(cdns_zone_round *round, cdns_list *list)
{
    cdns_arena *arena = &round->writer->arena;
    cdns_name_change **copy =
        list->count ? cdns_arena_copy(arena, list->items, list->count * sizeof *copy) : NULL;
    if (copy)
        cdns_splitter_add(&round->splitter, (cdns_span){copy, list->count});
    arena->failed |= list->failed;
    cdns_list_truncate(list, 0);
}

/* The entry for these very writes, or NULL. */
static cdns_rejected_name *find_entry(const cdns_rejected_names *names,
                                      const cdns_name_change *name_change)
{
    cdns_rejected_name *entry = cdns_table_get(&names->names, name_change->name);
    return entry && entry->digest == cdns_name_change_digest(name_change) ? entry : NULL;
}

static bool goes_before(const cdns_rejected_name *a, const cdns_rejected_name *b)
{
    return !b || (!a->tries != !b->tries ? !a->tries : a->tried_at < b->tried_at);
}

/* Chooses the rejected names that get another try, each in a batch of its own. */
static void choose_retries(cdns_zone_round *round)
{
    const clouddns_sync *sync = round->writer->cycle->sync;
    cdns_rejected_names *names = &round->zone->cache->rejected;
    uint64_t now = cdns_sync_clock(sync);
    for (size_t left = cdns_rejected_names_per_call(names); left > 0; left--) {
        cdns_name_change *chosen = NULL;
        const cdns_rejected_name *best = NULL;
        CDNS_EACH (cdns_name_change, name_change, &round->rejected) {
            const cdns_rejected_name *entry = cdns_table_get(&names->names, name_change->name);
            if (cdns_rejected_name_is_due(names, entry, sync->config.interval_ms, now) &&
                goes_before(entry, best)) {
                chosen = name_change;
                best = entry;
            }
        }
        if (!chosen || !cdns_list_push(&round->retries, chosen))
            return;
        cdns_list_remove(&round->rejected, chosen);
        cdns_name_change **alone = cdns_arena_copy(&round->writer->arena, &chosen, sizeof chosen);
        cdns_splitter_add(&round->splitter, (cdns_span){alone, alone != NULL});
        names->retried_at = now;
    }
}

void cdns_zone_round_begin(cdns_zone_round *round, cdns_writer *writer, cdns_span changes)
{
    const cdns_cycle *cycle = writer->cycle;
    cdns_zone_state *zone = cdns_cycle_zone(changes.name_changes[0]->state);
    *round = (cdns_zone_round){
        writer,
        zone,
        {&writer->arena, cdns_zone_capabilities(zone), .most = zone->cache->queue.split_size}};
    zone->cache->queue.split_size = 0;
    const clouddns_provider *provider = zone->cache->provider;
    if (cycle->sync->config.wait && !writer->round && !provider->dns.wait &&
        !provider->capabilities.local)
        cdns_log(cycle->context, CLOUDDNS_LEVEL_WARNING,
                 "%s cannot tell when a change is done, so `wait` has no effect in %s",
                 provider->name, zone->name);
    bool tries_all =
        cycle->kind == CDNS_CYCLE_EXCLUSIVE || cdns_context_reads_afresh(cycle->context);
    size_t kept = 0;
    for (size_t i = 0; i < changes.count; i++) {
        cdns_name_change *name_change = changes.name_changes[i];
        cdns_rejected_name *entry =
            tries_all ? NULL : find_entry(&zone->cache->rejected, name_change);
        round->splitter.keeps_order |= name_change->has_alias;
        if (entry && cdns_list_push(&round->rejected, name_change))
            entry->seen_at = cdns_sync_clock(cycle->sync);
        else
            changes.name_changes[kept++] = name_change;
    }
    if (!writer->round)
        choose_retries(round);
    cdns_splitter_add(&round->splitter, (cdns_span){changes.name_changes, kept});
}

void cdns_writer_skip(cdns_writer *writer, cdns_span changes)
{
    set_all_aside(&(cdns_zone_round){writer}, changes, CLOUDDNS_RESULT_SKIPPED);
}

/* A name's new copy is its own write to another zone, and the delegation that leads there. */
static bool has_name_or_ancestor(const cdns_table *names, const char *name)
{
    while (name && !cdns_table_get(names, name))
        name = cdns_name_parent(name);
    return name != NULL;
}

/* Sets aside a name change that rests on a write which has not gone through. */
static bool is_held_back(cdns_zone_round *round, cdns_name_change *name_change)
{
    const cdns_writer *writer = round->writer;
    if (cdns_has_newer_input(writer->cycle, name_change->name)) {
        name_change->withdrawn = true;
        cdns_table_intern(&round->writer->refused, &round->writer->arena, name_change->name);
        return true;
    }
    bool copy_waits =
        name_change->after_copy && has_name_or_ancestor(&writer->retried, name_change->name);
    bool copy_failed =
        name_change->after_copy && has_name_or_ancestor(&writer->refused, name_change->name);
    bool may_lack_target = round->has_retried && (name_change->has_alias ||
                                                  (name_change->rank > 0 && round->alias_waits));
    round->alias_waits |= name_change->has_alias && may_lack_target;
    bool skipped = round->zone->failure ||
                   (name_change->adds_name && round->zone->takes_no_names) ||
                   (copy_failed && !copy_waits);
    if (skipped || copy_waits || may_lack_target)
        set_aside(round, name_change, skipped ? CLOUDDNS_RESULT_SKIPPED : CLOUDDNS_RESULT_PLANNED);
    return skipped || copy_waits || may_lack_target;
}

clouddns_status cdns_zone_round_submit(cdns_zone_round *round, clouddns_error **err)
{
    while (!round->submission && round->splitter.parts.count) {
        cdns_span next = cdns_splitter_next(&round->splitter);
        size_t kept = 0;
        for (size_t i = 0; i < next.count; i++)
            if (!is_held_back(round, next.name_changes[i]))
                next.name_changes[kept++] = next.name_changes[i];
        round->submitted = (cdns_span){next.name_changes, kept};
        if (kept && !(round->submission =
                          cdns_submit(round->writer->cycle, round->zone, next.name_changes, kept)))
            return cdns_no_memory(err);
    }
    return CLOUDDNS_OK;
}

static void note_success(cdns_zone_round *round)
{
    cdns_writer *writer = round->writer;
    const cdns_span sent = round->submitted;
    const char *token = round->submission->token;
    for (size_t i = 0; i < sent.count; i++)
        sent.name_changes[i]->result = CLOUDDNS_RESULT_APPLIED;
    writer->done += sent.count;
    cdns_progress(writer->cycle->context, "applying", writer->done, writer->total);
    cdns_splitter_note_success(&round->splitter, sent.count);
    if (token && writer->cycle->sync->config.wait) {
        cdns_awaited_write write = {round->zone, cdns_arena_strdup(&writer->arena, token)};
        writer->arena.failed |= !cdns_list_push(
            &writer->awaited, cdns_arena_copy(&writer->arena, &write, sizeof write));
    }
    /* The cause may be gone for the other rejected names too. */
    if (cdns_list_has(&round->retries, sent.name_changes[0])) {
        cdns_rejected_names_free(&round->zone->cache->rejected);
        queue_list(round, &round->rejected);
    }
}

static void remember_rejection(cdns_zone_round *round, cdns_name_change *name_change, bool alone)
{
    cdns_rejected_names *names = &round->zone->cache->rejected;
    const cdns_submission *answer = round->submission;
    const cdns_rejected_name *old = find_entry(names, name_change);
    uint64_t now = cdns_sync_clock(round->writer->cycle->sync);
    cdns_rejected_name entry = {name_change->name,
                                cdns_name_change_digest(name_change),
                                (old ? old->tries : 0) + alone,
                                answer->status,
                                now,
                                now};
    if (alone || !old)
        cdns_rejected_names_put(names, &entry, clouddns_error_message(answer->cause));
    /* The provider's words may have meant that the write is stale. */
    if (alone && entry.tries == 1 && entry.status != CLOUDDNS_ERR_DENIED)
        invalidate(round, name_change);
    round->writer->arena.failed |= !cdns_list_push(&round->rejected, name_change);
}

/* The zone may be full, so at first only the changes that add sets are given up. */
static void stop_splitting(cdns_zone_round *round)
{
    cdns_list left = {0};
    cdns_splitter_take_all(&round->splitter, &left);
    size_t kept = 0;
    CDNS_EACH (cdns_name_change, name_change, &left) {
        if (round->stopped_creates || cdns_name_change_grows_zone(name_change))
            remember_rejection(round, name_change, false);
        else
            left.items[kept++] = name_change;
    }
    cdns_list_truncate(&left, kept);
    queue_list(round, &left);
    cdns_list_free(&left);
    cdns_splitter_extend_budget(&round->splitter);
    round->stopped_creates = true;
}

static void note_rejection(cdns_zone_round *round)
{
    const cdns_span sent = round->submitted;
    if (sent.count == 1)
        remember_rejection(round, sent.name_changes[0], true);
    if (!cdns_splitter_note_rejection(&round->splitter, sent, round->submission->blamed,
                                      clouddns_error_message(round->submission->cause)))
        stop_splitting(round);
}

/* Counts this try, and returns whether reading the names again has stopped helping. */
static bool stays_stale(const cdns_zone_round *round)
{
    cdns_rejected_names *names = &round->zone->cache->stale;
    uint64_t now = cdns_sync_clock(round->writer->cycle->sync);
    bool stays = true;
    for (size_t i = 0; i < round->submitted.count; i++) {
        const cdns_name_change *name_change = round->submitted.name_changes[i];
        const cdns_rejected_name *old = find_entry(names, name_change);
        cdns_rejected_name entry = {name_change->name, cdns_name_change_digest(name_change),
                                    old ? old->tries + 1 : 1, .seen_at = now};
        cdns_rejected_names_put(names, &entry, "");
        stays &= entry.tries >= STALE_TRIES;
    }
    return stays;
}

/* A provider may name only the first fault, so its hint is trusted in the first try alone. */
static void note_stale(cdns_zone_round *round)
{
    const cdns_span sent = round->submitted;
    const bool *blamed = round->submission->blamed;
    cdns_zone_cache *cache = round->zone->cache;
    bool hinted = memchr(blamed, true, sent.count) != NULL;
    cdns_recent_names_note_other_writer(&cache->recent);
    for (size_t i = 0; i < sent.count; i++) {
        cdns_name_change *name_change = sent.name_changes[i];
        const cdns_rejected_name *entry = cdns_table_get(&cache->stale.names, name_change->name);
        set_aside(round, name_change, CLOUDDNS_RESULT_PLANNED);
        cdns_recent_names_add(&cache->recent, name_change->name);
        if (!hinted || blamed[i] || round->writer->round || !entry || entry->tries > 1)
            invalidate(round, name_change);
    }
}

static void note_zone_failure(cdns_zone_round *round)
{
    cdns_cycle *cycle = round->writer->cycle;
    clouddns_status status = round->submission->status;
    cycle->sync->zones_known &= status != CLOUDDNS_ERR_NOT_FOUND;
    if (!cdns_ends_cycle(cycle, status))
        cdns_cycle_fail_zone(cycle, round->zone, "write to", status,
                             clouddns_error_message(round->submission->cause));
    /* A local write can fail after it has taken effect. */
    for (size_t i = 0; status == CLOUDDNS_ERR_IO && i < round->submitted.count; i++)
        invalidate(round, round->submitted.name_changes[i]);
    set_all_aside(round, round->submitted, CLOUDDNS_RESULT_FAILED);
}

static void note_answer(cdns_zone_round *round)
{
    const cdns_submission *answer = round->submission;
    clouddns_status status = answer->status;
    round->writer->cycle->wrote |= answer->sent;
    round->writer->was_cut_off |= answer->cut_off;
    if (!status)
        note_success(round);
    else if (status == CLOUDDNS_ERR_STALE && !stays_stale(round))
        note_stale(round);
    else if (cdns_write_is_refused(status))
        note_rejection(round);
    else if (cdns_write_is_unsure(status))
        set_all_aside(round, round->submitted,
                      answer->sent ? CLOUDDNS_RESULT_UNKNOWN : CLOUDDNS_RESULT_SKIPPED);
    else
        note_zone_failure(round);
    cdns_writer_count_queued(round->writer);
}

static clouddns_status take(cdns_zone_round *round, cdns_submission *answer, cdns_span span,
                            clouddns_error **err)
{
    round->submission = answer;
    round->submitted = span;
    if (answer->stage == CDNS_SUBMISSION_RECALLED)
        cdns_splitter_add(&round->splitter, round->submitted);
    else
        note_answer(round);
    if (cdns_ends_cycle(round->writer->cycle, answer->status))
        return clouddns_error_set(err, answer->status, clouddns_error_message(answer->cause));
    return CLOUDDNS_OK;
}

clouddns_status cdns_zone_round_take_answer(cdns_zone_round *round, clouddns_error **err)
{
    cdns_submission *answer = round->submission;
    if (!answer || answer->stage < CDNS_SUBMISSION_ANSWERED)
        return CLOUDDNS_OK;
    const cdns_span all = round->submitted;
    bool by_name = answer->parts.count == answer->count;
    answer->sent |= answer->parts.failed;
    clouddns_status status = by_name ? CLOUDDNS_OK : take(round, answer, all, err);
    for (size_t i = 0; by_name && i < all.count; i++) {
        clouddns_status each =
            take(round, answer->parts.items[i], (cdns_span){all.name_changes + i, 1}, err);
        status = status ? status : each;
    }
    cdns_submission_release(answer, false);
    round->submission = NULL;
    return status;
}

bool cdns_zone_round_is_finished(const cdns_zone_round *round)
{
    return !round->submission && round->splitter.parts.count == 0;
}

static void report_rejected(cdns_zone_round *round)
{
    cdns_cycle *cycle = round->writer->cycle;
    cdns_zone_state *zone = round->zone;
    const cdns_table *entries = &zone->cache->rejected.names;
    const cdns_rejected_name *entry = NULL;
    /* One denied name beside others of ours may be all that a policy forbids. */
    bool zone_is_denied = !zone->cache->accepts_writes &&
                          (round->rejected.count > 1 || !cdns_zone_cache_is_in_use(zone->cache));
    CDNS_EACH (const cdns_name_change, name_change, &round->rejected)
        zone_is_denied = zone_is_denied && (entry = cdns_table_get(entries, name_change->name)) &&
                         entry->status == CLOUDDNS_ERR_DENIED;
    if (zone_is_denied && entry)
        cdns_cycle_fail_zone(cycle, zone, "write to", CLOUDDNS_ERR_DENIED, entry->cause);
    CDNS_EACH (cdns_name_change, name_change, &round->rejected) {
        entry = cdns_table_get(entries, name_change->name);
        /* Without an entry, another call has found that the cause is gone. */
        set_aside(round, name_change, entry ? CLOUDDNS_RESULT_FAILED : CLOUDDNS_RESULT_PLANNED);
        if (!entry || zone_is_denied)
            continue;
        cdns_problems_add(
            &cycle->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_REJECTED, name_change->name,
            name_change->source,
            entry->tries ? "%s refused the change in %s: %s"
                         : "%s refused so many changes in %s that this one was not tried alone: %s",
            zone->provider->name, zone->name, entry->cause);
        cdns_problems_set_cause(&cycle->plan->problems, entry->status);
    }
}

/* The next cycle reports these changes if they are applied. */
static void leave_in_flight(cdns_zone_round *round)
{
    cdns_table names = {0};
    for (size_t i = 0; i < round->submitted.count; i++)
        round->writer->arena.failed |= !cdns_table_put(&names, round->submitted.name_changes[i]);
    CDNS_EACH (const clouddns_change, change, &round->writer->cycle->plan->changes)
        if (cdns_table_get(&names, change->name_change->name) == change->name_change)
            round->writer->arena.failed |= !cdns_list_push(&round->submission->changes, change);
    cdns_table_free(&names);
}

void cdns_zone_round_end(cdns_zone_round *round, bool cancel)
{
    cdns_submission *submission = round->submission;
    bool in_flight = submission && submission->stage == CDNS_SUBMISSION_SENDING;
    round->writer->cycle->wrote |= in_flight;
    if (in_flight && cancel)
        set_all_aside(round, round->submitted, CLOUDDNS_RESULT_UNKNOWN);
    else if (in_flight)
        leave_in_flight(round);
    if (round->writer->stopped && !cdns_zone_round_is_finished(round)) {
        size_t next =
            submission ? round->submitted.count : cdns_splitter_next(&round->splitter).count;
        round->zone->cache->queue.split_size =
            round->splitter.splitting || round->splitter.most ? next : 0;
    }
    if (submission)
        cdns_submission_release(submission, cancel);
    round->submission = NULL;
    report_rejected(round);
    cdns_splitter_free(&round->splitter);
    cdns_list_free(&round->rejected);
    cdns_list_free(&round->retries);
}
