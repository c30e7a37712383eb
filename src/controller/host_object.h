/* Private to this folder. One version of an object that the host has handed over. */
#ifndef CDNS_CONTROLLER_HOST_OBJECT_H
#define CDNS_CONTROLLER_HOST_OBJECT_H

#include "model/endpoints.h"

typedef struct {
    const char *source;
    uint64_t generation;
    bool removed;
    bool declares_zones;
    bool awaits_result;
    bool needs_fresh_read; /* it is removed, and the cached zones may lack one of its records */
    size_t size;
    char calls[]; /* the calls that add its endpoints again; see host_object.c */
} cdns_host_object;

/* Copies the endpoints, which are NULL for a removed object. Release the result with free(). */
clouddns_status cdns_host_object_new(const char *source, const clouddns_endpoints *endpoints,
                                     uint64_t generation, cdns_host_object **out,
                                     clouddns_error **err);

/* Whether `b` asks for nothing that `a` does not. */
bool cdns_host_objects_equal(const cdns_host_object *a, const cdns_host_object *b);

/* Adds its endpoints, zones and warnings to a desired state, under its own source. */
clouddns_status cdns_host_object_add_to(const cdns_host_object *object, clouddns_endpoints *into,
                                        clouddns_error **err);

#endif
