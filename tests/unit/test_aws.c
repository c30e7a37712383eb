/* Addresses are compared as text here; nothing is contacted. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "provider/aws/credentials.h"
#include "provider/aws/rrset.h"
#include "provider/aws/sigv4.h"
#include "support.h"

/* The expected signatures are botocore's. */
START_TEST(signatures_sort_the_query_and_encode_the_path_again)
{
    cdns_sigv4 request = {
        "ID",
        "secret",
        "us-east-1",
        "route53",
        "20260131T120000Z",
        "GET",
        "/2013-04-01/hostedzone/Z1/rrset?name=%5C052.example.com.&identifier=a%20b%2A&a-b=1&a=2",
        STRINGS("host:example.com", "x-amz-date:20260131T120000Z")};
    cdns_buf out = {0};
    ASSERT_OK(cdns_sigv4_sign(&request, &out, &error));
    ck_assert_str_eq(out.data,
                     "AWS4-HMAC-SHA256 Credential=ID/20260131/us-east-1/route53/aws4_request, "
                     "SignedHeaders=host;x-amz-date, Signature="
                     "f8b30365cb48b25b8a242a7997b0004cd1e5514c0a64e302b29af031b0934651");
    request.method = "POST";
    request.target = "/base%20path/";
    request.body = "Action=X";
    request.body_length = strlen(request.body);
    ASSERT_OK(cdns_sigv4_sign(&request, &out, &error));
    ck_assert(strstr(out.data, "108fc01a8311b88b311a648b9f7369cda2a0af2265fed379c893fc3da17c8ada"));
    cdns_buf_free(&out);
}
END_TEST

static cdns_aws_config set_up(const char *setting, const char *const *environment)
{
    static const char *settings[2];
    settings[0] = setting;
    cdns_aws_config config;
    ASSERT_OK(cdns_aws_config_init(&config, "aws", settings, (char **)environment, false, &error));
    return config;
}

