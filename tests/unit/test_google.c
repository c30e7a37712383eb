/* The parts of the Google providers that need no server. Nothing here makes a request. */
#include <stdlib.h>

#include "provider/google/client.h"
#include "provider/google/rrset.h"
#include "provider/host_credentials.h"
#include "support.h"

START_TEST(the_default_addresses_are_googles)
{
    static const cdns_google_api api = {"dns", "CLOUDSDK_API_ENDPOINT_OVERRIDES_DNS"};
    ck_assert_int_eq(clearenv(), 0);
    cdns_google google = {0};
    cdns_google_call call = {0};
    ASSERT_OK(cdns_google_connect(&google, &api, &(cdns_opening){STRINGS("project=p")}, &error));
    cdns_google_begin(&google, &call, "get", NULL, "/managedZones/%s", "a/b", NULL);
    ck_assert_str_eq(
        call.url.data,
        "https://dns.googleapis.com/dns/v1/projects/p/managedZones/a%2Fb?prettyPrint=false");
    ck_assert_str_eq(google.auth.metadata_host, "metadata.google.internal");
    cdns_google_end(&call);
    cdns_google_close(&google);
}
END_TEST

START_TEST(bad_settings_fail_at_opening)
{
    static const char *const specs[][2] = {
        {"google:project=../other", "project"},
        {"gce:endpoint=ftp://127.0.0.1", "endpoint"},
        {"google:batch_sets=0", "batch_sets"},
        {"google:access_token=a,credentials_file=b", "only one of"},
    };
    clouddns_provider *provider;
    for (size_t i = 0; i < CDNS_COUNT(specs); i++)
        ASSERT_FAILS(clouddns_provider_open(specs[i][0], NULL, &provider, &error),
                     CLOUDDNS_ERR_INVALID, specs[i][1]);
}
END_TEST

static clouddns_status hand_over(void *self, clouddns_context *context, clouddns_credentials *into,
                                 clouddns_error **err)
{
    (void)context;
    const char *const **next = self;
    return clouddns_credentials_set(into, STRINGS(*(*next)++, "expires_in=1h"), err);
}

START_TEST(the_host_is_asked_at_first_after_a_refusal_and_before_expiry)
{
    static const clouddns_credentials_ops ops = {sizeof ops, hand_over};
    const char *const *next = STRINGS("access_token=one", "access_token=two",
                                      "access_token=three\n", "access_token=a\r\nHeader: b");
    cdns_opening opening = {0};
    cdns_google_auth auth = {0};
    ASSERT_OK(cdns_host_credentials_new(&ops, &next, &opening.host, &error));
    ASSERT_OK(cdns_google_auth_init(&auth, &opening, &error));
    ck_assert(!auth.metadata_host && !auth.gcloud_file);
    for (int i = 0; i < 2; i++)
        ASSERT_OK(cdns_google_auth_refresh(&auth, NULL, NULL, false, &error));
    ck_assert_str_eq(auth.token.text.data, "one");
    ck_assert_uint_eq(auth.expires_at_ms - auth.refresh_at_ms, 225000);
    ASSERT_OK(cdns_google_auth_refresh(&auth, NULL, NULL, true, &error));
    ck_assert_str_eq(auth.token.text.data, "two");
    auth.refresh_at_ms = cdns_now();
    ASSERT_OK(cdns_google_auth_refresh(&auth, NULL, NULL, false, &error));
    ck_assert_str_eq(auth.token.text.data, "three");
    ASSERT_FAILS(cdns_google_auth_refresh(&auth, NULL, NULL, true, &error),
                 CLOUDDNS_ERR_CREDENTIALS, "control characters");
    cdns_google_auth_free(&auth);
    cdns_host_credentials_release(opening.host);
}
END_TEST

#define SET(name, rest) "{\"name\": \"" name "\", \"type\": \"A\", \"ttl\": 5, " rest "}"
#define VALUES "\"rrdatas\": [\"192.0.2.9\", \"192.0.2.1\"]"

START_TEST(what_is_read_is_written_back_the_same)
{
    /* clang-format off */
    static const char listing[] = "{\"rrsets\": ["
        SET("Mixed.example.", VALUES) ","
        SET("w.example.", "\"routingPolicy\": {\"wrr\": {\"items\": [{\"weight\": 0.1, " VALUES "}, "
            "{\"weight\": 1e-7, " VALUES "}, {\"weight\": 90, " VALUES "}]}}") ","
        SET("g.example.", "\"routingPolicy\": {\"geo\": {\"items\": [{\"location\": \"us-east1\", " VALUES "}]}}") ","
        SET("f.example.", "\"routingPolicy\": {\"future\": {\"x\": 1}}") "]}";
    /* clang-format on */
    json_t *page = json_loads(listing, 0, NULL);
    clouddns_records *records;
    ASSERT_OK(clouddns_records_new(&records, &error));
    ASSERT_OK(cdns_rrsets_read(page, records, &error));
    ck_assert_uint_eq(clouddns_records_item_count(records), 6);
    ck_assert_str_eq(clouddns_record_setting(clouddns_records_item(records, 1), "weight"), "0.1");
    ck_assert_str_eq(clouddns_record_setting(clouddns_records_item(records, 3), "set_id"), "#002");
    ck_assert_str_eq(clouddns_record_setting(clouddns_records_item(records, 5), "opaque"), "true");

    cdns_buf body = {0};
    cdns_list names = {0};
    cdns_buf_add_char(&body, '{');
    ASSERT_OK(cdns_rrsets_write(&body, "rrsets", records, &names, &error));
    cdns_buf_add_char(&body, '}');
    json_t *written = json_loads(body.data, 0, NULL);
    ck_assert_msg(json_equal(page, written), "wrote %s", body.data);
    ck_assert_uint_eq(names.count, 4);
    json_decref(written);
    json_decref(page);
    cdns_list_free(&names);
    cdns_buf_free(&body);
    clouddns_records_free(records);
}
END_TEST

START_TEST(an_error_is_classified_by_its_reason)
{
    static const struct {
        int code;
        const char *reason;
        clouddns_status status;
    } cases[] = {
        {403, "quotaExceeded", CLOUDDNS_ERR_REJECTED},
        {403, "RATE_LIMIT_EXCEEDED", CLOUDDNS_ERR_RETRY},
        {429, "quotaExceeded", CLOUDDNS_ERR_RETRY},
        {403, "accessNotConfigured", CLOUDDNS_ERR_DENIED},
        {403, "quota", CLOUDDNS_ERR_DENIED},
        {412, "", CLOUDDNS_ERR_STALE},
        {400, "peeringChangeDisallowed", CLOUDDNS_ERR_UNSUPPORTED},
        {503, "backendError", CLOUDDNS_ERR_UNKNOWN},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        cdns_google_call call = {.call = {.request.code = cases[i].code, .what = "call"}};
        cdns_buf_printf(&call.call.request.response,
                        "{\"error\": {\"message\": \"why\", \"errors\": [{\"reason\": \"%s\"}]}}",
                        cases[i].reason);
        ASSERT_FAILS(cdns_google_classify(&call, NULL, &error), cases[i].status, "call: why");
        cdns_google_end(&call);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_default_addresses_are_googles);
    tcase_add_test(tests, bad_settings_fail_at_opening);
    tcase_add_test(tests, the_host_is_asked_at_first_after_a_refusal_and_before_expiry);
    tcase_add_test(tests, what_is_read_is_written_back_the_same);
    tcase_add_test(tests, an_error_is_classified_by_its_reason);
}
