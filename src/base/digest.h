/* Digests. */
#ifndef CDNS_BASE_DIGEST_H
#define CDNS_BASE_DIGEST_H

#include <clouddns/base.h>

enum {
    CDNS_SHA256_SIZE = 32
};

void cdns_sha256(const void *bytes, size_t length, unsigned char out[CDNS_SHA256_SIZE]);

/* Writes the first `characters` (at most 51) of the lower-case base32 SHA-256, and a NUL. A NUL in
 * `bytes` is digested as a newline, so packed strings give the digest of their lines. */
void cdns_digest(const char *bytes, size_t length, size_t characters, char *out);

/* Eight bytes of the SHA-256 of a text, from `offset` on, which is at most 24. */
uint64_t cdns_digest_number(const char *text, size_t offset);

#endif
