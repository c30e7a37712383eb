/* The result of the coverage planner. */
#ifndef CDNS_BACKENDS_COVERAGE_H
#define CDNS_BACKENDS_COVERAGE_H

#include "backends/balancers.h"
#include "backends/steps.h"

struct clouddns_coverage {
    clouddns_backends *zones;
    clouddns_steps *steps;
    bool complete;
};

#endif
