/* Checks through a sync object, which also use the optional slots that the provider has. */
#include <string.h>

#include "fixture.h"

/* Replaces the sync object with a cold one, whose scope is the fixture's names alone. */
static bool restart(fixture *t, const char *owner_suffix)
{
    char owner[sizeof t->owner + 16];
    char zone[FIXTURE_TEXT_SIZE];
    char domain[FIXTURE_TEXT_SIZE];
    snprintf(owner, sizeof owner, "%s%s", t->owner, owner_suffix);
    snprintf(zone, sizeof zone, "zone=%s", clouddns_zone_id(t->zone));
    snprintf(domain, sizeof domain, "domain=%s.%s", t->owner, clouddns_zone_name(t->zone));
    clouddns_sync_free(t->sync);
    return fixture_status(t,
                          clouddns_sync_new(t->provider, owner,
                                            LIST(zone, domain, "wait=true", "audit=60s"), &t->sync,
                                            &t->error),
                          CLOUDDNS_OK, "making a sync object");
}

static bool want_nothing(fixture *t)
{
    clouddns_endpoints_free(t->wanted);
    return fixture_status(t, clouddns_endpoints_new(&t->wanted, &t->error), CLOUDDNS_OK, "a list");
}

static bool want(fixture *t, const char *label, const char *target, const char *const *settings)
{
    return fixture_status(t,
                          clouddns_endpoints_add(t->wanted, fixture_name(t, label), LIST(target),
                                                 settings, &t->error),
                          CLOUDDNS_OK, "adding an endpoint");
}

static bool apply(fixture *t)
{
    clouddns_plan_free(t->plan);
    return fixture_status(t, clouddns_sync_apply(t->sync, NULL, t->wanted, &t->plan, &t->error),
                          CLOUDDNS_OK, "the sync");
}

static bool reports(const fixture *t, const char *code)
{
    const clouddns_problem *problem;
    for (size_t i = 0; (problem = clouddns_plan_problem(t->plan, i)); i++)
        if (!strcmp(clouddns_problem_code(problem), code))
            return true;
    return false;
}

static bool has_no_errors(fixture *t)
{
    return !clouddns_plan_has_errors(t->plan) ||
           fixture_expect(t, false, clouddns_problem_message(clouddns_plan_problem(t->plan, 0)));
}

/* The last sync went well, and neither this object nor a cold one has more to do. */
static bool has_converged(fixture *t)
{
    return has_no_errors(t) && apply(t) &&
           fixture_expect(t, clouddns_plan_is_empty(t->plan), "a second sync changed something") &&
           restart(t, "") && apply(t) && has_no_errors(t) &&
           fixture_expect(t, clouddns_plan_is_empty(t->plan), "a cold sync changed something");
}

static bool point(fixture *t, const char *label, const char *target)
{
    return want_nothing(t) && want(t, label, target, NULL) && apply(t);
}

static bool names_are_created_updated_and_deleted(fixture *t)
{
    return restart(t, "") && point(t, "www", "192.0.2.1") && has_converged(t) &&
           point(t, "www", "to.example.net") && point(t, "www", "192.0.2.2") && has_converged(t) &&
           fixture_holds(t, "www", "A", LIST("192.0.2.2")) && want_nothing(t) && apply(t) &&
           has_converged(t) && fixture_holds(t, "www", "A", NULL);
}

static bool owners_are_kept_apart(fixture *t)
{
    return restart(t, "") && point(t, "www", "192.0.2.1") && restart(t, "-rival") &&
           point(t, "www", "192.0.2.2") &&
           fixture_expect(t, reports(t, "not-owned"), "a second owner met no resistance") &&
           want_nothing(t) && apply(t) && fixture_holds(t, "www", "A", LIST("192.0.2.1"));
}

static bool edit_by_hand(fixture *t)
{
    return restart(t, "") && point(t, "www", "192.0.2.1") && fixture_read(t) &&
           fixture_add_copy(t, &t->deletes, fixture_find(t, "www", "A")) &&
           fixture_add(t, &t->creates, "www", "A", 300, LIST("192.0.2.66")) &&
           fixture_write(t, CLOUDDNS_OK);
}

static bool stale_writes_are_planned_again(fixture *t)
{
    return edit_by_hand(t) && point(t, "www", "192.0.2.2") && has_converged(t) &&
           fixture_holds(t, "www", "A", LIST("192.0.2.2"));
}

static bool edits_are_found(fixture *t)
{
    return edit_by_hand(t) &&
           fixture_status(t, clouddns_sync_refresh(t->sync, NULL, &t->error), CLOUDDNS_OK,
                          "the refresh") &&
           apply(t) && fixture_holds(t, "www", "A", LIST("192.0.2.1"));
}

static bool weights_converge(fixture *t)
{
    const char *const *green = LIST("set_id=green", "weight=10");
    if (!restart(t, "") || !want_nothing(t) || !want(t, "app", "192.0.2.2", green) ||
        !want(t, "app", "192.0.2.1", LIST("set_id=blue", "weight=90")) || !apply(t))
        return false;
    if (reports(t, "invalid")) {
        t->skipped = "the provider has no weighted routing";
        return true;
    }
    return has_converged(t) && want_nothing(t) && want(t, "app", "192.0.2.2", green) && apply(t) &&
           has_converged(t) && fixture_holds(t, "app", "A", LIST("192.0.2.2"));
}

/* Services return these types in their own order, case and quoting. */
static bool further_types_converge(fixture *t)
{
    static const char *const samples[][2] = {
        {"type=HTTPS", "1 . port=8443 alpn=h2,h3"},
        {"type=SVCB", "1 svc.example.net ipv4hint=192.0.2.1"},
        {"type=TLSA", "3 0 0 ABCDEF"},
        {"type=SSHFP", "4 1 0123456789ABCDEF0123456789ABCDEF01234567"},
        {"type=NAPTR", "10 10 \"S\" \"SIP+D2U\" \"\" _sip._udp.example.net"},
        {"type=DNAME", "example.net"},
    };
    size_t stored = 0;
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        if (!restart(t, "") || !want_nothing(t) ||
            !want(t, "data", samples[i][1], LIST(samples[i][0])) || !apply(t))
            return false;
        if (reports(t, "invalid"))
            continue;
        if (!has_converged(t))
            return false;
        stored++;
    }
    t->skipped = stored ? NULL : "the provider has only the default types";
    return true;
}

static bool txt_strings_stay_apart(fixture *t)
{
    return restart(t, "") && want_nothing(t) &&
           want(t, "text", "ab", LIST("type=TXT", "strings=a b")) && apply(t) && has_converged(t);
}

const test_case sync_checks[] = {
    {"a name is made, changed and removed, and each time converges",
     names_are_created_updated_and_deleted},
    {"a second owner can neither change nor remove it", owners_are_kept_apart},
    {"a write based on a stale read is planned again", stale_writes_are_planned_again},
    {"an edit by hand is found and repaired", edits_are_found},
    {"weighted sets are added and removed one by one", weights_converge},
    {"the further record types that it declares converge", further_types_converge},
    {"the strings of a TXT value stay apart", txt_strings_stay_apart},
    {NULL, NULL},
};
