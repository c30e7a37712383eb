/* Zones, and listings of them. */
#ifndef CDNS_MODEL_ZONE_H
#define CDNS_MODEL_ZONE_H

#include <clouddns/record.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/list.h"

struct clouddns_zone {
    const char *id; /* "" for one that does not exist yet */
    const char *name;
    const char *const *settings;
    uint64_t record_count; /* 0 if unknown */
    bool is_private;
};

/* A zeroed list is empty. */
struct clouddns_zones {
    cdns_arena arena;
    cdns_list list;
    bool wants_tags;
    clouddns_status sticky_error; /* the first add that failed */
};

/* NULL if memory ran out. */
clouddns_zone *cdns_zone_copy(cdns_arena *arena, const clouddns_zone *zone);

/* Whether an id or a second id selects this zone. */
bool cdns_zone_has_id(const clouddns_zone *zone, const char *id);

/* Network names and URLs match when one is a suffix of the other that starts after a "/". */
bool cdns_zone_has_network(const clouddns_zone *zone, const char *network);

/* Whether they have the same name, id and visibility. */
bool cdns_zones_alike(const clouddns_zone *a, const clouddns_zone *b);

/* Adds text such as "example.com (Z1, private)". */
void cdns_zone_describe(const clouddns_zone *zone, cdns_buf *out);

void cdns_zones_clear(clouddns_zones *zones);

#endif
