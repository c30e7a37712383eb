#include "cache/snapshot.h"

#include "base/digest.h"
#include "base/text.h"
#include "model/endpoint.h"

enum {
    GARBAGE_ALLOWED = 1 << 16
};

typedef struct name_link {
    struct name_link *next;
    const char *name;
} name_link;

typedef struct {
    const char *source;
    name_link *names;
} source_names;

cdns_node *cdns_snapshot_find(const cdns_snapshot *snapshot, const char *name)
{
    return cdns_table_get(&snapshot->nodes, name);
}

cdns_node *cdns_snapshot_obtain(cdns_snapshot *snapshot, const char *name)
{
    return cdns_table_obtain(&snapshot->nodes, &snapshot->arena, name, sizeof(cdns_node));
}

bool cdns_node_is_ours(const cdns_node *node)
{
    for (const cdns_marker_entry *entry = node ? node->entries : NULL; entry; entry = entry->next)
        if (entry->owner->ours)
            return true;
    return false;
}

const clouddns_record *cdns_node_set(const cdns_node *node, cdns_type type, const char *set_id)
{
    const clouddns_record *set = node ? node->sets : NULL;
    while (set && (set->type != type || !cdns_equal(cdns_record_set_id(set), set_id)))
        set = set->next;
    return set;
}

/* Digests are taken as data comes in, so that a plan needs none for what has not changed. */
static void check_sums(cdns_node *node)
{
    for (cdns_marker_entry *entry = node->entries; entry; entry = entry->next) {
        const clouddns_record *set = cdns_node_set(node, entry->type, entry->owner->set_id);
        char sum[CDNS_SUM_LENGTH + 1];
        if (set && !entry->intact)
            cdns_marker_sum(set, sum);
        entry->intact = set && (entry->intact || memcmp(sum, entry->sum, CDNS_SUM_LENGTH) == 0);
    }
}

static void unlink_set(cdns_snapshot *snapshot, cdns_node *node, const clouddns_record *like)
{
    for (clouddns_record **link = &node->sets; *link; link = &(*link)->next) {
        if (cdns_record_same_key(*link, like)) {
            *link = (*link)->next;
            snapshot->set_count--;
            snapshot->has_garbage = true;
            check_sums(node);
            return;
        }
    }
}

static bool put_set(cdns_snapshot *snapshot, const clouddns_record *record)
{
    cdns_node *node = cdns_snapshot_obtain(snapshot, record->name);
    clouddns_record *copy = node ? cdns_record_compact(&snapshot->arena, record, node->name) : NULL;
    if (!copy)
        return false;
    unlink_set(snapshot, node, record);
    copy->next = node->sets;
    node->sets = copy;
    snapshot->set_count++;
    snapshot->has_delegations |=
        record->type == CDNS_NS && !cdns_equal(record->name, snapshot->zone);
    check_sums(node);
    return true;
}

void cdns_snapshot_drop_sets(cdns_snapshot *snapshot, cdns_node *node)
{
    snapshot->has_garbage |= node->sets != NULL;
    for (; node->sets; node->sets = node->sets->next)
        snapshot->set_count--;
    check_sums(node);
}

static void drop_entries(cdns_snapshot *snapshot, cdns_node *node)
{
    snapshot->owned -= cdns_node_is_ours(node);
    snapshot->set_count -= node->entries != NULL;
    snapshot->has_garbage |= node->entries != NULL;
    node->entries = NULL;
}

void cdns_snapshot_drop_marker(cdns_snapshot *snapshot, cdns_node *node)
{
    drop_entries(snapshot, node);
    if (!snapshot->has_raw_markers)
        return;
    char name[CDNS_NAME_SIZE];
    cdns_marker_name(node->name, snapshot->zone, name);
    cdns_node *raw = cdns_snapshot_find(snapshot, name);
    if (raw)
        cdns_snapshot_drop_sets(snapshot, raw);
}

static bool index_name(cdns_snapshot *snapshot, const cdns_node *node, const char *source)
{
    source_names *entry =
        cdns_table_obtain(&snapshot->sources, &snapshot->arena, source, sizeof *entry);
    if (!entry)
        return false;
    if (entry->names && entry->names->name == node->name)
        return true;
    name_link *link =
        cdns_arena_copy(&snapshot->arena, &(name_link){entry->names, node->name}, sizeof *link);
    entry->names = link ? link : entry->names;
    return link != NULL;
}

static bool index_source(cdns_snapshot *snapshot, const cdns_node *node,
                         const cdns_marker_owner *owner)
{
    if (!owner->ours || !snapshot->sources_indexed)
        return true;
    bool indexed = index_name(snapshot, node, owner->source);
    char tag[CDNS_TAG_SIZE];
    for (const char *list = owner->sources; indexed && cdns_sources_next(&list, tag);)
        indexed = index_name(snapshot, node, tag);
    return indexed;
}

