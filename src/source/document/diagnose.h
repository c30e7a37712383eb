/* Private to this folder. Finds what a reader cannot see in YAML that was refused. */
#ifndef CDNS_SOURCE_DOCUMENT_DIAGNOSE_H
#define CDNS_SOURCE_DOCUMENT_DIAGNOSE_H

#include "base/buf.h"

typedef struct {
    const char *text;
    size_t length;
    bool secret; /* no line may be quoted */
    bool valid;  /* its syntax is right, so any tab in it is legal */
} cdns_yaml_text;

/* Looks from line `first` to line `last` for a tab in the indentation, an invisible character at a
 * key, or a Markdown fence. Adds the cause and its line to `out`, and returns whether it found one.
 */
bool cdns_yaml_add_cause(const cdns_yaml_text *yaml, size_t first, size_t last, cdns_buf *out);

/* Adds a line in quotes, with invisible characters escaped. Adds nothing if it is empty. */
void cdns_yaml_add_line(const cdns_yaml_text *yaml, size_t number, cdns_buf *out);

#endif
