#include "base/context.h"
#include "base/settings.h"
#include "support.h"

START_TEST(the_last_value_counts_and_repeats_keep_their_order)
{
    const char *const *settings = STRINGS("zone=a", "zone_type=x=y", "zone=");
    ck_assert_str_eq(cdns_settings_get(settings, "zone"), "");
    ck_assert_str_eq(cdns_settings_get(settings, "zone_type"), "x=y");
    ck_assert_str_eq(cdns_settings_nth(settings, "zone", 0), "a");
    ck_assert_ptr_null(cdns_settings_nth(settings, "zone", 2));
    ck_assert_uint_eq(cdns_settings_count(settings, "zone"), 2);
    ck_assert_ptr_null(cdns_settings_get(NULL, "zone"));
}
END_TEST

START_TEST(an_unknown_key_names_the_nearest_and_hides_its_value)
{
    const char *const *keys = STRINGS("region", "secret_key");
    clouddns_status status = cdns_settings_check(STRINGS("secret_kye=hunter2"), keys, "p", &error);
    ck_assert_ptr_null(strstr(clouddns_error_message(error), "hunter2"));
    ASSERT_FAILS(status, CLOUDDNS_ERR_INVALID, "did you mean \"secret_key\"");
    ASSERT_FAILS(cdns_settings_check(STRINGS("region"), keys, "p", &error), CLOUDDNS_ERR_INVALID,
                 "not key=value");
}
END_TEST

START_TEST(typed_values_are_checked)
{
    const char *const *settings = STRINGS("on=TRUE", "n=11", "wait=2m", "mode=Slow");
    bool on = false;
    uint64_t number = 5;
    unsigned mode = 0;
    ASSERT_OK(cdns_settings_uint(settings, "absent", 10, &number, &error));
    ck_assert_uint_eq(number, 5);
    ASSERT_OK(cdns_settings_bool(settings, "on", &on, &error));
    ASSERT_OK(cdns_settings_duration(settings, "wait", &number, &error));
    ASSERT_OK(cdns_settings_choice(settings, "mode", STRINGS("fast", "slow"), &mode, &error));
    ck_assert(on && number == 120000 && mode == 1);
    ASSERT_FAILS(cdns_settings_uint(settings, "n", 10, &number, &error), CLOUDDNS_ERR_INVALID,
                 "from 0 to 10");
    ASSERT_FAILS(cdns_settings_bool(settings, "n", &on, &error), CLOUDDNS_ERR_INVALID,
                 "true or false");
    ASSERT_FAILS(cdns_settings_choice(settings, "n", STRINGS("fast", "slow"), &mode, &error),
                 CLOUDDNS_ERR_INVALID, "fast, slow");
}
END_TEST

START_TEST(an_older_table_of_callbacks_gets_null_slots)
{
    const size_t theirs[] = {2 * sizeof(size_t), 7, 9};
    size_t mine[] = {1, 1, 1};
    ASSERT_OK(cdns_copy_ops(mine, sizeof mine, theirs, theirs[0], "ops", &error));
    ck_assert(mine[1] == 7 && mine[2] == 0);
    ASSERT_FAILS(cdns_copy_ops(mine, sizeof mine, theirs, sizeof theirs, "ops", &error),
                 CLOUDDNS_ERR_INVALID, "sizeof(ops)");
}
END_TEST

START_TEST(a_context_takes_its_timeout_as_text)
{
    clouddns_context context = {0};
    ASSERT_OK(clouddns_context_configure(&context, STRINGS("timeout=1h"), &error));
    ASSERT_OK(clouddns_context_configure(&context, NULL, &error));
    uint64_t left = cdns_context_remaining(&context);
    ck_assert(left > 3500000 && left <= 3600001); /* the deadline is rounded up */
    ASSERT_FAILS(clouddns_context_configure(&context, STRINGS("timeout=soon"), &error),
                 CLOUDDNS_ERR_INVALID, "use a duration");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_last_value_counts_and_repeats_keep_their_order);
    tcase_add_test(tests, an_unknown_key_names_the_nearest_and_hides_its_value);
    tcase_add_test(tests, typed_values_are_checked);
    tcase_add_test(tests, an_older_table_of_callbacks_gets_null_slots);
    tcase_add_test(tests, a_context_takes_its_timeout_as_text);
}
