/* The world that tests the guards over time: many zones, wrong inputs and two clusters. */
#ifndef CDNS_SIMULATION_GUARDS_H
#define CDNS_SIMULATION_GUARDS_H

#include "world.h"

enum {
    SERVICES = 96, /* each has one name */
    MOST_ZONES = 24,
    CLUSTERS = 2,
};

typedef enum {
    ABSENT,
    OLD_ADDRESS,
    NEW_ADDRESS,
    NO_ADDRESS,
    BAD_ADDRESS,
} service_state;

typedef struct {
    service_state of[SERVICES];
} cluster_input;

/* What the zones hold. An address tells which cluster wrote it. */
typedef struct {
    service_state address[SERVICES];
    int cluster[SERVICES];
    int creator[SERVICES]; /* the cluster that wrote it first, and that alone may remove it */
    bool delegated[MOST_ZONES];
} published;

/* What the checks remember of one cluster's hold. */
typedef struct {
    bool names[SERVICES];
    bool unusable[SERVICES]; /* pending or invalid, which counts as a removal that remains */
    unsigned owned_before;   /* 0 if there is no hold */
} hold;

/* One apply. */
typedef struct {
    int cluster;
    const cluster_input *input;
    bool allowed; /* it may remove any number of names */
    const published *before;
    const published *after;
    const clouddns_plan *report;
} guarded_run;

/* guards.c */
size_t zone_of(size_t service);
const char *zone_name(size_t position);
const char *service_name(size_t service);
bool is_below_delegation(size_t service);

/* guard_checks.c */
bool has_problem(const clouddns_plan *report, const char *code, const char *name);
void check_guards(const guarded_run *apply, hold *held);
void check_delegations(const published *before, const published *after);

#endif
