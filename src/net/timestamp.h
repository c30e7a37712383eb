/* Parsing timestamps into seconds since 1970. */
#ifndef CDNS_NET_TIMESTAMP_H
#define CDNS_NET_TIMESTAMP_H

#include <clouddns/base.h>

/* Reads RFC 3339, such as "2026-01-31T12:00:00.5+01:00". Fractions are dropped. Returns false for
 * NULL. */
bool cdns_timestamp_parse(const char *text, int64_t *seconds);

#endif