START_TEST(endpoints_follow_the_partition_and_the_overrides)
{
    const struct {
        const char *setting;
        const char *variables[3];
        const cdns_aws_api *api;
        const char *url_and_region;
    } cases[] = {
        {NULL, {NULL}, &cdns_api_route53, "https://route53.amazonaws.com us-east-1"},
        {"region=eu-west-1", {NULL}, &cdns_api_route53, "https://route53.amazonaws.com us-east-1"},
        {"region=cn-north-1",
         {NULL},
         &cdns_api_route53,
         "https://route53.amazonaws.com.cn cn-northwest-1"},
        {NULL,
         {"AWS_REGION=us-gov-east-1"},
         &cdns_api_route53,
         "https://route53.us-gov.amazonaws.com us-gov-west-1"},
        {NULL,
         {"AWS_DEFAULT_REGION=cn-north-1"},
         &cdns_api_elbv2,
         "https://elasticloadbalancing.cn-north-1.amazonaws.com.cn cn-north-1"},
        {"role_arn=arn:aws-us-gov:iam::1:role/r",
         {NULL},
         &cdns_api_sts,
         "https://sts.us-gov-west-1.amazonaws.com us-gov-west-1"},
        {NULL,
         {"AWS_ENDPOINT_URL=http://a/", "AWS_ENDPOINT_URL_EC2=http://b"},
         &cdns_api_ec2,
         "http://b us-east-1"},
        {NULL,
         {"AWS_ENDPOINT_URL=http://a/", "AWS_ENDPOINT_URL_EC2=http://b"},
         &cdns_api_elb,
         "http://a us-east-1"},
        {"endpoint=http://c",
         {"AWS_ENDPOINT_URL_EC2=http://b"},
         &cdns_api_ec2,
         "http://c us-east-1"},
        {NULL,
         {"AWS_ENDPOINT_URL=http://a", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true"},
         &cdns_api_ec2,
         "https://ec2.us-east-1.amazonaws.com us-east-1"},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        cdns_aws_config config = set_up(cases[i].setting, cases[i].variables);
        cdns_buf text = {0};
        const char *region = cdns_aws_add_endpoint(&config, cases[i].api, NULL, &text);
        cdns_buf_printf(&text, " %s", region);
        ck_assert_str_eq(text.data, cases[i].url_and_region);
        cdns_buf_free(&text);
        cdns_aws_config_free(&config);
    }
}
END_TEST

START_TEST(metadata_services_have_fixed_addresses)
{
    static const struct {
        const char *variable;
        const char *url; /* NULL if it is refused */
    } cases[] = {
        {"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=/v2/x", "http://169.254.170.2/v2/x"},
        {"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=.example.com",
         "http://169.254.170.2/.example.com"},
        {"AWS_CONTAINER_CREDENTIALS_FULL_URI=http://[fd00:ec2::23]/v1", "http://[fd00:ec2::23]/v1"},
        {"AWS_CONTAINER_CREDENTIALS_FULL_URI=https://example.com", "https://example.com"},
        {"AWS_CONTAINER_CREDENTIALS_FULL_URI=http://example.com", NULL},
        {"AWS_CONTAINER_CREDENTIALS_FULL_URI=http://127.0.0.1.example.com", NULL},
        {"AWS_CONTAINER_CREDENTIALS_FULL_URI=http://127.0.0.1@example.com", NULL},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        cdns_aws_config config = set_up(NULL, STRINGS(cases[i].variable));
        cdns_buf url = {0};
        ck_assert_int_eq(cdns_aws_add_container_url(&config, &url, NULL),
                         cases[i].url ? CLOUDDNS_OK : CLOUDDNS_ERR_CREDENTIALS);
        ck_assert_pstr_eq(url.data, cases[i].url);
        cdns_buf_free(&url);
        ASSERT_OK(cdns_aws_add_instance_url(&config, &url, &error));
        ck_assert_str_eq(url.data, "http://169.254.169.254/latest/");
        cdns_buf_free(&url);
        cdns_aws_config_free(&config);
    }
}
END_TEST

START_TEST(the_profile_can_move_the_metadata_service)
{
    char variable[] = "AWS_CONFIG_FILE=/tmp/clouddns-config-XXXXXX";
    char *path = strchr(variable, '/');
    int file = mkstemp(path);
    ck_assert_int_gt(dprintf(file, "[default]\nec2_metadata_service_endpoint = http://a/\n"), 0);
    close(file);
    cdns_aws_config config = set_up(NULL, STRINGS(variable));
    unlink(path);
    cdns_buf url = {0};
    ASSERT_OK(cdns_aws_add_instance_url(&config, &url, &error));
    ck_assert_str_eq(url.data, "http://a/latest/");
    cdns_buf_free(&url);
    cdns_aws_config_free(&config);
}
END_TEST

START_TEST(profiles_and_their_commands)
{
    cdns_profiles profiles = {0};
    cdns_buf text = {0};
    cdns_buf_add(&text, "[bare]\nregion=no\n[sso-session a]\nregion=no\n[profile \"my a\"]\n"
                        "s3 =\n  region = no\nREGION: one#two ; note\n"
                        "run = tool 'a # b' \"c \\\"d\\\"\" e\\ f '' # note\n");
    ASSERT_OK(cdns_profiles_parse(&profiles, &text, "config", true, &error));
    ck_assert(!cdns_profiles_have(&profiles, "bare") && !cdns_profiles_have(&profiles, "a"));
    ck_assert_pstr_eq(cdns_profiles_get(&profiles, "my a", "region"), "one#two");

    cdns_list words = {0};
    ASSERT_OK(cdns_split_command(cdns_profiles_get(&profiles, "my a", "run"), &profiles.arena,
                                 &words, &error));
    const char *expected[] = {"tool", "a # b", "c \"d\"", "e f", "", NULL};
    for (size_t i = 0; i < CDNS_COUNT(expected); i++)
        ck_assert_pstr_eq(cdns_list_at(&words, i), expected[i]);
    ASSERT_FAILS(cdns_split_command("a 'b", &profiles.arena, &words, &error),
                 CLOUDDNS_ERR_CREDENTIALS, "quote");
    cdns_list_free(&words);
    cdns_buf_free(&text);
    cdns_profiles_free(&profiles);
}
END_TEST

static clouddns_status parse_set(const char *set, clouddns_records *into)
{
    cdns_buf text = {0};
    cdns_buf_printf(&text,
                    "<ListResourceRecordSetsResponse><ResourceRecordSets><ResourceRecordSet>%s"
                    "</ResourceRecordSet></ResourceRecordSets><IsTruncated>false</IsTruncated>"
                    "</ListResourceRecordSetsResponse>",
                    set);
    cdns_rrset_position next = {0};
    clouddns_status status = cdns_rrset_parse(text.data, text.length, into, &next, &error);
    cdns_rrset_position_free(&next);
    cdns_buf_free(&text);
    return status;
}

#define SIMPLE(name, type, value)                                                                  \
    "<Name>" name "</Name><Type>" type "</Type><TTL>5</TTL><ResourceRecords><ResourceRecord>"      \
    "<Value>" value "</Value></ResourceRecord></ResourceRecords>"

START_TEST(a_delete_echoes_the_listing)
{
    static const struct {
        const char *listed;
        const char *name;
        const char *target;
    } cases[] = {
        {SIMPLE("\\052.a\\100b.example.", "A", "192.0.2.1"), "*.a\\064b.example", "192.0.2.1"},
        {SIMPLE("*.Example", "CNAME", "Host.Example"), "*.example", "host.example"},
        {SIMPLE("a.example.", "TXT", "\"\\303\\251\\\\123\" \"\\089\""), "a.example", "é\\123089"},
        {"<Name>example.</Name><Type>A</Type><SetIdentifier>a&#38;b</SetIdentifier>"
         "<Failover>PRIMARY</Failover><AliasTarget><HostedZoneId>Z1</HostedZoneId>"
         "<DNSName>\\052.example.</DNSName><EvaluateTargetHealth>false</EvaluateTargetHealth>"
         "</AliasTarget><HealthCheckId>h</HealthCheckId>",
         "example", "*.example"},
    };
    clouddns_records *records;
    ASSERT_OK(clouddns_records_new(&records, &error));
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        ASSERT_OK(parse_set(cases[i].listed, records));
        const clouddns_record *record = clouddns_records_item(records, i);
        ck_assert_str_eq(clouddns_record_name(record), cases[i].name);
        ck_assert_str_eq(clouddns_record_target(record, 0), cases[i].target);
        cdns_buf change = {0};
        cdns_rrset_add_change(&change, record, true);
        ck_assert_msg(strstr(change.data, cases[i].listed), "%s", change.data);
        cdns_buf_free(&change);
    }
    ASSERT_FAILS(parse_set("<Type>A</Type>", records), CLOUDDNS_ERR_PROTOCOL, "no name");
    ASSERT_FAILS(parse_set("<TTL>-1</TTL>", records), CLOUDDNS_ERR_PROTOCOL, "TTL");
    ASSERT_FAILS(parse_set(SIMPLE("a..b", "A", "x"), records), CLOUDDNS_ERR_PROTOCOL, "a..b");
    clouddns_records_free(records);
}
END_TEST

