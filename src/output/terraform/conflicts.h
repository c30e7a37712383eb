/* Private to this folder. Blocks the desired sets that conflict with live ones. Marks the output as
 * incomplete if Terraform may own something that is left out. */
#ifndef CDNS_OUTPUT_TERRAFORM_CONFLICTS_H
#define CDNS_OUTPUT_TERRAFORM_CONFLICTS_H

#include "output/terraform/run.h"

void cdns_tf_check_conflicts(cdns_tf *work);

#endif
