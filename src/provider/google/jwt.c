/* The RS256 assertion that is exchanged for a token of a service account. */
#include <openssl/err.h>
#include <openssl/pem.h>
#include <string.h>

#include "provider/google/credentials.h"

enum {
    LIFETIME_SECONDS = 3600,
    MAX_SIGNATURE_SIZE = 1024,
};

static void add_base64url(cdns_buf *out, const void *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += 3) {
        unsigned char group[5];
        EVP_EncodeBlock(group, (const unsigned char *)bytes + at,
                        length - at < 3 ? (int)(length - at) : 3);
        for (size_t i = 0; i < 4 && group[i] != '='; i++)
            cdns_buf_add_char(out, (char)(group[i] == '+'   ? '-'
                                          : group[i] == '/' ? '_'
                                                            : group[i]));
    }
}

static void add_object(cdns_buf *out, cdns_buf *open_object)
{
    cdns_buf_add_char(open_object, '}');
    add_base64url(out, open_object->data, open_object->length);
    out->failed |= open_object->failed;
    cdns_buf_free(open_object);
}

static clouddns_status add_signature(cdns_buf *out, const char *pem, clouddns_error **err)
{
    unsigned char signature[MAX_SIGNATURE_SIZE];
    size_t length = sizeof signature;
    ERR_set_mark();
    BIO *input = BIO_new_mem_buf(pem, -1);
    /* The empty pass phrase keeps OpenSSL from asking for one on the terminal. */
    EVP_PKEY *key = input ? PEM_read_bio_PrivateKey(input, NULL, NULL, (void *)"") : NULL;
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    bool has_memory = input && signer;
    bool signed_it = has_memory && key && EVP_PKEY_is_a(key, "RSA") &&
                     EVP_PKEY_get_size(key) <= MAX_SIGNATURE_SIZE &&
                     EVP_DigestSignInit(signer, NULL, EVP_sha256(), NULL, key) == 1 &&
                     EVP_DigestSign(signer, signature, &length, (const unsigned char *)out->data,
                                    out->length) == 1;
    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(key);
    BIO_free(input);
    ERR_pop_to_mark();
    if (!has_memory)
        return cdns_no_memory(err);
    if (!signed_it)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "\"private_key\" is not an unencrypted RSA key in PEM form");
    cdns_buf_add_char(out, '.');
    add_base64url(out, signature, length);
    return cdns_buf_check(out, err);
}

clouddns_status cdns_google_sign_assertion(const json_t *key, int64_t now, cdns_buf *out,
                                           clouddns_error **err)
{
    cdns_buf part = {0};
    cdns_buf_add(&part, "{\"alg\": \"RS256\", \"typ\": \"JWT\"");
    cdns_json_add_field(&part, "kid", cdns_json_text(key, "private_key_id"));
    add_object(out, &part);
    cdns_buf_add_char(out, '.');
    cdns_buf_printf(&part, "{\"iat\": %lld, \"exp\": %lld", (long long)now,
                    (long long)now + LIFETIME_SECONDS);
    cdns_json_add_field(&part, "iss", cdns_json_text(key, "client_email"));
    cdns_json_add_field(&part, "scope", CDNS_GOOGLE_SCOPE);
    cdns_json_add_field(&part, "aud", "https://oauth2.googleapis.com/token");
    add_object(out, &part);
    CDNS_TRY(cdns_buf_check(out, err));
    return add_signature(out, cdns_json_text(key, "private_key"), err);
}
