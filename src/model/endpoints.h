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
    const char *flaw;
} cdns_declared_zone;

struct clouddns_endpoints {
    atomic_size_t references; /* a plan borrows the names */
    cdns_arena arena;
    cdns_list all;
    cdns_list nameless; /* those of them whose name is invalid */
    cdns_table names;   /* the leading endpoint of each */
    cdns_table details;
    cdns_list zones; /* of cdns_declared_zone */
    cdns_list kinds; /* those read in full; none stands for all */
    cdns_problems problems;
    bool incomplete;   /* a source failed */
    bool files_failed; /* and it may have been a file */
    /* The first add that failed. A caller that overlooks it must not have the name removed. */
    clouddns_status lapse;
    cdns_buf scratch;
};

clouddns_endpoints *cdns_endpoints_retain(const clouddns_endpoints *endpoints);

#endif
