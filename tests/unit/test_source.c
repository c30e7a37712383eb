#include <clouddns/source.h>
#include <string.h>

#include "base/buf.h"
#include "model/endpoints.h"
#include "source/document/document.h"
#include "source/kubernetes/selector.h"
#include "support.h"

#define BALANCER "spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}"

static clouddns_source *source;
static clouddns_endpoints *endpoints;

static void release(void)
{
    clouddns_endpoints_free(endpoints);
    clouddns_source_free(source);
    endpoints = NULL;
    source = NULL;
}

static clouddns_status read_text(const char *const *settings, const char *text)
{
    release();
    CDNS_TRY(clouddns_source_new(settings, &source, &error));
    CDNS_TRY(clouddns_source_add_text(source, "in.yaml", text, &error));
    return clouddns_source_read(source, NULL, &endpoints, &error);
}

static const clouddns_endpoint *item(size_t index)
{
    return clouddns_endpoints_item(endpoints, index);
}

static void assert_setting(const char *key, const char *value)
{
    ck_assert_pstr_eq(clouddns_endpoint_flaw(item(0)), NULL);
    ck_assert_pstr_eq(clouddns_endpoint_setting(item(0), key), value);
}

START_TEST(the_file_gives_every_setting)
{
    ASSERT_OK(read_text(NULL, "endpoints:\n- {name: a.example, targets: lb.example.net, alias: yes,"
                              " alias_zone: Z2, zone_id: Z1, evaluate_health: off, set_id: 007,"
                              " ttl: null, visibility: public,"
                              " routing: {country: NO, health_check: h}}"));
    for (const char *const *pair =
             STRINGS("alias", "true", "alias_zone", "Z2", "zone_id", "Z1", "evaluate_health",
                     "false", "set_id", "007", "visibility", "public", "country", "NO",
                     "health_check", "h", "file", "in.yaml");
         *pair; pair += 2)
        assert_setting(pair[0], pair[1]);
    assert_setting("ttl", NULL);
}
END_TEST

START_TEST(a_weight_may_have_a_zero_fraction)
{
    ASSERT_OK(read_text(NULL, "endpoints: [{name: a.example, targets: 192.0.2.1, set_id: 1.0,"
                              " routing: {weight: 90.0}}]"));
    assert_setting("weight", "90");
    assert_setting("set_id", "1.0");
}
END_TEST

START_TEST(annotations_give_settings_and_the_newer_prefix_wins)
{
    ASSERT_OK(read_text(NULL, "{kind: Service, metadata: {name: a, annotations: {"
                              "external-dns.alpha.kubernetes.io/ttl: 30,"
                              "external-dns.kubernetes.io/ttl: 1m,"
                              "external-dns.alpha.kubernetes.io/hostname: a.example.,"
                              "external-dns.kubernetes.io/set-identifier: eu,"
                              "external-dns.kubernetes.io/aws-geolocation-country-code: DE,"
                              "external-dns.kubernetes.io/aws-geolocation-continent-code: EU,"
                              "external-dns.kubernetes.io/aws-hosted-zone-id: Z1,"
                              "clouddns/visibility: private}}, " BALANCER));
    for (const char *const *pair = STRINGS("ttl", "60", "set_id", "eu", "continent", "EU",
                                           "zone_id", "Z1", "visibility", "private");
         *pair; pair += 2)
        assert_setting(pair[0], pair[1]);
    assert_setting("country", NULL);
    ck_assert_str_eq(clouddns_endpoint_source(item(0)), "service/default/a");
}
END_TEST

START_TEST(a_dns_endpoint_gives_properties_and_lets_a_host_name_be_an_alias)
{
    ASSERT_OK(read_text(NULL, "{kind: DNSEndpoint, metadata: {name: a}, spec: {endpoints: [{"
                              "dnsName: a.example, recordType: CNAME, targets: [lb.example.net],"
                              "recordTTL: 0, setIdentifier: blue,"
                              "providerSpecific: [{name: aws/weight, value: '10'}]}]}}"));
    assert_setting("weight", "10");
    assert_setting("type", NULL);
    assert_setting("ttl", NULL);
    ck_assert_str_eq(clouddns_endpoint_source(item(0)), "crd/default/a");
}
END_TEST

START_TEST(terraform_references_need_their_setting)
{
    const char *text = "endpoints: [{name: a.example, targets: [{terraform: aws_lb.a.dns_name}]}]";
    ASSERT_FAILS(read_text(NULL, text), CLOUDDNS_ERR_INPUT, "in.yaml:1: only `clouddns terraform`");
    ASSERT_OK(read_text(STRINGS("terraform=true"), text));
    ck_assert_pstr_eq(clouddns_endpoint_target(item(0), 0), "terraform://aws_lb.a.dns_name");
}
END_TEST

