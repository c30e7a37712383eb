/* Descriptions of what stands behind a load balancer. */
#ifndef CDNS_LOADBALANCER_PARTS_H
#define CDNS_LOADBALANCER_PARTS_H

#include <clouddns/backends.h>

#include "base/arena.h"
#include "base/list.h"

/* `attributes` ends in NULL, so base/settings.h reads it. */
struct clouddns_part {
    const char *kind;
    const char *id;
    const char *const *attributes;
};

struct clouddns_backends {
    cdns_arena arena;
    const char *reference;
    const char *const *attributes;
    cdns_list parts;
    clouddns_status sticky_error; /* a part was refused, so the description is not whole */
};

/* The first part of a kind, with this id unless that is NULL. NULL if there is none. */
const clouddns_part *cdns_backends_find(const clouddns_backends *backends, const char *kind,
                                        const char *id);

#endif
