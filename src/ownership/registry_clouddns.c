/* Our own markers: one TXT set a name, under _clouddns. */
#include "ownership/registry_clouddns.h"

#include "base/text.h"
#include "ownership/txt_marker.h"

static bool recognises(const cdns_config *config, const char *text)
{
    (void)config;
    return (cdns_after(text, "v=1 ") || cdns_after(text, "v=2 ")) && strstr(text, " name=") &&
           strstr(text, " owner=");
}

static bool sum_matches(const clouddns_record *set, const cdns_marker_entry *entry)
{
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_sum(set, sum);
    return memcmp(sum, entry->sum, CDNS_SUM_LENGTH) == 0;
}

/* Folded items have no ids, so an entry finds its own by its sum. Items are written in the order of
 * their ids, which tells two with the same targets apart. */
static cdns_rrset_state *find_folded_item(const cdns_name_state *state,
                                          const cdns_marker_entry *entry)
{
    size_t earlier = 0;
    for (const cdns_marker_entry *other = state->node->entries; other; other = other->next)
        earlier += other->type == entry->type && other->owner->set_id &&
                   memcmp(other->sum, entry->sum, CDNS_SUM_LENGTH) == 0 &&
                   cdns_compare(other->owner->set_id, entry->owner->set_id) < 0;
    /* Sets stay in the order of their positions while they get their ids. */
    for (cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next)
        if (rrset->type == entry->type && rrset->stored && cdns_record_set_id(rrset->stored) &&
            sum_matches(rrset->stored, entry) && earlier-- == 0)
            return rrset;
    return NULL;
}

static void name_folded_item(cdns_name_state *state, const cdns_marker_entry *entry)
{
    cdns_rrset_state *rrset = find_folded_item(state, entry);
    if (!rrset)
        return;
    cdns_attributes attributes = *rrset->stored->attributes;
    attributes.of[CDNS_SET_ID] = entry->owner->set_id;
    cdns_record_parts parts = cdns_record_parts_of(rrset->stored);
    parts.attributes = &attributes;
    const clouddns_record *named = cdns_record_make(state->scratch, &parts);
    if (named) {
        rrset->set_id = entry->owner->set_id;
        rrset->live = named;
    }
}

/* The entry's `next` field, or NULL. A marker that has one is always stored as it was read. */
static const char *next_sum(const cdns_name_state *state, const cdns_marker_entry *entry)
{
    const cdns_snapshot *snapshot = state->zone->snapshot;
    const clouddns_record *marker =
        snapshot->has_raw_markers ? cdns_snapshot_marker(snapshot, state->name, state->scratch)
                                  : NULL;
    for (size_t i = 0; marker && i < marker->count; i++) {
        const char *text = clouddns_record_target(marker, i);
        cdns_marker parsed;
        if (strstr(text, " next=") &&
            cdns_marker_parse(text, &parsed, state->scratch) == CDNS_MARKER_VALID &&
            parsed.type == entry->type && cdns_equal(parsed.set_id, entry->owner->set_id) &&
            cdns_equal(parsed.owner, entry->owner->id))
            return parsed.next;
    }
    return NULL;
}

static bool has_sum(const clouddns_record *set, const char *wanted)
{
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_sum(set, sum);
    return cdns_equal(sum, wanted);
}

/* Whether an entry counts instead of an earlier one for the same set. With atomic batches, two
 * claims come from an edit by hand, and the set is not ours. Without, they come from a race: the
 * claim that matches the set wins, or else the lower owner id. */
static bool overrules(const cdns_name_state *state, const cdns_marker_owner *owner, bool modified,
                      const cdns_owner *earlier)
{
    if (cdns_zone_capabilities(state->zone)->atomic)
        return !owner->ours;
    return modified != earlier->modified ? !modified : strcmp(owner->id, earlier->id) < 0;
}

/* An entry for the whole set wins, but only while it matches the set. */
static void add_contributor(cdns_name_state *state, const cdns_marker_entry *entry)
{
    const cdns_marker_owner *owner = entry->owner;
    cdns_rrset_state *rrset = cdns_name_obtain_rrset(state, entry->type, NULL);
    if (!rrset || (!rrset->contributors && rrset->live &&
                   rrset->owner.registry == CDNS_REGISTRY_CLOUDDNS && !rrset->owner.modified))
        return;
    cdns_contributor added = {
        (cdns_contributor *)rrset->contributors,
        {CDNS_REGISTRY_CLOUDDNS, owner->id, owner->source, .cluster = owner->cluster},
        owner->values,
        owner->ours && state->config->registry == CDNS_REGISTRY_CLOUDDNS};
    const cdns_contributor *kept = cdns_arena_copy(state->scratch, &added, sizeof added);
    rrset->contributors = kept ? kept : rrset->contributors;
    rrset->owner = added.owner;
}

