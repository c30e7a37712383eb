#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"
#include "support.h"

START_TEST(durations_take_units)
{
    static const struct {
        const char *text;
        uint64_t milliseconds;
    } good[] = {{"60", 60000}, {"500ms", 500}, {"0.5s", 500}, {"1h30m", 5400000}, {"0", 0}};
    uint64_t value;
    for (size_t i = 0; i < CDNS_COUNT(good); i++) {
        ck_assert(cdns_parse_duration(good[i].text, &value));
        ck_assert_uint_eq(value, good[i].milliseconds);
    }
    for (const char *const *bad = STRINGS("", "s", "-1", "1h30", "1 s", "1x", "1."); *bad; bad++)
        ck_assert_msg(!cdns_parse_duration(*bad, &value), "took \"%s\"", *bad);
}
END_TEST

START_TEST(numbers_stop_at_their_limit)
{
    uint64_t value = 7;
    ck_assert(!cdns_parse_uint("256", 255, &value));
    ck_assert(!cdns_parse_uint("18446744073709551616", UINT64_MAX, &value));
    ck_assert(!cdns_parse_uint("1a", 255, &value));
    ck_assert(!cdns_parse_uint("5", 4, &value));
    ck_assert_uint_eq(value, 7);
    ck_assert(cdns_parse_uint("18446744073709551615", UINT64_MAX, &value));
    ck_assert_uint_eq(value, UINT64_MAX);
}
END_TEST

START_TEST(broken_utf8_has_no_length)
{
    ck_assert_uint_eq(cdns_utf8_length("\xc3\xbc"), 2);
    ck_assert_uint_eq(cdns_utf8_length("\xf0\x9f\x98\x80"), 4);
    const char *const *bad =
        STRINGS("\x80", "\xc0\xaf", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82");
    for (; *bad; bad++)
        ck_assert_uint_eq(cdns_utf8_length(*bad), 0);
}
END_TEST

START_TEST(the_nearest_word_has_the_fewest_edits)
{
    ck_assert_uint_eq(cdns_edit_distance("kitten", "sitting"), 3);
    ck_assert_uint_eq(cdns_edit_distance("", "abc"), 3);
    const char *nearest = cdns_strings_nearest(STRINGS("zone", "policy", "domain"), "polcy");
    ck_assert_str_eq(nearest, "policy");
    ck_assert_ptr_null(cdns_strings_nearest(NULL, "x"));
    nearest = cdns_strings_nearest(STRINGS("max_delete", "allow_mass_delete"), "mass_delete");
    ck_assert_str_eq(nearest, "allow_mass_delete");
    ck_assert(cdns_is_near("owner", "onwer") && cdns_is_near("fqdn_template", "template"));
    ck_assert(!cdns_is_near("owner", "o") && !cdns_is_near("plan", "status"));
}
END_TEST

START_TEST(comparisons_take_null)
{
    ck_assert(cdns_equal(NULL, NULL) && !cdns_equal("", NULL));
    ck_assert_int_lt(cdns_compare(NULL, ""), 0);
    ck_assert(cdns_equal_nocase("MiX", "mIx") && !cdns_equal_nocase("mix", "mixed"));
    const char *text = " \t a b\r\n";
    ck_assert_uint_eq(cdns_trim(&text, 8), 3);
    ck_assert_int_eq(*text, 'a');
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, durations_take_units);
    tcase_add_test(tests, numbers_stop_at_their_limit);
    tcase_add_test(tests, broken_utf8_has_no_length);
    tcase_add_test(tests, the_nearest_word_has_the_fewest_edits);
    tcase_add_test(tests, comparisons_take_null);
}
