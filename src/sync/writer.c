#include "sync/writer.h"

#include "base/text.h"
#include "plan/batching.h"
#include "provider/batch.h"

typedef struct {
    cdns_zone_cache *zone;
    const char *token;
} awaited_write;

/* Name changes that go into one batch. */
typedef struct {
    cdns_name_change **name_changes;
    size_t count;
} span;

bool cdns_invalidate_names(const cdns_name_change *name_change)
{
    cdns_list names = {0};
    cdns_name_change_names(name_change, &names);
    bool done = !names.failed;
    CDNS_EACH (const char, name, &names)
        done = done && cdns_snapshot_invalidate(&name_change->state->cache->snapshot, name);
    cdns_list_free(&names);
    return done;
}

static void note_rewritten(cdns_snapshot *snapshot, const char *name)
{
    cdns_node *node = cdns_snapshot_find(snapshot, name);
    if (node && !cdns_name_is_reserved(name))
        node->rewritten = true;
}

static bool set_aside(cdns_writer *writer, cdns_name_change *name_change, clouddns_result result)
{
    name_change->result = result;
    bool again = result == CLOUDDNS_RESULT_PLANNED || result == CLOUDDNS_RESULT_UNKNOWN;
    return cdns_table_intern(&writer->delayed, &writer->arena, name_change->name) &&
           cdns_table_intern(again ? &writer->retried : &writer->refused, &writer->arena,
                             name_change->name);
}

static void count_in_window(const clouddns_sync *sync, const cdns_name_change *name_change)
{
    cdns_removal_window *window = &name_change->state->cache->window;
    uint64_t window_ms = sync->config.delete_window_ms;
    if (name_change->removes)
        cdns_window_add_removal(window, window_ms, cdns_now(), name_change->name);
    else if (name_change->adds_name && !name_change->adopts && sync->has_synced)
        cdns_window_add_creation(window, window_ms, cdns_now(), name_change->name);
}

static bool record_applied(const clouddns_sync *sync, cdns_name_change *name_change)
{
    cdns_zone_cache *zone = name_change->state->cache;
    cdns_snapshot *snapshot = &zone->snapshot;
    bool stored = true;
    for (const clouddns_record *const *record = name_change->deletes; *record; record++) {
        stored = stored && cdns_snapshot_remove(snapshot, *record);
        note_rewritten(snapshot, (*record)->name);
        zone->audit.expected_count -= zone->audit.expected_count > 0;
    }
    for (const clouddns_record *const *record = name_change->creates; *record; record++) {
        stored = stored && cdns_snapshot_put(snapshot, *record);
        note_rewritten(snapshot, (*record)->name);
        zone->audit.expected_count += zone->audit.expected_count > 0;
    }
    count_in_window(sync, name_change);
    note_rewritten(snapshot, name_change->name);
    return stored &&
           (!name_change->folded || cdns_snapshot_invalidate_sets(snapshot, name_change->name));
}

static bool record_success(cdns_writer *writer, span sent, const char *token)
{
    const cdns_config *config = &writer->cycle->sync->config;
    cdns_zone_cache *zone = sent.name_changes[0]->state->cache;
    bool stored = true;
    for (size_t i = 0; i < sent.count; i++) {
        sent.name_changes[i]->result = CLOUDDNS_RESULT_APPLIED;
        stored = stored && record_applied(writer->cycle->sync, sent.name_changes[i]);
    }
    writer->done += sent.count;
    cdns_progress(writer->cycle->context, "applying", writer->done, writer->total);
    if (token && zone->log.position)
        stored = stored && cdns_table_intern(&zone->log.own_tokens, &zone->log.arena, token);
    if (!token || !config->wait)
        return stored;
    awaited_write write = {zone, cdns_arena_strdup(&writer->arena, token)};
    return stored && write.token &&
           cdns_list_push(&writer->awaited, cdns_arena_copy(&writer->arena, &write, sizeof write));
}

static bool is_blamed(const clouddns_batch *batch, const cdns_name_change *name_change)
{
    const clouddns_record *const *const sides[] = {name_change->deletes, name_change->creates};
    for (size_t i = 0; i < CDNS_COUNT(sides); i++)
        for (const clouddns_record *const *record = sides[i]; *record; record++)
            if (cdns_table_get(&batch->blamed, (*record)->name))
                return true;
    return false;
}

static size_t count_blamed(const clouddns_batch *batch, span sent)
{
    size_t blamed = 0;
    for (size_t i = 0; i < sent.count; i++)
        blamed += is_blamed(batch, sent.name_changes[i]);
    return blamed;
}

