/* The domain filter that a webhook reports. It accepts writes outside the filter, and drops them.
 */
#ifndef CDNS_PROVIDER_WEBHOOK_FILTER_H
#define CDNS_PROVIDER_WEBHOOK_FILTER_H

#include <jansson.h>
#include <stdbool.h>

/* Whether the lists of a filter leave out a canonical name. Regular expressions are in Go's
 * syntax, and are not evaluated. */
bool cdns_webhook_filter_excludes(const json_t *filter, const char *name);

#endif
