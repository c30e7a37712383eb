#include "sync/write_queue.h"

#include <stdlib.h>

#include "plan/batching.h"
#include "sync/backlog.h"
#include "sync/send_batch.h"
#include "sync/stepwise.h"
#include "sync/workers.h"
#include "sync/write_results.h"
#include "sync/zone_lock.h"

/* What became of one batch. */
typedef struct {
    clouddns_batch batch;
    clouddns_status status;
    clouddns_error *cause;
    bool interrupted;        /* by its sender or by a recall, and not by the provider */
    bool recalled;           /* by a recall, which ends the batch but not its sender's call */
    cdns_name_result *names; /* without atomic batches: one for each name change; else NULL */
} outcome;

bool cdns_write_is_unsure(clouddns_status status)
{
    return cdns_status_is_fatal(status) || status == CLOUDDNS_ERR_UNKNOWN ||
           status == CLOUDDNS_ERR_PROTOCOL;
}

cdns_submission *cdns_submit(cdns_cycle *cycle, const cdns_zone_state *zone,
                             cdns_name_change *const *name_changes, size_t count)
{
    cdns_submission *added =
        calloc(1, sizeof *added + count * (sizeof *name_changes + sizeof(bool)));
    if (!added || !cdns_list_push(&zone->cache->queue.waiting, added)) {
        free(added);
        return NULL;
    }
    *added = (cdns_submission){cycle,          cdns_plan_retain(cycle->plan),
                               zone->zone,     zone->cache,
                               .count = count, .blamed = (bool *)(added->name_changes + count)};
    memcpy(added->name_changes, name_changes, count * sizeof *name_changes);
    return added;
}

static void free_submission(cdns_submission *submission)
{
    cdns_list_remove(&submission->cache->queue.waiting, submission);
    CDNS_EACH (cdns_submission, part, &submission->parts) {
        clouddns_error_free(part->cause);
        free(part->token);
    }
    cdns_list_free(&submission->parts);
    cdns_arena_free(&submission->arena);
    cdns_list_free(&submission->changes);
    clouddns_plan_free(submission->plan);
    clouddns_error_free(submission->cause);
    free(submission->token);
    free(submission);
}

void cdns_submission_recall(const cdns_cycle *cycle, cdns_submission *submission)
{
    cdns_write_queue *queue = &submission->cache->queue;
    submission->recall = true;
    if (submission->stage == CDNS_SUBMISSION_SENDING) {
        clouddns_context_stop(queue->batch);
    } else if (submission->stage == CDNS_SUBMISSION_WAITING) {
        submission->stage = CDNS_SUBMISSION_RECALLED;
        cdns_list_remove(&queue->waiting, submission);
        cdns_lock_notify(&cycle->sync->lock);
    }
}

void cdns_submission_release(cdns_submission *submission, bool cancel)
{
    if (submission->stage != CDNS_SUBMISSION_SENDING) {
        free_submission(submission);
        return;
    }
    const cdns_write_queue *queue = &submission->cache->queue;
    cdns_submission_recall(submission->owner, submission);
    submission->owner = NULL;
    CDNS_EACH (const cdns_submission, other, &queue->sending)
        cancel &= !other->owner;
    if (cancel)
        clouddns_context_cancel(queue->batch);
}

static bool is_bulk(const cdns_submission *submission)
{
    return submission->owner->kind != CDNS_CYCLE_ONE_SOURCE;
}

static bool has_waited_call(const cdns_write_queue *queue)
{
    CDNS_EACH (const cdns_submission, each, &queue->waiting)
        if (each->has_waited && !is_bulk(each))
            return true;
    return false;
}

/* One-source syncs go ahead of whole syncs, but not twice in a row. Returns false if memory ran
 * out before anything was chosen. */
static bool choose_submissions(cdns_write_queue *queue, const cdns_capabilities *limits)
{
    cdns_batch_size size = {0};
    const cdns_submission *first = NULL;
    /* Otherwise the thread that sent the last batch would often be in two in a row. */
    bool only_waited = has_waited_call(queue);
    for (int turn = 0; turn < 2; turn++) {
        CDNS_EACH (cdns_submission, next, &queue->waiting) {
            if ((is_bulk(next) == queue->bulk_was_passed) == turn ||
                (first && next->group != first->group) ||
                (only_waited && !next->has_waited && !is_bulk(next)))
                continue;
            bool fits =
                cdns_batch_size_add(&size, next->name_changes, next->count, limits) == next->count;
            if ((first && (!fits || first->name_changes[0]->steps)) ||
                !cdns_list_push(&queue->sending, next))
                break;
            next->stage = CDNS_SUBMISSION_SENDING;
            first = first ? first : next;
        }
    }
    size_t kept = 0;
    queue->bulk_was_passed = false;
    CDNS_EACH (cdns_submission, next, &queue->waiting) {
        if (next->stage == CDNS_SUBMISSION_WAITING) {
            queue->waiting.items[kept++] = next;
            queue->bulk_was_passed |= is_bulk(next);
        }
    }
    cdns_list_truncate(&queue->waiting, kept);
    return first != NULL;
}

