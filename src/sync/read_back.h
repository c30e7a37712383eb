/* Private to this folder. What a provider holds at a few names right now, apart from the cache. */
#ifndef CDNS_SYNC_READ_BACK_H
#define CDNS_SYNC_READ_BACK_H

#include "provider/page.h"

/* Set `provider` and `zone`, and zero the rest. */
typedef struct {
    clouddns_provider *provider;
    const clouddns_zone *zone;
    cdns_arena arena; /* sets stay valid across reads */
    cdns_table names;
} cdns_read_back;

/* Adds a name to those that are read. False if memory ran out. */
bool cdns_read_back_watch(cdns_read_back *self, const char *name);

/* Reads each name, or else lists the zone once. */
clouddns_status cdns_read_back_run(cdns_read_back *self, const clouddns_context *context,
                                   clouddns_error **err);

/* The sets at a name, linked by `next`. */
const clouddns_record *cdns_read_back_sets(const cdns_read_back *self, const char *name);

/* The set with the same name, type and set id, or NULL. */
const clouddns_record *cdns_read_back_find(const cdns_read_back *self, const clouddns_record *like);

void cdns_read_back_clear(cdns_read_back *self);

#endif
