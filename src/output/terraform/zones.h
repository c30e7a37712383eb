/* Private to this folder. Chooses the zones of the output, as resources or as data sources. */
#ifndef CDNS_OUTPUT_TERRAFORM_ZONES_H
#define CDNS_OUTPUT_TERRAFORM_ZONES_H

#include "output/terraform/run.h"

/* Finds and reads the zones, and decides which are resources. */
clouddns_status cdns_tf_resolve_zones(cdns_tf *work, clouddns_error **err);
const cdns_tf_cloud *cdns_tf_cloud_of(const clouddns_provider *provider);

/* Reports a zone whose networks cannot be written, and stops Terraform. */
void cdns_tf_refuse_network(cdns_tf *work, const cdns_tf_zone *zone, const char *network,
                            const char *advice);

#endif