static bool names_any(const cdns_table *names, const cdns_name_change *name_change)
{
    const clouddns_record *const *const sides[] = {name_change->deletes, name_change->creates};
    for (size_t i = 0; i < CDNS_COUNT(sides); i++)
        for (const clouddns_record *const *record = sides[i]; *record; record++)
            if (cdns_table_get(names, (*record)->name))
                return true;
    return false;
}

/* Returns whether the provider named one of its changes. */
static bool find_blamed(cdns_submission *submission, const clouddns_batch *batch)
{
    bool any = false;
    for (size_t i = 0; i < submission->count; i++)
        any |= submission->blamed[i] = names_any(&batch->blamed, submission->name_changes[i]);
    return any;
}

/* The calls in a refused batch are parted first, so that one call's bad name costs no other call
 * anything but time. A blamed call goes alone. Without blame they go in two halves. */
static void part_calls(cdns_write_queue *queue, const clouddns_batch *batch)
{
    unsigned first_half = ++queue->groups;
    unsigned second_half = ++queue->groups;
    bool any_blamed = false;
    CDNS_EACH (cdns_submission, submission, &queue->sending)
        any_blamed |= find_blamed(submission, batch);
    CDNS_EACH (cdns_submission, submission, &queue->sending)
        submission->group = find_blamed(submission, batch) ? ++queue->groups
                            : any_blamed || 2 * submission_at < queue->sending.count ? first_half
                                                                                     : second_half;
}

/* Returns whether the batch is to be sent again later. */
static bool wait_if_busy(cdns_write_queue *queue, const clouddns_batch *batch)
{
    uint64_t now = cdns_now();
    if (!batch->zone_is_busy ||
        (queue->busy_since && now - queue->busy_since >= CDNS_BUSY_ZONE_LIMIT_MS)) {
        queue->busy_since = 0;
        return false;
    }
    if (!queue->busy_since) {
        queue->busy_since = now;
        queue->busy_backoff = (cdns_backoff){.longest_ms = CDNS_BUSY_ZONE_DELAY_MS};
    }
    uint64_t delay;
    (void)cdns_backoff_next(&queue->busy_backoff, &delay);
    queue->not_before = cdns_time_after(delay);
    return true;
}

static bool was_interrupted_by_others(const cdns_cycle *cycle, const cdns_submission *submission,
                                      const outcome *result)
{
    return result->interrupted && (submission->owner != cycle || result->recalled);
}

static void answer(const cdns_cycle *cycle, cdns_submission *submission, const outcome *result)
{
    clouddns_status status = result->status;
    const char *token = status ? NULL : result->batch.token;
    submission->cut_off = was_interrupted_by_others(cycle, submission, result);
    submission->stage = CDNS_SUBMISSION_ANSWERED;
    submission->sent = result->batch.sent;
    submission->token = token ? strdup(token) : NULL;
    (void)find_blamed(submission, &result->batch);
    bool noted = !token || submission->token;
    if (!status)
        noted &= cdns_note_applied(cycle->sync, submission);
    else if (cdns_write_is_unsure(status) && result->batch.sent)
        noted &= cdns_note_unknown(cycle->sync, submission);
    /* The write is what it is. Only the snapshot can no longer be trusted. */
    submission->cache->must_forget |= !noted;
    submission->status = submission->cut_off ? CLOUDDNS_ERR_UNKNOWN : status;
    if (status)
        (void)clouddns_error_set(&submission->cause, submission->status,
                                 clouddns_error_message(result->cause));
}

static void answer_part(const cdns_cycle *cycle, cdns_submission *part, const outcome *result,
                        const cdns_name_result *name)
{
    outcome alone = {{.token = name->token, .sent = name->sent},
                     name->status,
                     .interrupted = result->interrupted && name->status == result->status,
                     .recalled = result->recalled};
    if (alone.interrupted && !name->sent) {
        part->stage = CDNS_SUBMISSION_RECALLED;
        return;
    }
    if (name->status)
        (void)clouddns_error_set(&alone.cause, name->status, name->cause);
    answer(cycle, part, &alone);
    clouddns_error_free(alone.cause);
    if (name->status && name->sent)
        part->cache->must_forget |= !cdns_invalidate_names(part->cache, part->name_changes[0]);
}

