/* external-dns's encrypted markers: base64 of a nonce, gzipped text under AES-256-GCM, and a tag.
 */
#include <openssl/evp.h>

#include "base/text.h"
#include "config.h"
#include "plan/registry.h"

#if CDNS_WITH_ENCRYPTED_MARKERS
#include <zlib.h>
#endif

enum {
    NONCE_SIZE = 12,
    TAG_SIZE = 16,
    SHORTEST = 64,
    LONGEST = 4096
};

bool cdns_looks_sealed(const char *text)
{
    size_t length = 0;
    while (cdns_is_alnum(text[length]) || text[length] == '+' || text[length] == '/')
        length++;
    size_t padding = strspn(text + length, "=");
    length += padding;
    return !text[length] && padding <= 2 && length % 4 == 0 && length >= SHORTEST &&
           length <= LONGEST;
}

#if CDNS_WITH_ENCRYPTED_MARKERS

static bool decrypt(const cdns_rules *rules, unsigned char *sealed, int length,
                    unsigned char *plain, cdns_arena *arena)
{
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    int written = 0;
    bool ready =
        cipher && EVP_DecryptInit_ex(cipher, EVP_aes_256_gcm(), NULL, rules->aes_key, sealed) == 1;
    arena->failed |= !ready;
    bool opened =
        ready && EVP_DecryptUpdate(cipher, plain, &written, sealed + NONCE_SIZE, length) == 1 &&
        EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, TAG_SIZE, sealed + NONCE_SIZE + length) ==
            1 &&
        EVP_DecryptFinal_ex(cipher, plain + written, &written) == 1;
    EVP_CIPHER_CTX_free(cipher);
    return opened;
}

const char *cdns_open_sealed_marker(const cdns_rules *rules, const char *text, cdns_arena *arena)
{
    enum {
        GZIP_WINDOW = 16 + MAX_WBITS
    };
    unsigned char sealed[LONGEST];
    unsigned char zipped[LONGEST];
    char plain[LONGEST];
    if (!rules->has_aes_key || !cdns_looks_sealed(text))
        return NULL;
    int length = EVP_DecodeBlock(sealed, (const unsigned char *)text, (int)strlen(text));
    length -= (int)strlen(text + strcspn(text, "=")) + NONCE_SIZE + TAG_SIZE;
    if (length <= 0 || !decrypt(rules, sealed, length, zipped, arena))
        return NULL;
    z_stream stream = {.next_in = zipped,
                       .avail_in = (uInt)length,
                       .next_out = (Bytef *)plain,
                       .avail_out = sizeof plain};
    int code = inflateInit2(&stream, GZIP_WINDOW);
    if (code == Z_OK) {
        code = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    arena->failed |= code == Z_MEM_ERROR;
    return code == Z_STREAM_END ? cdns_arena_strndup(arena, plain, stream.total_out) : NULL;
}

#else

const char *cdns_open_sealed_marker(const cdns_rules *rules, const char *text, cdns_arena *arena)
{
    (void)rules;
    (void)text;
    (void)arena;
    return NULL;
}

#endif
