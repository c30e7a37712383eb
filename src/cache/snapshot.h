/* What we know of one zone: its record sets and our markers' entries, by name. */
#ifndef CDNS_CACHE_SNAPSHOT_H
#define CDNS_CACHE_SNAPSHOT_H

#include "base/table.h"
#include "model/marker.h"

/* What many entries have in common, stored once. */
typedef struct {
    const char *key;
    const char *id;
    const char *source;
    const char *set_id;
    const char *cluster;
    const char *sources;
    const char *values; /* NULL unless the set is shared */
    bool ours;
} cdns_marker_owner;

/* One valid value of a marker. */
typedef struct cdns_marker_entry {
    struct cdns_marker_entry *next;
    const cdns_marker_owner *owner;
    uint32_t rev; /* 0 if it does not fit; the marker is then stored as it was read */
    char sum[CDNS_SUM_LENGTH];
    uint8_t type;
    bool merged;
    bool intact; /* its set exists, and matches `sum` */
} cdns_marker_entry;

typedef struct {
    const char *name;
    clouddns_record *sets;
    cdns_marker_entry *entries; /* in the order of the marker's values */
    char label_start[4]; /* of its marker's name, to place it in a listing without a digest */
    uint16_t audited;    /* sets that the audit's current pass has seen */
    bool marker_audited : 1;
    /* Written or read again during the audit's current pass, which may have gone past them. */
    bool sets_renewed : 1;
    bool marker_renewed : 1;
    bool sets_read : 1; /* by name, so they are known even if the snapshot is not complete */
    bool sets_stale : 1;
    bool marker_stale : 1;
    bool confirmed : 1; /* its marker was as cached at some time after its sets were read */
} cdns_node;

/* Set `zone` and `owner`, which are borrowed, and zero the rest. */
typedef struct {
    const char *zone;
    const char *owner;
    cdns_arena arena;
    cdns_arena scratch;
    cdns_buf text;
    cdns_table nodes;
    cdns_table owners;
    cdns_table sources; /* the names of each of our sources */
    bool sources_indexed;
    bool markers_read; /* every marker was listed */
    bool complete;     /* every record was listed */
    bool has_stale;    /* some node may be stale */
    bool has_garbage;  /* a set or an entry was dropped, and is still in the arena */
    bool has_delegations;
    bool has_raw_markers; /* some marker is stored as a record, since its entries do not tell all */
    size_t owned;         /* names with an entry of ours */
    size_t set_count;     /* markers included */
    size_t settled_size;  /* of the arena, when it last held no garbage */
} cdns_snapshot;

cdns_node *cdns_snapshot_find(const cdns_snapshot *snapshot, const char *name);

/* Those below that allocate give NULL or false when memory runs out. The snapshot is then no
 * longer true, and must be cleared. */
cdns_node *cdns_snapshot_obtain(cdns_snapshot *snapshot, const char *name);

/* Stores a set or a marker, in place of the one with its key. */
bool cdns_snapshot_put(cdns_snapshot *snapshot, const clouddns_record *record);
bool cdns_snapshot_remove(cdns_snapshot *snapshot, const clouddns_record *record);
void cdns_snapshot_drop_sets(cdns_snapshot *snapshot, cdns_node *node);
void cdns_snapshot_drop_marker(cdns_snapshot *snapshot, cdns_node *node);

/* These mark a name as stale, so that it is read again before it is next used. The first also
 * covers its marker. */
cdns_node *cdns_snapshot_invalidate(cdns_snapshot *snapshot, const char *name);
cdns_node *cdns_snapshot_invalidate_sets(cdns_snapshot *snapshot, const char *name);
void cdns_node_invalidate_sets(cdns_snapshot *snapshot, cdns_node *node);
bool cdns_snapshot_knows(const cdns_snapshot *snapshot, const cdns_node *node);

/* The node that a marker's valid values are about. NULL if there is none yet. */
cdns_node *cdns_snapshot_marked_node(cdns_snapshot *snapshot, const clouddns_record *marker);

/* The node whose entries came from the marker of this name, or NULL. It looks at every node. */
cdns_node *cdns_snapshot_node_of_marker(const cdns_snapshot *snapshot, const char *marker_name);

/* The marker of `name`, exactly as stored; NULL if there is none. */
const clouddns_record *cdns_snapshot_marker(const cdns_snapshot *snapshot, const char *name,
                                            cdns_arena *arena);

/* Builds the index that cdns_snapshot_names_of() needs. From then on it is kept up to date. */
bool cdns_snapshot_index_sources(cdns_snapshot *snapshot);

/* Adds the names that one source of ours may hold; there may be repeats and others. */
void cdns_snapshot_names_of(const cdns_snapshot *snapshot, const char *source, cdns_list *names);

/* Whether a marker of ours names a source of this kind. */
bool cdns_snapshot_has_kind(const cdns_snapshot *snapshot, const char *kind);

/* Gives garbage back once there is as much of it as of live data. Moves every node. */
bool cdns_snapshot_compact(cdns_snapshot *snapshot);
void cdns_snapshot_clear(cdns_snapshot *snapshot);

bool cdns_node_is_ours(const cdns_node *node);
const clouddns_record *cdns_node_set(const cdns_node *node, cdns_type type, const char *set_id);

#endif
