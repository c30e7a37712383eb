/* What surrounds a saved plan's content: its format, its version and its checksum. */
#include <errno.h>
#include <stdio.h>

#include "base/text.h"
#include "saved/format.h"

static void add_text(cdns_buf *out, const char *text)
{
    cdns_buf_printf(out, "s%zu:", strlen(text));
    cdns_buf_add(out, text);
}

/* The reader limits the depth. */
static void add_value(cdns_buf *out, const json_t *value, const char *left_out)
{
    if (json_is_object(value)) {
        cdns_list keys = {0};
        const char *key;
        json_t *member;
        json_object_foreach ((json_t *)value, key, member)
            if (!left_out || strcmp(key, left_out) != 0)
                cdns_list_push(&keys, key);
        cdns_list_sort_unique(&keys);
        cdns_buf_add_char(out, '{');
        CDNS_EACH (const char, name, &keys) {
            add_text(out, name);
            add_value(out, json_object_get(value, name), NULL);
        }
        cdns_buf_add_char(out, '}');
        out->failed |= keys.failed;
        cdns_list_free(&keys);
    } else if (json_is_array(value)) {
        cdns_buf_add_char(out, '[');
        for (size_t i = 0; i < json_array_size(value); i++)
            add_value(out, json_array_get(value, i), NULL);
        cdns_buf_add_char(out, ']');
    } else if (json_is_string(value)) {
        add_text(out, json_string_value(value));
    } else if (json_is_integer(value)) {
        cdns_buf_printf(out, "i%" JSON_INTEGER_FORMAT ";", json_integer_value(value));
    } else {
        cdns_buf_add(out, json_is_true(value) ? "t" : json_is_false(value) ? "f" : "?");
    }
}

bool cdns_saved_checksum(const json_t *document, char out[CDNS_CHECKSUM_SIZE])
{
    cdns_buf content = {0};
    add_value(&content, document, "checksum");
    unsigned char digest[CDNS_SHA256_SIZE];
    cdns_sha256(cdns_buf_text(&content), content.length, digest);
    for (size_t i = 0; i < CDNS_SHA256_SIZE; i++)
        (void)snprintf(out + 2 * i, 3, "%02x", digest[i]);
    bool whole = !content.failed;
    cdns_buf_free(&content);
    return whole;
}

bool cdns_saved_unpack(json_t *object, bool *ran_out, json_error_t *fault, const char *shape, ...)
{
    va_list members;
    va_start(members, shape);
    errno = 0;
    bool fits = json_vunpack_ex(object, fault, JSON_STRICT, shape, members) == 0;
    va_end(members);
    /* jansson tells some failed allocations as members that were left over. */
    *ran_out |= !fits && errno == ENOMEM;
    return fits;
}

clouddns_status cdns_saved_check_frame(json_t *document, clouddns_error **err)
{
    if (!cdns_equal(cdns_json_text(document, "format"), CDNS_SAVED_FORMAT))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                         "this is not a saved plan; make one with `clouddns plan --save FILE`");
    if (json_integer_value(json_object_get(document, "version")) != CDNS_SAVED_VERSION)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                         "the plan is not of version %d, the only one that this release reads",
                         CDNS_SAVED_VERSION);
    char checksum[CDNS_CHECKSUM_SIZE];
    if (!cdns_saved_checksum(document, checksum))
        return cdns_no_memory(err);
    if (!cdns_equal(cdns_json_text(document, "checksum"), checksum))
        return cdns_fail(
            err, CLOUDDNS_ERR_INPUT,
            "the plan does not match its checksum, so it was edited or damaged; change "
            "the input, and plan again");
    json_error_t fault;
    bool ran_out = false;
    const char *text;
    json_t *member;
    if (cdns_saved_unpack(document, &ran_out, &fault,
                          "{s:s, s:o, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "format", &text,
                          "version", &member, "owner", &text, "checksum", &text, "settings",
                          &member, "zones", &member, "changes", &member, "problems", &member,
                          "found_zones", &member, "found_names", &member))
        return CLOUDDNS_OK;
    return ran_out ? cdns_no_memory(err)
                   : cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan is malformed: %s", fault.text);
}
