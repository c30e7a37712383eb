/* Converts single resource records between ldns and zone-file syntax. */
#ifndef CDNS_PROVIDER_RFC2136_RR_H
#define CDNS_PROVIDER_RFC2136_RR_H

/* Without this line first, ldns defines a `bool` of its own. */
#include <stdbool.h>

#include <ldns/ldns.h>

#include "model/name.h"
#include "model/record_type.h"

/* The number of a type in messages. 0 if this version of ldns does not know the type. */
ldns_rr_type cdns_rr_type(cdns_type type);

/* NULL if memory ran out. Free it with ldns_rdf_deep_free(). */
ldns_rdf *cdns_rr_name_field(const char *name);

/* Gives the canonical owner name, and replaces `value` with the data in zone-file syntax. */
clouddns_status cdns_rr_to_text(const ldns_rr *record, char name[CDNS_NAME_SIZE], cdns_buf *value,
                                clouddns_error **err);

/* Makes a record that has only its type and data. NULL if the value is not valid, or would not
 * read back the same. If memory ran out, it also sets *failed. */
ldns_rr *cdns_rr_from_text(cdns_type type, const char *value, bool *failed);

#endif
