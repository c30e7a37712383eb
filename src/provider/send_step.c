/* A rejected batch is split in halves. That finds a few bad items with few calls, but costs two
 * calls for each item when all are bad. So there is a budget for splits in which both halves are
 * rejected. What then remains is sent one by one, until a few more have been rejected. */
#include "provider/send_step.h"

enum {
    /* With these, a step in which every item is bad costs 25 calls. */
    MAX_DOUBLE_REJECTIONS = 4,
    MAX_SINGLE_REJECTIONS = 6,
};

typedef struct {
    clouddns_provider *provider;
    const clouddns_context *context;
    clouddns_step *step;
    cdns_problems *problems;
    unsigned double_rejections;
    cdns_list undecided;       /* items of rejected batches that were not split further */
    clouddns_error *rejection; /* the last one */
} sender;

typedef struct {
    const char *const *items;
    size_t count;
    bool rejected;
} batch;

static clouddns_status attempt(clouddns_provider *provider, clouddns_context *context, void *step,
                               clouddns_error **err)
{
    return provider->backends.apply_step(provider->self, context, step, err);
}

static clouddns_status call_provider(const sender *to, const batch *part, clouddns_error **err)
{
    CDNS_TRY(clouddns_context_check(to->context, err));
    cdns_list items = {0};
    for (size_t i = 0; i < part->count; i++)
        cdns_list_push(&items, part->items[i]);
    clouddns_step step = *to->step;
    step.items = cdns_list_strings(&items);
    step.item_count = part->count;
    /* A stop lets the write in flight finish. */
    clouddns_context shielded;
    cdns_context_child(&shielded, to->context);
    shielded.shielded = true;
    clouddns_status status = items.failed
                                 ? cdns_no_memory(err)
                                 : cdns_provider_call(to->provider, &shielded, attempt, &step, err);
    cdns_list_free(&items);
    return status;
}

/* Sets part->rejected, and reports the rejection of what cannot be split. */
static clouddns_status send_batch(sender *to, batch *part, clouddns_error **err)
{
    clouddns_step *step = to->step;
    clouddns_error *cause = NULL;
    clouddns_status status = call_provider(to, part, &cause);
    part->rejected = status == CLOUDDNS_ERR_REJECTED;
    step->took_effect |= !status;
    if (!part->rejected)
        return cdns_error_pass(err, status, cause);
    clouddns_error_free(to->rejection);
    to->rejection = cause;
    if (step->divisible && part->count > 1)
        return CLOUDDNS_OK;
    bool is_one_item = step->divisible && part->count == 1;
    step->result = CLOUDDNS_RESULT_FAILED;
    cdns_problems_add(to->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_REJECTED,
                      is_one_item ? part->items[0] : step->target, NULL, "%s %s: %s", step->action,
                      step->target, clouddns_error_message(cause));
    return is_one_item ? cdns_list_add(&step->refused, part->items[0], err) : CLOUDDNS_OK;
}

static bool needs_split(const batch *part)
{
    return part->rejected && part->count > 1;
}

static clouddns_status leave_undecided(sender *to, const batch *part, clouddns_error **err)
{
    for (size_t i = 0; needs_split(part) && i < part->count; i++)
        CDNS_TRY(cdns_list_add(&to->undecided, part->items[i], err));
    return CLOUDDNS_OK;
}

static clouddns_status split(sender *to, const batch *whole, clouddns_error **err)
{
    if (!needs_split(whole))
        return CLOUDDNS_OK;
    size_t half = whole->count / 2;
    batch first = {whole->items, half};
    batch second = {whole->items + half, whole->count - half};
    CDNS_TRY(send_batch(to, &first, err));
    CDNS_TRY(send_batch(to, &second, err));
    if (first.rejected && second.rejected && ++to->double_rejections > MAX_DOUBLE_REJECTIONS) {
        CDNS_TRY(leave_undecided(to, &first, err));
        return leave_undecided(to, &second, err);
    }
    CDNS_TRY(split(to, &first, err));
    return split(to, &second, err);
}

static clouddns_status send_undecided(sender *to, clouddns_error **err)
{
    clouddns_step *step = to->step;
    const char *const *items = cdns_list_strings(&to->undecided);
    size_t count = to->undecided.count;
    size_t start = count ? (size_t)step->round * MAX_SINGLE_REJECTIONS % count : 0;
    size_t sent = 0;
    for (unsigned rejections = 0; sent < count && rejections < MAX_SINGLE_REJECTIONS; sent++) {
        batch one = {items + (start + sent) % count, 1};
        CDNS_TRY(send_batch(to, &one, err));
        rejections += one.rejected;
    }
    if (sent < count)
        cdns_problems_add(
            to->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_REJECTED, step->target, NULL,
            "%s %s: %zu more were rejected together, and later runs try them one "
            "by one. The last error was: %s",
            step->action, step->target, count - sent, clouddns_error_message(to->rejection));
    for (; sent < count; sent++)
        CDNS_TRY(cdns_list_add(&step->refused, items[(start + sent) % count], err));
    return CLOUDDNS_OK;
}

/* Items that were rejected before go in a batch of their own, so that they delay no new item. */
static clouddns_status send_divisible(sender *to, const cdns_list *fresh, clouddns_error **err)
{
    const cdns_list *earlier = &to->step->refused_before;
    batch first = {cdns_list_strings(fresh), fresh->count};
    batch second = {cdns_list_strings(earlier), earlier->count};
    if (first.count)
        CDNS_TRY(send_batch(to, &first, err));
    CDNS_TRY(split(to, &first, err));
    if (second.count)
        CDNS_TRY(send_batch(to, &second, err));
    CDNS_TRY(leave_undecided(to, &second, err));
    return send_undecided(to, err);
}

static clouddns_status send_items(sender *to, clouddns_error **err)
{
    const clouddns_step *step = to->step;
    if (!step->divisible)
        return send_batch(to, &(batch){step->items, step->item_count}, err);
    cdns_list fresh = {0};
    for (const char *const *item = step->items; *item; item++)
        if (!cdns_list_has(&step->refused_before, *item))
            cdns_list_push(&fresh, *item);
    clouddns_status status = fresh.failed ? cdns_no_memory(err) : send_divisible(to, &fresh, err);
    cdns_list_free(&fresh);
    return status;
}

clouddns_status cdns_send_step(clouddns_provider *provider, const clouddns_context *context,
                               clouddns_step *step, cdns_problems *problems, clouddns_error **err)
{
    sender to = {provider, context, step, problems};
    clouddns_error *cause = NULL;
    step->result = CLOUDDNS_RESULT_APPLIED;
    clouddns_status status = send_items(&to, &cause);
    cdns_list_free(&to.undecided);
    clouddns_error_free(to.rejection);
    if (status) {
        bool outcome_unknown = status == CLOUDDNS_ERR_UNKNOWN || cdns_status_is_fatal(status);
        step->result = outcome_unknown ? CLOUDDNS_RESULT_UNKNOWN : CLOUDDNS_RESULT_FAILED;
        cdns_problems_add(problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_STEP_FAILED, step->target,
                          NULL, "%s: %s", step->action, clouddns_error_message(cause));
        cdns_problems_set_cause(problems, status);
    }
    return cdns_error_pass(err, status, cause);
}
