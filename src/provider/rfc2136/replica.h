/* Our copy of one zone, as a secondary server would keep it. Queries cannot replace it: they show
 * the data of wildcards, and hide what is below a delegation. */
#ifndef CDNS_PROVIDER_RFC2136_REPLICA_H
#define CDNS_PROVIDER_RFC2136_REPLICA_H

#include <clouddns/dns_ops.h>

#include "base/list.h"
#include "base/table.h"

enum {
    CDNS_REPLICA_PAGE_NAMES = 100
};

typedef struct cdns_replica_rr {
    struct cdns_replica_rr *next; /* records of one type are next to each other */
    uint32_t ttl;
    uint16_t type;
    char value[]; /* in zone-file syntax */
} cdns_replica_rr;

typedef struct {
    const char *name;
    uint64_t position; /* rises along `order` and never changes, so it serves as a cursor */
    cdns_replica_rr *records;
} cdns_replica_node;

/* A zeroed replica is empty. */
typedef struct {
    cdns_table nodes;
    cdns_list order;
    uint64_t last_position;
    size_t removals; /* since nodes without records were last freed */
    cdns_list log;   /* the names that changed, oldest first */
    uint64_t log_start;
} cdns_replica;

/* One record of a transfer. */
typedef struct {
    const char *name;
    const char *value;
    uint32_t ttl;
    uint16_t type;
    bool is_removal;
} cdns_rr_change;

/* Applies a list of cdns_rr_change, which with `is_whole` replaces everything. The result is
 * CLOUDDNS_ERR_STALE if a record to remove is not there. After a failure, only a whole list may
 * follow. */
clouddns_status cdns_replica_apply(cdns_replica *self, const cdns_list *changes, bool is_whole,
                                   clouddns_error **err);

/* The first record of this type at the name, or NULL. Type 0 stands for any. */
const cdns_replica_rr *cdns_replica_find(const cdns_replica *self, const char *name, uint16_t type);

bool cdns_replica_has_names_below(const cdns_replica *self, const char *name);

/* Adds the record set that starts with `first`. */
clouddns_status cdns_replica_copy_set(const char *name, const cdns_replica_rr *first,
                                      clouddns_records *into, clouddns_error **err);

/* The provider's `read_page` and `read_changes`. */
clouddns_status cdns_replica_read_page(const cdns_replica *self, clouddns_page *page,
                                       clouddns_error **err);
clouddns_status cdns_replica_read_changes(const cdns_replica *self, clouddns_page *page,
                                          clouddns_error **err);

void cdns_replica_clear(cdns_replica *self);

#endif