START_TEST(all_three_error_formats_are_parsed)
{
    static const char *const cases[][3] = {
        {"<ErrorResponse><Error><Code>A</Code><Message>m</Message></Error></ErrorResponse>", "A",
         "m"},
        {"<Response><Errors><Error><Code>B</Code></Error></Errors></Response>", "B", ""},
        {"<InvalidChangeBatch><Messages><Message>m</Message><Message>n</Message></Messages>"
         "</InvalidChangeBatch>",
         "InvalidChangeBatch", "m; n"},
        {"<ErrorResponse><Error><Code>Cut</Code>", "", ""},
    };
    cdns_aws_error aws_error = {0};
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        ASSERT_OK(cdns_aws_parse_error(cases[i][0], strlen(cases[i][0]), &aws_error, &error));
        ck_assert_str_eq(aws_error.code, cases[i][1]);
        ck_assert_str_eq(cdns_buf_text(&aws_error.message), cases[i][2]);
    }
    cdns_buf_free(&aws_error.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, signatures_sort_the_query_and_encode_the_path_again);
    tcase_add_test(tests, endpoints_follow_the_partition_and_the_overrides);
    tcase_add_test(tests, metadata_services_have_fixed_addresses);
    tcase_add_test(tests, the_profile_can_move_the_metadata_service);
    tcase_add_test(tests, profiles_and_their_commands);
    tcase_add_test(tests, a_delete_echoes_the_listing);
    tcase_add_test(tests, all_three_error_formats_are_parsed);
}
