/* The planner as a function of its inputs. */
#include "model/lookup.h"
#include "plan/planner.h"
#include "zone_fixture.h"

static cdns_table lookups;

static void want(const char *name, const char *target)
{
    ASSERT_OK(clouddns_endpoints_add(fixture.endpoints, name, STRINGS(target), NULL, &error));
}

static const char *plan_text(void)
{
    clouddns_plan *plan = cdns_plan_new("me", fixture.endpoints);
    cdns_plan_request request = {&fixture.config, &fixture.zones, fixture.endpoints,
                                 .lookups = &lookups};
    cdns_missing_free(&fixture.missing);
    ASSERT_OK(cdns_plan_names(&request, plan, &fixture.missing, &error));
    cdns_plan_sort(plan);
    char *text;
    ASSERT_OK(clouddns_plan_render(plan, CLOUDDNS_FORMAT_TEXT, &text, &error));
    const char *kept = cdns_arena_strdup(&fixture.arena, text);
    clouddns_string_free(text);
    clouddns_plan_free(plan);
    return kept;
}

START_TEST(it_creates_updates_and_deletes_and_leaves_its_inputs_alone)
{
    store("a.example.com", CDNS_A, "192.0.2.1", "me", "");
    store("b.example.com", CDNS_A, "192.0.2.1", "me", "");
    store("theirs.example.com", CDNS_A, "192.0.2.1", "you", "");
    want("a.example.com", "192.0.2.2");
    want("c.example.com", "192.0.2.3");
    size_t used = fixture.snapshot.arena.used;
    for (int i = 0; i < 2; i++)
        ck_assert_str_eq(plan_text(), "example.com (Z)\n"
                                      "  ~ a.example.com A 300 192.0.2.1 -> 300 192.0.2.2\n"
                                      "  - b.example.com A 300 192.0.2.1\n"
                                      "  + c.example.com A 300 192.0.2.3\n"
                                      "Plan: 1 to create, 1 to update, 1 to delete.\n");
    ck_assert_uint_eq(fixture.snapshot.arena.used, used);
}
END_TEST

START_TEST(it_lists_what_it_lacks_instead_of_a_plan)
{
    fixture.snapshot.complete = fixture.snapshot.markers_read = false;
    want("a.example.com", "elb://front");
    ck_assert_str_eq(plan_text(), "No changes.\n");
    const cdns_missing_zone *zone = cdns_list_at(&fixture.missing.zones, 0);
    ck_assert(zone->markers && !zone->all_records);
    ck_assert_str_eq(cdns_list_at(&zone->order, 0), "a.example.com");
    ck_assert_str_eq(cdns_list_at(&fixture.missing.references, 0), "elb://front");
}
END_TEST

START_TEST(it_uses_the_answer_to_a_lookup)
{
    clouddns_lookup *lookup = cdns_lookup_new("elb://front");
    ASSERT_OK(clouddns_lookup_add_address(lookup, "192.0.2.7", CLOUDDNS_VISIBILITY_ANY, &error));
    ck_assert(cdns_table_put(&lookups, lookup));
    want("a.example.com", "elb://front");
    ck_assert_ptr_nonnull(strstr(plan_text(), "+ a.example.com A 300 192.0.2.7"));
    ck_assert_uint_eq(fixture.missing.count, 0);
    cdns_table_free(&lookups);
    clouddns_lookup_free(lookup);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_zone, close_zone);
    tcase_add_test(tests, it_creates_updates_and_deletes_and_leaves_its_inputs_alone);
    tcase_add_test(tests, it_lists_what_it_lacks_instead_of_a_plan);
    tcase_add_test(tests, it_uses_the_answer_to_a_lookup);
}
