/* The text of a hold record, which keeps a mass delete held. It is stored in users' zones: see
 * doc/ownership.md. */
#ifndef CDNS_MODEL_HOLD_H
#define CDNS_MODEL_HOLD_H

#include "model/marker.h"

enum {
    CDNS_HOLD_SCOPE_LENGTH = 8
};

/* Names of one owner, from before the hold. */
typedef struct {
    uint64_t owned;
    uint64_t removed; /* within the window, and so no longer among `owned` */
} cdns_hold_counts;

typedef struct {
    cdns_hold_counts zone;
    cdns_hold_counts all; /* in all zones in scope */
    /* Each of these is "" if it is absent. */
    char
        scope[CDNS_HOLD_SCOPE_LENGTH + 1]; /* a digest of the settings that hide names from a run */
    char cluster[CDNS_CLUSTER_LENGTH + 1];
    char source[CDNS_TAG_SIZE]; /* if a one-source sync began the hold */
} cdns_hold;

void cdns_hold_name(const char *owner, const char *zone, char out[CDNS_NAME_SIZE]);
void cdns_hold_format(const cdns_hold *hold, const char *owner, cdns_buf *out);

/* False if the text is not a hold of this owner. A count that cannot be read is 0, which is the
 * value that holds the most. */
bool cdns_hold_parse(const char *text, const char *owner, cdns_hold *out);

#endif