/* False if memory ran out. */
static bool answer_each_name(const cdns_cycle *cycle, cdns_submission *submission,
                             const outcome *result, const cdns_name_result *names)
{
    submission->stage = CDNS_SUBMISSION_ANSWERED;
    for (size_t i = 0; i < submission->count; i++) {
        cdns_submission *part = cdns_arena_alloc(
            &submission->arena, sizeof *part + sizeof *part->name_changes + sizeof(bool));
        if (!cdns_list_push(&submission->parts, part))
            return false;
        *part = (cdns_submission){submission->owner, submission->plan,
                                  submission->zone,  submission->cache,
                                  .count = 1,        .blamed = (bool *)(part->name_changes + 1)};
        part->name_changes[0] = submission->name_changes[i];
        answer_part(cycle, part, result, &names[i]);
        for (size_t k = submission->changes.count; names[i].status && k-- > 0;) {
            const clouddns_change *change = submission->changes.items[k];
            if (change->name_change == part->name_changes[0])
                cdns_list_remove(&submission->changes, change);
        }
    }
    return true;
}

/* Puts submissions back at the front, in their order. */
static void queue_again(cdns_write_queue *queue, cdns_submission *submission, size_t position)
{
    cdns_list *waiting = &queue->waiting;
    if (submission->recall || !cdns_list_push(waiting, submission)) {
        submission->stage = CDNS_SUBMISSION_RECALLED;
        return;
    }
    position = position < waiting->count ? position : waiting->count - 1;
    memmove(waiting->items + position + 1, waiting->items + position,
            (waiting->count - 1 - position) * sizeof *waiting->items);
    waiting->items[position] = submission;
    submission->stage = CDNS_SUBMISSION_WAITING;
}

bool cdns_write_is_refused(clouddns_status status)
{
    return status == CLOUDDNS_ERR_STALE || status == CLOUDDNS_ERR_REJECTED ||
           status == CLOUDDNS_ERR_DENIED;
}

static void hand_out(cdns_cycle *cycle, cdns_zone_cache *zone, const outcome *result)
{
    cdns_write_queue *queue = &zone->queue;
    bool parted = cdns_write_is_refused(result->status) && queue->sending.count > 1;
    bool again = wait_if_busy(queue, &result->batch) || parted;
    if (parted)
        part_calls(queue, &result->batch);
    size_t queued = 0;
    size_t position = 0;
    CDNS_EACH (cdns_submission, submission, &queue->sending) {
        if (again || (was_interrupted_by_others(cycle, submission, result) && !result->batch.sent))
            queue_again(queue, submission, queued);
        else if (!result->names)
            answer(cycle, submission, result);
        else if (!answer_each_name(cycle, submission, result, result->names + position))
            submission->status = cdns_no_memory(&submission->cause);
        zone->must_forget |= submission->parts.failed;
        position += submission->count;
        queued += submission->stage == CDNS_SUBMISSION_WAITING;
        if (submission->owner)
            continue;
        if (submission->stage == CDNS_SUBMISSION_ANSWERED && !submission->status)
            cdns_backlog_add_applied(cycle->sync, &submission->changes);
        cycle->sync->background_events++;
        free_submission(submission);
    }
    cdns_list_truncate(&queue->sending, 0);
    CDNS_EACH (cdns_submission, submission, &queue->waiting)
        submission->has_waited = true;
}

static void send_chosen(cdns_cycle *cycle, cdns_zone_cache *zone, outcome *result)
{
    cdns_list name_changes = {0};
    CDNS_EACH (const cdns_submission, submission, &zone->queue.sending)
        for (size_t i = 0; i < submission->count; i++)
            cdns_list_push(&name_changes, submission->name_changes[i]);
    clouddns_context context;
    cdns_context_child(&context, cycle->context);
    zone->queue.batch = &context;
    cdns_cycle_unlock(cycle);
    clouddns_status status = result->status =
        zone->provider->capabilities.atomic
            ? cdns_send_name_changes(zone->provider, &context, &name_changes, &result->batch,
                                     &result->cause)
            : cdns_send_stepwise(zone->provider, &context, &cycle->sync->config, &name_changes,
                                 &result->batch, &result->names, &result->cause);
    if (status)
        cdns_log(cycle->context, CLOUDDNS_LEVEL_DEBUG, "a write of %zu names to %s: %s",
                 name_changes.count, zone->name, clouddns_error_message(result->cause));
    result->interrupted =
        cdns_status_is_fatal(status)
            ? cycle->kind != CDNS_CYCLE_TASK || clouddns_context_check(&context, NULL)
            : status == CLOUDDNS_ERR_RETRY && clouddns_context_check(&context, NULL);
    result->recalled = result->interrupted && context.stopping &&
                       (status == CLOUDDNS_ERR_CANCELLED || status == CLOUDDNS_ERR_RETRY) &&
                       clouddns_context_check(cycle->context, NULL) != CLOUDDNS_ERR_CANCELLED;
    cdns_cycle_relock(cycle);
    zone->queue.batch = NULL;
    cdns_list_free(&name_changes);
    if (!status || cdns_write_is_refused(status))
        cdns_zone_note_answer(cycle, zone, NULL);
    else if (!result->interrupted && !result->batch.zone_is_busy && !cdns_write_is_unsure(status) &&
             !cdns_ends_cycle(cycle, status))
        cdns_zone_note_answer(cycle, zone, result->cause);
    if (!status && result->batch.token && zone->log.position)
        zone->must_forget |=
            !cdns_table_intern(&zone->log.own_tokens, &zone->log.arena, result->batch.token);
}

