#include "output/saved/format.h"

#include <errno.h>
#include <stdio.h>

#include "base/list.h"
#include "base/text.h"

static void add_text(cdns_buf *out, const char *text)
{
    cdns_buf_add_char(out, 's');
    cdns_buf_add_uint(out, strlen(text));
    cdns_buf_add_char(out, ':');
    cdns_buf_add(out, text);
}

static void add_value(cdns_buf *out, const json_t *value);

static void add_outlined_list(cdns_buf *out, const json_t *list, const cdns_saved_document *saved)
{
    cdns_buf_add_char(out, '[');
    for (size_t i = 0; !out->failed && i < json_array_size(list); i++) {
        json_t *item = cdns_json_outline_item(saved->text, saved->length, list, i);
        out->failed |= !item;
        add_value(out, item);
        json_decref(item);
    }
    cdns_buf_add_char(out, ']');
}

/* `saved` is set for the document itself, whose checksum is left out. */
static void add_object(cdns_buf *out, const json_t *object, const cdns_saved_document *saved)
{
    cdns_list keys = {0};
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member)
        if (!saved || strcmp(key, "checksum") != 0)
            cdns_list_push(&keys, key);
    cdns_list_sort_unique(&keys);
    cdns_buf_add_char(out, '{');
    CDNS_EACH (const char, name, &keys) {
        member = json_object_get(object, name);
        add_text(out, name);
        if (saved && json_is_array(member))
            add_outlined_list(out, member, saved);
        else
            add_value(out, member);
    }
    cdns_buf_add_char(out, '}');
    out->failed |= keys.failed;
    cdns_list_free(&keys);
}

/* The reader limits the depth. */
static void add_value(cdns_buf *out, const json_t *value)
{
    if (json_is_object(value)) {
        add_object(out, value, NULL);
    } else if (json_is_array(value)) {
        cdns_buf_add_char(out, '[');
        for (size_t i = 0; i < json_array_size(value); i++)
            add_value(out, json_array_get(value, i));
        cdns_buf_add_char(out, ']');
    } else if (json_is_string(value)) {
        add_text(out, json_string_value(value));
    } else if (json_is_integer(value)) {
        cdns_buf_printf(out, "i%" JSON_INTEGER_FORMAT ";", json_integer_value(value));
    } else {
        cdns_buf_add(out, json_is_true(value) ? "t" : json_is_false(value) ? "f" : "?");
    }
}

bool cdns_saved_checksum(const cdns_saved_document *saved, char out[CDNS_CHECKSUM_SIZE])
{
    cdns_buf content = {0};
    add_object(&content, saved->outline, saved);
    unsigned char digest[CDNS_SHA256_SIZE];
    cdns_sha256(cdns_buf_text(&content), content.length, digest);
    for (size_t i = 0; i < CDNS_SHA256_SIZE; i++)
        (void)snprintf(out + 2 * i, 3, "%02x", digest[i]);
    bool ok = !content.failed;
    cdns_buf_free(&content);
    return ok;
}

bool cdns_saved_unpack(json_t *object, bool *out_of_memory, json_error_t *json_error,
                       const char *shape, ...)
{
    va_list members;
    va_start(members, shape);
    errno = 0;
    bool fits = json_vunpack_ex(object, json_error, JSON_STRICT, shape, members) == 0;
    va_end(members);
    /* jansson reports some failed allocations as members that were left over. */
    *out_of_memory |= !fits && errno == ENOMEM;
    return fits;
}

clouddns_status cdns_saved_check_envelope(const cdns_saved_document *saved, clouddns_error **err)
{
    json_t *document = saved->outline;
    if (!cdns_equal(cdns_json_text(document, "format"), CDNS_SAVED_FORMAT))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "this is not a saved plan");
    if (json_integer_value(json_object_get(document, "version")) != CDNS_SAVED_VERSION)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                         "the plan is not of version %d, the only one that this release reads",
                         CDNS_SAVED_VERSION);
    char checksum[CDNS_CHECKSUM_SIZE];
    if (!cdns_saved_checksum(saved, checksum))
        return cdns_no_memory(err);
    if (!cdns_equal(cdns_json_text(document, "checksum"), checksum))
        return cdns_fail(
            err, CLOUDDNS_ERR_INPUT,
            "the plan does not match its checksum, so it was edited or damaged; change "
            "the input, and plan again");
    json_error_t json_error;
    bool out_of_memory = false;
    const char *text;
    json_t *member;
    if (cdns_saved_unpack(document, &out_of_memory, &json_error,
                          "{s:s, s:o, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s?o, s?o}", "format",
                          &text, "version", &member, "owner", &text, "checksum", &text, "settings",
                          &member, "zones", &member, "changes", &member, "problems", &member,
                          "found_zones", &member, "found_names", &member, "holds", &member, "undo",
                          &member))
        return CLOUDDNS_OK;
    return out_of_memory
               ? cdns_no_memory(err)
               : cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan is malformed: %s", json_error.text);
}
