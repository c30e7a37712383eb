#include "provider/rfc2136/tsig.h"

#include <inttypes.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

enum {
    FUDGE_SECONDS = 300,
    MAX_UNSIGNED_RESPONSES = 99,
    TIME_SIZE = 6
};

/* The fields of a TSIG record. */
enum {
    ALGORITHM,
    TIME_SIGNED,
    FUDGE,
    MAC,
    ORIGINAL_ID,
    ERROR,
    OTHER_DATA
};

enum {
    TSIG_BADSIG = 16,
    TSIG_BADKEY = 17,
    TSIG_BADTIME = 18
};

typedef struct {
    unsigned char bytes[EVP_MAX_MD_SIZE];
    size_t size;
} mac;

static void add_number(cdns_buf *out, uint64_t number, unsigned size)
{
    while (size-- > 0)
        cdns_buf_add_char(out, (char)(number >> (8 * size)));
}

static void add_field(cdns_buf *out, const ldns_rdf *field)
{
    cdns_buf_add_bytes(out, ldns_rdf_data(field), ldns_rdf_size(field));
}

static void add_name(cdns_buf *out, const char *name)
{
    ldns_rdf *field = cdns_rr_name_field(name);
    out->failed |= !field;
    if (field)
        add_field(out, field);
    ldns_rdf_deep_free(field);
}

static void add_key_variables(cdns_buf *out, const cdns_tsig_key *key)
{
    add_name(out, key->name);
    add_number(out, LDNS_RR_CLASS_ANY, 2);
    add_number(out, 0, 4);
    add_name(out, key->algorithm);
}

/* Computes the MAC of what is covered. The next signature then covers this MAC first. */
static clouddns_status compute_mac(cdns_tsig *self, mac *out, clouddns_error **err)
{
    const cdns_tsig_key *key = self->key;
    CDNS_TRY(cdns_buf_check(&self->covered, err));
    if (!EVP_Q_mac(NULL, "HMAC", NULL, key->digest, NULL, key->secret, key->secret_size,
                   (const unsigned char *)self->covered.data, self->covered.length, out->bytes,
                   sizeof out->bytes, &out->size))
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "OpenSSL cannot compute %s",
                         key->algorithm);
    cdns_buf_truncate(&self->covered, 0);
    add_number(&self->covered, out->size, 2);
    cdns_buf_add_bytes(&self->covered, out->bytes, out->size);
    return CLOUDDNS_OK;
}

clouddns_status cdns_tsig_sign(cdns_tsig *self, cdns_buf *message, uint64_t now,
                               clouddns_error **err)
{
    cdns_buf_add_bytes(&self->covered, message->data, message->length);
    add_key_variables(&self->covered, self->key);
    add_number(&self->covered, now, TIME_SIZE);
    add_number(&self->covered, FUDGE_SECONDS, 2);
    add_number(&self->covered, 0, 4); /* no error, and no other data */
    mac signature;
    CDNS_TRY(compute_mac(self, &signature, err));

    uint16_t id = ldns_read_uint16(message->data);
    char *additional_count = message->data + LDNS_ARCOUNT_OFF;
    ldns_write_uint16(additional_count, ldns_read_uint16(additional_count) + 1);
    add_name(message, self->key->name);
    add_number(message, LDNS_RR_TYPE_TSIG, 2);
    add_number(message, LDNS_RR_CLASS_ANY, 2);
    add_number(message, 0, 4 + 2); /* the TTL, and the length of the data, which is set below */
    size_t start = message->length;
    add_name(message, self->key->algorithm);
    add_number(message, now, TIME_SIZE);
    add_number(message, FUDGE_SECONDS, 2);
    add_number(message, signature.size, 2);
    cdns_buf_add_bytes(message, signature.bytes, signature.size);
    add_number(message, id, 2);
    add_number(message, 0, 4);
    CDNS_TRY(cdns_buf_check(message, err));
    ldns_write_uint16(message->data + start - 2, (uint16_t)(message->length - start));
    return CLOUDDNS_OK;
}