static const cdns_marker_owner *shared_owner(cdns_snapshot *snapshot, const cdns_marker *marker)
{
    const char *const parts[] = {marker->owner,   marker->source,  marker->set_id,
                                 marker->cluster, marker->sources, marker->values};
    cdns_buf *key = &snapshot->text;
    cdns_buf_truncate(key, 0);
    for (size_t i = 0; i < CDNS_COUNT(parts); i++) {
        if (!parts[i])
            continue;
        /* Lengths keep "a"+"bc" apart from "ab"+"c". */
        size_t length = strlen(parts[i]);
        cdns_buf_add_bytes(
            key, (char[]){(char)(1 + i), (char)(1 + length / 127), (char)(1 + length % 127)}, 3);
        cdns_buf_add_bytes(key, parts[i], length);
    }
    cdns_arena *arena = &snapshot->arena;
    cdns_marker_owner *owner =
        key->failed ? NULL : cdns_table_obtain(&snapshot->owners, arena, key->data, sizeof *owner);
    if (owner && !owner->id) {
        owner->id = cdns_arena_strdup(arena, marker->owner);
        owner->source = cdns_arena_strdup(arena, marker->source);
        owner->set_id = cdns_arena_strdup(arena, marker->set_id);
        owner->cluster = cdns_arena_strdup(arena, marker->cluster);
        owner->sources = cdns_arena_strdup(arena, marker->sources);
        owner->values = cdns_arena_strdup(arena, marker->values);
        owner->ours = cdns_equal(marker->owner, snapshot->owner);
    }
    return arena->failed ? NULL : owner;
}

static bool add_entry(cdns_snapshot *snapshot, cdns_node *node, const cdns_marker *marker)
{
    cdns_marker_entry entry = {.owner = shared_owner(snapshot, marker),
                               .rev = marker->rev > UINT32_MAX ? 0 : (uint32_t)marker->rev,
                               .type = (uint8_t)marker->type,
                               .merged = marker->merged};
    memcpy(entry.sum, marker->sum, CDNS_SUM_LENGTH);
    cdns_marker_entry *kept =
        entry.owner ? cdns_arena_copy(&snapshot->arena, &entry, sizeof entry) : NULL;
    if (!kept)
        return false;
    snapshot->owned += entry.owner->ours && !cdns_node_is_ours(node);
    snapshot->set_count += node->entries == NULL;
    cdns_marker_entry **end = &node->entries;
    while (*end)
        end = &(*end)->next;
    *end = kept;
    return index_source(snapshot, node, entry.owner);
}

static cdns_marker marker_of(const cdns_node *node, const cdns_marker_entry *entry,
                             char sum[CDNS_SUM_LENGTH + 1])
{
    const cdns_marker_owner *owner = entry->owner;
    memcpy(sum, entry->sum, CDNS_SUM_LENGTH);
    sum[CDNS_SUM_LENGTH] = '\0';
    return (cdns_marker){node->name,
                         owner->set_id,
                         owner->id,
                         sum,
                         owner->source,
                         owner->cluster,
                         owner->sources,
                         .rev = entry->rev,
                         .type = entry->type,
                         .merged = entry->merged,
                         .values = owner->values};
}

/* Reads one value in zone-file syntax. False unless it is valid, and stands at its own label. */
static bool read_value(cdns_snapshot *snapshot, const clouddns_record *record, const char *value,
                       cdns_marker *out)
{
    cdns_buf_truncate(&snapshot->text, 0);
    if (cdns_rdata_from_zone(CDNS_TXT, value, &snapshot->text) ||
        cdns_marker_parse(cdns_buf_text(&snapshot->text), out, &snapshot->scratch) !=
            CDNS_MARKER_VALID)
        return false;
    char label[CDNS_HASH_LENGTH + 1];
    char canonical[CDNS_NAME_SIZE];
    cdns_digest(out->name, strlen(out->name), CDNS_HASH_LENGTH, label);
    return memcmp(label, record->name, CDNS_HASH_LENGTH) == 0 &&
           !cdns_name_from_zone(out->name, canonical) && cdns_equal(canonical, out->name) &&
           cdns_name_within(out->name, snapshot->zone) && !cdns_name_is_reserved(out->name);
}

/* Whether an entry alone gives this value back byte for byte. Long ones are split, so never. */
static bool is_regular(cdns_snapshot *snapshot, const cdns_marker *marker, const char *value)
{
    cdns_buf *text = &snapshot->text;
    cdns_buf_truncate(text, 0);
    cdns_buf_add_char(text, '"');
    cdns_marker_format(marker, text);
    cdns_buf_add_char(text, '"');
    return !marker->unknown && !marker->next && marker->rev <= UINT32_MAX && text->length <= 257 &&
           cdns_equal(cdns_buf_text(text), value);
}

