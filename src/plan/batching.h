/* Fitting whole names into a provider's batches. */
#ifndef CDNS_PLAN_BATCHING_H
#define CDNS_PLAN_BATCHING_H

#include "model/capabilities.h"
#include "plan/plan.h"

/* For qsort on pointers: the order in which name changes are sent. */
int cdns_name_change_compare(const void *left, const void *right);

/* How many of the leading name changes fit one batch: they share a zone and a phase, and its
 * limits. */
size_t cdns_name_changes_fitting(cdns_name_change *const *name_changes, size_t count,
                                 const cdns_capabilities *limits);

#endif
