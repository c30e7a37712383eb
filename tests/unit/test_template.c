#include "source/document/document.h"
#include "source/kubernetes/template/template.h"
#include "support.h"

static const char object[] =
    "{metadata: {name: web, labels: {tier: front, App: Shop}, annotations: {a/b: ' x ',"
    " list: '[{\"dns\": \"p\"}, {\"dns\": \"q\"}]'}},"
    " spec: {clusterIP: 192.0.2.1, hostNetwork: false, ports: [{name: http, port: 80}, {port: "
    "443}]},"
    " status: {loadBalancer: {ingress: [{ip: '2001:db8::1'}, {hostname: lb.example}]}}}";

static cdns_arena arena;
static cdns_buf result;

static void release(void)
{
    cdns_arena_free(&arena);
    cdns_buf_free(&result);
}

static clouddns_status run(const char *text, bool missing_is_empty)
{
    release();
    cdns_template_data data = {NULL, "Service", "v1", "shop", "service", missing_is_empty};
    const cdns_template *template;
    CDNS_TRY(cdns_document_parse("object.yaml", object, &arena, &data.object, &error));
    CDNS_TRY(cdns_template_parse(text, &arena, &template, &error));
    return cdns_template_execute(template, &data, &result, &error);
}

START_TEST(templates_give_what_go_gives)
{
    static const char *const cases[][2] = {
        {"{{.Name}}.{{.Namespace}}.{{.Kind}}.{{.APIVersion}}", "web.shop.Service.v1"},
        {"{{.ObjectMeta.Name}} {{.GetName}} {{.Metadata.name}} {{.Object.spec.clusterIP}}",
         "web web web 192.0.2.1"},
        {"a {{- .Name -}} \n b{{/* }} */}} {{- /* c */ -}} c", "awebbc"},
        {"{{.Spec.ClusterIP | replace \".\" \"-\"}}", "192-0-2-1"},
        {"{{.Labels.App | toLower}}{{index .Annotations `a/b` | trim}}", "shopx"},
        {"{{(index .Spec.Ports 1).Port}} {{index .Spec.Ports 0 \"name\"}}", "443 http"},
        {"{{range $i, $p := .Spec.Ports}}{{$i}}:{{$p.Port}}:{{$.Name}},{{end}}",
         "0:80:web,1:443:web,"},
        {"{{range $k, $v := .Labels}}{{$k}}={{$v}} {{end}}", "App=Shop tier=front "},
        {"{{range .Spec.Rules}}x{{else}}none{{end}}{{range 3}}{{.}}{{end}}", "none012"},
        {"{{range .Spec.Ports}}{{if .Name}}{{continue}}{{end}}{{.Port}}{{end}}", "443"},
        {"{{range .Spec.Ports}}{{.Port}}{{break}}x{{end}}", "80"},
        {"{{if .Spec.HostNetwork}}a{{else if eq .Name \"x\" \"web\"}}b{{else}}c{{end}}", "b"},
        {"{{with .Labels.none}}a{{else with .Labels.tier}}{{.}}{{end}}", "front"},
        {"{{$a := 1}}{{if true}}{{$a := 2}}{{end}}{{$a}}{{if 1}}{{$a = 3}}{{end}}{{$a}}", "13"},
        {"{{or .Labels.none \"\" \"last\"}} {{and .Name 0 (index .Spec.Ports 9)}}", "last 0"},
        {"{{not .Spec.Rules}} {{len .Spec.Ports}} {{len .Name}} {{ne .Spec.Type \"\"}}",
         "true 2 3 false"},
        {"{{lt 9 10}} {{le 2 2}} {{gt -1 0}} {{ge \"b\" \"ab\"}}", "true true false true"},
        {"{{printf \"%s-%03d-%.2s-%v%%-%q\" .Name 7 .Name true \"a\"}}", "web-007-we-true%-\"a\""},
        {"{{print 1 2 \"a\" 3}}{{println \"b\" 4}}{{\"\\t\\\"\\\\\"}}", "1 2a3b 4\n\t\"\\"},
        {"{{slice .Name 1}} {{slice .Name 0 2}} {{len (slice .Spec.Ports 1)}}", "eb we 1"},
        {"{{trimPrefix .Name \"w\"}} {{trimSuffix .Name \"eb\"}} {{contains .Name \"e\"}}",
         "eb w true"},
        {"{{range .Status.LoadBalancer.Ingress}}{{isIPv6 .IP}} {{isIPv4 .IP}},{{end}}",
         "true false,false false,"},
        {"{{isSource \"Service\"}} {{isSource \"pod\"}} {{hasKey .Labels \"app\"}}",
         "true false false"},
        {"{{range .Annotations.list | fromJson}}{{.dns}}{{end}}{{if fromJson \"{\"}}x{{end}}",
         "pq"},
        {"{{index .Labels \"none\"}}", ""},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        ASSERT_OK(run(cases[i][0], false));
        ck_assert_str_eq(cdns_buf_text(&result), cases[i][1]);
    }
}
END_TEST