/* A provider may name only the first fault, so its hint is trusted in the first round alone. */
static bool record_stale(cdns_writer *writer, span sent, const clouddns_batch *batch)
{
    bool hinted = writer->round == 0 && count_blamed(batch, sent) > 0;
    bool noted = true;
    for (size_t i = 0; noted && i < sent.count; i++) {
        cdns_name_change *name_change = sent.name_changes[i];
        noted = set_aside(writer, name_change, CLOUDDNS_RESULT_PLANNED) &&
                ((hinted && !is_blamed(batch, name_change)) || cdns_invalidate_names(name_change));
    }
    return noted;
}

/* A new marker is taken as written, so that the name is looked at again even if it is not wanted
 * by then; the name is invalidated, so nothing else relies on it. */
static bool record_unknown(cdns_writer *writer, span sent)
{
    bool noted = true;
    for (size_t i = 0; i < sent.count; i++) {
        cdns_name_change *name_change = sent.name_changes[i];
        cdns_snapshot *snapshot = &name_change->state->cache->snapshot;
        noted &= set_aside(writer, name_change, CLOUDDNS_RESULT_UNKNOWN);
        count_in_window(writer->cycle->sync, name_change);
        for (const clouddns_record *const *record = name_change->creates; *record; record++)
            if (cdns_name_is_reserved((*record)->name) &&
                !cdns_node_is_ours(cdns_snapshot_find(snapshot, name_change->name)))
                noted = noted && cdns_snapshot_put(snapshot, *record);
        noted = noted && cdns_invalidate_names(name_change);
    }
    return noted;
}

static bool record_failure(cdns_writer *writer, span sent, clouddns_result result)
{
    bool noted = true;
    for (size_t i = 0; i < sent.count; i++)
        noted &= set_aside(writer, sent.name_changes[i], result);
    return noted;
}

/* Queues the parts of a rejected batch, the last first, since the queue is a stack. */
static bool split(cdns_writer *writer, span sent, const clouddns_batch *batch, cdns_list *queue)
{
    size_t blamed = count_blamed(batch, sent);
    for (size_t end = sent.count; end > 0;) {
        size_t start = end == sent.count ? sent.count / 2 : 0;
        if (blamed > 0) {
            /* Each blamed name change goes alone, and those between them stay together and in
             * order. */
            start = end - 1;
            while (!is_blamed(batch, sent.name_changes[end - 1]) && start > 0 &&
                   !is_blamed(batch, sent.name_changes[start - 1]))
                start--;
        }
        if (!cdns_list_push(queue, cdns_arena_copy(&writer->arena,
                                                   &(span){sent.name_changes + start, end - start},
                                                   sizeof(span))))
            return false;
        end = start;
    }
    return true;
}

static bool record_rejection(cdns_writer *writer, cdns_name_change *name_change, const char *cause)
{
    cdns_problems_add(&writer->cycle->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_REJECTED,
                      name_change->name, name_change->source, "%s refused the change in %s: %s",
                      name_change->state->provider->name, name_change->state->name, cause);
    return set_aside(writer, name_change, CLOUDDNS_RESULT_FAILED) &&
           cdns_invalidate_names(name_change);
}

/* Whether a failure leaves open that the write took effect. */
static bool is_unsure(clouddns_status status)
{
    return cdns_status_is_fatal(status) || status == CLOUDDNS_ERR_UNKNOWN ||
           status == CLOUDDNS_ERR_PROTOCOL;
}

static bool record_answer(cdns_writer *writer, span sent, const clouddns_batch *batch,
                          clouddns_status status, const char *cause, cdns_list *queue)
{
    if (!status)
        return record_success(writer, sent, batch->token);
    if (status == CLOUDDNS_ERR_STALE)
        return record_stale(writer, sent, batch);
    if (status == CLOUDDNS_ERR_REJECTED)
        return sent.count > 1 ? split(writer, sent, batch, queue)
                              : record_rejection(writer, sent.name_changes[0], cause);
    if (is_unsure(status))
        return batch->sent ? record_unknown(writer, sent)
                           : record_failure(writer, sent, CLOUDDNS_RESULT_SKIPPED);
    if (status == CLOUDDNS_ERR_NOT_FOUND)
        writer->cycle->sync->zones_known = false;
    if (!cdns_ends_cycle(status))
        cdns_cycle_fail_zone(writer->cycle, cdns_cycle_zone(sent.name_changes[0]->state),
                             "write to", status, cause);
    /* A local write can fail after it has taken effect. */
    for (size_t i = 0; status == CLOUDDNS_ERR_IO && i < sent.count; i++)
        if (!cdns_invalidate_names(sent.name_changes[i]))
            return false;
    return record_failure(writer, sent, CLOUDDNS_RESULT_FAILED);
}

