/* Fitting whole names into a provider's batches. */
#ifndef CDNS_PLAN_BATCHING_H
#define CDNS_PLAN_BATCHING_H

#include "model/capabilities.h"
#include "plan/plan.h"

/* For qsort on pointers: the order in which units are sent. */
int cdns_unit_compare(const void *left, const void *right);

/* How many of the leading units fit one batch: they share a zone and a phase, and its limits. */
size_t cdns_units_fitting(cdns_unit *const *units, size_t count, const cdns_capabilities *limits);

#endif
