/* Private to this folder. Plans the record sets that the output must contain. */
#ifndef CDNS_OUTPUT_TERRAFORM_DESIRED_H
#define CDNS_OUTPUT_TERRAFORM_DESIRED_H

#include "output/terraform/run.h"

clouddns_status cdns_tf_plan_desired(cdns_tf *work, clouddns_error **err);

/* The index of a name's first set, or the count of sets if it has none. */
size_t cdns_tf_first_set(const cdns_tf_zone *zone, const char *name);

#endif
