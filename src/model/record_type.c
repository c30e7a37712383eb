#include "model/record_type.h"

#include <stdio.h>

#include "base/settings.h"
#include "base/text.h"

const cdns_type_info cdns_types[CDNS_OTHER + 1] = {
    [CDNS_A] = {"A", CDNS_RDATA_ADDRESS, CDNS_A, true, .merges = true},
    [CDNS_AAAA] = {"AAAA", CDNS_RDATA_ADDRESS, CDNS_A, true, .merges = true},
    [CDNS_CNAME] = {"CNAME", CDNS_RDATA_HOST, CDNS_A, true},
    [CDNS_TXT] = {"TXT", CDNS_RDATA_TEXT, CDNS_TXT, true, .merges = true},
    [CDNS_MX] = {"MX", CDNS_RDATA_HOST, CDNS_MX, true, 1, "an MX value is PREFERENCE HOST",
                 .merges = true},
    [CDNS_SRV] = {"SRV", CDNS_RDATA_HOST, CDNS_SRV, true, 3,
                  "an SRV value is PRIORITY WEIGHT PORT HOST", .merges = true},
    [CDNS_NS] = {"NS", CDNS_RDATA_HOST, CDNS_NS, true, .delegates = true, .merges = true},
    [CDNS_CAA] = {"CAA", CDNS_RDATA_CAA, CDNS_CAA, true,
                  .usage = "a CAA value is FLAGS TAG \"VALUE\"", .merges = true},
    [CDNS_PTR] = {"PTR", CDNS_RDATA_HOST, CDNS_PTR, true},
    [CDNS_HTTPS] = {"HTTPS", CDNS_RDATA_SVCB, CDNS_HTTPS, .numbers = 1,
                    .usage = "an HTTPS value is PRIORITY TARGET KEY=VALUE..., such as 1 . alpn=h2"},
    [CDNS_SVCB] = {"SVCB", CDNS_RDATA_SVCB, CDNS_SVCB, .numbers = 1,
                   .usage = "an SVCB value is PRIORITY TARGET KEY=VALUE..., such as 1 . port=8443"},
    [CDNS_TLSA] = {"TLSA", CDNS_RDATA_DIGEST, CDNS_TLSA, .numbers = 3,
                   .usage = "a TLSA value is USAGE SELECTOR MATCHING-TYPE HEX",
                   .digest_bytes = {0, 32, 64}},
    [CDNS_SSHFP] = {"SSHFP", CDNS_RDATA_DIGEST, CDNS_SSHFP, .numbers = 2,
                    .usage = "an SSHFP value is ALGORITHM FINGERPRINT-TYPE HEX",
                    .digest_bytes = {0, 20, 32}},
    [CDNS_DS] = {"DS", CDNS_RDATA_DIGEST, CDNS_DS, .numbers = 3,
                 .usage = "a DS value is KEY-TAG ALGORITHM DIGEST-TYPE HEX", .delegates = true,
                 .digest_bytes = {0, 20, 32, 32, 48}},
    [CDNS_NAPTR] =
        {"NAPTR", CDNS_RDATA_NAPTR, CDNS_NAPTR, .numbers = 2,
         .usage =
             "a NAPTR value is ORDER PREFERENCE \"FLAGS\" \"SERVICES\" \"REGEXP\" REPLACEMENT"},
    [CDNS_DNAME] = {"DNAME", CDNS_RDATA_HOST, CDNS_DNAME},
    [CDNS_OTHER] = {"", CDNS_RDATA_UNKNOWN, CDNS_OTHER},
};

cdns_type cdns_type_parse(const char *text)
{
    cdns_type type = 0;
    while (type != CDNS_OTHER && !cdns_equal_nocase(text, cdns_type_name(type)))
        type++;
    return type;
}

unsigned cdns_default_types(void)
{
    unsigned types = 0;
    for (cdns_type type = 0; type != CDNS_OTHER; type++)
        types |= (unsigned)cdns_types[type].by_default << type;
    return types;
}

void cdns_type_list(const char *last, cdns_buf *out)
{
    for (cdns_type type = 0; type != CDNS_OTHER; type++) {
        if (type + 1 == CDNS_OTHER)
            cdns_buf_printf(out, " %s ", last);
        else if (type)
            cdns_buf_add(out, ", ");
        cdns_buf_add(out, cdns_type_name(type));
    }
}

static clouddns_status refuse_type(const char *key, const char *word, clouddns_error **err)
{
    cdns_buf known = {0};
    cdns_type_list("or", &known);
    clouddns_status status =
        known.failed
            ? cdns_no_memory(err)
            : cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is \"%s\"; use %s", key, word, known.data);
    cdns_buf_free(&known);
    return status;
}

clouddns_status cdns_types_parse(const char *const *settings, const char *key, unsigned *types,
                                 clouddns_error **err)
{
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, key, i)); i++) {
        do {
            char word[16];
            size_t length = strcspn(value, ",");
            (void)snprintf(word, sizeof word, "%.*s",
                           (int)(length < sizeof word ? length : sizeof word), value);
            cdns_type type = cdns_type_parse(word);
            if (type == CDNS_OTHER)
                return refuse_type(key, word, err);
            *types |= 1U << type;
            value += length;
        } while (*value++);
    }
    return CLOUDDNS_OK;
}
