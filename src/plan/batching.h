/* Fitting whole names into a provider's batches. */
#ifndef CDNS_PLAN_BATCHING_H
#define CDNS_PLAN_BATCHING_H

#include "model/capabilities.h"
#include "plan/plan.h"

/* For qsort on pointers: the order in which name changes are sent. */
int cdns_name_change_compare(const void *left, const void *right);

/* A zeroed size is that of an empty batch. */
typedef struct {
    uint64_t values;
    uint64_t bytes;
    uint64_t deletes;
    uint64_t creates;
} cdns_batch_size;

/* Adds as many of the leading name changes as fit the limits, and returns their number. */
size_t cdns_batch_size_add(cdns_batch_size *size, cdns_name_change *const *name_changes,
                           size_t count, const cdns_capabilities *limits);

/* The same for an empty batch. */
size_t cdns_name_changes_fitting(cdns_name_change *const *name_changes, size_t count,
                                 const cdns_capabilities *limits);

/* Whether it leaves the zone with more record sets. */
bool cdns_name_change_grows_zone(const cdns_name_change *name_change);

/* A number that differs whenever the writes differ, apart from chance. */
uint64_t cdns_name_change_digest(const cdns_name_change *name_change);

#endif
