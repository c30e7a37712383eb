#include "base/digest.h"
#include "base/file.h"
#include "base/json.h"
#include "support.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static clouddns_status decode(cdns_buf *text, const char *bytes, size_t length)
{
    cdns_buf_free(text);
    cdns_buf_add_bytes(text, bytes, length);
    return cdns_text_decode(text, "f", &error);
}

START_TEST(text_is_read_as_people_save_it)
{
    cdns_buf text = {0};
    ASSERT_OK(decode(&text, BYTES("\xef\xbb\xbfx")));
    ck_assert_str_eq(text.data, "x");
    ASSERT_OK(decode(&text, BYTES("\xff\xfex\0\xfc\0")));
    ck_assert_str_eq(text.data, "x\xc3\xbc");
    ASSERT_OK(decode(&text, BYTES("\0x\0y")));
    ck_assert_str_eq(text.data, "xy");
    ASSERT_FAILS(decode(&text, BYTES("\xff\xfex\0y")), CLOUDDNS_ERR_INPUT, "broken UTF-16");
    ASSERT_FAILS(decode(&text, BYTES("one\ntwo\0")), CLOUDDNS_ERR_INPUT, "f:2: a NUL");
    cdns_buf_free(&text);
}
END_TEST

START_TEST(a_file_that_is_missing_or_endless_is_refused)
{
    cdns_buf text = {0};
    ASSERT_FAILS(cdns_file_read("/nonexistent/f", 9, &text, &error), CLOUDDNS_ERR_NOT_FOUND,
                 "/nonexistent/f");
    ASSERT_FAILS(cdns_file_read("/dev/zero", 9, &text, &error), CLOUDDNS_ERR_INPUT, "limit of 9");
    ASSERT_FAILS(cdns_file_read(".", SIZE_MAX, &text, &error), CLOUDDNS_ERR_INPUT, "directory");
    cdns_buf_free(&text);
}
END_TEST

START_TEST(written_json_reads_back)
{
    cdns_buf out = {0};
    cdns_buf_add_char(&out, '{');
    cdns_json_add_field(&out, "absent", NULL);
    cdns_json_add_field(&out, "text", "\"\\\n\xc3\xbc\xff");
    cdns_json_add_strings(&out, "list", STRINGS("a", "b"));
    cdns_buf_add_char(&out, '}');
    json_t *tree = json_loads(out.data, 0, NULL);
    ck_assert_uint_eq(json_object_size(tree), 2);
    ck_assert_str_eq(cdns_json_text(tree, "text"), "\"\\\n\xc3\xbc\xef\xbf\xbd");
    ck_assert_uint_eq(json_array_size(json_object_get(tree, "list")), 2);
    ck_assert_ptr_null(cdns_json_text(tree, "list"));
    json_decref(tree);
    cdns_buf_free(&out);
}
END_TEST

/* The expected values come from Python's hashlib and base64. */
START_TEST(digests_are_base32_of_sha256)
{
    char digest[52];
    cdns_digest(BYTES("a1.example.com"), 51, digest);
    ck_assert_str_eq(digest, "jpahreu4iia4ah7smkxmppmekumng6afzxc7rhr7xgnj5eg7im7");
    cdns_digest(BYTES("a\0b"), 8, digest);
    ck_assert_str_eq(digest, "pymponzr");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, text_is_read_as_people_save_it);
    tcase_add_test(tests, a_file_that_is_missing_or_endless_is_refused);
    tcase_add_test(tests, written_json_reads_back);
    tcase_add_test(tests, digests_are_base32_of_sha256);
}