static bool is_due(const cdns_zone_cache *zone)
{
    return zone->queue.waiting.count && cdns_now() >= zone->queue.not_before;
}

static clouddns_status send_next_batch(cdns_cycle *cycle, cdns_zone_cache *zone, bool *sent,
                                       clouddns_error **err)
{
    if (!is_due(zone) || !cdns_zone_try_lock(zone, true))
        return CLOUDDNS_OK;
    *sent = true;
    outcome result = {{zone->zone}};
    if (choose_submissions(&zone->queue, &zone->provider->capabilities)) {
        send_chosen(cycle, zone, &result);
        hand_out(cycle, zone, &result);
    } else {
        result.status = cdns_no_memory(&result.cause);
    }
    cdns_zone_unlock(cycle, zone);
    cdns_batch_clear(&result.batch);
    bool ends = cdns_status_is_fatal(result.status) && !result.recalled;
    return cdns_error_pass(err, ends ? result.status : CLOUDDNS_OK, result.cause);
}

static clouddns_status send_as_task(cdns_task *task, clouddns_error **err)
{
    bool sent = false;
    task->zone->cache->queue.has_task = false;
    return send_next_batch(&task->cycle, task->zone->cache, &sent, err);
}

static void fail_waiting(const cdns_cycle *cycle, cdns_zone_cache *zone, const char *cause)
{
    outcome result = {.status = CLOUDDNS_ERR_RETRY};
    if (!cdns_write_is_unsure(zone->backoff.status) && !cdns_write_is_refused(zone->backoff.status))
        result.status = zone->backoff.status;
    (void)clouddns_error_set(&result.cause, result.status, cause);
    CDNS_EACH (cdns_submission, submission, &zone->queue.waiting)
        if (submission->owner == cycle)
            answer(cycle, submission, &result);
    for (size_t i = zone->queue.waiting.count; i-- > 0;) {
        const cdns_submission *submission = zone->queue.waiting.items[i];
        if (submission->owner == cycle)
            cdns_list_remove(&zone->queue.waiting, submission);
    }
    clouddns_error_free(result.cause);
}

clouddns_status cdns_queue_advance(cdns_cycle *cycle, const cdns_zone_state *zone, bool *sent,
                                   clouddns_error **err)
{
    cdns_zone_cache *cache = zone->cache;
    const char *cause = cdns_zone_backoff_cause(cycle, cache);
    if (cause) {
        fail_waiting(cycle, cache, cause);
        return CLOUDDNS_OK;
    }
    if (!cdns_workers_serve(cycle, cache->provider))
        return send_next_batch(cycle, cache, sent, err);
    if (cache->queue.has_task || !is_due(cache) || !cdns_zone_is_free(cache, true))
        return CLOUDDNS_OK;
    cdns_task *task;
    CDNS_TRY(cdns_task_start(cycle, zone, CDNS_TASK_WRITE, send_as_task, &task, err));
    cache->queue.has_task = true;
    cdns_task_release(task, false);
    return CLOUDDNS_OK;
}

clouddns_status cdns_queue_write(cdns_cycle *cycle, const cdns_zone_state *zone,
                                 cdns_name_change *name_change, clouddns_error **err)
{
    cdns_submission *submission = cdns_submit(cycle, zone, &name_change, 1);
    if (!submission)
        return cdns_no_memory(err);
    clouddns_status status = CLOUDDNS_OK;
    while (!status && submission->stage < CDNS_SUBMISSION_ANSWERED) {
        bool sent = false;
        status = cdns_queue_advance(cycle, zone, &sent, err);
        if (!status && !sent && submission->stage < CDNS_SUBMISSION_ANSWERED)
            status = cdns_cycle_wait(cycle, err);
    }
    const cdns_submission *result =
        submission->parts.count ? submission->parts.items[0] : submission;
    cycle->wrote |= result->sent || result->stage == CDNS_SUBMISSION_SENDING;
    if (!status && result->stage == CDNS_SUBMISSION_RECALLED)
        status = cdns_fail(err, CLOUDDNS_ERR_STALE, "the write was taken back");
    else if (!status && result->status)
        status = clouddns_error_set(err, result->status, clouddns_error_message(result->cause));
    cdns_submission_release(submission, true);
    return status;
}
