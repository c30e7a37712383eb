#include "sync/sending.h"

#include "base/text.h"
#include "plan/batching.h"
#include "provider/batch.h"

typedef struct {
    cdns_tracked *zone;
    const char *token;
} awaited_write;

/* Units that go into one batch. */
typedef struct {
    cdns_unit **units;
    size_t count;
} span;

static cdns_tracked *zone_of(const cdns_unit *unit)
{
    return (cdns_tracked *)unit->site;
}

bool cdns_unit_visit_names(const cdns_unit *unit, bool (*visit)(cdns_site *site, const char *name))
{
    const clouddns_record *const *const sides[] = {unit->deletes, unit->creates};
    for (size_t i = 0; i < CDNS_COUNT(sides); i++)
        for (const clouddns_record *const *record = sides[i]; *record; record++)
            if (!cdns_name_is_reserved((*record)->name) && !visit(unit->site, (*record)->name))
                return false;
    return visit(unit->site, unit->name);
}

static bool doubt_name(cdns_site *site, const char *name)
{
    return cdns_snapshot_doubt(&site->snapshot, name) != NULL;
}

static bool note_rewritten(cdns_site *site, const char *name)
{
    cdns_node *node = cdns_snapshot_find(&site->snapshot, name);
    if (node)
        node->rewritten = true;
    return true;
}

static bool set_aside(cdns_sending *sending, cdns_unit *unit, clouddns_result result)
{
    unit->result = result;
    bool again = result == CLOUDDNS_RESULT_PLANNED || result == CLOUDDNS_RESULT_UNKNOWN;
    return cdns_table_intern(&sending->troubled, &sending->arena, unit->name) &&
           cdns_table_intern(again ? &sending->again : &sending->refused, &sending->arena,
                             unit->name);
}

static bool record_unit(const cdns_rules *rules, cdns_unit *unit)
{
    cdns_tracked *zone = zone_of(unit);
    cdns_snapshot *snapshot = &zone->site.snapshot;
    bool stored = true;
    for (const clouddns_record *const *record = unit->deletes; *record; record++) {
        stored = stored && cdns_snapshot_remove(snapshot, *record);
        zone->audit.expected_count -= zone->audit.expected_count > 0;
    }
    for (const clouddns_record *const *record = unit->creates; *record; record++) {
        stored = stored && cdns_snapshot_put(snapshot, *record);
        zone->audit.expected_count += zone->audit.expected_count > 0;
    }
    cdns_removals_add(&zone->removed, rules->delete_window_ms, cdns_now(), unit->removes);
    return stored && cdns_unit_visit_names(unit, note_rewritten) &&
           (!unit->folded || cdns_snapshot_doubt_sets(snapshot, unit->name));
}

static bool record_success(cdns_sending *sending, span sent, const char *token)
{
    const cdns_rules *rules = &sending->cycle->sync->rules;
    cdns_tracked *zone = zone_of(sent.units[0]);
    bool stored = true;
    for (size_t i = 0; i < sent.count; i++) {
        sent.units[i]->result = CLOUDDNS_RESULT_APPLIED;
        stored = stored && record_unit(rules, sent.units[i]);
    }
    sending->done += sent.count;
    cdns_progress(sending->cycle->context, "applying", sending->done, sending->total);
    if (token && zone->audit.log_position)
        stored =
            stored && cdns_table_intern(&zone->audit.own_tokens, &zone->audit.token_arena, token);
    if (!token || !rules->wait)
        return stored;
    awaited_write write = {zone, cdns_arena_strdup(&sending->arena, token)};
    return stored && write.token &&
           cdns_list_push(&sending->awaited,
                          cdns_arena_copy(&sending->arena, &write, sizeof write));
}

static bool is_blamed(const clouddns_batch *batch, const cdns_unit *unit)
{
    const clouddns_record *const *const sides[] = {unit->deletes, unit->creates};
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
        blamed += is_blamed(batch, sent.units[i]);
    return blamed;
}

/* A provider may name only the first fault, so its hint is trusted in the first round alone. */
static bool record_stale(cdns_sending *sending, span sent, const clouddns_batch *batch)
{
    bool hinted = sending->round == 0 && count_blamed(batch, sent) > 0;
    bool noted = true;
    for (size_t i = 0; noted && i < sent.count; i++) {
        cdns_unit *unit = sent.units[i];
        noted = set_aside(sending, unit, CLOUDDNS_RESULT_PLANNED) &&
                ((hinted && !is_blamed(batch, unit)) || cdns_unit_visit_names(unit, doubt_name));
    }
    return noted;
}

