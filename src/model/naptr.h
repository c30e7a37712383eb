/* Private to this folder. The value of a NAPTR record (RFC 3403). */
#ifndef CDNS_MODEL_NAPTR_H
#define CDNS_MODEL_NAPTR_H

#include "base/buf.h"

/* Adds the canonical form. Returns NULL, or what is wrong with the text. */
const char *cdns_naptr_add_canonical(const char *text, bool from_user, cdns_buf *out);

#endif
