/* Checks of single batches. */
#include <string.h>

#include "fixture.h"

enum {
    MANY = 1100, /* more than a page of any built-in */
    PER_BATCH = 100,
    LONG_TEXT = 600,
};

static bool create(fixture *t, const char *label, const char *type, const char *const *values)
{
    return fixture_add(t, &t->creates, label, type, 300, values) && fixture_write(t, CLOUDDNS_OK);
}

/* Some services behind a provider without exact deletes keep no TTL. */
static bool has_ttl(fixture *t, const clouddns_record *record)
{
    uint32_t ttl = clouddns_record_ttl(record);
    return fixture_expect(t,
                          ttl == 300 || (!ttl && !clouddns_provider_has_exact_deletes(t->provider)),
                          "a TTL moved");
}

static bool round_trip(fixture *t, const char *label, const char *type, const char *const *values,
                       const char *const *targets)
{
    if (!clouddns_provider_stores_type(t->provider, type))
        return true;
    return create(t, label, type, values) && fixture_holds(t, label, type, targets) &&
           has_ttl(t, fixture_find(t, label, type)) &&
           fixture_add_copy(t, &t->deletes, fixture_find(t, label, type)) &&
           fixture_write(t, CLOUDDNS_OK) && fixture_holds(t, label, type, NULL);
}

static bool addresses_and_hosts(fixture *t)
{
    return round_trip(t, "a", "A", LIST("192.0.2.9", "192.0.2.1"),
                      LIST("192.0.2.1", "192.0.2.9")) &&
           round_trip(t, "a", "AAAA", LIST("2001:db8::1"), LIST("2001:db8::1")) &&
           round_trip(t, "c", "CNAME", LIST("to.example.net."), LIST("to.example.net")) &&
           round_trip(t, "*", "A", LIST("192.0.2.1"), LIST("192.0.2.1"));
}

static bool other_types(fixture *t)
{
    return round_trip(t, "m", "MX", LIST("10 mx.example.net."), LIST("10 mx.example.net")) &&
           round_trip(t, "_s._tcp", "SRV", LIST("1 2 443 s.example.net."),
                      LIST("1 2 443 s.example.net")) &&
           round_trip(t, "c", "CAA", LIST("0 issue \"ca.example.net\""),
                      LIST("0 issue \"ca.example.net\"")) &&
           round_trip(t, "p", "PTR", LIST("p.example.net."), LIST("p.example.net"));
}

static bool texts(fixture *t)
{
    char whole[LONG_TEXT + 1] = {0};
    char split[LONG_TEXT + 16];
    memset(whole, 'x', LONG_TEXT);
    snprintf(split, sizeof split, "\"%.255s\" \"%.255s\" \"%s\"", whole, whole, whole + 2 * 255);
    return round_trip(t, "t", "TXT", LIST("\"a \\\"b\\\" \\\\ ; <c> & 007\"", "\"\\195\\188\""),
                      LIST("a \"b\" \\ ; <c> & 007", "\xc3\xbc")) &&
           round_trip(t, "t", "TXT", LIST(split), LIST(whole));
}

static bool lacks_exact_deletes(fixture *t)
{
    if (!clouddns_provider_has_exact_deletes(t->provider))
        t->skipped = "the provider does not declare exact deletes";
    return t->skipped != NULL;
}

static bool create_never_replaces(fixture *t)
{
    if (lacks_exact_deletes(t))
        return true;
    return create(t, "a", "A", LIST("192.0.2.1")) &&
           fixture_add(t, &t->creates, "a", "A", 300, LIST("192.0.2.2")) &&
           fixture_write(t, CLOUDDNS_ERR_STALE) && fixture_holds(t, "a", "A", LIST("192.0.2.1"));
}

static bool delete_is_stale(fixture *t, const char *label, uint32_t ttl, const char *const *values)
{
    return fixture_add(t, &t->deletes, label, "A", ttl, values) &&
           fixture_write(t, CLOUDDNS_ERR_STALE);
}

static bool deletes_are_exact(fixture *t)
{
    const char *const *both = LIST("192.0.2.1", "192.0.2.2");
    if (lacks_exact_deletes(t))
        return true;
    return create(t, "a", "A", both) && delete_is_stale(t, "a", 300, LIST("192.0.2.3")) &&
           delete_is_stale(t, "a", 300, LIST("192.0.2.1")) && delete_is_stale(t, "a", 60, both) &&
           delete_is_stale(t, "absent", 300, both) && fixture_holds(t, "a", "A", both);
}

