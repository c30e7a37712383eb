/* The saved plan's document. It is stored data: see doc/saved-plans.md. */
#ifndef CDNS_SAVED_FORMAT_H
#define CDNS_SAVED_FORMAT_H

#include <clouddns/saved.h>

#include "base/digest.h"
#include "base/json.h"
#include "plan/plan.h"

#define CDNS_SAVED_FORMAT "clouddns-plan"

enum {
    CDNS_SAVED_VERSION = 1,
    CDNS_CHECKSUM_SIZE = 2 * CDNS_SHA256_SIZE + 1
};

/* frame.c */

/* Takes an object apart as json_unpack() does; a member that `shape` lacks does not fit. `fault`
 * may be NULL. */
bool cdns_saved_unpack(json_t *object, bool *ran_out, json_error_t *fault, const char *shape, ...);

/* Checks the format, the version, the checksum and which members there are. */
clouddns_status cdns_saved_check_frame(json_t *document, clouddns_error **err);

/* Of a document's content, whatever its layout. False if memory ran out. */
bool cdns_saved_checksum(const json_t *document, char out[CDNS_CHECKSUM_SIZE]);

/* sets.c */

/* Adds a set's TTL, targets, alias and routing to an open object. */
void cdns_saved_add_content(cdns_buf *out, const clouddns_record *set);

/* Reads such an object; `key` gives the rest. The set is as the text has it, and is not checked
 * against DNS's rules. NULL if the object is malformed, or the arena says that memory ran out. */
const clouddns_record *cdns_saved_read_content(json_t *content, const cdns_record_parts *key,
                                               cdns_arena *arena);

#endif
