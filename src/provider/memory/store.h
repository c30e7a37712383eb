/* The record sets of one zone of the memory provider, in the order of reversed labels. */
#ifndef CDNS_PROVIDER_MEMORY_STORE_H
#define CDNS_PROVIDER_MEMORY_STORE_H

#include <clouddns/dns_ops.h>

#include "base/buf.h"

enum {
    CDNS_STORE_LEVELS = 16
};

/* One allocation, and a node of a skip list. */
typedef struct cdns_stored {
    const char *key; /* reversed labels, type and set id */
    const char *name;
    const char *type;
    const char *policy; /* the routing policy; NULL for a simple set */
    const char *const *values;
    const char *const *settings;
    uint32_t ttl;
    unsigned levels;
    struct cdns_stored *next[];
} cdns_stored;

/* A zeroed store is empty. */
typedef struct {
    cdns_stored *first[CDNS_STORE_LEVELS];
    size_t count;
    uint64_t random_state;
} cdns_store;

/* Replaces `out` with what the keys of this range start with. */
void cdns_store_prefix(cdns_buf *out, const char *name, clouddns_range range);

/* The first set whose key is `key` or later, or NULL. `next[0]` leads on from it. */
cdns_stored *cdns_store_seek(cdns_store *store, const char *key);

/* The routing policy as the capability `routing` names it, or NULL. */
const char *cdns_store_policy(const clouddns_record *record);

/* All or nothing. On a refusal *bad_name is the name at fault. `deletes` may be NULL. */
clouddns_status cdns_store_apply(cdns_store *store, const char *zone_id,
                                 const clouddns_records *deletes, const clouddns_records *creates,
                                 const char **bad_name, clouddns_error **err);

void cdns_store_free(cdns_store *store);

#endif
