#include <string.h>

#include "base/buf.h"
#include "source/document/document.h"
#include "support.h"

static cdns_arena arena;

static clouddns_status parse(const char *name, const char *text, const cdns_value **root)
{
    cdns_arena_free(&arena);
    return cdns_document_parse(name, text, &arena, root, &error);
}

START_TEST(scalars_stay_as_typed)
{
    const cdns_value *root;
    ASSERT_OK(parse("a.yaml", "a: no\nb: 007\nc: 1.10\nd: ~\ne: 'null'\nf: !Ref x\n", &root));
    ck_assert_str_eq(cdns_value_find_text(root, "a"), "no");
    ck_assert_str_eq(cdns_value_find_text(root, "b"), "007");
    ck_assert_str_eq(cdns_value_find_text(root, "c"), "1.10");
    ck_assert(cdns_value_is(cdns_value_get(root, "d"), CDNS_VALUE_NULL));
    ck_assert_str_eq(cdns_value_find_text(root, "e"), "null");
    ck_assert(cdns_value_is(cdns_value_get(root, "f"), CDNS_VALUE_OPAQUE));
    ck_assert_uint_eq(cdns_value_get(root, "e")->line, 5);
}
END_TEST

/* libyaml refuses surrogate pairs and keys that stand apart from their colon. */
START_TEST(json_is_read_as_json_whatever_the_name)
{
    const cdns_value *root;
    ASSERT_OK(parse("a.yaml",
                    "{\"a\"\n:\"\\ud83d\\ude00\\/\",\n\t\"b\": [1.50, 99999999999999999999],"
                    "\"c\": \"x\\u0000y\", \"d\": null}",
                    &root));
    ck_assert_str_eq(cdns_value_find_text(root, "a"), "\xf0\x9f\x98\x80/");
    ck_assert_str_eq(cdns_value_at(cdns_value_get(root, "b"), 0)->text, "1.50");
    ck_assert_str_eq(cdns_value_at(cdns_value_get(root, "b"), 1)->text, "99999999999999999999");
    ck_assert_uint_eq(cdns_value_get(root, "b")->line, 3);
    ck_assert(cdns_value_is(cdns_value_get(root, "c"), CDNS_VALUE_OPAQUE));
    ASSERT_OK(parse("a.yaml", "{a: {b: c}}", &root));
    ck_assert_str_eq(cdns_value_find_text(root, "a.b"), "c");
}
END_TEST

START_TEST(broken_json_is_refused)
{
    const cdns_value *root;
    for (const char *const *text =
             STRINGS("{\"a\": 1,}", "{\"a\" 1}", "{a: 1}", "[1 2]", "[1}", "[01]", "[\"\xff\"]",
                     "[tru]", "[,]", "{} }", "[\"a\nb\"]");
         *text; text++)
        ASSERT_FAILS(parse("a.json", *text, &root), CLOUDDNS_ERR_INPUT, "a.json:1: broken JSON");
}
END_TEST

START_TEST(no_cut_of_json_passes)
{
    char text[] = "{\"a\": [1, {\"b\": \"c\\n\"}, true], \"d\": {}}";
    const cdns_value *root;
    for (size_t length = strlen(text) - 1; length > 0; length--) {
        text[length] = '\0';
        ASSERT_FAILS(parse("a.json", text, &root), CLOUDDNS_ERR_INPUT, "a.json:1:");
        ASSERT_FAILS(parse("a.yaml", text, &root), CLOUDDNS_ERR_INPUT, "a.yaml:");
    }
}
END_TEST

START_TEST(merge_keys_yield_to_own_keys_and_earlier_maps)
{
    const cdns_value *root;
    ASSERT_OK(
        parse("a.yaml", "x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {a: 3, <<: [*x, *y]}", &root));
    ck_assert_str_eq(cdns_value_find_text(root, "z.a"), "3");
    ck_assert_str_eq(cdns_value_find_text(root, "z.b"), "1");
    ck_assert_str_eq(cdns_value_find_text(root, "z.c"), "2");
    ck_assert_ptr_null(root->repeat);
    ASSERT_FAILS(parse("a.yaml", "<<: 1", &root), CLOUDDNS_ERR_INPUT, "<< merges maps");
    ASSERT_FAILS(parse("a.yaml", "a: &a [*a]", &root), CLOUDDNS_ERR_INPUT, "no anchor &a");
}
END_TEST

