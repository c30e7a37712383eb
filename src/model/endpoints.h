/* A desired state: endpoints by name, declared zones, and how complete it is. */
#ifndef CDNS_MODEL_ENDPOINTS_H
#define CDNS_MODEL_ENDPOINTS_H

#include <stdatomic.h>

#include "base/table.h"
#include "model/endpoint.h"
#include "model/problem.h"
#include "model/zone.h"

typedef struct {
    clouddns_zone zone; /* its id is "" unless one was given */
    const char *provider;
    const char *origin;
    const char *error;
} cdns_declared_zone;

/* Advice that the `private-address` warning gives for objects of one kind. */
typedef struct {
    const char *kind;
    const char *private_address;
} cdns_kind_hint;

struct clouddns_endpoints {
    atomic_size_t references; /* a plan borrows the names */
    cdns_arena arena;
    cdns_list all;
    cdns_list nameless; /* those of them whose name is invalid */
    cdns_table names;   /* the first endpoint of each */
    cdns_table options;
    cdns_list zones; /* of cdns_declared_zone */
    cdns_list kinds; /* the kinds that were read in full; empty means all */
    cdns_problems problems;
    bool incomplete;          /* a source failed */
    bool file_failed;         /* and it is known to be a file */
    cdns_list failed_sources; /* those that a caller named; each may be a kind or a file */
    cdns_list hints;          /* of cdns_kind_hint */
    const char *cluster_id;   /* of the live cluster that was read, in `arena`; may be NULL */
    bool is_from_cluster;     /* it was read completely, also if its id is not known */
    /* The first add that failed. If the caller ignores it, the name must still not be removed. */
    clouddns_status sticky_error;
    cdns_buf scratch;
};

clouddns_endpoints *cdns_endpoints_retain(const clouddns_endpoints *endpoints);

/* Like clouddns_endpoints_fail_source(), for callers that know what has failed. */
clouddns_status cdns_endpoints_fail_file(clouddns_endpoints *endpoints, const char *path,
                                         const char *message, clouddns_error **err);
clouddns_status cdns_endpoints_fail_kind(clouddns_endpoints *endpoints, const char *kind,
                                         const char *message, clouddns_error **err);

/* Refuses endpoints on which a call has failed. Unless `source` is NULL, it must be valid, and each
 * endpoint must name that source or none. */
clouddns_status cdns_endpoints_check(const clouddns_endpoints *endpoints, const char *source,
                                     clouddns_error **err);

/* Whether one of the endpoints at a name has this type. */
bool cdns_endpoints_have_type(const clouddns_endpoints *endpoints, const char *name,
                              cdns_type type);

#endif
