/* The read-only view of who owns each set at a name. */
#include "zone_fixture.h"

#define WWW "www.example.com"
#define THEIR_MARKER "heritage=external-dns,external-dns/owner=old"

START_TEST(a_set_is_ours_only_with_our_marker)
{
    static const char *const owners[] = {"me", "you", NULL};
    store(WWW, CDNS_A, "192.0.2.1", owners[_i], "");
    store(WWW, CDNS_TXT, "by hand", NULL, "");
    cdns_name_state state = read_name(WWW);
    ck_assert_int_eq(cdns_name_rrset(&state, CDNS_A, NULL)->ours, _i == 0);
    ck_assert_pstr_eq(cdns_name_rrset(&state, CDNS_A, NULL)->owner.id, owners[_i]);
    ck_assert(!cdns_name_rrset(&state, CDNS_TXT, NULL)->ours);
}
END_TEST

START_TEST(an_edited_set_is_ours_and_modified)
{
    store(WWW, CDNS_A, "192.0.2.1", "me", "");
    ck_assert(!read_name(WWW).rrsets->owner.modified);
    store(WWW, CDNS_A, "192.0.2.2", NULL, "");
    ck_assert(read_name(WWW).rrsets->ours && read_name(WWW).rrsets->owner.modified);
}
END_TEST

START_TEST(the_apex_ns_is_never_ours)
{
    configure(STRINGS("adopt=unowned"));
    store("example.com", CDNS_NS, "ns.example.net", "me", "");
    cdns_name_state state = read_name("example.com");
    ck_assert(!state.rrsets->ours && !cdns_rrset_is_adoptable(&state, state.rrsets));
}
END_TEST

START_TEST(another_tools_set_is_adoptable_only_under_its_owner)
{
    static const char *const settings[] = {"adopt=external-dns:old", "adopt=external-dns:other",
                                           "adopt=unowned"};
    configure(STRINGS(settings[_i]));
    store(WWW, CDNS_A, "192.0.2.1", NULL, "");
    store("a-" WWW, CDNS_TXT, THEIR_MARKER, NULL, "");
    cdns_name_state state = read_name(WWW);
    ck_assert_str_eq(cdns_owner_of(&state, state.rrsets).id, "old");
    ck_assert_int_eq(cdns_rrset_is_adoptable(&state, state.rrsets), _i == 0);
}
END_TEST

START_TEST(a_name_that_is_not_cached_is_listed_as_missing)
{
    fixture.snapshot.complete = false;
    ck_assert_ptr_null(read_name(WWW).rrsets);
    const cdns_missing_zone *zone = cdns_list_at(&fixture.missing.zones, 0);
    ck_assert_str_eq(cdns_list_at(&zone->order, 0), WWW);
    ck_assert_uint_eq(fixture.snapshot.nodes.count, 0);
}
END_TEST

START_TEST(a_merged_set_names_its_sources)
{
    store(WWW, CDNS_A, "192.0.2.1", "me", " cluster=abcdefgh sources=ingress/a,service/b merged=1");
    cdns_owner owner = read_name(WWW).rrsets->owner;
    ck_assert_str_eq(owner.cluster, "abcdefgh");
    ck_assert(cdns_owner_names_source(&owner, "file") &&
              cdns_owner_names_source(&owner, "service/b"));
    ck_assert(!cdns_owner_names_source(&owner, "service/"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_zone, close_zone);
    tcase_add_loop_test(tests, a_set_is_ours_only_with_our_marker, 0, 3);
    tcase_add_test(tests, an_edited_set_is_ours_and_modified);
    tcase_add_test(tests, the_apex_ns_is_never_ours);
    tcase_add_loop_test(tests, another_tools_set_is_adoptable_only_under_its_owner, 0, 3);
    tcase_add_test(tests, a_name_that_is_not_cached_is_listed_as_missing);
    tcase_add_test(tests, a_merged_set_names_its_sources);
}
