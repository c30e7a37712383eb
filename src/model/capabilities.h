/* What a provider can store, and its limits. clouddns_provider_new() explains each. */
#ifndef CDNS_MODEL_CAPABILITIES_H
#define CDNS_MODEL_CAPABILITIES_H

#include "base/error.h"

typedef struct {
    unsigned types;    /* a bit for each cdns_type */
    unsigned routings; /* a bit for each cdns_routing */
    bool alias;
    bool health_checks;
    bool folded_sets;
    bool private_delegation;
    bool read_name;
    bool read_subtree;
    bool local;
    uint64_t page_size;
    uint64_t max_weight;
    uint64_t max_set_values;
    uint64_t max_value_bytes;
    uint64_t max_batch_values;
    uint64_t max_batch_bytes;
    uint64_t max_batch_sets;
} cdns_capabilities;

clouddns_status cdns_capabilities_parse(const char *const *settings, cdns_capabilities *out,
                                        clouddns_error **err);

/* Adds a bit to *types for each value of a repeated key; a value may list several, with commas. */
clouddns_status cdns_types_parse(const char *const *settings, const char *key, unsigned *types,
                                 clouddns_error **err);

#endif
