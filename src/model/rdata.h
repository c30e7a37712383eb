/* Converts one record value between its canonical form and zone-file syntax. */
#ifndef CDNS_MODEL_RDATA_H
#define CDNS_MODEL_RDATA_H

#include "model/record_type.h"

/* These add the canonical form to `out`, and return NULL or why the text is no such value. */
const char *cdns_rdata_from_user(cdns_type type, const char *text, cdns_buf *out);
const char *cdns_rdata_from_zone(cdns_type type, const char *text, cdns_buf *out);

/* Adds a canonical value in zone-file syntax. */
void cdns_rdata_to_zone(cdns_type type, const char *target, cdns_buf *out);

/* Whether a canonical address cannot be reached from the internet. */
bool cdns_address_is_private(const char *address);

#endif
