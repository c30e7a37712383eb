/* Private to this folder. The names of resources, and the caller's Terraform state. Results are in
 * the cycle's arena, and are "" if memory ran out. */
#ifndef CDNS_OUTPUT_TERRAFORM_LABELS_H
#define CDNS_OUTPUT_TERRAFORM_LABELS_H

#include "output/terraform/run.h"

const char *cdns_tf_zone_label(cdns_tf *work, const clouddns_zone *zone, bool managed);
const char *cdns_tf_set_label(cdns_tf *work, const cdns_tf_zone *zone, const clouddns_record *set);
const char *cdns_tf_network_label(cdns_tf *work, const cdns_tf_zone *zone, const char *network);

/* The digest that ends a label. */
const char *cdns_tf_label_digest(const char *label);

clouddns_status cdns_tf_read_state(cdns_tf *work, const char *text, clouddns_error **err);
bool cdns_tf_state_has(cdns_tf *work, const char *type, const char *label);

/* Whether the state has a record for an endpoint in any zone, also one that is out of sight. */
bool cdns_tf_state_has_endpoint(cdns_tf *work, const clouddns_endpoint *endpoint);

#endif
