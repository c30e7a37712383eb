/* TSIG keys, and the files of BIND and Knot that hold them. */
#ifndef CDNS_PROVIDER_RFC2136_KEY_H
#define CDNS_PROVIDER_RFC2136_KEY_H

#include "base/error.h"
#include "model/name.h"

enum {
    CDNS_TSIG_MAX_SECRET_SIZE = 768
};

typedef struct {
    char name[CDNS_NAME_SIZE]; /* canonical */
    const char *algorithm;     /* as it is named in a message */
    const char *digest;        /* as OpenSSL names it */
    unsigned char secret[CDNS_TSIG_MAX_SECRET_SIZE];
    size_t secret_size;
} cdns_tsig_key;

/* Reads `key` statements of BIND, a `key` section of Knot, or one line [ALGORITHM:]NAME:SECRET.
 * `wanted` is the canonical name of the key, or NULL if there must be only one. A failure is
 * CLOUDDNS_ERR_CREDENTIALS, and its message quotes nothing from the text. */
clouddns_status cdns_tsig_key_parse(const char *text, const char *wanted, cdns_tsig_key *out,
                                    clouddns_error **err);

bool cdns_tsig_keys_equal(const cdns_tsig_key *a, const cdns_tsig_key *b);
void cdns_tsig_key_wipe(cdns_tsig_key *key);

#endif