static bool holds_entries(const cdns_snapshot *snapshot, const clouddns_record *record)
{
    return record->type == CDNS_TXT && !cdns_record_set_id(record) &&
           cdns_is_marker_name(record->name, snapshot->zone);
}

static bool is_intact(const cdns_snapshot *snapshot)
{
    return !snapshot->arena.failed && !snapshot->scratch.failed && !snapshot->text.failed;
}

static bool put_marker(cdns_snapshot *snapshot, const clouddns_record *record)
{
    cdns_node *node = NULL;
    bool regular = !record->attributes && record->ttl == CDNS_MARKER_TTL &&
                   record->count == record->value_count;
    CDNS_EACH_PACKED (value, cdns_record_values(record)) {
        cdns_marker marker;
        if (!is_intact(snapshot))
            return false;
        cdns_arena_reset(&snapshot->scratch);
        if (!read_value(snapshot, record, value, &marker)) {
            regular = false;
            continue;
        }
        if (!node) {
            node = cdns_snapshot_obtain(snapshot, marker.name);
            if (!node)
                return false;
            cdns_snapshot_drop_marker(snapshot, node);
            memcpy(node->label_start, record->name, sizeof node->label_start);
        }
        regular = regular && is_regular(snapshot, &marker, value);
        if (!add_entry(snapshot, node, &marker))
            return false;
    }
    if (node)
        check_sums(node);
    snapshot->has_raw_markers |= !regular;
    return is_intact(snapshot) && (regular || put_set(snapshot, record));
}

bool cdns_snapshot_put(cdns_snapshot *snapshot, const clouddns_record *record)
{
    return holds_entries(snapshot, record) ? put_marker(snapshot, record)
                                           : put_set(snapshot, record);
}

cdns_node *cdns_snapshot_marked_node(cdns_snapshot *snapshot, const clouddns_record *marker)
{
    if (!holds_entries(snapshot, marker) || !is_intact(snapshot))
        return NULL;
    cdns_arena_reset(&snapshot->scratch);
    CDNS_EACH_PACKED (value, cdns_record_values(marker)) {
        cdns_marker parsed;
        if (read_value(snapshot, marker, value, &parsed))
            return cdns_snapshot_obtain(snapshot, parsed.name);
    }
    return NULL;
}

bool cdns_snapshot_remove(cdns_snapshot *snapshot, const clouddns_record *record)
{
    cdns_node *marked = cdns_snapshot_marked_node(snapshot, record);
    if (marked)
        drop_entries(snapshot, marked);
    cdns_node *node = cdns_snapshot_find(snapshot, record->name);
    if (node)
        unlink_set(snapshot, node, record);
    return is_intact(snapshot);
}

void cdns_node_invalidate_sets(cdns_snapshot *snapshot, cdns_node *node)
{
    node->sets_stale = snapshot->has_stale = true;
    node->confirmed = false;
}

cdns_node *cdns_snapshot_invalidate_sets(cdns_snapshot *snapshot, const char *name)
{
    cdns_node *node = cdns_snapshot_obtain(snapshot, name);
    if (node)
        cdns_node_invalidate_sets(snapshot, node);
    return node;
}

cdns_node *cdns_snapshot_invalidate(cdns_snapshot *snapshot, const char *name)
{
    cdns_node *node = cdns_snapshot_invalidate_sets(snapshot, name);
    if (node)
        node->marker_stale = true;
    return node;
}

cdns_node *cdns_snapshot_node_of_marker(const cdns_snapshot *snapshot, const char *marker_name)
{
    cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&snapshot->nodes, &at));) {
        char name[CDNS_NAME_SIZE];
        if (!node->entries || memcmp(node->label_start, marker_name, sizeof node->label_start) != 0)
            continue;
        cdns_marker_name(node->name, snapshot->zone, name);
        if (cdns_equal(name, marker_name))
            break;
    }
    return node;
}

bool cdns_snapshot_knows(const cdns_snapshot *snapshot, const cdns_node *node)
{
    if (!node)
        return snapshot->complete;
    return !node->sets_stale && !node->marker_stale && (snapshot->complete || node->sets_read);
}

