/* Private to this folder. A record set in a saved plan, written so that it reads back the same. */
#ifndef CDNS_OUTPUT_SAVED_SETS_H
#define CDNS_OUTPUT_SAVED_SETS_H

#include "base/json.h"
#include "model/record.h"

/* Adds a set's TTL, targets, alias and routing to an open object. */
void cdns_saved_add_content(cdns_buf *out, const clouddns_record *set);

/* Reads such an object; `key` gives the rest. The set is as the text has it, and is not checked
 * against the rules of DNS. NULL if the object is malformed, or the arena says that memory ran out.
 */
const clouddns_record *cdns_saved_read_content(json_t *content, const cdns_record_parts *key,
                                               cdns_arena *arena);

#endif
