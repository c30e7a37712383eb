/* Kubernetes selectors: `a=b`, `a!=b`, `a`, `!a`, `a in (b,c)` and `a notin (b,c)`, with commas. */
#ifndef CDNS_SOURCE_KUBERNETES_SELECTOR_H
#define CDNS_SOURCE_KUBERNETES_SELECTOR_H

#include "base/arena.h"
#include "source/document/value.h"

/* NULL selects everything. */
typedef struct cdns_selector {
    const char *key;
    const char *const *values; /* NULL asks only whether the key is there */
    bool negated;
    const struct cdns_selector *next;
} cdns_selector;

/* Adds the requirements in `text` to *selector. */
clouddns_status cdns_selector_parse(const char *text, cdns_arena *arena,
                                    const cdns_selector **selector, clouddns_error **err);

/* Adds one `key=value`, whose value may hold any character. */
clouddns_status cdns_selector_parse_pair(const char *text, cdns_arena *arena,
                                         const cdns_selector **selector, clouddns_error **err);

bool cdns_selector_matches(const cdns_selector *selector, const cdns_value *labels);

/* Whether the map `labels` has every key and value of the map `pairs`. Both may be NULL. */
bool cdns_labels_include(const cdns_value *labels, const cdns_value *pairs);

/* Matches a selector inside an object: `matchLabels` and `matchExpressions`. */
bool cdns_selector_value_matches(const cdns_value *selector, const cdns_value *labels);

#endif
