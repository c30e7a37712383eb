/* Which AWS host names can be alias targets, and with which zone id. Every provider gets these
 * rules, because Route 53 is the model for the capability `alias`. */
#ifndef CDNS_PROVIDER_ALIAS_RULES_H
#define CDNS_PROVIDER_ALIAS_RULES_H

#include "model/capabilities.h"

extern const cdns_alias_rules cdns_aws_alias_rules;

#endif
