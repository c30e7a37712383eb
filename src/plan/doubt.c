/* What a run may not change or remove, because it does not know all that is wanted. */
#include <stdlib.h>

#include "base/text.h"
#include "plan/decide.h"

static bool kind_was_read(const cdns_planning *run, const char *tag)
{
    static const char *const known[] = {"file",      "service", "ingress", "httproute",
                                        "grpcroute", "crd",     NULL};
    const cdns_list *read = &run->endpoints->kinds;
    /* With our own markers, a caller that names no kinds speaks for all that its owner id wrote. */
    if (!tag || (read->count == 0 && run->rules->registry == CDNS_TOOL_CLOUDDNS))
        return true;
    size_t length = strcspn(tag, "/");
    for (const char *const *kind = read->count ? cdns_list_strings(read) : known; *kind; kind++)
        if (strlen(*kind) == length && strncmp(*kind, tag, length) == 0)
            return true;
    return false;
}

static bool source_is_present(const cdns_planning *run, const char *tag)
{
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next)
        if (cdns_equal(cdns_source_tag_of(run, endpoint), tag))
            return true;
    return false;
}

bool cdns_slot_is_another_sources(const cdns_planning *run, const cdns_slot *slot)
{
    const cdns_tenure *tenure = &slot->tenure;
    if (run->source)
        return tenure->merged ||
               !cdns_equal(tenure->source ? tenure->source : CDNS_FILE_SOURCE, run->source_tag);
    /* external-dns names no resource for some kinds, such as Pods; we name none for files alone. */
    if (!tenure->source && tenure->tool == CDNS_TOOL_EXTERNAL_DNS)
        return !run->wanted && !kind_was_read(run, CDNS_FILE_SOURCE);
    return !kind_was_read(run, tenure->source) && !source_is_present(run, tenure->source);
}

/* Whether a failing source may be behind a set of ours. */
static bool is_unread(const cdns_planning *run, const cdns_slot *slot)
{
    const cdns_tenure *tenure = &slot->tenure;
    if (!run->endpoints->incomplete)
        return false;
    return tenure->merged || !source_is_present(run, tenure->source) ||
           (run->endpoints->files_failed && cdns_equal(tenure->source, CDNS_FILE_SOURCE));
}

static int compare_text(const void *text, const void *item)
{
    return strcmp(text, *(const char *const *)item);
}

static bool is_held(const cdns_planning *run, const char *name_or_tag)
{
    const cdns_list *held = &run->held;
    /* A marker that names no source may be any source's. */
    if (!name_or_tag || held->count == 0)
        return held->count > 0;
    return bsearch(name_or_tag, held->items, held->count, sizeof *held->items, compare_text) !=
           NULL;
}

bool cdns_holder_is_in_doubt(const cdns_planning *run, const cdns_slot *slot)
{
    const char *tag = slot->tenure.source;
    return tag && is_held(run, tag) && !source_is_present(run, tag);
}

bool cdns_may_change(const cdns_holding *holding, const cdns_slot *slot)
{
    const cdns_planning *run = holding->run;
    return !holding->frozen && run->rules->policy != CDNS_POLICY_CREATE_ONLY &&
           (slot->adopted ? !run->endpoints->incomplete : !is_unread(run, slot));
}

bool cdns_may_give_up(const cdns_holding *holding, const cdns_slot *slot)
{
    const cdns_planning *run = holding->run;
    return !holding->frozen && !run->doubt && !run->endpoints->incomplete &&
           !is_held(run, run->name) && !is_held(run, slot->tenure.source) &&
           !(slot->tenure.merged && run->object_held);
}
