#include "ownership/rrset_change.h"

#include "base/text.h"

const cdns_rrset_change *cdns_change_find(const cdns_rrset_change *changes, cdns_type type,
                                          const char *set_id)
{
    while (changes && cdns_rrset_order(changes->current, type, set_id) != 0)
        changes = changes->next;
    return changes;
}

bool cdns_changes_delete(const cdns_rrset_change *changes, const cdns_rrset_state *rrset)
{
    const cdns_rrset_change *change = cdns_change_find(changes, rrset->type, rrset->set_id);
    return change && change->action == CDNS_DELETE;
}

const cdns_rrset_state *cdns_rrset_absent(cdns_arena *scratch, cdns_type type, const char *set_id)
{
    cdns_rrset_state absent = {NULL, type, set_id, .owner = {CDNS_REGISTRY_NONE}};
    return cdns_arena_copy(scratch, &absent, sizeof absent);
}

bool cdns_change_rewrites_record(const cdns_rrset_change *change)
{
    const clouddns_record *live = change->current->live;
    return change->action == CDNS_DELETE ||
           (change->action == CDNS_WRITE && !(live && cdns_record_same(live, change->want)));
}

/* With `kinds_only`, one item stands for all sources of a kind. */
static void join_sources(const cdns_list *tags, const char *first, bool kinds_only, cdns_buf *out)
{
    size_t last = 0;
    CDNS_EACH (const char, tag, tags) {
        size_t length = kinds_only && strchr(tag, '/') ? strcspn(tag, "/") + 1 : strlen(tag);
        bool repeated =
            out->length - last == length && cdns_after(tag, cdns_buf_text(out) + last) != NULL;
        if (repeated || cdns_equal(tag, first))
            continue;
        cdns_buf_add(out, out->length ? "," : "");
        last = out->length;
        cdns_buf_add_bytes(out, tag, length);
    }
}

void cdns_desired_set_sources(cdns_desired *desired, const char *first, cdns_list *tags,
                              cdns_arena *scratch)
{
    cdns_buf text = {0};
    cdns_list_sort_unique(tags);
    join_sources(tags, first, false, &text);
    if (text.length > CDNS_MARKER_SOURCES_LONGEST) {
        cdns_buf_truncate(&text, 0);
        join_sources(tags, first, true, &text);
    }
    desired->marker_source = first;
    desired->other_sources = text.length ? cdns_arena_strdup(scratch, text.data) : NULL;
    scratch->failed |= text.failed || tags->failed;
    cdns_buf_free(&text);
}

/* A marker finds its item in a folded set by the targets, so it could not tell these two apart. */
static bool has_same_targets(const cdns_rrset_state *rrset, const clouddns_record *wanted)
{
    return rrset->unnamed && rrset->type == wanted->type &&
           cdns_packed_equal(cdns_record_targets(rrset->live), cdns_record_targets(wanted));
}

bool cdns_desired_clash(const cdns_desired *a, const cdns_desired *b)
{
    for (clouddns_record *const *first = a->sets; *first; first++)
        for (clouddns_record *const *second = b->sets; *second; second++)
            if (cdns_sets_clash(*first, *second))
                return true;
    return false;
}

bool cdns_desired_displaces(const cdns_desired *desired, const cdns_rrset_state *rrset)
{
    if (desired->handed_over)
        return rrset->live && rrset->ours && !rrset->owner.modified &&
               cdns_sets_compete(rrset->live, desired->sets[0]);
    if (desired->spares_sibling && cdns_type_is_address(rrset->type) &&
        rrset->type != desired->sets[0]->type)
        return false;
    for (clouddns_record *const *set = desired->sets; rrset->live && *set; set++)
        if (rrset->unmanaged ? rrset->type == CDNS_CNAME || (*set)->type == CDNS_CNAME
                             : cdns_sets_clash(rrset->live, *set) || has_same_targets(rrset, *set))
            return true;
    return false;
}
