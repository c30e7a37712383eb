#include "provider/aws/sigv4.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/list.h"
#include "net/url.h"

static void add_hex(cdns_buf *out, const unsigned char bytes[CDNS_SHA256_SIZE])
{
    for (size_t i = 0; i < CDNS_SHA256_SIZE; i++) {
        cdns_buf_add_char(out, "0123456789abcdef"[bytes[i] >> 4]);
        cdns_buf_add_char(out, "0123456789abcdef"[bytes[i] & 15]);
    }
}

static void add_hash(cdns_buf *out, const char *bytes, size_t length)
{
    unsigned char hash[CDNS_SHA256_SIZE];
    cdns_sha256(bytes ? bytes : "", length, hash);
    add_hex(out, hash);
}

/* The path is encoded once more, as every service but S3 expects. */
static void add_path(cdns_buf *out, const char *path, size_t length)
{
    if (!length)
        cdns_buf_add_char(out, '/');
    for (size_t i = 0; i < length; i++) {
        if (path[i] == '/')
            cdns_buf_add_char(out, '/');
        else
            cdns_url_add_encoded(out, (char[]){path[i], '\0'});
    }
}

/* By key and then by value, so "a=2" comes before "a-b=1". */
static int compare_pairs(const void *left, const void *right)
{
    const unsigned char *a = *(const unsigned char *const *)left;
    const unsigned char *b = *(const unsigned char *const *)right;
    while (*a && *a == *b)
        a++, b++;
    return (*a == '=' ? 1 : *a) - (*b == '=' ? 1 : *b);
}

static void add_query(cdns_buf *out, const char *query)
{
    char *copy = strdup(query);
    cdns_list pairs = {.failed = !copy};
    for (char *rest = copy; rest && *rest;)
        cdns_list_push(&pairs, strsep(&rest, "&"));
    cdns_list_sort(&pairs, compare_pairs);
    CDNS_EACH (const char, pair, &pairs)
        cdns_buf_printf(out, "%s%s%s", pair_at ? "&" : "", pair, strchr(pair, '=') ? "" : "=");
    out->failed |= pairs.failed;
    cdns_list_free(&pairs);
    free(copy);
}

static void add_header_names(cdns_buf *out, const char *const *headers)
{
    for (size_t i = 0; headers[i]; i++)
        cdns_buf_printf(out, "%s%.*s", i ? ";" : "", (int)strcspn(headers[i], ":"), headers[i]);
}

static void add_canonical_request(cdns_buf *out, const cdns_sigv4 *request)
{
    size_t path_length = strcspn(request->target, "?");
    cdns_buf_printf(out, "%s\n", request->method);
    add_path(out, request->target, path_length);
    cdns_buf_add_char(out, '\n');
    if (request->target[path_length])
        add_query(out, request->target + path_length + 1);
    cdns_buf_add_char(out, '\n');
    for (const char *const *header = request->headers; *header; header++)
        cdns_buf_printf(out, "%s\n", *header);
    cdns_buf_add_char(out, '\n');
    add_header_names(out, request->headers);
    cdns_buf_add_char(out, '\n');
    add_hash(out, request->body, request->body_length);
}

static bool mac(const void *key, size_t key_length, const char *text, size_t length,
                unsigned char out[CDNS_SHA256_SIZE])
{
    return HMAC(EVP_sha256(), key, (int)key_length, (const unsigned char *)text, length, out, NULL);
}

clouddns_status cdns_sigv4_sign(const cdns_sigv4 *request, cdns_buf *out, clouddns_error **err)
{
    cdns_buf canonical = {0};
    cdns_buf scope = {0};
    cdns_buf to_sign = {0};
    cdns_buf secret = {0};
    add_canonical_request(&canonical, request);
    cdns_buf_printf(&scope, "%.8s/%s/%s/aws4_request", request->time, request->region,
                    request->service);
    cdns_buf_printf(&to_sign, "AWS4-HMAC-SHA256\n%s\n%s\n", request->time, cdns_buf_text(&scope));
    add_hash(&to_sign, canonical.data, canonical.length);
    cdns_buf_printf(&secret, "AWS4%s", request->secret_access_key);

    unsigned char key[CDNS_SHA256_SIZE] = {0};
    bool ok = !canonical.failed && !scope.failed && !to_sign.failed && !secret.failed &&
              mac(secret.data, secret.length, request->time, 8, key);
    const char *chain[] = {request->region, request->service, "aws4_request", to_sign.data};
    for (size_t i = 0; ok && i < CDNS_COUNT(chain); i++)
        ok = mac(key, sizeof key, chain[i], strlen(chain[i]), key);
    if (ok) {
        cdns_buf_printf(out,
                        "AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=", request->access_key_id,
                        scope.data);
        add_header_names(out, request->headers);
        cdns_buf_add(out, ", Signature=");
        add_hex(out, key);
    }
    OPENSSL_cleanse(key, sizeof key);
    cdns_buf_wipe(&canonical);
    cdns_buf_wipe(&secret);
    cdns_buf_free(&scope);
    cdns_buf_free(&to_sign);
    return ok ? cdns_buf_check(out, err) : cdns_no_memory(err);
}
