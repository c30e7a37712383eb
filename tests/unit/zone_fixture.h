/* The inputs of the pure steps: one zone, example.com, as the owner "me" sees it. */
#ifndef CDNS_TESTS_ZONE_FIXTURE_H
#define CDNS_TESTS_ZONE_FIXTURE_H

#include "cache/zone_index.h"
#include "model/endpoints.h"
#include "ownership/view.h"
#include "support.h"

typedef struct {
    cdns_config config;
    cdns_capabilities capabilities;
    cdns_provider_info provider;
    cdns_snapshot snapshot;
    cdns_zone_index zones;
    cdns_zone_state *zone;
    cdns_missing missing;
    cdns_arena arena;
    clouddns_endpoints *endpoints;
} zone_fixture;

extern zone_fixture fixture;

void open_zone(void);
void close_zone(void);
void configure(const char *const *settings);

/* Makes a set with one canonical target. */
clouddns_record *make_set(const char *name, cdns_type type, const char *target);

/* Stores such a set. With an owner, it also stores a marker; `more` is added to the marker's text.
 */
void store(const char *name, cdns_type type, const char *target, const char *owner,
           const char *more);

cdns_name_state read_name(const char *name);

#endif
