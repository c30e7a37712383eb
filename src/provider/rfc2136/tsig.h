/* Signs a request and verifies its responses, as in RFC 8945. The TSIG functions of ldns lack
 * hmac-sha224, the check of the time, and transfers in which some messages are not signed. */
#ifndef CDNS_PROVIDER_RFC2136_TSIG_H
#define CDNS_PROVIDER_RFC2136_TSIG_H

#include "provider/rfc2136/key.h"
#include "provider/rfc2136/message.h"

/* The state of one request. Set `key`, and zero the rest. */
typedef struct {
    const cdns_tsig_key *key;
    cdns_buf covered;        /* what the next signature covers, so far */
    unsigned verified_count; /* responses with a valid signature */
    unsigned unsigned_count; /* responses since the last of those; no signature covers them yet */
} cdns_tsig;

/* Appends the signature to a complete message. `now` is in seconds since 1970. */
clouddns_status cdns_tsig_sign(cdns_tsig *self, cdns_buf *message, uint64_t now,
                               clouddns_error **err);

/* Takes each response in turn. If the server refused our signature, the result is
 * CLOUDDNS_ERR_DENIED or CLOUDDNS_ERR_CREDENTIALS. If its own is wrong, CLOUDDNS_ERR_PROTOCOL. */
clouddns_status cdns_tsig_verify(cdns_tsig *self, const cdns_response *response, uint64_t now,
                                 clouddns_error **err);

void cdns_tsig_clear(cdns_tsig *self);

#endif
