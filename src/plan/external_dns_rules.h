/* Private to this folder. external-dns's rules for the endpoints at one name. */
#ifndef CDNS_PLAN_EXTERNAL_DNS_RULES_H
#define CDNS_PLAN_EXTERNAL_DNS_RULES_H

#include "safety/proposal.h"

/* Merges the desired sets and picks one for each type and set id, as external-dns does. Returns the
 * new list, in which pending and invalid items are as they were. */
cdns_desired *cdns_apply_external_dns_rules(const cdns_name_check *check, cdns_desired *all);

#endif
