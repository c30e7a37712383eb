/* Key files for the rfc2136 provider. The first line is the key's name, and may be empty. */
#include <string.h>

#include "fuzz.h"
#include "provider/rfc2136/tsig.h"

void fuzz_one(char *text, size_t length)
{
    (void)length;
    const char *name = strsep(&text, "\n");
    cdns_tsig_key key = {0};
    if (!fuzz_ok(cdns_tsig_key_parse(text ? text : "", *name ? name : NULL, &key, &fuzz_error)))
        return;
    REQUIRE(*key.name && key.secret_size > 0 && key.secret_size <= sizeof key.secret);
    cdns_tsig tsig = {&key};
    cdns_buf message = {0};
    cdns_buf_add_bytes(&message, (char[LDNS_HEADER_SIZE]){0, 0, (char)LDNS_QR_MASK},
                       LDNS_HEADER_SIZE);
    cdns_response parsed = {0};
    if (message.failed)
        fuzz_ok(cdns_no_memory(&fuzz_error));
    else if (fuzz_ok(cdns_tsig_sign(&tsig, &message, 1, &fuzz_error)))
        REQUIRE(!cdns_response_parse((uint8_t *)message.data, message.length, &parsed, NULL) &&
                parsed.tsig);
    fuzz_note(key.name);
    cdns_response_clear(&parsed);
    cdns_buf_free(&message);
    cdns_tsig_clear(&tsig);
}
