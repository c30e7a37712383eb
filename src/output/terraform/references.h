/* Private to this folder. Targets that are attributes of Terraform's own resources. */
#ifndef CDNS_OUTPUT_TERRAFORM_REFERENCES_H
#define CDNS_OUTPUT_TERRAFORM_REFERENCES_H

#include "output/terraform/run.h"

/* Whether text is a reference to an attribute, such as aws_vpc.main.id, and no other code. */
bool cdns_tf_is_reference(const char *text);

/* Makes `wanted`, and resolves its references to placeholders. */
clouddns_status cdns_tf_copy_endpoints(cdns_tf *work, clouddns_error **err);

/* The reference that a set's target or alias zone stands for; NULL if it is plain. */
const char *cdns_tf_reference_in(const clouddns_record *set, const char *value);

#endif
