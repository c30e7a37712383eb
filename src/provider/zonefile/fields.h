/* The fields of one record. What is wrong is CLOUDDNS_ERR_INPUT, without the place. */
#ifndef CDNS_PROVIDER_ZONEFILE_FIELDS_H
#define CDNS_PROVIDER_ZONEFILE_FIELDS_H

#include "base/buf.h"
#include "model/name.h"
#include "provider/zonefile/lexer.h"

enum {
    CDNS_TYPE_SIZE = 16
};

/* `origin` and the result are canonical; the root is "". */
clouddns_status cdns_field_name(cdns_token token, const char *origin, char out[CDNS_NAME_SIZE],
                                clouddns_error **err);

/* Adds a canonical name as it is written in a file, with its final dot. */
void cdns_field_add_name(cdns_buf *out, const char *name);

clouddns_status cdns_field_ttl(cdns_token token, uint32_t *out, clouddns_error **err);
bool cdns_field_is(cdns_token token, const char *word); /* in any case */

/* The type's usual spelling. A word that is no known type is taken as one, such as a provider's
 * ALIAS, unless the words in `rest` show that the real type comes later. */
clouddns_status cdns_field_type(cdns_token token, cdns_lexer rest, char out[CDNS_TYPE_SIZE],
                                clouddns_error **err);

/* Whether the type is in IANA's list as ldns has it, or is written as TYPEnnn. */
bool cdns_field_type_is_known(const char *type);

/* Reads to the end of the record, and replaces `out` with its data on one line. In the types that
 * we write, names are made absolute. The data of SOA and of the nine basic types is also checked.
 */
clouddns_status cdns_field_data(cdns_lexer *lexer, const char *type, const char *origin,
                                cdns_buf *out, clouddns_error **err);

#endif
