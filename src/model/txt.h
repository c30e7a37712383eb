/* How a TXT value is split into strings. A target is the joined text. Most protocols read only
 * that, but some, such as DNS-SD, give each string its own meaning. The values here are in
 * zone-file syntax. */
#ifndef CDNS_MODEL_TXT_H
#define CDNS_MODEL_TXT_H

#include "model/packed.h"

/* Adds each string of a value, unquoted and packed. Returns NULL, or what is wrong. */
const char *cdns_txt_unpack(const char *value, cdns_buf *out);

/* Adds a value with our quoting, and the same split. Returns NULL, or what is wrong. */
const char *cdns_txt_normalize(const char *value, cdns_buf *out);

/* Adds one string, quoted, to the value in `out`. */
void cdns_txt_add_string(const char *string, cdns_buf *out);

/* Whether every string but the last has 255 bytes, which is how a plain target is written. */
bool cdns_txt_has_default_split(const char *value);
bool cdns_txt_same_strings(const char *a, const char *b);

/* Whether a text starts and ends with a quote, apart from spaces. */
bool cdns_txt_is_wrapped_in_quotes(const char *text);

/* Whether the strings of a value, joined, are this text. */
bool cdns_txt_has_text(const char *value, const char *text);

#endif
