/* What sets a record set apart beyond its targets: set id, routing and alias. Most have none. */
#ifndef CDNS_MODEL_TRAITS_H
#define CDNS_MODEL_TRAITS_H

#include "base/arena.h"

typedef enum {
    CDNS_SET_ID,
    CDNS_WEIGHT,
    CDNS_REGION,
    CDNS_FAILOVER,
    CDNS_CONTINENT,
    CDNS_COUNTRY,
    CDNS_SUBDIVISION,
    CDNS_LOCATION,
    CDNS_MULTIVALUE,
    CDNS_HEALTH_CHECK,
    CDNS_ALIAS_ZONE,
    CDNS_EVALUATE_HEALTH,
    CDNS_SHARED_TRAITS, /* an endpoint has those above; only a stored set has those below */
    CDNS_OPAQUE = CDNS_SHARED_TRAITS,
    CDNS_NATIVE,
    CDNS_TYPE_NAME,
    CDNS_TRAIT_COUNT,
} cdns_trait;

/* The keys of the shared traits, in the order above. */
#define CDNS_SHARED_TRAIT_KEYS                                                                     \
    "set_id", "weight", "region", "failover", "continent", "country", "subdivision", "location",   \
        "multivalue", "health_check", "alias_zone", "evaluate_health"

/* The keys that clouddns_records_add() takes, indexed by trait. */
extern const char *const cdns_trait_keys[];

typedef struct {
    const char *of[CDNS_TRAIT_COUNT];
} cdns_traits;

typedef enum {
    CDNS_SIMPLE,
    CDNS_WEIGHTED,
    CDNS_LATENCY,
    CDNS_BY_FAILOVER,
    CDNS_GEOLOCATION,
    CDNS_BY_LOCATION,
    CDNS_BY_MULTIVALUE,
} cdns_routing;

/* Indexed by routing policy, and ended by NULL. */
extern const char *const cdns_routing_names[];

/* Every function takes NULL for no traits. */
const char *cdns_trait_of(const cdns_traits *traits, cdns_trait trait);
cdns_routing cdns_traits_routing(const cdns_traits *traits);

/* Compares the traits from `first` to `last`, both included. */
bool cdns_traits_equal(const cdns_traits *a, const cdns_traits *b, cdns_trait first,
                       cdns_trait last);

/* NULL for no traits, and when memory runs out, which marks the arena. */
const cdns_traits *cdns_traits_copy(cdns_arena *arena, const cdns_traits *traits);

/* Puts an endpoint's traits in canonical form. Returns NULL, or what is wrong with them. */
const char *cdns_traits_from_user(cdns_traits *traits, cdns_arena *arena);

#endif
