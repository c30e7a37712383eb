/* A provider that takes one set in each call, and is as careless as its kind says. */
#include <stdlib.h>
#include <string.h>

#include "stepwise.h"

provider_kind kind;
bool has_unread_edit;

/* Returns the fault that hits this call. */
static fault begin_call(program *user, bool writes)
{
    if (user->dead)
        broken("the provider was called after the program had died");
    user->last_call_wrote = writes;
    if (++user->calls != user->fault_at)
        return NO_FAULT;
    if (user->interrupt)
        user->interrupt();
    run.faults++;
    return user->fault;
}

static clouddns_status end_call(program *user, fault hit, clouddns_status status,
                                clouddns_error **err)
{
    user->dead = hit == CRASH;
    if (hit == CRASH)
        status = CLOUDDNS_ERR_CALLBACK;
    else if (hit == LOSE_RESPONSE || hit == LOSE_REQUEST)
        status = user->last_call_wrote ? CLOUDDNS_ERR_UNKNOWN : CLOUDDNS_ERR_RETRY;
    else if (hit == REFUSE)
        status = user->last_call_wrote ? CLOUDDNS_ERR_REJECTED : CLOUDDNS_ERR_DENIED;
    else if (hit == OUTAGE)
        status = CLOUDDNS_ERR_IO;
    if (status)
        trace("    fails with the status %d", status);
    return status ? clouddns_error_set(err, status, "simulated") : CLOUDDNS_OK;
}

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    (void)self, (void)context;
    return clouddns_zones_add(into, "Z1", ZONE_NAME, NULL, err);
}

static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    (void)context;
    fault hit = begin_call(self, false);
    trace("  %s reads %s", owners[((program *)self)->owner], clouddns_page_name(page));
    has_unread_edit &= strstr(clouddns_page_name(page), "._clouddns.") != NULL;
    for (size_t i = 0; i < stored()->count; i++) {
        const record_set *set = stored()->sets[i];
        if (clouddns_page_range(page) == CLOUDDNS_RANGE_ZONE ||
            strcmp(set->name, clouddns_page_name(page)) == 0)
            must(clouddns_records_add(clouddns_page_records(page), set->name, set->type, set->ttl,
                                      set->values, NULL, NULL));
    }
    return end_call(self, hit, CLOUDDNS_OK, err);
}

static int compare_values(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Keeps the values sorted and distinct. */
static void add_value(record_set *set, const char *value)
{
    size_t count = 0;
    for (; set->values[count]; count++)
        if (strcmp(set->values[count], value) == 0)
            return;
    set->values[count] = value;
    qsort(set->values, count + 1, sizeof *set->values, compare_values);
}

/* NULL for an empty list. */
static record_set *only_set(const clouddns_records *records, int writer)
{
    const clouddns_record *record = clouddns_records_item(records, 0);
    if (clouddns_records_item_count(records) > 1)
        broken("a call got several sets");
    if (!record)
        return NULL;
    record_set *set =
        new_set(text("%s", clouddns_record_name(record)), text("%s", clouddns_record_type(record)),
                clouddns_record_ttl(record), NULL);
    for (size_t i = 0; i < clouddns_record_value_count(record); i++)
        add_value(set, text("%s", clouddns_record_value(record, i)));
    set->writer = writer;
    return set;
}

static clouddns_status write_set(const program *user, const record_set *deleted,
                                 record_set *created)
{
    const record_set *found = find_set(stored(), created ? created : deleted);
    if (kind.style == REFUSES &&
        (deleted ? !found || !same_content(found, deleted) : !has_room_for(stored(), created)))
        return CLOUDDNS_ERR_STALE;
    for (size_t i = 0; kind.style == APPENDS && found && !deleted && found->values[i]; i++)
        add_value(created, found->values[i]);
    remove_set(stored(), created ? created : deleted);
    if (created)
        add_set(stored(), created);
    run.writes++;
    check_step(user, found, created);
    return CLOUDDNS_OK;
}

static clouddns_status take_batch(program *user, const clouddns_batch *batch, bool replaces,
                                  clouddns_error **err)
{
    record_set *deleted = only_set(clouddns_batch_deletes(batch), user->owner);
    record_set *created = only_set(clouddns_batch_creates(batch), user->owner);
    if (replaces ? !deleted || !created || compare_sets(deleted, created) : !deleted == !created)
        broken("a call got the wrong sets for its slot");
    fault hit = begin_call(user, true);
    user->writes++;
    if (run.verbose)
        trace("  %s %s %s", owners[user->owner],
              replaces  ? "replaces with"
              : created ? "creates"
                        : "deletes",
              describe(created ? created : deleted));
    /* A provider with exact deletes is trusted, so it must not lie. */
    if (hit == IGNORE && kind.style == REFUSES)
        hit = REFUSE;
    bool acts = hit == NO_FAULT || hit == CRASH || hit == LOSE_RESPONSE;
    return end_call(user, hit, acts ? write_set(user, deleted, created) : CLOUDDNS_OK, err);
}

static clouddns_status apply(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    (void)context;
    return take_batch(self, batch, false, err);
}

static clouddns_status replace(void *self, clouddns_context *context, clouddns_batch *batch,
                               clouddns_error **err)
{
    (void)context;
    return take_batch(self, batch, true, err);
}

clouddns_provider *open_stepwise_provider(program *user)
{
    const clouddns_dns_ops dns = {.size = sizeof dns,
                                  .list_zones = list_zones,
                                  .read_page = read_page,
                                  .apply = apply,
                                  .replace = kind.has_replace ? replace : NULL};
    const clouddns_provider_ops ops = {.size = sizeof ops, .dns = &dns};
    clouddns_provider *provider;
    must(clouddns_provider_new(
        "stepwise", &ops, user,
        STRINGS("atomic=false",
                kind.style == REFUSES ? "exact_deletes=true" : "exact_deletes=false",
                kind.reads_names ? "read_name=true" : "read_name=false"),
        &provider, NULL));
    return provider;
}