static void add_entries(cdns_name_state *state)
{
    const cdns_marker_entry *entries = state->node ? state->node->entries : NULL;
    bool folded = cdns_zone_capabilities(state->zone)->folded_sets;
    for (const cdns_marker_entry *entry = entries; folded && entry; entry = entry->next)
        if (entry->owner->set_id)
            name_folded_item(state, entry);
    for (cdns_rrset_state *rrset = state->rrsets; folded && rrset; rrset = rrset->next)
        rrset->unnamed = rrset->set_id && rrset->live == rrset->stored;
    for (const cdns_marker_entry *entry = entries; entry; entry = entry->next) {
        const cdns_marker_owner *owner = entry->owner;
        cdns_rrset_state *rrset = cdns_name_obtain_rrset(state, entry->type, owner->set_id);
        if (!rrset || owner->values)
            continue;
        const char *next = next_sum(state, entry);
        bool modified = rrset->live && !entry->intact && rrset->live == rrset->stored &&
                        !(next && has_sum(rrset->live, next));
        if (rrset->owner.registry == CDNS_REGISTRY_CLOUDDNS &&
            !overrules(state, owner, modified, &rrset->owner))
            continue;
        rrset->owner = (cdns_owner){CDNS_REGISTRY_CLOUDDNS,
                                    owner->id,
                                    owner->source,
                                    entry->merged,
                                    .modified = modified,
                                    .unfinished = next != NULL,
                                    .cluster = owner->cluster};
        if (entry->merged)
            rrset->owner.sources = owner->sources ? owner->sources : CDNS_UNLISTED_SOURCES;
    }
    for (const cdns_marker_entry *entry = entries; entry; entry = entry->next)
        if (entry->owner->values)
            add_contributor(state, entry);
}

bool cdns_clouddns_marker_is_future(const cdns_name_state *state)
{
    const cdns_snapshot *snapshot = state->zone->snapshot;
    const clouddns_record *marker =
        snapshot->has_raw_markers ? cdns_snapshot_marker(snapshot, state->name, state->scratch)
                                  : NULL;
    if (!marker)
        return false;
    CDNS_EACH_PACKED (text, cdns_record_targets(marker)) {
        cdns_marker parsed;
        if (cdns_marker_parse(text, &parsed, state->scratch) == CDNS_MARKER_FUTURE &&
            (!parsed.name || cdns_equal(parsed.name, state->name)))
            return true;
    }
    return false;
}

typedef struct {
    cdns_buf targets;
    cdns_buf values;
    size_t longest;
} marker_draft;

/* The change that removes or rewrites this value of the marker. NULL if the value stays. */
static const cdns_rrset_change *change_for(cdns_name_writes *writes, const char *text,
                                           cdns_marker *parsed)
{
    const cdns_name_state *state = writes->state;
    if (cdns_marker_parse(text, parsed, state->scratch) != CDNS_MARKER_VALID ||
        !cdns_equal(parsed->name, state->name))
        return NULL;
    const cdns_rrset_change *change =
        cdns_change_find(writes->changes, parsed->type, parsed->set_id);
    if (!change || change->action == CDNS_KEEP)
        return NULL;
    bool stays_shared = !change->want || change->desired->shared;
    return parsed->values && stays_shared && !cdns_equal(parsed->owner, state->config->owner)
               ? NULL
               : change;
}

static void add_value(cdns_name_writes *writes, const cdns_rrset_change *change,
                      const clouddns_record *old, cdns_marker entry, marker_draft *draft)
{
    for (size_t i = 0; old && i < old->count; i++) {
        cdns_marker before;
        if (change_for(writes, clouddns_record_target(old, i), &before) == change &&
            before.rev >= entry.rev - 1) {
            entry.rev = before.rev + 1;
            entry.unknown = before.unknown;
        }
    }
    size_t start = draft->targets.length;
    cdns_marker_format(&entry, &draft->targets);
    if (draft->targets.length - start > draft->longest)
        draft->longest = draft->targets.length - start;
    cdns_rdata_to_zone(CDNS_TXT, cdns_buf_text(&draft->targets) + start, &draft->values);
    cdns_buf_add_char(&draft->targets, '\0');
    cdns_buf_add_char(&draft->values, '\0');
}

/* A set stays with the cluster that wrote it first, also if its type changes. Otherwise a second
 * cluster could take it by an update, and then remove it. */
