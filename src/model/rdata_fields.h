/* Private to this folder. The fields that record values are made of. A function that takes `text`
 * by address moves it past the field and the space after it. */
#ifndef CDNS_MODEL_RDATA_FIELDS_H
#define CDNS_MODEL_RDATA_FIELDS_H

#include "model/record_type.h"

enum {
    CDNS_MAX_STRING_LENGTH = 255, /* of one character string, as RFC 1035 calls it */
    CDNS_WORD_SIZE = 64
};

const char *cdns_skip_spaces(const char *text);

/* False if there is no word, or it does not fit. */
bool cdns_rdata_next_word(const char **text, char *word, size_t size);

/* Adds the number and a space. False if it is missing or above `max`. `number` may be NULL. */
bool cdns_rdata_add_number(const char **text, uint64_t max, uint64_t *number, cdns_buf *out);

/* Adds bytes as one quoted string. */
void cdns_rdata_add_quoted(const char *bytes, size_t length, cdns_buf *out);

/* These three return NULL, or what is wrong. */

/* Adds the bytes of one string, which may be quoted. */
const char *cdns_rdata_add_string(const char **text, cdns_buf *out);
const char *cdns_rdata_add_address(cdns_type type, const char *text, cdns_buf *out);

/* `from_user` allows Unicode, and refuses what no host name can contain. */
const char *cdns_rdata_add_host(const char *text, bool from_user, bool root_allowed, cdns_buf *out);

#endif