/* A new marker is taken as written, so that the name is looked at again even if it is not wanted
 * by then; the doubt makes sure that nothing else rests on it. */
static bool record_unknown(cdns_sending *sending, span sent)
{
    bool noted = true;
    for (size_t i = 0; i < sent.count; i++) {
        cdns_unit *unit = sent.units[i];
        cdns_snapshot *snapshot = &unit->site->snapshot;
        noted &= set_aside(sending, unit, CLOUDDNS_RESULT_UNKNOWN);
        cdns_removals_add(&zone_of(unit)->removed, sending->cycle->sync->rules.delete_window_ms,
                          cdns_now(), unit->removes);
        for (const clouddns_record *const *record = unit->creates; *record; record++)
            if (cdns_name_is_reserved((*record)->name) &&
                !cdns_node_is_ours(cdns_snapshot_find(snapshot, unit->name)))
                noted = noted && cdns_snapshot_put(snapshot, *record);
        noted = noted && cdns_unit_visit_names(unit, doubt_name);
    }
    return noted;
}

static bool record_failure(cdns_sending *sending, span sent, clouddns_result result)
{
    bool noted = true;
    for (size_t i = 0; i < sent.count; i++)
        noted &= set_aside(sending, sent.units[i], result);
    return noted;
}

/* Queues the parts of a rejected batch, the last first, since the queue is a stack. */
static bool split(cdns_sending *sending, span sent, const clouddns_batch *batch, cdns_list *queue)
{
    size_t blamed = count_blamed(batch, sent);
    for (size_t end = sent.count; end > 0;) {
        size_t start = end == sent.count ? sent.count / 2 : 0;
        if (blamed > 0) {
            /* Each blamed unit goes alone, and those between them stay together and in order. */
            start = end - 1;
            while (!is_blamed(batch, sent.units[end - 1]) && start > 0 &&
                   !is_blamed(batch, sent.units[start - 1]))
                start--;
        }
        if (!cdns_list_push(queue, cdns_arena_copy(&sending->arena,
                                                   &(span){sent.units + start, end - start},
                                                   sizeof(span))))
            return false;
        end = start;
    }
    return true;
}

static bool record_rejection(cdns_sending *sending, cdns_unit *unit, const char *cause)
{
    cdns_problems_add(&sending->cycle->run.plan->problems, CLOUDDNS_SEVERITY_ERROR, "rejected",
                      unit->name, unit->source, "%s refused the change in %s: %s",
                      unit->site->provider_name, unit->site->name, cause);
    return set_aside(sending, unit, CLOUDDNS_RESULT_FAILED) &&
           cdns_unit_visit_names(unit, doubt_name);
}

/* Whether a failure leaves open that the write took effect. */
static bool is_unsure(clouddns_status status)
{
    return cdns_status_is_fatal(status) || status == CLOUDDNS_ERR_UNKNOWN ||
           status == CLOUDDNS_ERR_PROTOCOL;
}

static bool record_answer(cdns_sending *sending, span sent, const clouddns_batch *batch,
                          clouddns_status status, const char *cause, cdns_list *queue)
{
    if (!status)
        return record_success(sending, sent, batch->token);
    if (status == CLOUDDNS_ERR_STALE)
        return record_stale(sending, sent, batch);
    if (status == CLOUDDNS_ERR_REJECTED)
        return sent.count > 1 ? split(sending, sent, batch, queue)
                              : record_rejection(sending, sent.units[0], cause);
    if (is_unsure(status))
        return batch->sent ? record_unknown(sending, sent)
                           : record_failure(sending, sent, CLOUDDNS_RESULT_SKIPPED);
    if (status == CLOUDDNS_ERR_NOT_FOUND)
        sending->cycle->sync->zones_known = false;
    if (!cdns_ends_cycle(status))
        cdns_cycle_fail_zone(sending->cycle, zone_of(sent.units[0]), "write to", cause);
    /* A local write can fail after it has taken effect. */
    for (size_t i = 0; status == CLOUDDNS_ERR_IO && i < sent.count; i++)
        if (!cdns_unit_visit_names(sent.units[i], doubt_name))
            return false;
    return record_failure(sending, sent, CLOUDDNS_RESULT_FAILED);
}

