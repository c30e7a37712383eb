/* The answers that a test has set for references. Any thread may change them. */
#ifndef CDNS_PROVIDER_MEMORY_LOOKUPS_H
#define CDNS_PROVIDER_MEMORY_LOOKUPS_H

#include <clouddns/lookup.h>
#include <pthread.h>

#include "base/table.h"

typedef struct {
    pthread_mutex_t mutex;
    cdns_arena arena;
    cdns_table answers;
    cdns_table schemes;
} cdns_canned_lookups;

#define CDNS_NO_LOOKUPS ((cdns_canned_lookups){.mutex = PTHREAD_MUTEX_INITIALIZER})

clouddns_status cdns_canned_lookups_set(cdns_canned_lookups *lookups, const char *reference,
                                        const char *const *targets, const char *const *settings,
                                        clouddns_error **err);
bool cdns_canned_lookups_have_scheme(cdns_canned_lookups *lookups, const char *scheme);
clouddns_status cdns_canned_lookups_resolve(cdns_canned_lookups *lookups, clouddns_lookup *lookup,
                                            clouddns_error **err);
void cdns_canned_lookups_free(cdns_canned_lookups *lookups);

#endif