START_TEST(wrong_syntax_names_the_action_and_the_cause)
{
    static const char *const cases[][2] = {
        {"a{{.Name", "{{.Name: }} is missing"},
        {"{{.Nmae}}", "objects have no field Nmae"},
        {"{{range .Spec.Ports}}{{$.Port}}{{end}}", "objects have no field Port"},
        {"{{name}}", "no function or action \"name\""},
        {"{{define \"x\"}}", "no function or action \"define\""},
        {"{{if .Name}}{{.Name}}", "{{if .Name}}: its {{end}} is missing"},
        {"{{end}}", "no if, with or range is open"},
        {"{{break}}", "outside a range"},
        {"{{if 1}}{{$a := 1}}{{end}}{{$a}}", "$a is not defined"},
        {"{{.Name | trimPrefix}}", "trimPrefix cannot take 1 arguments"},
        {"{{.Name .Kind}}", "only a function takes arguments"},
        {"{{\"a}}", "a quote is not closed"},
        {"{{(1}}", "a parenthesis is not closed"},
        {"{{}}", "a value is missing"},
        {"{{((((((((((((((((((((((((((((((((((((((((((((1}}", "nested too deeply"},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++)
        ASSERT_FAILS(run(cases[i][0], false), CLOUDDNS_ERR_INVALID, cases[i][1]);
}
END_TEST

START_TEST(a_failure_or_a_limit_is_the_fault_of_one_object)
{
    static const char *const cases[][2] = {
        {"{{.Labels.app}}.x", "field \"app\""},
        {"{{index .Labels \"team\" | toLower}}.x", "field \"team\""},
        {"{{.Spec.Typo}}.x", "field \"Typo\""},
        {"{{.Spec.Ports}}", "prints a list"},
        {"{{.Name.First}}", "a single value has no field First"},
        {"{{index .Spec.Ports 2}}", "no such item"},
        {"{{slice .Name 2 9}}", "outside the text"},
        {"{{toLower .Labels}}", "takes no list or map"},
        {"{{printf \"%x\" 1}}", "knows only"},
        {"{{printf \"%\"}}", "too few values"},
        {"{{range .Name}}{{end}}", "range takes"},
        {"{{range 9999}}{{range 9999}}{{end}}{{end}}", "100,000 steps"},
        {"{{range 9999}}0123456789{{end}}", "64 KiB"},
        {"{{$a := \"aa\"}}{{range 99}}{{$a = replace \"a\" $a $a}}{{end}}", "64 KiB"},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++)
        ASSERT_FAILS(run(cases[i][0], false), CLOUDDNS_ERR_INPUT, cases[i][1]);
}
END_TEST

START_TEST(absent_values_can_print_as_in_go)
{
    ASSERT_OK(run("a{{index .Labels \"team\"}}{{.Spec.ExternalName}}b", true));
    ck_assert_str_eq(cdns_buf_text(&result), "ab");
    ASSERT_FAILS(run("a{{.Labels.Team}}", true), CLOUDDNS_ERR_INPUT, "\"Team\"");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_test(tests, templates_give_what_go_gives);
    tcase_add_test(tests, wrong_syntax_names_the_action_and_the_cause);
    tcase_add_test(tests, a_failure_or_a_limit_is_the_fault_of_one_object);
    tcase_add_test(tests, absent_values_can_print_as_in_go);
}