static clouddns_status send_batch(cdns_sending *sending, span sent, cdns_list *queue,
                                  clouddns_error **err)
{
    cdns_cycle *cycle = sending->cycle;
    cdns_tracked *zone = zone_of(sent.units[0]);
    if (zone->site.failure)
        return record_failure(sending, sent, CLOUDDNS_RESULT_SKIPPED) ? CLOUDDNS_OK
                                                                      : cdns_no_memory(err);
    clouddns_batch batch = {.zone = zone->site.zone};
    for (size_t i = 0; i < sent.count; i++) {
        for (const clouddns_record *const *record = sent.units[i]->deletes; *record; record++)
            cdns_list_push(&batch.deletes.list, *record);
        for (const clouddns_record *const *record = sent.units[i]->creates; *record; record++)
            cdns_list_push(&batch.creates.list, *record);
    }
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_batch_send(zone->provider, cycle->context, &batch, &cause);
    cycle->wrote |= batch.sent;
    if (status)
        cdns_log(cycle->context, CLOUDDNS_LEVEL_DEBUG, "a write of %zu names to %s: %s", sent.count,
                 zone->site.name, clouddns_error_message(cause));
    bool noted = record_answer(sending, sent, &batch, status, clouddns_error_message(cause), queue);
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

/* Sets aside the units that rest on a write which has not gone through. */
static bool hold_dependents(cdns_sending *sending, span *next)
{
    size_t kept = 0;
    for (size_t i = 0; i < next->count; i++) {
        cdns_unit *unit = next->units[i];
        bool again = unit->after_copy && has_name_or_ancestor(&sending->again, unit->name);
        bool lacks_copy =
            again || (unit->after_copy && has_name_or_ancestor(&sending->refused, unit->name));
        bool may_lack_target = sending->again.count > 0 &&
                               (unit->has_alias || (unit->rank > 0 && sending->alias_waits));
        sending->alias_waits |= unit->has_alias && may_lack_target;
        if (!lacks_copy && !may_lack_target)
            next->units[kept++] = unit;
        else if (!set_aside(sending, unit,
                            again || !lacks_copy ? CLOUDDNS_RESULT_PLANNED
                                                 : CLOUDDNS_RESULT_SKIPPED))
            return false;
    }
    next->count = kept;
    return true;
}

static clouddns_status send_span(cdns_sending *sending, span next, cdns_list *queue,
                                 clouddns_error **err)
{
    for (;;) {
        if (!hold_dependents(sending, &next))
            return cdns_no_memory(err);
        if (next.count)
            CDNS_TRY(send_batch(sending, next, queue, err));
        if (queue->count == 0)
            return CLOUDDNS_OK;
        next = *(span *)queue->items[queue->count - 1];
        cdns_list_truncate(queue, queue->count - 1);
    }
}

clouddns_status cdns_send_round(cdns_sending *sending, size_t first, clouddns_error **err)
{
    const cdns_list *planned = &sending->cycle->run.plan->units;
    cdns_list order = {0};
    cdns_list queue = {0};
    for (size_t i = first; i < planned->count; i++)
        cdns_list_push(&order, planned->items[i]);
    cdns_list_sort(&order, cdns_unit_compare);
    sending->total = sending->done + order.count;
    sending->alias_waits = false;
    clouddns_status status = order.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
    for (size_t at = 0; !status && at < order.count;) {
        cdns_unit **units = (cdns_unit **)order.items + at;
        size_t count = cdns_units_fitting(units, order.count - at, &units[0]->site->capabilities);
        count += count == 0;
        at += count;
        status = send_span(sending, (span){units, count}, &queue, err);
    }
    cdns_list_free(&order);
    cdns_list_free(&queue);
    return status;
}

clouddns_status cdns_await_writes(cdns_sending *sending, clouddns_error **err)
{
    const clouddns_context *context = sending->cycle->context;
    CDNS_EACH (const awaited_write, write, &sending->awaited) {
        cdns_progress(context, "waiting", write_at, sending->awaited.count);
        CDNS_TRY(cdns_batch_wait(write->zone->provider, context, write->zone->site.zone,
                                 write->token, err));
    }
    return CLOUDDNS_OK;
}
