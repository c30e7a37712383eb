/* The sync object. */
#ifndef CDNS_SYNC_SYNC_H
#define CDNS_SYNC_SYNC_H

#include <clouddns/sync.h>

#include "base/lock.h"
#include "base/table.h"
#include "cache/contributions.h"
#include "model/sync_config.h"

struct clouddns_sync {
    cdns_lock lock;
    cdns_config config;
    const char *const *recorded_settings; /* for saved plans */
    cdns_list providers;                  /* as given */
    cdns_list opened;                     /* providers of lookups that opened by themselves */
    cdns_list zones;                      /* of cdns_zone_cache */
    clouddns_zones out_of_scope;          /* to suggest one for a misspelt `zone` */
    cdns_contributions contributions;
    bool has_synced; /* the names that the first sync creates count as old in the window */
    bool zones_known;
    uint64_t refreshed_at;
};

/* A whole sync, in which only these names can differ from the zones. */
clouddns_status cdns_sync_apply_names(clouddns_sync *sync, const clouddns_context *context,
                                      const clouddns_endpoints *endpoints, const cdns_table *names,
                                      clouddns_plan **out, clouddns_error **err);

#endif
