/* The limit on removing much at once. */
#ifndef CDNS_PLAN_GUARD_H
#define CDNS_PLAN_GUARD_H

#include "base/error.h"

typedef struct {
    uint64_t count;   /* removing more than this many, */
    uint64_t percent; /* and more than this share, is too much */
} cdns_delete_limit;

/* From the settings `max_delete` and `allow_mass_delete`. */
clouddns_status cdns_delete_limit_parse(const char *const *settings, cdns_delete_limit *out,
                                        clouddns_error **err);
bool cdns_delete_limit_exceeded(const cdns_delete_limit *limit, uint64_t removed, uint64_t owned);

#endif
