#include "provider/adjust.h"

#include "base/text.h"
#include "model/records.h"

enum {
    MAX_SETS_IN_CALL = 1000,
    /* With more refusals than this, the provider is at fault and not the sets. */
    MAX_REFUSED_CALLS = 64
};

typedef struct {
    clouddns_provider *provider;
    const clouddns_context *context;
    const clouddns_zone *zone;
    cdns_arena *arena;
    unsigned refused_calls;
    clouddns_records wanted;
    clouddns_records answer;
} adjuster;

static clouddns_status attempt_adjust(clouddns_provider *provider, clouddns_context *context,
                                      void *argument, clouddns_error **err)
{
    adjuster *self = argument;
    cdns_records_reset(&self->answer);
    CDNS_TRY(provider->dns.adjust(provider->self, context, self->zone, &self->wanted, &self->answer,
                                  err));
    return cdns_provider_check_sticky_error(provider, self->answer.sticky_error, err);
}

static void take_answer(const adjuster *self, cdns_adjusted *item, size_t position)
{
    const clouddns_record *set = cdns_list_at(&self->answer.list, position);
    if (!set || !cdns_equal(set->name, item->wanted->name) ||
        !cdns_record_same_key(set, item->wanted))
        set = cdns_records_find(&self->answer.list, item->wanted);
    if (!set || cdns_record_is_opaque(set)) {
        item->refusal = cdns_arena_printf(self->arena, "%s does not take this %s record set",
                                          self->provider->name, clouddns_record_type(item->wanted));
        return;
    }
    /* A plain TXT target must go on matching any split of its text. */
    clouddns_record *copy = cdns_record_copy(self->arena, set);
    if (copy)
        copy->split_known &= item->wanted->split_known;
    item->set = copy;
}

/* A refused call is split, so that one bad set fails alone. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the list. */
static clouddns_status adjust_part(adjuster *self, cdns_adjusted *const *items, size_t count,
                                   clouddns_error **err)
{
    cdns_list_truncate(&self->wanted.list, 0);
    for (size_t i = 0; i < count; i++)
        CDNS_TRY(cdns_list_add(&self->wanted.list, items[i]->wanted, err));
    clouddns_error *cause = NULL;
    clouddns_status status =
        cdns_provider_call(self->provider, self->context, attempt_adjust, self, &cause);
    for (size_t i = 0; !status && i < count; i++)
        take_answer(self, items[i], i);
    if (status != CLOUDDNS_ERR_REJECTED || ++self->refused_calls > MAX_REFUSED_CALLS)
        return cdns_error_pass(err, status, cause);
    if (count == 1)
        items[0]->refusal = cdns_arena_printf(self->arena, "%s does not take it: %s",
                                              self->provider->name, clouddns_error_message(cause));
    clouddns_error_free(cause);
    if (count == 1)
        return CLOUDDNS_OK;
    CDNS_TRY(adjust_part(self, items, count / 2, err));
    return adjust_part(self, items + count / 2, count - count / 2, err);
}

/* Answers are matched by name and type, so two sets that compete go in separate calls. */
static clouddns_status adjust_next(adjuster *self, cdns_list *left, clouddns_error **err)
{
    cdns_arena scratch = {0};
    cdns_table keys = {0};
    cdns_list part = {0};
    size_t kept = 0;
    CDNS_EACH (cdns_adjusted, item, left) {
        const char *key = part.count < MAX_SETS_IN_CALL
                              ? cdns_arena_printf(&scratch, "%s %u", item->wanted->name,
                                                  (unsigned)item->wanted->type)
                              : NULL;
        if (key && !cdns_table_get(&keys, key))
            cdns_list_push(&part, cdns_table_intern(&keys, &scratch, key) ? item : NULL);
        else
            left->items[kept++] = item;
    }
    cdns_list_truncate(left, kept);
    clouddns_status status =
        scratch.failed || part.failed
            ? cdns_no_memory(err)
            : adjust_part(self, (cdns_adjusted *const *)part.items, part.count, err);
    cdns_list_free(&part);
    cdns_table_free(&keys);
    cdns_arena_free(&scratch);
    return status;
}

clouddns_status cdns_provider_adjust(clouddns_provider *provider, const clouddns_context *context,
                                     const clouddns_zone *zone, const cdns_list *items,
                                     cdns_arena *arena, clouddns_error **err)
{
    adjuster self = {provider, context, zone, arena};
    cdns_list left = {0};
    CDNS_EACH (cdns_adjusted, item, items)
        cdns_list_push(&left, item);
    clouddns_status status = left.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
    while (!status && left.count)
        status = adjust_next(&self, &left, err);
    cdns_list_free(&left);
    cdns_records_clear(&self.wanted);
    cdns_records_clear(&self.answer);
    return !status && arena->failed ? cdns_no_memory(err) : status;
}
