/* Regular expressions for names, in the syntax that Go programs such as external-dns take. */
#ifndef CDNS_MODEL_NAME_PATTERN_H
#define CDNS_MODEL_NAME_PATTERN_H

#include "base/error.h"

typedef struct cdns_name_pattern cdns_name_pattern;

/* `key` is the setting, for the message. A NULL or empty text gives NULL. */
clouddns_status cdns_name_pattern_new(const char *key, const char *text, cdns_name_pattern **out,
                                      clouddns_error **err);

/* Whether it matches some part of the name. */
bool cdns_name_pattern_matches(const cdns_name_pattern *pattern, const char *name);
void cdns_name_pattern_free(cdns_name_pattern *pattern);

#endif
