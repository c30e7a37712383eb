/* The optional attributes of a record set: set id, routing policy and alias. */
#ifndef CDNS_MODEL_ATTRIBUTES_H
#define CDNS_MODEL_ATTRIBUTES_H

#include "base/arena.h"

/* Stands for the id of a zone that is yet to be created, in an alias to a name in that zone. */
#define CDNS_OWN_ZONE "(this zone)"

typedef enum {
    CDNS_SET_ID,
    CDNS_WEIGHT,
    CDNS_REGION,
    CDNS_FAILOVER,
    CDNS_CONTINENT,
    CDNS_COUNTRY,
    CDNS_SUBDIVISION,
    CDNS_LOCATION,
    CDNS_PROXIMITY_REGION,
    CDNS_LOCAL_ZONE_GROUP,
    CDNS_COORDINATES, /* LATITUDE,LONGITUDE */
    CDNS_BIAS,
    CDNS_MULTIVALUE,
    CDNS_HEALTH_CHECK,
    CDNS_ALIAS_ZONE,
    CDNS_EVALUATE_HEALTH,
    CDNS_PROPERTIES,          /* see properties.h */
    CDNS_ENDPOINT_ATTRIBUTES, /* an endpoint has those above; only a stored set has those below */
    CDNS_OPAQUE = CDNS_ENDPOINT_ATTRIBUTES,
    CDNS_NATIVE,
    CDNS_TYPE_NAME,
    CDNS_ATTRIBUTE_COUNT,
} cdns_attribute;

/* The keys of the shared attributes, in the order above. */
#define CDNS_ENDPOINT_ATTRIBUTE_KEYS                                                               \
    "set_id", "weight", "region", "failover", "continent", "country", "subdivision", "location",   \
        "proximity_region", "local_zone_group", "coordinates", "bias", "multivalue",               \
        "health_check", "alias_zone", "evaluate_health", "properties"

/* The keys that clouddns_records_add() takes, indexed by attribute. */
extern const char *const cdns_attribute_keys[];

typedef struct {
    const char *of[CDNS_ATTRIBUTE_COUNT];
} cdns_attributes;

typedef enum {
    CDNS_SIMPLE,
    CDNS_WEIGHTED,
    CDNS_LATENCY,
    CDNS_BY_FAILOVER,
    CDNS_GEOLOCATION,
    CDNS_BY_LOCATION,
    CDNS_BY_MULTIVALUE,
    CDNS_GEOPROXIMITY,
} cdns_routing;

/* Indexed by routing policy, and ended by NULL. */
extern const char *const cdns_routing_names[];

/* Every function takes NULL for no attributes. */
const char *cdns_attribute_of(const cdns_attributes *attributes, cdns_attribute attribute);
cdns_routing cdns_attributes_routing(const cdns_attributes *attributes);

/* Compares the attributes from `first` to `last`, both included. */
bool cdns_attributes_equal(const cdns_attributes *a, const cdns_attributes *b, cdns_attribute first,
                           cdns_attribute last);

/* NULL for no attributes, and when memory runs out, which marks the arena. */
const cdns_attributes *cdns_attributes_copy(cdns_arena *arena, const cdns_attributes *attributes);

/* Puts an endpoint's attributes in canonical form. Returns NULL, or what is wrong with them. */
const char *cdns_attributes_from_user(cdns_attributes *attributes, cdns_arena *arena);

#endif
