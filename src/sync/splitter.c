#include "sync/splitter.h"

#include "base/text.h"

enum {
    /* Finding one bad name in a full batch takes 11 rejections. */
    BUDGET = 22,
    EXTRA_BUDGET = 11,
    BUDGET_PER_NAME = 4, /* earned by each name that goes through after a bad one was found */
    MOST_SAVED = 100000,
};

void cdns_splitter_add(cdns_splitter *splitter, cdns_span span)
{
    if (span.count &&
        !cdns_list_push(&splitter->parts, cdns_arena_copy(splitter->arena, &span, sizeof span)))
        splitter->arena->failed = true;
}

static cdns_span *choose_part(const cdns_splitter *splitter)
{
    cdns_span *chosen = splitter->parts.items[splitter->parts.count - 1];
    if (splitter->next != CDNS_SPLIT_IN_ORDER && !splitter->keeps_order)
        CDNS_EACH (cdns_span, part, &splitter->parts)
            chosen = part->count > chosen->count ? part : chosen;
    return chosen;
}

cdns_span cdns_splitter_next(cdns_splitter *splitter)
{
    if (splitter->parts.count == 0)
        return (cdns_span){0};
    cdns_span *part = choose_part(splitter);
    cdns_span next = {part->name_changes, 1};
    if (splitter->next == CDNS_SPLIT_PROBE && !splitter->keeps_order) {
        /* Bad names are often neighbours, so it comes from the far end. */
        next.name_changes += part->count - 1;
    } else {
        size_t most = splitter->most && splitter->most < part->count ? splitter->most : part->count;
        size_t fitting = cdns_name_changes_fitting(part->name_changes, most, splitter->limits);
        next.count = fitting ? fitting : 1;
        part->name_changes += next.count;
    }
    part->count -= next.count;
    if (part->count == 0)
        cdns_list_remove(&splitter->parts, part);
    return next;
}

/* In a full zone or one that denies everything, nothing goes through once a single name has failed.
 * So only a success after that earns more splitting. */
void cdns_splitter_note_success(cdns_splitter *splitter, size_t count)
{
    if (splitter->has_rejected_single && splitter->spent > -MOST_SAVED)
        splitter->spent -= BUDGET_PER_NAME * (int)(count < MOST_SAVED ? count : MOST_SAVED);
    splitter->most = splitter->most < MOST_SAVED ? 2 * splitter->most : 0;
    splitter->rejected_singles = 0;
    splitter->next = splitter->next == CDNS_SPLIT_PROBE ? CDNS_SPLIT_LARGEST : CDNS_SPLIT_IN_ORDER;
}

/* Words with a dot or a digit are names, values and ids, which differ between answers with one
 * cause. So can the number of times that a sentence is repeated. */
static uint64_t digest_cause(const char *text)
{
    uint64_t words = 0;
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, " ");
        uint32_t hash = 0;
        bool varies = false;
        for (size_t i = 0; i < length; i++) {
            varies |= text[i] == '.' || cdns_is_digit(text[i]);
            hash = hash * 31 + (unsigned char)text[i];
        }
        words |= varies ? 0 : (uint64_t)1 << hash % 64;
    }
    return words;
}

/* Each blamed change goes alone, and those between them stay together and in order. */
static void split(cdns_splitter *splitter, cdns_span span, const bool *blamed)
{
    bool any_blamed = memchr(blamed, true, span.count) != NULL;
    for (size_t end = span.count; end > 0;) {
        size_t start = end == span.count ? span.count / 2 : 0;
        if (any_blamed)
            for (start = end - 1; !blamed[end - 1] && start > 0 && !blamed[start - 1];)
                start--;
        cdns_splitter_add(splitter, (cdns_span){span.name_changes + start, end - start});
        end = start;
    }
}

bool cdns_splitter_note_rejection(cdns_splitter *splitter, cdns_span span, const bool *blamed,
                                  const char *cause)
{
    uint64_t digest = digest_cause(cause);
    splitter->spent += digest == splitter->last_cause;
    splitter->last_cause = digest;
    splitter->splitting = true;
    splitter->has_rejected_single |= span.count == 1;
    splitter->rejected_singles += span.count == 1;
    splitter->next =
        span.count == 1 && splitter->rejected_singles > 1 ? CDNS_SPLIT_PROBE : CDNS_SPLIT_IN_ORDER;
    if (span.count > 1)
        split(splitter, span, blamed);
    return splitter->spent < BUDGET;
}

void cdns_splitter_take_all(cdns_splitter *splitter, cdns_list *out)
{
    for (size_t at = splitter->parts.count; at-- > 0;) {
        const cdns_span *part = splitter->parts.items[at];
        for (size_t i = 0; i < part->count; i++)
            cdns_list_push(out, part->name_changes[i]);
    }
    cdns_list_truncate(&splitter->parts, 0);
    splitter->arena->failed |= out->failed;
}

void cdns_splitter_extend_budget(cdns_splitter *splitter)
{
    splitter->spent = BUDGET - EXTRA_BUDGET;
    splitter->rejected_singles = 0;
    splitter->next = CDNS_SPLIT_IN_ORDER;
}

void cdns_splitter_free(cdns_splitter *splitter)
{
    cdns_list_free(&splitter->parts);
}
