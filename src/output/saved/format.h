/* The envelope of a saved plan: its format, version and checksum. It is stored data: see
 * doc/saved-plans.md. */
#ifndef CDNS_OUTPUT_SAVED_FORMAT_H
#define CDNS_OUTPUT_SAVED_FORMAT_H

#include <clouddns/saved.h>

#include "base/digest.h"
#include "base/json.h"

#define CDNS_SAVED_FORMAT "clouddns-plan"

enum {
    CDNS_SAVED_VERSION = 1,
    CDNS_CHECKSUM_SIZE = 2 * CDNS_SHA256_SIZE + 1
};

/* A plan may hold millions of changes, so only one item at a time is a tree. */
typedef struct {
    const char *text;
    size_t length;
    json_t *outline; /* see cdns_json_parse_outline() */
} cdns_saved_document;

/* Takes an object apart as json_unpack() does; a member that `shape` lacks does not fit.
 * `json_error` may be NULL. */
bool cdns_saved_unpack(json_t *object, bool *out_of_memory, json_error_t *json_error,
                       const char *shape, ...);

/* Checks the format, the version, the checksum and which members there are. */
clouddns_status cdns_saved_check_envelope(const cdns_saved_document *saved, clouddns_error **err);

/* Of a document's content, whatever its layout. False if memory ran out. */
bool cdns_saved_checksum(const cdns_saved_document *saved, char out[CDNS_CHECKSUM_SIZE]);

#endif