static clouddns_status report_refusal(const cdns_tsig_key *key, unsigned error,
                                      clouddns_error **err)
{
    /* Knot also says BADKEY when it knows the key, but its ACL for this zone forbids the request.
     */
    if (error == TSIG_BADKEY)
        return cdns_fail(err, CLOUDDNS_ERR_DENIED,
                         "the server does not know the key %s with %s, or does not allow it this "
                         "request (BADKEY)",
                         key->name, key->algorithm);
    if (error == TSIG_BADTIME)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "the server's clock and ours differ by more than five minutes (BADTIME)");
    if (error == TSIG_BADSIG)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "the server has another secret for the key %s (BADSIG)", key->name);
    return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "the server refuses the key %s (TSIG error %u)",
                     key->name, error);
}

static clouddns_status take_unsigned(cdns_tsig *self, const cdns_response *response,
                                     clouddns_error **err)
{
    if (!self->verified_count || response->rcode != LDNS_RCODE_NOERROR ||
        ++self->unsigned_count > MAX_UNSIGNED_RESPONSES)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the response (%s) is not signed%s",
                         cdns_rcode_name(response->rcode),
                         response->rcode == LDNS_RCODE_NOTAUTH ||
                                 response->rcode == LDNS_RCODE_REFUSED
                             ? "; check that it has this zone"
                             : "");
    cdns_buf_add_bytes(&self->covered, response->bytes, response->size);
    return CLOUDDNS_OK;
}

/* The message as it was before the signature was added, and the signed fields. */
static void add_signed_response(cdns_tsig *self, const cdns_response *response)
{
    const ldns_rr *tsig = response->tsig;
    cdns_buf *out = &self->covered;
    add_field(out, ldns_rr_rdf(tsig, ORIGINAL_ID));
    cdns_buf_add_bytes(out, response->bytes + 2, LDNS_ARCOUNT_OFF - 2);
    add_number(out, LDNS_ARCOUNT(response->bytes) - 1U, 2);
    cdns_buf_add_bytes(out, response->bytes + LDNS_HEADER_SIZE,
                       response->tsig_offset - LDNS_HEADER_SIZE);
    if (!self->verified_count)
        add_key_variables(out, self->key);
    add_field(out, ldns_rr_rdf(tsig, TIME_SIGNED));
    add_field(out, ldns_rr_rdf(tsig, FUDGE));
    if (!self->verified_count) {
        add_field(out, ldns_rr_rdf(tsig, ERROR));
        add_field(out, ldns_rr_rdf(tsig, OTHER_DATA));
    }
}

static clouddns_status check_time(const ldns_rr *tsig, uint64_t now, clouddns_error **err)
{
    uint64_t signed_at = 0;
    for (size_t i = 0; i < TIME_SIZE; i++)
        signed_at = signed_at << 8 | ldns_rdf_data(ldns_rr_rdf(tsig, TIME_SIGNED))[i];
    uint64_t difference = now > signed_at ? now - signed_at : signed_at - now;
    if (difference <= ldns_rdf2native_int16(ldns_rr_rdf(tsig, FUDGE)))
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                     "the time in the response's signature differs from ours by %" PRIu64
                     " seconds",
                     difference);
}

clouddns_status cdns_tsig_verify(cdns_tsig *self, const cdns_response *response, uint64_t now,
                                 clouddns_error **err)
{
    const ldns_rr *tsig = response->tsig;
    if (!tsig)
        return take_unsigned(self, response, err);
    /* A server cannot sign that it refuses a key. Such a response is never taken for a success. */
    unsigned error = ldns_rdf2native_int16(ldns_rr_rdf(tsig, ERROR));
    if (error)
        return report_refusal(self->key, error, err);
    add_signed_response(self, response);
    mac expected;
    CDNS_TRY(compute_mac(self, &expected, err));
    const ldns_rdf *given = ldns_rr_rdf(tsig, MAC); /* it starts with its length */
    if (ldns_rdf_size(given) != expected.size + 2 ||
        CRYPTO_memcmp(ldns_rdf_data(given) + 2, expected.bytes, expected.size) != 0)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "the signature of the response does not match the key %s",
                         self->key->name);
    self->verified_count++;
    self->unsigned_count = 0;
    return check_time(tsig, now, err);
}

void cdns_tsig_clear(cdns_tsig *self)
{
    cdns_buf_free(&self->covered);
}