START_TEST(a_repeated_key_is_noted_in_maps_of_any_size)
{
    for (int others = 0; others <= 40; others += 40) {
        cdns_buf text = {0};
        cdns_buf_add(&text, "top:\n  a: 1\n");
        for (int i = 0; i < others; i++)
            cdns_buf_printf(&text, "  k%d: x\n", i);
        cdns_buf_add(&text, "  a: 2\n");
        const cdns_value *root;
        ASSERT_OK(parse("a.yaml", text.data, &root));
        ck_assert_str_eq(cdns_value_find_text(root, "top.a"), "2");
        ck_assert_uint_eq(root->repeat->first_line, 2);
        ck_assert_uint_eq(root->repeat->line, 3 + (size_t)others);
        cdns_buf_free(&text);
    }
}
END_TEST

START_TEST(nesting_and_aliases_have_limits)
{
    const cdns_value *root;
    cdns_buf text = {0};
    for (int i = 0; i < 100000; i++)
        cdns_buf_add_char(&text, '[');
    ASSERT_FAILS(parse("a.json", text.data, &root), CLOUDDNS_ERR_INPUT, "limit of 200");
    ASSERT_FAILS(parse("a.yaml", text.data, &root), CLOUDDNS_ERR_INPUT, "limit of 200");
    for (int width = 1; width <= 2; width++) {
        cdns_buf_truncate(&text, 0);
        cdns_buf_add(&text, "a0: &a0 x\n");
        for (int i = 1; i < 300; i++)
            cdns_buf_printf(&text, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, width > 1 ? i - 1 : 0);
        ASSERT_FAILS(parse("a.yaml", text.data, &root), CLOUDDNS_ERR_INPUT,
                     width > 1 ? "aliases expand past the limit" : "limit of 200");
    }
    cdns_buf_free(&text);
}
END_TEST

static clouddns_status take(void *self, const cdns_value *head, const char *key,
                            const cdns_value *item, bool *taken, clouddns_error **err)
{
    (void)err;
    const char *name = cdns_value_find_text(item, "n");
    *taken = name;
    cdns_buf_printf(self, "%s %s %s;", cdns_value_find_text(head, "h"), key, name ? name : "kept");
    return CLOUDDNS_OK;
}

static clouddns_status finish(void *self, const cdns_value *root, clouddns_error **err)
{
    (void)err;
    const cdns_value *list = cdns_value_get(root, "list");
    cdns_buf_printf(self, "%zu taken, left %s", list->taken, cdns_value_at(list, 0)->text);
    return CLOUDDNS_OK;
}

START_TEST(items_are_streamed_and_their_anchors_last)
{
    const char text[] =
        "---\n---\nh: H\nlist:\n- &one {n: a}\n- other\n- {n: bbbb}\n- {<<: *one}\n";
    cdns_buf heard = {0};
    cdns_visitor visitor = {"a.yaml", NULL, take, finish, &heard};
    ASSERT_OK(cdns_document_read(&visitor, text, strlen(text), &error));
    ck_assert_str_eq(heard.data, "H list a;H list kept;H list bbbb;H list a;3 taken, left other");
    cdns_buf_free(&heard);
}
END_TEST

static void free_arena(void)
{
    cdns_arena_free(&arena);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, scalars_stay_as_typed);
    tcase_add_test(tests, json_is_read_as_json_whatever_the_name);
    tcase_add_test(tests, broken_json_is_refused);
    tcase_add_test(tests, no_cut_of_json_passes);
    tcase_add_test(tests, merge_keys_yield_to_own_keys_and_earlier_maps);
    tcase_add_test(tests, a_repeated_key_is_noted_in_maps_of_any_size);
    tcase_add_test(tests, nesting_and_aliases_have_limits);
    tcase_add_test(tests, items_are_streamed_and_their_anchors_last);
}
