#include "provider/rfc2136/key.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdio.h>

#include "base/text.h"

#define SEPARATORS " \t\r\n;{}\"'"

typedef struct {
    const char *start;
    size_t length;
} word;

typedef struct {
    word name;
    word algorithm;
    word secret;
} key_fields;

static const struct {
    const char *name;
    const char *digest;
} algorithms[] = {
    {"hmac-sha256", "SHA256"}, {"hmac-sha512", "SHA512"}, {"hmac-sha384", "SHA384"},
    {"hmac-sha224", "SHA224"}, {"hmac-sha1", "SHA1"},     {"hmac-md5.sig-alg.reg.int", "MD5"},
};

static bool is_word(word found, const char *text)
{
    return found.length == strlen(text) && memcmp(found.start, text, found.length) == 0;
}

/* A secret may start with "//", so the caller says whether a comment can come first. */
static word next_word(const char **text, bool skip_comments)
{
    const char *at = *text + strspn(*text, SEPARATORS);
    while (skip_comments && (*at == '#' || cdns_after(at, "//") || cdns_after(at, "/*"))) {
        const char *end = strstr(at + 1, at[0] == '/' && at[1] == '*' ? "*/" : "\n");
        at = end ? end + 1 + (*end == '*') : at + strlen(at);
        at += strspn(at, SEPARATORS);
    }
    word found = {at, strcspn(at, SEPARATORS)};
    *text = at + found.length;
    return found;
}

/* Reads up to the start of the next key. Returns false at the end of the text. */
static bool next_key(const char **text, key_fields *out)
{
    *out = (key_fields){0};
    for (;;) {
        const char *before = *text;
        word found = next_word(text, true);
        bool starts_key = is_word(found, "key") || is_word(found, "id:");
        if (!found.length || (starts_key && out->name.length)) {
            *text = before;
            return out->name.length > 0;
        }
        if (starts_key)
            *out = (key_fields){next_word(text, true)};
        else if (is_word(found, "algorithm") || is_word(found, "algorithm:"))
            out->algorithm = next_word(text, true);
        else if (is_word(found, "secret") || is_word(found, "secret:"))
            out->secret = next_word(text, false);
    }
}

/* The form that `knsupdate -k` and `dig -y` take. */
static bool split_one_line(const char *text, key_fields *out)
{
    word line = next_word(&text, true);
    word parts[3] = {{0}};
    size_t count = 0;
    if (next_word(&text, true).length)
        return false;
    for (const char *at = line.start, *end = at + line.length; at <= end; count++) {
        if (count == CDNS_COUNT(parts))
            return false;
        parts[count] = (word){at, strcspn(at, ":" SEPARATORS)};
        at += parts[count].length + 1;
    }
    if (count < 2)
        return false;
    *out = (key_fields){parts[count - 2], count == 3 ? parts[0] : (word){0}, parts[count - 1]};
    return true;
}

static bool read_name(word name, char out[CDNS_NAME_SIZE])
{
    char text[CDNS_NAME_SIZE];
    if (name.length >= sizeof text)
        return false;
    (void)snprintf(text, sizeof text, "%.*s", (int)name.length, name.start);
    return !cdns_name_from_zone(text, out) && *out;
}

static bool read_algorithm(word algorithm, cdns_tsig_key *out)
{
    char name[CDNS_NAME_SIZE] = "hmac-sha256";
    if (algorithm.length && !read_name(algorithm, name))
        return false;
    for (size_t i = 0; i < CDNS_COUNT(algorithms); i++) {
        const char *rest = cdns_after(algorithms[i].name, name);
        out->algorithm = algorithms[i].name;
        out->digest = algorithms[i].digest;
        if (rest && (!*rest || *rest == '.'))
            return true;
    }
    return false;
}

static bool read_secret(word secret, cdns_tsig_key *out)
{
    if (secret.length < 4 || secret.length > sizeof out->secret / 3 * 4)
        return false;
    int size =
        EVP_DecodeBlock(out->secret, (const unsigned char *)secret.start, (int)secret.length);
    size -= (secret.start[secret.length - 1] == '=') + (secret.start[secret.length - 2] == '=');
    out->secret_size = size > 0 ? (size_t)size : 0;
    return size > 0;
}

static const char *choose_key(const char *text, const char *wanted, key_fields *out)
{
    size_t count = 0;
    key_fields each;
    bool one_line = split_one_line(text, &each);
    for (bool more = one_line || next_key(&text, &each); more;
         more = !one_line && next_key(&text, &each)) {
        char name[CDNS_NAME_SIZE];
        if (!each.secret.length ||
            (wanted && !(read_name(each.name, name) && cdns_equal(name, wanted))))
            continue;
        *out = each;
        count++;
    }
    if (count > 1)
        return "it holds several keys; choose one with `key_name`";
    if (!count && wanted)
        return "it holds no key with the name in `key_name`";
    return count ? NULL
                 : "it holds no TSIG key; use what `tsig-keygen` or `keymgr -t` prints, or one "
                   "line ALGORITHM:NAME:SECRET";
}

clouddns_status cdns_tsig_key_parse(const char *text, const char *wanted, cdns_tsig_key *out,
                                    clouddns_error **err)
{
    key_fields fields = {0};
    const char *error = choose_key(text, wanted, &fields);
    if (!error && !read_name(fields.name, out->name))
        error = "the name of the key is not a DNS name";
    if (!error && !read_algorithm(fields.algorithm, out))
        error = "the algorithm of the key must be hmac-sha256, hmac-sha512, hmac-sha384, "
                "hmac-sha224, hmac-sha1 or hmac-md5";
    if (!error && !read_secret(fields.secret, out))
        error = "the secret of the key is not valid base64";
    return error ? cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s", error) : CLOUDDNS_OK;
}

bool cdns_tsig_keys_equal(const cdns_tsig_key *a, const cdns_tsig_key *b)
{
    return cdns_equal(a->name, b->name) && a->algorithm == b->algorithm &&
           a->secret_size == b->secret_size &&
           CRYPTO_memcmp(a->secret, b->secret, a->secret_size) == 0;
}

void cdns_tsig_key_wipe(cdns_tsig_key *key)
{
    OPENSSL_cleanse(key, sizeof *key);
}
