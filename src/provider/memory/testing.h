/* The part of a memory provider that tests control. */
#ifndef CDNS_PROVIDER_MEMORY_TESTING_H
#define CDNS_PROVIDER_MEMORY_TESTING_H

#include "provider/memory/faults.h"
#include "provider/memory/lookups.h"

/* It is the first member of the provider's state. */
typedef struct {
    cdns_faults faults;
    cdns_canned_lookups lookups;
} cdns_memory_controls;

/* The provider's slots for lookups. */
clouddns_status cdns_memory_resolve(void *self, clouddns_context *context, clouddns_lookup *lookup,
                                    clouddns_error **err);
bool cdns_memory_has_scheme(void *self, const char *scheme);

#endif
