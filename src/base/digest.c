/* The EVP interface allocates and locks for each digest; a large zone needs millions of them. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "base/digest.h"

#include <openssl/sha.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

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

void cdns_random(void *out, size_t length)
{
    if (getrandom(out, length, GRND_NONBLOCK) == (ssize_t)length)
        return;
    /* A sandbox may forbid the call. */
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    for (size_t i = 0; i < length; i++) {
        uint64_t state[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, (uintptr_t)out, i};
        unsigned char sum[CDNS_SHA256_SIZE];
        cdns_sha256(state, sizeof state, sum);
        ((unsigned char *)out)[i] = sum[0];
    }
}
