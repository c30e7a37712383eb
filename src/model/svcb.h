/* Private to this folder. The value of an SVCB or HTTPS record (RFC 9460). */
#ifndef CDNS_MODEL_SVCB_H
#define CDNS_MODEL_SVCB_H

#include "model/record_type.h"

/* Adds the canonical form, whose parameters are sorted by key number. Returns NULL, or what is
 * wrong with the text. */
const char *cdns_svcb_add_canonical(const cdns_type_info *info, const char *text, bool from_user,
                                    cdns_buf *out);

#endif
