#include "fixture.h"

#include <string.h>

const char *fixture_name(fixture *t, const char *label)
{
    snprintf(t->name, sizeof t->name, "%s.%s.%s", label, t->owner, clouddns_zone_name(t->zone));
    return t->name;
}

bool fixture_expect(fixture *t, bool holds, const char *what)
{
    if (!holds && !t->failure[0])
        snprintf(t->failure, sizeof t->failure, "%s (the last name used: %.300s)", what, t->name);
    return holds;
}

bool fixture_status(fixture *t, clouddns_status got, clouddns_status wanted, const char *what)
{
    if (got != wanted && !t->failure[0])
        snprintf(t->failure, sizeof t->failure, "%s gave status %d, not %d: %s", what, (int)got,
                 (int)wanted, t->error ? clouddns_error_message(t->error) : "no error");
    clouddns_error_free(t->error);
    t->error = NULL;
    return got == wanted;
}

static bool has_list(fixture *t, clouddns_records **side)
{
    return *side || fixture_status(t, clouddns_records_new(side, &t->error), CLOUDDNS_OK, "a list");
}

bool fixture_add(fixture *t, clouddns_records **side, const char *label, const char *type,
                 uint32_t ttl, const char *const *values)
{
    return has_list(t, side) &&
           fixture_status(t,
                          clouddns_records_add(*side, fixture_name(t, label), type, ttl, values,
                                               NULL, &t->error),
                          CLOUDDNS_OK, "adding a record");
}

bool fixture_add_copy(fixture *t, clouddns_records **side, const clouddns_record *record)
{
    return has_list(t, side) &&
           fixture_status(t, clouddns_records_add_copy(*side, record, &t->error), CLOUDDNS_OK,
                          "copying a record");
}

clouddns_status fixture_send(fixture *t, clouddns_context *context)
{
    clouddns_status status = clouddns_provider_write_unguarded(t->provider, context, t->zone,
                                                               t->deletes, t->creates, &t->error);
    clouddns_records_free(t->deletes);
    clouddns_records_free(t->creates);
    t->deletes = t->creates = NULL;
    return status;
}

bool fixture_write(fixture *t, clouddns_status wanted)
{
    return fixture_status(t, fixture_send(t, NULL), wanted, "the batch");
}

bool fixture_read(fixture *t)
{
    clouddns_records_free(t->seen);
    return fixture_status(
        t, clouddns_provider_read_zone(t->provider, NULL, t->zone, &t->seen, &t->error),
        CLOUDDNS_OK, "reading the zone");
}

const clouddns_record *fixture_find(fixture *t, const char *label, const char *type)
{
    const char *name = fixture_name(t, label);
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(t->seen, i)); i++)
        if (!strcmp(clouddns_record_name(record), name) &&
            !strcmp(clouddns_record_type(record), type))
            break;
    return record;
}

bool fixture_holds(fixture *t, const char *label, const char *type, const char *const *targets)
{
    if (!fixture_read(t))
        return false;
    const clouddns_record *record = fixture_find(t, label, type);
    if (!record || !targets)
        return fixture_expect(t, !record == !targets,
                              record ? "a set that should be absent is there" : "a set is missing");
    size_t i = 0;
    while (targets[i] && i < clouddns_record_target_count(record) &&
           !strcmp(targets[i], clouddns_record_target(record, i)))
        i++;
    return fixture_expect(t, !targets[i] && i == clouddns_record_target_count(record),
                          "a set has other values than it should");
}

bool fixture_owns(const fixture *t, const clouddns_record *record)
{
    const char *name = clouddns_record_name(record);
    const char *first = clouddns_record_target(record, 0);
    return strstr(name, t->owner) ||
           (strstr(name, "._clouddns.") && first && strstr(first, t->owner));
}