const clouddns_record *cdns_snapshot_marker(const cdns_snapshot *snapshot, const char *name,
                                            cdns_arena *arena)
{
    const cdns_node *node = cdns_snapshot_find(snapshot, name);
    if (!snapshot->has_raw_markers && !(node && node->entries))
        return NULL;
    char marker_name[CDNS_NAME_SIZE];
    cdns_marker_name(name, snapshot->zone, marker_name);
    const clouddns_record *raw =
        snapshot->has_raw_markers
            ? cdns_node_set(cdns_snapshot_find(snapshot, marker_name), CDNS_TXT, NULL)
            : NULL;
    if (raw || !node || !node->entries)
        return cdns_record_copy(arena, raw);
    cdns_buf targets = {0};
    cdns_buf values = {0};
    for (const cdns_marker_entry *entry = node->entries; entry; entry = entry->next) {
        char sum[CDNS_SUM_LENGTH + 1];
        cdns_marker marker = marker_of(node, entry, sum);
        size_t start = targets.length;
        cdns_marker_format(&marker, &targets);
        cdns_rdata_to_zone(CDNS_TXT, cdns_buf_text(&targets) + start, &values);
        cdns_buf_add_char(&targets, '\0');
        cdns_buf_add_char(&values, '\0');
    }
    cdns_record_parts parts = {marker_name, CDNS_TXT, CDNS_MARKER_TTL, cdns_packed_sort(&targets),
                               cdns_packed_view(&values)};
    arena->failed |= targets.failed || values.failed;
    const clouddns_record *marker = cdns_record_make(arena, &parts);
    cdns_buf_free(&targets);
    cdns_buf_free(&values);
    return marker;
}

bool cdns_snapshot_index_sources(cdns_snapshot *snapshot)
{
    if (snapshot->sources_indexed)
        return true;
    snapshot->sources_indexed = true;
    const cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&snapshot->nodes, &at));)
        for (const cdns_marker_entry *entry = node->entries; entry; entry = entry->next)
            if (!index_source(snapshot, node, entry->owner))
                return false;
    return true;
}

void cdns_snapshot_names_of(const cdns_snapshot *snapshot, const char *source, cdns_list *names)
{
    const source_names *entry = cdns_table_get(&snapshot->sources, source);
    for (const name_link *link = entry ? entry->names : NULL; link; link = link->next)
        cdns_list_push(names, link->name);
}

bool cdns_snapshot_has_kind(const cdns_snapshot *snapshot, const char *kind)
{
    const cdns_marker_owner *owner;
    for (size_t at = 0; (owner = cdns_table_next(&snapshot->owners, &at));)
        if (owner->ours && cdns_source_has_kind(owner->source, kind))
            return true;
    return false;
}

static bool move_node(cdns_snapshot *into, const cdns_node *old)
{
    cdns_node *node = cdns_snapshot_obtain(into, old->name);
    if (!node)
        return false;
    const char *name = node->name;
    *node = *old;
    node->name = name;
    node->sets = NULL;
    node->entries = NULL;
    into->has_stale |= node->sets_stale || node->marker_stale;
    for (const clouddns_record *set = old->sets; set; set = set->next)
        if (!put_set(into, set))
            return false;
    for (const cdns_marker_entry *entry = old->entries; entry; entry = entry->next) {
        char sum[CDNS_SUM_LENGTH + 1];
        cdns_marker marker = marker_of(old, entry, sum);
        if (!add_entry(into, node, &marker))
            return false;
    }
    check_sums(node);
    return true;
}

bool cdns_snapshot_compact(cdns_snapshot *snapshot)
{
    /* A snapshot that has only grown is not copied, which would double it for nothing. */
    if (!snapshot->has_garbage && snapshot->nodes.count <= snapshot->set_count)
        snapshot->settled_size = snapshot->arena.used;
    if (!is_intact(snapshot) || snapshot->arena.used < 2 * snapshot->settled_size + GARBAGE_ALLOWED)
        return is_intact(snapshot);
    cdns_snapshot compacted = {
        snapshot->zone, snapshot->owner, .markers_read = snapshot->markers_read,
        .complete = snapshot->complete, .has_raw_markers = snapshot->has_raw_markers};
    bool moved = true;
    const cdns_node *node;
    for (size_t at = 0; moved && (node = cdns_table_next(&snapshot->nodes, &at));)
        if (node->sets || node->entries || node->sets_stale || node->marker_stale)
            moved = move_node(&compacted, node);
    cdns_snapshot_clear(snapshot);
    *snapshot = compacted;
    snapshot->settled_size = snapshot->arena.used;
    return moved;
}

void cdns_snapshot_clear(cdns_snapshot *snapshot)
{
    cdns_arena_free(&snapshot->arena);
    cdns_arena_free(&snapshot->scratch);
    cdns_buf_free(&snapshot->text);
    cdns_table_free(&snapshot->nodes);
    cdns_table_free(&snapshot->owners);
    cdns_table_free(&snapshot->sources);
    *snapshot = (cdns_snapshot){snapshot->zone, snapshot->owner};
}
