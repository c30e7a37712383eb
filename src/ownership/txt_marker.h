/* Private to this folder. Markers that are ordinary TXT sets, and may share them with other values.
 */
#ifndef CDNS_OWNERSHIP_TXT_MARKER_H
#define CDNS_OWNERSHIP_TXT_MARKER_H

#include "ownership/registry_ops.h"

/* A TXT set's value, unquoted, in the order stored. NULL past the end. */
const char *cdns_txt_text(const clouddns_record *record, size_t index, cdns_arena *arena);

/* Replaces the marker values in a TXT set, which may be NULL, and keeps the other values. `texts`
 * ends in NULL. `like` gives the new set's name and routing. */
void cdns_rewrite_txt_marker(cdns_name_writes *writes, cdns_marker_test *is_marker,
                             const clouddns_record *old, const cdns_record_parts *like,
                             const char *const *texts);

#endif
