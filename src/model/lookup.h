/* The result of a lookup. */
#ifndef CDNS_MODEL_LOOKUP_H
#define CDNS_MODEL_LOOKUP_H

#include <clouddns/lookup.h>

#include "base/arena.h"
#include "base/list.h"

typedef struct {
    const char *text;
    clouddns_visibility visibility;
} cdns_address;

struct clouddns_lookup {
    const char *reference;
    cdns_arena arena;
    cdns_list addresses; /* of cdns_address */
    const char *host;
    const char *alias_zone;
    bool dual_stack;
    bool internal;
    const char *failure;          /* why the lookup failed */
    clouddns_status sticky_error; /* the first part of the result that was invalid */
};

/* NULL if memory ran out. */
clouddns_lookup *cdns_lookup_new(const char *reference);

/* Clears the result. */
void cdns_lookup_reset(clouddns_lookup *lookup);

#endif