static clouddns_status send_batch(cdns_writer *writer, span sent, cdns_list *queue,
                                  clouddns_error **err)
{
    cdns_cycle *cycle = writer->cycle;
    cdns_zone_cache *zone = sent.name_changes[0]->state->cache;
    if (sent.name_changes[0]->state->failure)
        return record_failure(writer, sent, CLOUDDNS_RESULT_SKIPPED) ? CLOUDDNS_OK
                                                                     : cdns_no_memory(err);
    clouddns_batch batch = {.zone = zone->zone};
    for (size_t i = 0; i < sent.count; i++) {
        for (const clouddns_record *const *record = sent.name_changes[i]->deletes; *record;
             record++)
            cdns_list_push(&batch.deletes.list, *record);
        for (const clouddns_record *const *record = sent.name_changes[i]->creates; *record;
             record++)
            cdns_list_push(&batch.creates.list, *record);
    }
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_batch_send(zone->provider, cycle->context, &batch, &cause);
    cycle->wrote |= batch.sent;
    if (status)
        cdns_log(cycle->context, CLOUDDNS_LEVEL_DEBUG, "a write of %zu names to %s: %s", sent.count,
                 zone->name, clouddns_error_message(cause));
    bool noted = record_answer(writer, sent, &batch, status, clouddns_error_message(cause), queue);
    cdns_batch_clear(&batch);
    CDNS_TRY(cdns_error_pass(err, cdns_ends_cycle(status) && noted ? status : CLOUDDNS_OK, cause));
    return noted ? CLOUDDNS_OK : cdns_no_memory(err);
}

/* A name's new copy is its own write to another zone, and the delegation that leads there. */
static bool has_name_or_ancestor(const cdns_table *names, const char *name)
{
    while (name && !cdns_table_get(names, name))
        name = cdns_name_parent(name);
    return name != NULL;
}

/* Sets aside the name changes that rest on a write which has not gone through. */
static bool hold_dependents(cdns_writer *writer, span *next)
{
    size_t kept = 0;
    for (size_t i = 0; i < next->count; i++) {
        cdns_name_change *name_change = next->name_changes[i];
        bool again =
            name_change->after_copy && has_name_or_ancestor(&writer->retried, name_change->name);
        bool lacks_copy = again || (name_change->after_copy &&
                                    has_name_or_ancestor(&writer->refused, name_change->name));
        bool may_lack_target =
            writer->retried.count > 0 &&
            (name_change->has_alias || (name_change->rank > 0 && writer->alias_waits));
        writer->alias_waits |= name_change->has_alias && may_lack_target;
        if (name_change->adds_name && name_change->state->takes_no_names) {
            if (!set_aside(writer, name_change, CLOUDDNS_RESULT_SKIPPED))
                return false;
        } else if (!lacks_copy && !may_lack_target)
            next->name_changes[kept++] = name_change;
        else if (!set_aside(writer, name_change,
                            again || !lacks_copy ? CLOUDDNS_RESULT_PLANNED
                                                 : CLOUDDNS_RESULT_SKIPPED))
            return false;
    }
    next->count = kept;
    return true;
}

static clouddns_status send_span(cdns_writer *writer, span next, cdns_list *queue,
                                 clouddns_error **err)
{
    for (;;) {
        if (!hold_dependents(writer, &next))
            return cdns_no_memory(err);
        if (next.count)
            CDNS_TRY(send_batch(writer, next, queue, err));
        if (queue->count == 0)
            return CLOUDDNS_OK;
        next = *(span *)queue->items[queue->count - 1];
        cdns_list_truncate(queue, queue->count - 1);
    }
}

clouddns_status cdns_send_round(cdns_writer *writer, size_t first, clouddns_error **err)
{
    const cdns_list *planned = &writer->cycle->plan->name_changes;
    cdns_list order = {0};
    cdns_list queue = {0};
    for (size_t i = first; i < planned->count; i++)
        cdns_list_push(&order, planned->items[i]);
    cdns_list_sort(&order, cdns_name_change_compare);
    writer->total = writer->done + order.count;
    writer->alias_waits = false;
    clouddns_status status = order.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
    for (size_t at = 0; !status && at < order.count;) {
        cdns_name_change **name_changes = (cdns_name_change **)order.items + at;
        size_t count = cdns_name_changes_fitting(name_changes, order.count - at,
                                                 cdns_zone_capabilities(name_changes[0]->state));
        count += count == 0;
        at += count;
        status = send_span(writer, (span){name_changes, count}, &queue, err);
    }
    cdns_list_free(&order);
    cdns_list_free(&queue);
    return status;
}

clouddns_status cdns_await_writes(cdns_writer *writer, clouddns_error **err)
{
    const clouddns_context *context = writer->cycle->context;
    CDNS_EACH (const awaited_write, write, &writer->awaited) {
        cdns_progress(context, "waiting", write_at, writer->awaited.count);
        CDNS_TRY(
            cdns_batch_wait(write->zone->provider, context, write->zone->zone, write->token, err));
    }
    return CLOUDDNS_OK;
}
