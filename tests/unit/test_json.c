/* Our JSON reader against jansson's. */
#include <string.h>

#include "base/json.h"
#include "support.h"

static const char *const samples[] = {
    "{\"a\": [1, -0, 2.5e+3, 0.1E-2, true, false, null], \"\": {}, \"a\": []}",
    "[\"\\u00e4\\ud83d\\ude00\\u20ac\\u0041\", \"\\\"\\\\\\/\\b\\f\\n\\r\\t\"]",
    "\r\n[\"\xc3\xa4\xe2\x82\xac\xf0\x9f\x98\x80\x7f\", 922337203685477580, 1e30]\t",
};

/* Returns whether it is JSON. */
static bool compare(const char *text, size_t length)
{
    json_error_t fault;
    json_t *theirs = json_loadb(text, length, 0, &fault);
    json_t *ours;
    (void)cdns_json_parse(text, length, "in", CLOUDDNS_ERR_INPUT, &ours, NULL);
    /* We take a whole number of over 64 bits as a real one. */
    bool too_long = !theirs && strstr(fault.text, "too big");
    if (!too_long && !(ours ? json_equal(ours, theirs) : !theirs))
        ck_abort_msg("the readers differ on %.*s", (int)length, text);
    bool valid = ours;
    json_decref(ours);
    json_decref(theirs);
    return valid;
}

START_TEST(every_cut_and_changed_byte_reads_as_in_jansson)
{
    size_t length = strlen(samples[_i]);
    size_t valid = 0;
    ck_assert(compare(samples[_i], length));
    for (size_t at = 0; at < length; at++) {
        char text[100];
        memcpy(text, samples[_i], length);
        compare(text, at);
        for (int byte = 1; byte < 256; byte++) {
            text[at] = (char)byte;
            valid += compare(text, length);
        }
        memmove(text + at, text + at + 1, length - at - 1);
        compare(text, length - 1);
    }
    ck_assert_uint_gt(valid, length);
}

START_TEST(a_refusal_gives_place_and_cause_but_no_text)
{
    static const char *const cases[][2] = {
        {"", "line 1, column 1: it is empty"},
        {"{\n \"key\": secret}", "line 2, column 9: expected a value"},
        {"[1,]", "no comma may follow the last"},
        {"[\"C:\\keys\"]", "an invalid escape"},
        {"[\"a\\u0000\"]", "holds a NUL"},
        {"[\"\xfc\"]", "not UTF-8"},
        {"[1e999]", "too large"},
        {"{} {}", "one object or array"},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        json_t *tree;
        const char *text = cases[i][0];
        clouddns_status status =
            cdns_json_parse(text, strlen(text), "in", CLOUDDNS_ERR_INPUT, &tree, &error);
        ck_assert_ptr_null(strstr(clouddns_error_message(error), "secret"));
        ASSERT_FAILS(status, CLOUDDNS_ERR_INPUT, cases[i][1]);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_cut_and_changed_byte_reads_as_in_jansson, 0,
                        CDNS_COUNT(samples));
    tcase_add_test(tests, a_refusal_gives_place_and_cause_but_no_text);
}
