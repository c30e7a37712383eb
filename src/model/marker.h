/* The text of our own ownership markers. It is stored in users' zones: see doc/ownership.md. */
#ifndef CDNS_MODEL_MARKER_H
#define CDNS_MODEL_MARKER_H

#include "model/endpoint.h"
#include "model/name.h"

#define CDNS_MARKER_LABEL "_clouddns"

/* The markers of 1.0 do not list the other sources of a merged set. They can be of these kinds. */
#define CDNS_UNLISTED_SOURCES "crd/,grpcroute/,httproute/,ingress/,service/"

enum {
    CDNS_MARKER_TTL = 300,
    CDNS_HASH_LENGTH = 20,
    CDNS_SUM_LENGTH = 8,
    CDNS_CLUSTER_LENGTH = 8,
    CDNS_MARKER_SOURCES_LONGEST = 400,
    CDNS_MARKER_VALUE_LONGEST = 900,
    CDNS_MARKER_MOST_VALUES = 100,
    CDNS_MARKER_LONGEST = 12000,
};

typedef struct {
    const char *name;
    const char *set_id; /* NULL for a simple set */
    const char *owner;
    const char *sum;
    const char *source;
    const char *cluster; /* may be NULL */
    const char *sources; /* the other sources of a merged set, with commas between; may be NULL */
    const char *next;    /* the sum of an update that is under way; may be NULL */
    const char
        *values; /* of a shared set: the digests of what this source adds, with commas between */
    const char *unknown; /* fields of a later release, each after a space; may be NULL */
    uint64_t rev;
    cdns_type type;
    bool merged;
} cdns_marker;

typedef enum {
    CDNS_MARKER_JUNK,
    CDNS_MARKER_VALID,
    CDNS_MARKER_FUTURE, /* of a version that we do not know */
} cdns_marker_reading;

/* Reads one unquoted value. If memory runs out, the arena says so. */
cdns_marker_reading cdns_marker_parse(const char *text, cdns_marker *out, cdns_arena *arena);
void cdns_marker_format(const cdns_marker *marker, cdns_buf *out);

/* The name of the TXT set that marks `name`. */
void cdns_marker_name(const char *name, const char *zone, char out[CDNS_NAME_SIZE]);

/* Whether a name has the shape <hash>._clouddns.<zone>. */
bool cdns_is_marker_name(const char *name, const char *zone);

/* Whether any of its labels is ours. */
bool cdns_name_is_reserved(const char *name);

/* Copies the next item of a list of sources and moves past it. False at the end, and for NULL. An
 * item is a source's tag, or "KIND/" for any sources of that kind. */
bool cdns_sources_next(const char **list, char out[CDNS_TAG_SIZE]);

/* Whether an item, or any item of such a list, stands for the source with this tag. */
bool cdns_source_item_matches(const char *item, const char *tag);
bool cdns_sources_may_have(const char *list, const char *tag);

/* Whether a marker's `values`, which may be NULL, has the digest of this target. */
bool cdns_values_have(const char *values, const char *target);

void cdns_marker_sum(const clouddns_record *record, char out[CDNS_SUM_LENGTH + 1]);

#endif
