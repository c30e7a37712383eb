/* The settings that apply to the records of every kind: default targets, network filters, NAT64,
 * PTR records, the default TTL and aliases. */
#ifndef CDNS_SOURCE_KUBERNETES_RECORD_RULES_H
#define CDNS_SOURCE_KUBERNETES_RECORD_RULES_H

#include "source/kubernetes/converter.h"

/* Adds what the rules make of one endpoint. */
void cdns_add_record(cdns_converter *converter, const char *name, const cdns_list *targets,
                     const cdns_list *settings);

/* Adds the PTR records for the addresses of the object's records. */
void cdns_add_ptr_records(cdns_converter *converter);

#endif
