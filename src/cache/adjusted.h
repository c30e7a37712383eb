/* Wanted record sets as their provider would store them. See the slot `adjust`. */
#ifndef CDNS_CACHE_ADJUSTED_H
#define CDNS_CACHE_ADJUSTED_H

#include "cache/missing.h"

/* An item of a zone's table `adjusted`. Once it has been asked for, it has a set or a refusal. */
typedef struct {
    const char *key;
    const clouddns_record *wanted;
    const clouddns_record *set;
    const char *refusal;
} cdns_adjusted;

/* The provider's answer for a set. If there is none yet, it adds the set to `missing` and returns
 * NULL. */
const cdns_adjusted *cdns_zone_adjusted(const cdns_zone_state *zone, const clouddns_record *wanted,
                                        cdns_missing *missing);

#endif
