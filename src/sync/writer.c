#include "sync/writer.h"

#include "provider/batch.h"
#include "sync/zone_lock.h"

enum {
    /* However often the input changes, a controller's cycle gets this long to write. */
    SHORTEST_WRITING_MS = 100,
    /* It reports what it has applied after this long, or after ten times its planning. */
    REPORT_AFTER_MS = 1000,
    PLANNING_FACTOR = 10,
};

typedef struct {
    cdns_writer *writer;
    cdns_list zones; /* of cdns_zone_round: those that are not finished */
} phase;

static bool has_stuck_zone(const phase *work)
{
    CDNS_EACH (const cdns_zone_round, round, &work->zones)
        if (cdns_zone_is_silent(round->zone->cache) || round->zone->cache->queue.busy_since)
            return true;
    return false;
}

static bool should_stop(const phase *work)
{
    const cdns_writer *writer = work->writer;
    const cdns_cycle *cycle = writer->cycle;
    if (!cycle->loop)
        return false;
    uint64_t spent = cdns_now() - writer->began;
    bool has_news = writer->done || (writer->retried.count && has_stuck_zone(work));
    return cycle->events_seen != cycle->sync->background_events ||
           (cycle->interrupted && spent >= SHORTEST_WRITING_MS) ||
           (has_news && spent >= REPORT_AFTER_MS && spent >= PLANNING_FACTOR * writer->planning_ms);
}

/* Takes the answers that have come, and submits the next batches. */
static clouddns_status advance_zones(phase *work, clouddns_error **err)
{
    cdns_writer *writer = work->writer;
    CDNS_EACH (cdns_zone_round, round, &work->zones)
        CDNS_TRY(cdns_zone_round_take_answer(round, err));
    bool remains = false;
    CDNS_EACH (const cdns_zone_round, round, &work->zones)
        remains |= !cdns_zone_round_is_finished(round);
    writer->stopped = writer->stopped || (remains && should_stop(work));
    for (size_t i = 0; i < work->zones.count;) {
        cdns_zone_round *round = work->zones.items[i];
        if (!writer->stopped)
            CDNS_TRY(cdns_zone_round_submit(round, err));
        else if (round->submission)
            cdns_submission_recall(writer->cycle, round->submission);
        const cdns_submission *sent = round->submission;
        if (sent && !(writer->stopped && (sent->stage == CDNS_SUBMISSION_RECALLED ||
                                          cdns_zone_is_silent(sent->cache)))) {
            i++;
            continue;
        }
        cdns_list_remove(&work->zones, round);
        cdns_zone_round_end(round, false);
    }
    return writer->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* Without workers the zones take turns, one batch each. */
static clouddns_status send_or_wait(phase *work, clouddns_error **err)
{
    cdns_cycle *cycle = work->writer->cycle;
    bool answered = false;
    CDNS_EACH (cdns_zone_round, round, &work->zones) {
        bool sent = false;
        CDNS_TRY(cdns_queue_advance(cycle, round->zone, &sent, err));
        answered |= round->submission->stage >= CDNS_SUBMISSION_ANSWERED;
        if (sent) {
            cdns_list_remove(&work->zones, round);
            cdns_list_push(&work->zones, round);
            cdns_cycle_poll_input(cycle);
            return CLOUDDNS_OK;
        }
    }
    return answered || work->zones.count == 0 ? CLOUDDNS_OK : cdns_cycle_wait(cycle, err);
}

/* A graceful stop lets the writes in flight finish. Returns whether those were the last. */
static bool finish_after_failure(phase *work)
{
    cdns_cycle *cycle = work->writer->cycle;
    const clouddns_context *context = cycle->context;
    clouddns_context shielded;
    cdns_context_child(&shielded, context);
    shielded.shielded = true;
    cycle->context = &shielded;
    bool finished = cdns_context_was_stopped(context);
    CDNS_EACH (cdns_zone_round, round, &work->zones)
        if (round->submission)
            cdns_submission_recall(cycle, round->submission);
    CDNS_EACH (cdns_zone_round, round, &work->zones) {
        while (cdns_context_was_stopped(context) && round->submission &&
               round->submission->stage == CDNS_SUBMISSION_SENDING && !cdns_cycle_wait(cycle, NULL))
            continue;
        finished &= !cdns_zone_round_take_answer(round, NULL) && cdns_zone_round_is_finished(round);
        cdns_zone_round_end(round, true);
    }
    cycle->context = context;
    return finished;
}

static clouddns_status send_phase(cdns_writer *writer, cdns_span all, clouddns_error **err)
{
    phase work = {writer};
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_OK;
    for (size_t start = 0, end = 0; !status && start < all.count; start = end) {
        while (end < all.count && all.name_changes[end]->state == all.name_changes[start]->state)
            end++;
        cdns_span changes = {all.name_changes + start, end - start};
        /* A declared zone has no cache if it could not be created. */
        if (!all.name_changes[start]->state->cache) {
            cdns_writer_skip(writer, changes);
            continue;
        }
        cdns_zone_round *round = cdns_arena_alloc(&writer->arena, sizeof *round);
        status = cdns_list_add(&work.zones, round, &cause);
        if (!status)
            cdns_zone_round_begin(round, writer, changes);
    }
    while (!status && work.zones.count) {
        status = advance_zones(&work, &cause);
        status = status ? status : send_or_wait(&work, &cause);
    }
    if (status && finish_after_failure(&work) && status == CLOUDDNS_ERR_CANCELLED &&
        !writer->refused.count && !writer->retried.count)
        status = CLOUDDNS_OK;
    cdns_list_free(&work.zones);
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_send_round(cdns_writer *writer, size_t first, clouddns_error **err)
{
    const cdns_list *planned = &writer->cycle->plan->name_changes;
    cdns_list order = {0};
    for (size_t i = first; i < planned->count; i++)
        cdns_list_push(&order, planned->items[i]);
    cdns_list_sort(&order, cdns_name_change_compare);
    writer->total = writer->done + order.count;
    cdns_writer_count_queued(writer);
    cdns_name_change **all = (cdns_name_change **)order.items;
    size_t early = 0;
    while (early < order.count && !all[early]->after_copy)
        early++;
    clouddns_status status =
        order.failed ? cdns_no_memory(err) : send_phase(writer, (cdns_span){all, early}, err);
    if (!status && !writer->stopped && early < order.count)
        status = send_phase(writer, (cdns_span){all + early, order.count - early}, err);
    cdns_list_free(&order);
    return status;
}

clouddns_status cdns_await_writes(cdns_writer *writer, clouddns_error **err)
{
    const cdns_cycle *cycle = writer->cycle;
    clouddns_status status = CLOUDDNS_OK;
    cdns_cycle_unlock(cycle);
    for (size_t i = 0; !status && i < writer->awaited.count; i++) {
        const cdns_awaited_write *write = writer->awaited.items[i];
        cdns_progress(cycle->context, "waiting", i, writer->awaited.count);
        status = cdns_batch_wait(write->zone->provider->provider, cycle->context, write->zone->zone,
                                 write->token, err);
    }
    cdns_cycle_relock(cycle);
    return status;
}
