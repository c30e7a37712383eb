/* A master file (RFC 1035), parsed into record sets that know their positions in the text. */
#ifndef CDNS_PROVIDER_ZONEFILE_MASTER_H
#define CDNS_PROVIDER_ZONEFILE_MASTER_H

#include <clouddns/dns_ops.h>

#include "base/list.h"
#include "base/table.h"
#include "provider/zonefile/lexer.h"

typedef struct cdns_master_set cdns_master_set;

typedef struct {
    const char *name; /* canonical */
    cdns_master_set *sets;
} cdns_master_node;

typedef struct cdns_master_record {
    const char *start;  /* of its first line */
    const char *fields; /* what follows the owner */
    const char *end;    /* past its last line */
    const char *data;   /* on one line, with absolute names */
    cdns_master_set *set;
    struct cdns_master_record *next; /* in its set */
    uint32_t ttl;
    bool inherits_owner;
    bool is_repeated_soa; /* it ends a saved transfer, and is not linked into its set */
    bool inherits_ttl;    /* from the record before, because there is no $TTL */
} cdns_master_record;

struct cdns_master_set {
    cdns_master_node *node;
    const char *type;
    cdns_master_record *first;
    cdns_master_record *last;
    cdns_master_set *next; /* at its node */

    /* For an edit. */
    bool is_deleted;
    bool is_new;
    cdns_master_set *successor; /* the next new set that is written in a deleted one's place */
};

/* A zeroed one is empty. */
typedef struct {
    const char *zone;
    const char *text;
    cdns_arena arena;
    cdns_table nodes;
    cdns_table types;
    cdns_list records; /* in the order of the text */
    cdns_token serial;
    bool has_dname;
    const cdns_master_set *unknown; /* the first set of a type that we do not know */
} cdns_master;

/* `zone` and `text` must outlive the result, which is freed also after a failure. */
clouddns_status cdns_master_parse(cdns_master *master, const char *zone, const char *path,
                                  const char *text, const clouddns_context *context,
                                  clouddns_error **err);
void cdns_master_free(cdns_master *master);

/* Skips deleted sets. `node` may be NULL. */
cdns_master_set *cdns_master_find(const cdns_master_node *node, const char *type);

/* Adds a record with no place in the text to its set, which is created if needed. NULL if memory
 * ran out. */
cdns_master_record *cdns_master_add(cdns_master *master, const char *name, const char *type,
                                    uint32_t ttl, const char *data);

/* Adds one set, or all that are within the zone, to `into`. */
clouddns_status cdns_master_copy_set(const cdns_master_set *set, clouddns_records *into,
                                     clouddns_error **err);
clouddns_status cdns_master_copy_all(const cdns_master *master, const clouddns_context *context,
                                     clouddns_records *into, clouddns_error **err);

/* Checks for cancellation on every thousandth `step`. */
clouddns_status cdns_master_check_context(const clouddns_context *context, size_t step,
                                          clouddns_error **err);

#endif