static const char *cluster_for(const cdns_name_writes *writes, const cdns_rrset_change *change)
{
    const cdns_config *config = writes->state->config;
    const char *own = change->desired->cluster;
    if (change->adopts ||
        (own && cdns_config_adopts(config, CDNS_REGISTRY_CLOUDDNS, config->owner)))
        return own;
    for (const cdns_rrset_change *each = writes->changes; each; each = each->next)
        if (each->current->ours && each->current->owner.cluster &&
            (each == change || (each->action == CDNS_DELETE && !change->current->ours &&
                                cdns_desired_displaces(change->desired, each->current))))
            return each->current->owner.cluster;
    return own;
}

static void add_entry(cdns_name_writes *writes, const cdns_rrset_change *change,
                      const clouddns_record *old, marker_draft *draft)
{
    const cdns_name_state *state = writes->state;
    const cdns_desired *desired = change->desired;
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_sum(change->want, sum);
    cdns_marker entry = {state->name,
                         change->current->set_id,
                         state->config->owner,
                         sum,
                         desired->marker_source,
                         cluster_for(writes, change),
                         desired->other_sources,
                         .rev = 1,
                         .type = change->current->type,
                         .merged = desired->other_sources != NULL};
    add_value(writes, change, old, entry, draft);
}

static void add_contributors(cdns_name_writes *writes, const cdns_rrset_change *change,
                             const clouddns_record *old, marker_draft *draft)
{
    const cdns_name_state *state = writes->state;
    for (const cdns_contributor *each = change->desired->contributors; each; each = each->next)
        add_value(writes, change, old,
                  (cdns_marker){state->name, .owner = state->config->owner,
                                .source = each->owner.source, .cluster = each->owner.cluster,
                                .values = each->values, .rev = 1, .type = change->current->type},
                  draft);
}

/* Returns whether the marker differs from the old one. */
static bool draft_marker(cdns_name_writes *writes, const clouddns_record *old, marker_draft *draft)
{
    const cdns_name_state *state = writes->state;
    bool differs = false;
    const char *text;
    for (size_t i = 0; old && (text = cdns_txt_text(old, i, state->scratch)); i++) {
        cdns_marker parsed;
        if (change_for(writes, text, &parsed)) {
            differs = true;
            continue;
        }
        cdns_packed_add(&draft->targets, text);
        cdns_packed_add(&draft->values, clouddns_record_value(old, i));
    }
    for (const cdns_rrset_change *change = writes->changes; change; change = change->next) {
        if (change->action == CDNS_WRITE && (state->config->registry == CDNS_REGISTRY_CLOUDDNS ||
                                             cdns_needs_own_marker(state, change->current->type))) {
            (change->desired->shared ? add_contributors : add_entry)(writes, change, old, draft);
            differs = true;
        }
    }
    return differs;
}

static const char *write(cdns_name_writes *writes)
{
    const cdns_name_state *state = writes->state;
    const clouddns_record *old =
        cdns_snapshot_marker(state->zone->snapshot, state->name, state->scratch);
    if (old && old->attributes)
        return "the TXT set at its marker's name is routed, an alias or unreadable; remove that "
               "set";
    char name[CDNS_NAME_SIZE];
    cdns_marker_name(state->name, state->zone->name, name);
    marker_draft draft = {0};
    bool differs = draft_marker(writes, old, &draft);
    cdns_record_parts parts = {name, CDNS_TXT, CDNS_MARKER_TTL, cdns_packed_sort(&draft.targets),
                               cdns_packed_view(&draft.values)};
    state->scratch->failed |= draft.targets.failed || draft.values.failed;
    /* A marker that is already too large may still shrink. */
    bool grows = parts.values.size > (old ? cdns_record_values(old).size : 0);
    const char *error = NULL;
    if (differs && strlen(name) > CDNS_NAME_LONGEST)
        error = "the zone's name is too long to hold a marker";
    else if (draft.longest > CDNS_MARKER_VALUE_LONGEST ||
             (grows && (parts.values.count > CDNS_MARKER_MOST_VALUES ||
                        parts.values.size - parts.values.count > CDNS_MARKER_LONGEST)))
        error = "its marker would pass 900 bytes a value, 100 values or 12,000 bytes; use fewer "
                "sets, shorter set ids, or at most 80 shared values from one source";
    if (differs && !error) {
        if (old)
            cdns_list_push(&writes->deletes, old);
        if (parts.values.count)
            cdns_list_push(&writes->creates, cdns_record_make(state->scratch, &parts));
    }
    cdns_buf_free(&draft.targets);
    cdns_buf_free(&draft.values);
    return error;
}

const cdns_registry_ops cdns_clouddns_registry = {recognises, add_entries, .write = write};
