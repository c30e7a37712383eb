/* The result of the coverage planner. */
#ifndef CDNS_LOADBALANCER_COVERAGE_H
#define CDNS_LOADBALANCER_COVERAGE_H

#include "loadbalancer/balancers.h"
#include "loadbalancer/steps.h"

struct clouddns_coverage {
    clouddns_backends *zones;
    clouddns_steps *steps;
    bool complete;
};

#endif
