/* external-dns's encrypted markers: base64 of a nonce, gzipped text under AES-256-GCM, and a tag.
 */
#include <openssl/evp.h>

#include "base/text.h"
#include "config.h"
#include "ownership/encrypted_marker.h"

#if CDNS_WITH_ENCRYPTED_MARKERS
#include <zlib.h>
#endif

enum {
    NONCE_SIZE = 12,
    TAG_SIZE = 16,
    SHORTEST = 64,
    LONGEST = 4096
};

bool cdns_looks_encrypted(const char *text)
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

static bool decrypt(const cdns_config *config, unsigned char *encrypted, int length,
                    unsigned char *plain, cdns_arena *arena)
{
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    int written = 0;
    bool ready = cipher && EVP_DecryptInit_ex(cipher, EVP_aes_256_gcm(), NULL, config->aes_key,
                                              encrypted) == 1;
    arena->failed |= !ready;
    bool opened = ready &&
                  EVP_DecryptUpdate(cipher, plain, &written, encrypted + NONCE_SIZE, length) == 1 &&
                  EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, TAG_SIZE,
                                      encrypted + NONCE_SIZE + length) == 1 &&
                  EVP_DecryptFinal_ex(cipher, plain + written, &written) == 1;
    EVP_CIPHER_CTX_free(cipher);
    return opened;
}

const char *cdns_decrypt_marker(const cdns_config *config, const char *text, cdns_arena *arena)
{
    enum {
        GZIP_WINDOW = 16 + MAX_WBITS
    };
    unsigned char encrypted[LONGEST];
    unsigned char zipped[LONGEST];
    char plain[LONGEST];
    if (!config->has_aes_key || !cdns_looks_encrypted(text))
        return NULL;
    int length = EVP_DecodeBlock(encrypted, (const unsigned char *)text, (int)strlen(text));
    length -= (int)strlen(text + strcspn(text, "=")) + NONCE_SIZE + TAG_SIZE;
    if (length <= 0 || !decrypt(config, encrypted, length, zipped, arena))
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

const char *cdns_decrypt_marker(const cdns_config *config, const char *text, cdns_arena *arena)
{
    (void)config;
    (void)text;
    (void)arena;
    return NULL;
}

#endif
