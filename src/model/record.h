/* Record sets, laid out so that a million of them stay small. */
#ifndef CDNS_MODEL_RECORD_H
#define CDNS_MODEL_RECORD_H

#include <clouddns/record.h>

#include "model/attributes.h"
#include "model/packed.h"
#include "model/rdata.h"

enum {
    CDNS_DEFAULT_TTL = 300
};

typedef enum {
    CDNS_VALUES_IMPLIED, /* the default formatting of the targets; not stored */
    CDNS_VALUES_SAME,    /* byte for byte the targets */
    CDNS_VALUES_STORED,  /* after the targets */
} cdns_values_form;

struct clouddns_record {
    const char *name;
    clouddns_record *next; /* at the same name, in a snapshot */
    const cdns_attributes *attributes;
    uint32_t ttl;
    uint32_t size;
    uint16_t count;
    uint16_t value_count;
    uint8_t type;
    uint8_t values_form : 2;
    bool split_known : 1;
    char targets[];
};

/* The parts of a set to make. */
typedef struct {
    const char *name;
    cdns_type type;
    uint32_t ttl;
    cdns_packed targets; /* canonical and sorted */
    cdns_packed values;  /* in zone-file syntax; empty means the default formatting */
    const cdns_attributes *attributes;
    bool split_known; /* the values are TXT, and how they are split into strings counts */
} cdns_record_parts;

/* Creates a set that has its own copy of all parts, and explicit values. NULL if memory ran out. */
clouddns_record *cdns_record_make(cdns_arena *arena, const cdns_record_parts *parts);
clouddns_record *cdns_record_copy(cdns_arena *arena, const clouddns_record *record);

/* A copy that borrows `name` if that is its name. */
clouddns_record *cdns_record_copy_at(cdns_arena *arena, const clouddns_record *record,
                                     const char *name);

/* A copy that borrows `name` and omits values that have the default formatting. Copy it again
 * before it is handed to a provider or a caller. */
clouddns_record *cdns_record_compact(cdns_arena *arena, const clouddns_record *record,
                                     const char *name);

cdns_record_parts cdns_record_parts_of(const clouddns_record *record);
cdns_packed cdns_record_targets(const clouddns_record *record);
cdns_packed cdns_record_values(const clouddns_record *record);

/* NULL for a simple set. */
const char *cdns_record_set_id(const clouddns_record *record);
bool cdns_record_is_opaque(const clouddns_record *record);

/* Same type and set id; the names are not compared. */
bool cdns_record_same_key(const clouddns_record *a, const clouddns_record *b);

/* Whether a TXT set has a value that is not split as a plain target would be. Takes NULL. */
bool cdns_record_has_own_split(const clouddns_record *record);

/* Also the same TTL, targets, routing and alias, in any formatting. The strings of TXT values are
 * compared only if both sets have `split_known`. */
bool cdns_record_same(const clouddns_record *a, const clouddns_record *b);

/* `set` may be NULL. */
bool cdns_record_has_target(const clouddns_record *set, const char *target);

/* Whether each target of `part` is one of `whole`. `whole` may be NULL. */
bool cdns_record_includes(const clouddns_record *whole, const clouddns_record *part);

/* Whether the values of other sources can be added to it. */
bool cdns_record_merges(const clouddns_record *record);

/* Whether two sets have one key, with A, AAAA, CNAME and aliases counted as one type. */
bool cdns_sets_compete(const clouddns_record *a, const clouddns_record *b);

/* Whether release 1.0 read this set as opaque because of its type or its routing policy. */
bool cdns_record_was_opaque_in_1_0(const clouddns_record *record);

/* Whether the rules of DNS or of routing forbid both sets at one name. */
bool cdns_sets_clash(const clouddns_record *a, const clouddns_record *b);

/* For qsort on pointers: by name, type and set id. */
int cdns_record_compare(const void *left, const void *right);

/* Adds "TTL targets" or "alias host", then the routing, as printable text. */
void cdns_record_describe(const clouddns_record *record, cdns_buf *out);

#endif