/* A provider may delete by value, and must then take every value, and no other type. */
static bool writes_leave_other_sets(fixture *t)
{
    const char *const *both = LIST("192.0.2.1", "192.0.2.2");
    return create(t, "a", "A", both) && create(t, "a", "TXT", LIST("\"kept\"")) &&
           create(t, "b.a", "A", both) && fixture_add(t, &t->deletes, "a", "A", 300, both) &&
           create(t, "a", "A", LIST("192.0.2.3")) &&
           fixture_holds(t, "a", "A", LIST("192.0.2.3")) &&
           fixture_add_copy(t, &t->deletes, fixture_find(t, "a", "A")) &&
           fixture_write(t, CLOUDDNS_OK) && fixture_holds(t, "a", "A", NULL) &&
           fixture_holds(t, "a", "TXT", LIST("kept")) && fixture_holds(t, "b.a", "A", both);
}

static bool deletes_come_first(fixture *t)
{
    return create(t, "a", "A", LIST("192.0.2.1")) &&
           fixture_add(t, &t->deletes, "a", "A", 300, LIST("192.0.2.1")) &&
           fixture_add(t, &t->creates, "a", "A", 300, LIST("192.0.2.2")) &&
           fixture_write(t, CLOUDDNS_OK) &&
           fixture_add(t, &t->deletes, "a", "A", 300, LIST("192.0.2.2")) &&
           create(t, "a", "CNAME", LIST("to.example.net.")) && fixture_holds(t, "a", "A", NULL) &&
           fixture_holds(t, "a", "CNAME", LIST("to.example.net"));
}

static bool cname_stands_alone(fixture *t)
{
    if (lacks_exact_deletes(t))
        return true;
    if (!create(t, "a", "A", LIST("192.0.2.1")) ||
        !fixture_add(t, &t->creates, "a", "CNAME", 300, LIST("to.example.net.")))
        return false;
    clouddns_status status = fixture_send(t, NULL);
    return fixture_status(t, status, status == CLOUDDNS_ERR_REJECTED ? status : CLOUDDNS_ERR_STALE,
                          "a CNAME beside an A record") &&
           fixture_holds(t, "a", "CNAME", NULL);
}

static bool cancelled_writes_nothing(fixture *t)
{
    clouddns_context *context = NULL;
    if (!fixture_add(t, &t->creates, "a", "A", 300, LIST("192.0.2.1")) ||
        !fixture_status(t, clouddns_context_new(NULL, NULL, &context, &t->error), CLOUDDNS_OK,
                        "making a context"))
        return false;
    clouddns_context_cancel(context);
    clouddns_status status = fixture_send(t, context);
    clouddns_context_free(context);
    return fixture_status(t, status, CLOUDDNS_ERR_CANCELLED, "the batch") &&
           fixture_holds(t, "a", "A", NULL);
}

static bool listings_are_whole(fixture *t)
{
    char label[16];
    bool holds = true;
    for (int i = 1; holds && i <= MANY; i++) {
        snprintf(label, sizeof label, "n%d", i);
        holds = fixture_add(t, &t->creates, label, "A", 300, LIST("192.0.2.1")) &&
                (i % PER_BATCH || fixture_write(t, CLOUDDNS_OK));
    }
    holds = holds && fixture_read(t);
    for (int i = 1; holds && i <= MANY; i++) {
        snprintf(label, sizeof label, "n%d", i);
        holds = fixture_expect(t, fixture_find(t, label, "A"), "the listing lacks a set");
    }
    size_t ours = 0;
    for (size_t i = 0; i < clouddns_records_item_count(t->seen); i++)
        ours += fixture_owns(t, clouddns_records_item(t->seen, i));
    return holds && fixture_expect(t, ours == MANY, "the listing repeats a set");
}

const test_case batch_checks[] = {
    {"addresses, CNAMEs and wildcards read back, and can be deleted as read", addresses_and_hosts},
    {"MX, SRV, CAA and PTR records read back", other_types},
    {"TXT values with quotes, other scripts and many strings read back", texts},
    {"a create never replaces", create_never_replaces},
    {"a delete must match exactly", deletes_are_exact},
    {"an update and a delete leave the other sets alone", writes_leave_other_sets},
    {"deletes come before creates", deletes_come_first},
    {"a CNAME cannot share its name", cname_stands_alone},
    {"a cancelled call writes nothing", cancelled_writes_nothing},
    {"a listing of several pages has every set once", listings_are_whole},
    {NULL, NULL},
};
