/* Record types, and one value of each in canonical form. */
#ifndef CDNS_MODEL_RDATA_H
#define CDNS_MODEL_RDATA_H

#include "base/buf.h"

typedef enum {
    CDNS_A,
    CDNS_AAAA,
    CDNS_CNAME,
    CDNS_TXT,
    CDNS_MX,
    CDNS_SRV,
    CDNS_NS,
    CDNS_CAA,
    CDNS_PTR,
    CDNS_OTHER, /* read and left alone; for an endpoint, no type given */
} cdns_type;

/* In any case. */
cdns_type cdns_type_parse(const char *text);
const char *cdns_type_name(cdns_type type);

/* A, AAAA, CNAME and aliases compete for a name, and count as CDNS_A. */
cdns_type cdns_type_class(cdns_type type);

/* These add the canonical form to `out`, and return NULL or why the text is no such value. */
const char *cdns_rdata_from_user(cdns_type type, const char *text, cdns_buf *out);
const char *cdns_rdata_from_zone(cdns_type type, const char *text, cdns_buf *out);

/* Adds a canonical value in zone-file syntax. */
void cdns_rdata_to_zone(cdns_type type, const char *target, cdns_buf *out);

/* Whether a canonical address cannot be reached from the internet. */
bool cdns_address_is_private(const char *address);

#endif