START_TEST(the_template_names_an_object)
{
    const char *text = "{kind: Service, metadata: {name: n, namespace: s, labels: {app: l},"
                       "annotations: {a/b: x}}, " BALANCER;
    ASSERT_OK(read_text(STRINGS("fqdn_template={{.Name}}- {{- .Namespace -}} .{{ .Kind }}.{{index "
                                ".Labels \"app\"}}.{{index .Annotations `a/b`}}.example"),
                        text));
    ck_assert_str_eq(clouddns_endpoint_name(item(0)), "n-s.service.l.x.example");
    ASSERT_OK(read_text(STRINGS("fqdn_template={{index .Labels \"team\"}}x.example"), text));
    ck_assert_str_eq(clouddns_endpoint_name(item(0)), "");
    ck_assert_ptr_nonnull(strstr(clouddns_endpoint_flaw(item(0)), "\"team\""));
    ASSERT_OK(read_text(STRINGS("fqdn_template={{.Spec.Type | toLower}}.example"), text));
    ck_assert_str_eq(clouddns_endpoint_name(item(0)), "loadbalancer.example");
    for (const char *const *bad =
             STRINGS("fqdn_template={{if .Name}}", "fqdn_template={{.Name | toUpper}}",
                     "fqdn_template={{.Name", "fqdn_template={{.Names}}",
                     "fqdn_template={{index .Labels app}}", "fqdn_template={{index ");
         *bad; bad++)
        ASSERT_FAILS(read_text(STRINGS(*bad), text), CLOUDDNS_ERR_INVALID, "template cannot do {{");
}
END_TEST

START_TEST(selectors_match_as_in_kubernetes)
{
    cdns_arena arena = {0};
    const cdns_value *labels;
    ASSERT_OK(cdns_document_parse("l", "{a: x, b: y}", &arena, &labels, &error));
    const char *const *cases[] = {
        STRINGS("a=y", "a!=x", "c", "!a", "a in (y,z)", "a notin (x)", "a=x,b=x", "c=", "c in (x)"),
        STRINGS("a=x", "a == x , b", "a!=y", "c!=x", "!c", "a in (y, x)", "c notin (x),b=y")};
    for (int matches = 0; matches < 2; matches++) {
        for (const char *const *text = cases[matches]; *text; text++) {
            const cdns_selector *selector = NULL;
            ASSERT_OK(cdns_selector_parse(*text, &arena, &selector, &error));
            ck_assert_msg(cdns_selector_matches(selector, labels) == matches, "%s", *text);
        }
    }
    for (const char *const *bad =
             STRINGS("", "a,", "=x", "a in x", "a in (x", "a>1", "!a=x", "a b");
         *bad; bad++)
        ASSERT_FAILS(cdns_selector_parse(*bad, &arena, &(const cdns_selector *){NULL}, &error),
                     CLOUDDNS_ERR_INVALID, "is not a selector");
    cdns_arena_free(&arena);
}
END_TEST

START_TEST(nodes_keep_what_placement_needs)
{
    ASSERT_FAILS(read_text(NULL, "kind: NodeList\napiVersion: v1\nitems:\n- metadata: {name: b}\n"
                                 "- metadata: {name: a, labels: {z: 1}, uid: u}\n"
                                 "  spec: {providerID: 'gce://p/z/a', unschedulable: yes,"
                                 " taints: [{key: k, effect: NoSchedule}]}\n"
                                 "  status: {images: [], conditions: [{type: Ready, status: 'True',"
                                 " lastHeartbeatTime: now}]}\n"),
                 CLOUDDNS_ERR_INPUT, "give no DNS names (Node)");
    char *nodes;
    ASSERT_OK(clouddns_source_read_nodes(source, NULL, &nodes, &error));
    ck_assert_str_eq(nodes,
                     "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[\n"
                     "{\"kind\":\"Node\",\"metadata\":{\"name\":\"a\",\"labels\":{\"z\":\"1\"}},"
                     "\"spec\":{\"providerID\":\"gce://p/z/a\",\"unschedulable\":true,"
                     "\"taints\":[{\"key\":\"k\",\"effect\":\"NoSchedule\"}]},"
                     "\"status\":{\"conditions\":[{\"type\":\"Ready\",\"status\":\"True\"}]}},\n"
                     "{\"kind\":\"Node\",\"metadata\":{\"name\":\"b\"}}\n]}\n");
    clouddns_string_free(nodes);
    clouddns_context *context;
    ASSERT_OK(clouddns_context_new(NULL, NULL, &context, &error));
    clouddns_context_set_timeout(context, 20);
    ASSERT_FAILS(clouddns_source_wait_nodes(source, context, &error), CLOUDDNS_ERR_TIMEOUT,
                 "timed");
    clouddns_context_free(context);
}
END_TEST

START_TEST(the_cluster_id_reaches_the_endpoints)
{
    ASSERT_OK(read_text(NULL, "endpoints: []"));
    ck_assert_ptr_null(endpoints->cluster_id);
    ASSERT_OK(read_text(STRINGS("cluster_id=blue"), "endpoints: []"));
    ck_assert_pstr_eq(endpoints->cluster_id, "blue");
    ASSERT_FAILS(read_text(STRINGS("cluster_id="), ""), CLOUDDNS_ERR_INVALID, "is empty");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_test(tests, the_file_gives_every_setting);
    tcase_add_test(tests, a_weight_may_have_a_zero_fraction);
    tcase_add_test(tests, annotations_give_settings_and_the_newer_prefix_wins);
    tcase_add_test(tests, a_dns_endpoint_gives_properties_and_lets_a_host_name_be_an_alias);
    tcase_add_test(tests, terraform_references_need_their_setting);
    tcase_add_test(tests, the_template_names_an_object);
    tcase_add_test(tests, selectors_match_as_in_kubernetes);
    tcase_add_test(tests, the_cluster_id_reaches_the_endpoints);
    tcase_add_test(tests, nodes_keep_what_placement_needs);
}
