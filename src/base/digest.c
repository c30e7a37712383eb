/* Not EVP: it allocates for each digest, and so it can fail. Loading 100,000 names in
 * tests/bench/planner.c takes 45% longer with it, and 11% longer if the algorithm is fetched once.
 */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "base/digest.h"

#include <openssl/sha.h>
#include <string.h>

void cdns_sha256(const void *bytes, size_t length, unsigned char out[CDNS_SHA256_SIZE])
{
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, bytes, length);
    SHA256_Final(out, &state);
}

void cdns_digest(const char *bytes, size_t length, size_t characters, char *out)
{
    unsigned char sum[CDNS_SHA256_SIZE + 1] = {0};
    SHA256_CTX state;
    SHA256_Init(&state);
    for (size_t at = 0; at < length;) {
        size_t line = strnlen(bytes + at, length - at);
        SHA256_Update(&state, bytes + at, line);
        if (at + line < length)
            SHA256_Update(&state, "\n", 1);
        at += line + 1;
    }
    SHA256_Final(sum, &state);
    for (size_t i = 0; i < characters; i++) {
        size_t bit = i * 5;
        unsigned pair = (unsigned)sum[bit / 8] << 8 | sum[bit / 8 + 1];
        out[i] = "abcdefghijklmnopqrstuvwxyz234567"[pair >> (11 - bit % 8) & 31];
    }
    out[characters] = '\0';
}

uint64_t cdns_digest_number(const char *text, size_t offset)
{
    unsigned char digest[CDNS_SHA256_SIZE];
    cdns_sha256(text, strlen(text), digest);
    uint64_t number = 0;
    for (size_t byte = 0; byte < sizeof number; byte++)
        number |= (uint64_t)digest[offset + byte] << 8 * byte;
    return number;
}
