/* The canonical form of names and targets, and what is refused. */
#include <clouddns/clouddns.h>
#include <stdio.h>

#include "base/error.h"
#include "support.h"

static clouddns_endpoints *endpoints;

static void open_endpoints(void)
{
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
}

static void close_endpoints(void)
{
    clouddns_endpoints_free(endpoints);
}

static const clouddns_endpoint *add(const char *name, const char *setting, const char *target)
{
    ASSERT_OK(clouddns_endpoints_add(endpoints, name, STRINGS(target), STRINGS(setting), &error));
    return clouddns_endpoints_item(endpoints, clouddns_endpoints_item_count(endpoints) - 1);
}

/* As given, and in canonical form; NULL if it is invalid. */
static const char *const names[][2] = {
    {"WWW.Example.COM.", "www.example.com"},
    {"*.example.com", "*.example.com"},
    {"_sip._tcp.example.com", "_sip._tcp.example.com"},
    {"Bücher.example.com", "xn--bcher-kva.example.com"},
    {"faß.example.com", "xn--fa-hia.example.com"},
    {"", NULL},
    {"a..example.com", NULL},
    {"a b.example.com", NULL},
    {"a.*.example.com", NULL},
    {"*.", NULL},
    {"\xff.example.com", NULL},
};

START_TEST(a_name_has_one_form)
{
    const clouddns_endpoint *endpoint = add(names[_i][0], NULL, "192.0.2.1");
    ck_assert_pstr_eq(clouddns_endpoint_flaw(endpoint) ? NULL : clouddns_endpoint_name(endpoint),
                      names[_i][1]);
}
END_TEST

START_TEST(a_label_has_63_bytes_and_a_name_253)
{
    char name[300];
    snprintf(name, sizeof name, "%063d.example.com", 0);
    ck_assert_ptr_null(clouddns_endpoint_flaw(add(name, NULL, "192.0.2.1")));
    snprintf(name, sizeof name, "%064d.example.com", 0);
    ck_assert_ptr_nonnull(clouddns_endpoint_flaw(add(name, NULL, "192.0.2.1")));
    snprintf(name, sizeof name, "%063d.%063d.%063d.%057d.com.", 0, 0, 0, 0);
    ck_assert_ptr_null(clouddns_endpoint_flaw(add(name, NULL, "192.0.2.1")));
    snprintf(name, sizeof name, "%063d.%063d.%063d.%058d.com", 0, 0, 0, 0);
    ck_assert_ptr_nonnull(clouddns_endpoint_flaw(add(name, NULL, "192.0.2.1")));
}
END_TEST

static const char *const targets[][3] = {
    {"type=a", "192.0.2.1", "192.0.2.1"},
    {"type=A", "192.0.2.256", NULL},
    {"type=A", "2001:db8::1", NULL},
    {"type=AAAA", "2001:0DB8:0:0:1:0:0:1", "2001:db8::1:0:0:1"},
    {"type=CNAME", "LB.Example.NET.", "lb.example.net"},
    {"type=CNAME", "www.example.com.", NULL},
    {"type=TXT", "Say \"Hi\" ", "Say \"Hi\" "},
    {"type=MX", "010  Mail.example.com.", "10 mail.example.com"},
    {"type=MX", "65536 mail.example.com", NULL},
    {"type=SRV", "1 2 5060 SIP.example.net.", "1 2 5060 sip.example.net"},
    {"type=SRV", "1 2 sip.example.net", NULL},
    {"type=NS", "NS1.example.net.", "ns1.example.net"},
    {"type=CAA", "0 issue ca.example.net", "0 issue \"ca.example.net\""},
    {"type=PTR", "Host.example.net.", "host.example.net"},
    {"type=SOA", "a b 1 2 3 4 5", NULL},
    {NULL, "192.0.2", NULL},
};

START_TEST(a_target_has_one_form)
{
    const clouddns_endpoint *endpoint = add("www.example.com", targets[_i][0], targets[_i][1]);
    ck_assert_pstr_eq(clouddns_endpoint_flaw(endpoint) ? NULL
                                                       : clouddns_endpoint_target(endpoint, 0),
                      targets[_i][2]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_endpoints, close_endpoints);
    tcase_add_loop_test(tests, a_name_has_one_form, 0, CDNS_COUNT(names));
    tcase_add_test(tests, a_label_has_63_bytes_and_a_name_253);
    tcase_add_loop_test(tests, a_target_has_one_form, 0, CDNS_COUNT(targets));
}
