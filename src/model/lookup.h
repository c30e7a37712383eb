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
    clouddns_address_type address_type; /* of `host` */
    const char *failure;                /* why the lookup failed */
    clouddns_status cause;              /* of that failure */
    clouddns_status sticky_error;       /* the first part of the result that was invalid */
};

/* NULL if memory ran out. */
clouddns_lookup *cdns_lookup_new(const char *reference);

/* For a name such as "dualstack". Any other text, and NULL, is unknown. */
clouddns_address_type cdns_address_type_parse(const char *text);

/* Clears the result. */
void cdns_lookup_reset(clouddns_lookup *lookup);

#endif
