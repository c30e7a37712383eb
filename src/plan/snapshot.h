/* What we know of one zone: its record sets and our markers' claims, by name. */
#ifndef CDNS_PLAN_SNAPSHOT_H
#define CDNS_PLAN_SNAPSHOT_H

#include "base/table.h"
#include "plan/marker.h"

/* What many claims have in common, stored once. */
typedef struct {
    const char *key;
    const char *owner;
    const char *source;
    const char *set_id;
    bool ours;
} cdns_holder;

/* One valid value of a marker. */
typedef struct cdns_claim {
    struct cdns_claim *next;
    const cdns_holder *holder;
    uint32_t rev; /* 0 if it does not fit; the marker is then stored as it was read */
    char sum[CDNS_SUM_LENGTH];
    uint8_t type;
    bool merged;
    bool intact; /* its set exists, and matches `sum` */
} cdns_claim;

typedef struct {
    const char *name;
    clouddns_record *sets;
    cdns_claim *claims;  /* in the order of the marker's values */
    char label_start[4]; /* of its marker's name, to place it in a listing without a digest */
    uint16_t audited;    /* sets that the audit's current pass has seen */
    bool marker_audited : 1;
    bool rewritten : 1; /* written or read again during the audit's current pass */
    bool sets_read : 1; /* by name, so they are known even if the snapshot is not complete */
    bool sets_stale : 1;
    bool marker_stale : 1;
    bool fresh : 1;  /* its sets were read in this cycle, and after its marker */
    bool missed : 1; /* it is in its zone's list of names to read */
    bool wanted : 1; /* scratch for the planner */
} cdns_node;

/* Set `zone` and `owner`, which are borrowed, and zero the rest. */
typedef struct {
    const char *zone;
    const char *owner;
    cdns_arena arena;
    cdns_arena scratch;
    cdns_buf text;
    cdns_table nodes;
    cdns_table holders;
    cdns_table sources; /* the names of each of our sources; made on first use */
    bool sources_indexed;
    bool markers_read; /* every marker was listed */
    bool complete;     /* every record was listed */
    bool has_stale;    /* some node may be stale */
    bool has_garbage;  /* a set or a claim was dropped, and is still in the arena */
    bool has_delegations;
    bool has_odd_markers; /* some marker is stored as a record, since its claims do not tell all */
    size_t owned;         /* names with a claim of ours */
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

/* Has a name and its marker read again before they are next used. */
cdns_node *cdns_snapshot_doubt(cdns_snapshot *snapshot, const char *name);
cdns_node *cdns_snapshot_doubt_sets(cdns_snapshot *snapshot, const char *name);
void cdns_node_doubt_sets(cdns_snapshot *snapshot, cdns_node *node);
bool cdns_snapshot_knows(const cdns_snapshot *snapshot, const cdns_node *node);

/* The node that a marker's valid values are about. NULL if there is none yet. */
cdns_node *cdns_snapshot_marked_node(cdns_snapshot *snapshot, const clouddns_record *marker);

/* The node whose claims came from the marker of this name, or NULL. It looks at every node. */
cdns_node *cdns_snapshot_node_of_marker(const cdns_snapshot *snapshot, const char *marker_name);

/* The marker of `name`, exactly as stored; NULL if there is none. */
const clouddns_record *cdns_snapshot_marker(const cdns_snapshot *snapshot, const char *name,
                                            cdns_arena *arena);

/* Adds the names that one source of ours may hold; there may be repeats and others. */
bool cdns_snapshot_names_of(cdns_snapshot *snapshot, const char *source, cdns_list *names);

/* Gives garbage back once there is as much of it as of live data. Moves every node. */
bool cdns_snapshot_tidy(cdns_snapshot *snapshot);
void cdns_snapshot_clear(cdns_snapshot *snapshot);

bool cdns_node_is_ours(const cdns_node *node);
const clouddns_record *cdns_node_set(const cdns_node *node, cdns_type type, const char *set_id);

#endif
