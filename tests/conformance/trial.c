#include "trial.h"

#include <string.h>

const char *trial_name(trial *t, const char *label)
{
    snprintf(t->name, sizeof t->name, "%s.%s.%s", label, t->owner, clouddns_zone_name(t->zone));
    return t->name;
}

bool trial_expect(trial *t, bool holds, const char *what)
{
    if (!holds && !t->failure[0])
        snprintf(t->failure, sizeof t->failure, "%s (the last name used: %.300s)", what, t->name);
    return holds;
}

bool trial_status(trial *t, clouddns_status got, clouddns_status wanted, const char *what)
{
    if (got != wanted && !t->failure[0])
        snprintf(t->failure, sizeof t->failure, "%s gave status %d, not %d: %s", what, (int)got,
                 (int)wanted, t->error ? clouddns_error_message(t->error) : "no error");
    clouddns_error_free(t->error);
    t->error = NULL;
    return got == wanted;
}

static bool has_list(trial *t, clouddns_records **side)
{
    return *side || trial_status(t, clouddns_records_new(side, &t->error), CLOUDDNS_OK, "a list");
}

bool trial_add(trial *t, clouddns_records **side, const char *label, const char *type, uint32_t ttl,
               const char *const *values)
{
    return has_list(t, side) && trial_status(t,
                                             clouddns_records_add(*side, trial_name(t, label), type,
                                                                  ttl, values, NULL, &t->error),
                                             CLOUDDNS_OK, "adding a record");
}

bool trial_add_copy(trial *t, clouddns_records **side, const clouddns_record *record)
{
    return has_list(t, side) && trial_status(t, clouddns_records_add_copy(*side, record, &t->error),
                                             CLOUDDNS_OK, "copying a record");
}

clouddns_status trial_send(trial *t, clouddns_context *context)
{
    clouddns_status status = clouddns_provider_write_unguarded(t->provider, context, t->zone,
                                                               t->deletes, t->creates, &t->error);
    clouddns_records_free(t->deletes);
    clouddns_records_free(t->creates);
    t->deletes = t->creates = NULL;
    return status;
}

bool trial_write(trial *t, clouddns_status wanted)
{
    return trial_status(t, trial_send(t, NULL), wanted, "the batch");
}

bool trial_read(trial *t)
{
    clouddns_records_free(t->seen);
    return trial_status(
        t, clouddns_provider_read_zone(t->provider, NULL, t->zone, &t->seen, &t->error),
        CLOUDDNS_OK, "reading the zone");
}

const clouddns_record *trial_find(trial *t, const char *label, const char *type)
{
    const char *name = trial_name(t, label);
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(t->seen, i)); i++)
        if (!strcmp(clouddns_record_name(record), name) &&
            !strcmp(clouddns_record_type(record), type))
            break;
    return record;
}

bool trial_holds(trial *t, const char *label, const char *type, const char *const *targets)
{
    if (!trial_read(t))
        return false;
    const clouddns_record *record = trial_find(t, label, type);
    if (!record || !targets)
        return trial_expect(t, !record == !targets,
                            record ? "a set that should be absent is there" : "a set is missing");
    size_t i = 0;
    while (targets[i] && i < clouddns_record_target_count(record) &&
           !strcmp(targets[i], clouddns_record_target(record, i)))
        i++;
    return trial_expect(t, !targets[i] && i == clouddns_record_target_count(record),
                        "a set has other values than it should");
}

bool trial_owns(const trial *t, const clouddns_record *record)
{
    const char *name = clouddns_record_name(record);
    const char *first = clouddns_record_target(record, 0);
    return strstr(name, t->owner) ||
           (strstr(name, "._clouddns.") && first && strstr(first, t->owner));
}
