/* The provider. Before any call takes effect, others may act, and a fault may strike. */
#include <stdlib.h>
#include <string.h>

#include "world.h"

static clouddns_status fail(clouddns_error **err, clouddns_status status, const char *cause)
{
    trace("  fault: %s", cause);
    run.faults++;
    return clouddns_error_set(err, status, cause);
}

static clouddns_status kill_actor(actor *user, clouddns_error **err)
{
    user->killed = true;
    return fail(err, CLOUDDNS_ERR_CALLBACK, "killed");
}

static clouddns_status begin_call(actor *user, clouddns_error **err)
{
    if (user->killed)
        broken("the provider was called after its callback had ended the cycle");
    while (chance(the.fault_percent))
        take_step();
    if (!chance(the.fault_percent))
        return CLOUDDNS_OK;
    switch (roll(10)) {
    case 0:
        return kill_actor(user, err);
    case 1:
        return fail(err, CLOUDDNS_ERR_DENIED, "denied");
    case 2:
        return fail(err, CLOUDDNS_ERR_PROTOCOL, "HTML from a proxy");
    case 3:
        return fail(err, CLOUDDNS_ERR_TIMEOUT, "timed out");
    default:
        return fail(err, CLOUDDNS_ERR_RETRY, "throttled, or 503");
    }
}

static zone *zone_for(const clouddns_zone *asked)
{
    for (zone *each = the.zones; each < the.zones + ZONES; each++)
        if (strcmp(each->id, clouddns_zone_id(asked)) == 0)
            return each;
    broken("there is no zone %s", clouddns_zone_id(asked));
}

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    (void)context;
    clouddns_status status = begin_call(self, err);
    for (const zone *each = the.zones; !status && each < the.zones + ZONES; each++) {
        const char *count =
            the.flavour == LIKE_ROUTE53 ? text("record_count=%zu", each->now.count) : NULL;
        must(clouddns_zones_add(into, each->id, each->name,
                                STRINGS(each->is_private ? "private=true" : "private=false", count),
                                err));
    }
    return status;
}

static void hand_over(const record_set *set, clouddns_records *into)
{
    const char *settings[5] = {NULL};
    size_t count = 0;
    if (*set->set_id) {
        settings[count++] = text("set_id=%s", set->set_id);
        settings[count++] = text("weight=%s", set->weight);
    }
    if (set->alias) {
        settings[count++] = "alias_zone=ZBALANCER";
        settings[count] = "evaluate_health=true";
    }
    must(clouddns_records_add(into, set->name, set->type, set->ttl, set->values, settings, NULL));
}

/* A folded set is one set to the service, so a page never ends inside it. */
static bool may_end_before(const record_set *set)
{
    return *set->set_id != '#' || strcmp(set->set_id, "#000") == 0;
}

static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    (void)context;
    clouddns_status status = begin_call(self, err);
    if (status)
        return status;
    const zone *in = zone_for(clouddns_page_zone(page));
    const char *cursor = clouddns_page_cursor(page);
    const char *range = order_of(clouddns_page_name(page));
    bool one_name = clouddns_page_range(page) == CLOUDDNS_RANGE_NAME;
    bool by_offset = the.pages_by_offset && !one_name;
    trace("  %s reads %s (range %d) in %s from %s", owners[((actor *)self)->owner],
          clouddns_page_name(page), clouddns_page_range(page), in->id, cursor ? cursor : "-");
    unsigned given = 0;
    unsigned offset = 0;
    for (size_t i = 0; i < in->now.count; i++) {
        const record_set *set = in->now.sets[i];
        if (strncmp(set->order, range, strlen(range) + one_name) != 0)
            continue;
        offset += may_end_before(set);
        const char *place =
            by_offset ? text("%05u", offset) : text("%s %s %s", set->order, set->type, set->set_id);
        if (cursor && strcmp(place, cursor) < 0)
            continue;
        if (given >= the.page_size && may_end_before(set))
            return clouddns_page_set_next(page, place, err);
        hand_over(set, clouddns_page_records(page));
        given++;
    }
    return CLOUDDNS_OK;
}

static clouddns_status read_changes(void *self, clouddns_context *context, clouddns_page *page,
                                    clouddns_error **err)
{
    (void)context;
    clouddns_status status = begin_call(self, err);
    if (status)
        return status;
    const char *cursor = clouddns_page_cursor(page);
    for (const logged *entry = zone_for(clouddns_page_zone(page))->log;
         cursor && entry && entry->token > strtoul(cursor, NULL, 10); entry = entry->earlier)
        must(clouddns_page_add_change(page, text("%u", entry->token), entry->name, err));
    return clouddns_page_set_next(page, text("%u", the.last_token), err);
}

static record_set *take_in(const clouddns_record *record)
{
    record_set *set = new_set(text("%s", clouddns_record_name(record)),
                              text("%s", clouddns_record_type(record)), 0, NULL);
    set->ttl = clouddns_record_ttl(record);
    set->alias = clouddns_record_is_alias(record);
    if (clouddns_record_setting(record, "set_id")) {
        set->set_id = text("%s", clouddns_record_setting(record, "set_id"));
        set->weight = text("%s", clouddns_record_setting(record, "weight"));
    }
    for (size_t i = 0; i < clouddns_record_value_count(record) && i < MOST_VALUES; i++)
        set->values[i] = text("%s", clouddns_record_value(record, i));
    return set;
}

static size_t count_items(const contents *in, const record_set *like)
{
    size_t count = 0;
    for (size_t i = 0; i < in->count; i++)
        count += strcmp(in->sets[i]->name, like->name) == 0 && is_type(in->sets[i], like->type);
    return count;
}

/* Carries a batch out on a copy of the zone. Gives the set that stops it, or NULL. */
static const record_set *try_batch(const clouddns_batch *batch, contents *state)
{
    const clouddns_records *deletes = clouddns_batch_deletes(batch);
    const clouddns_records *creates = clouddns_batch_creates(batch);
    bool folded = the.flavour == LIKE_CLOUD_DNS;
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(deletes, i)); i++) {
        const record_set *set = take_in(record);
        const record_set *stored = find_set(state, set);
        if (!stored || !same_content(stored, set))
            return set;
        remove_set(state, set);
    }
    for (size_t i = 0; folded && (record = clouddns_records_item(deletes, i)); i++)
        if (count_items(state, take_in(record)))
            return take_in(record);
    const contents emptied = *state;
    for (size_t i = 0; (record = clouddns_records_item(creates, i)); i++) {
        record_set *set = take_in(record);

        if (folded && *set->set_id)
            set->set_id = text("#%03zu", count_items(state, set));
        if (!has_room_for(state, set) || (folded && count_items(&emptied, set)))
            return set;
        add_set(state, set);
    }
    return NULL;
}

static void log_side(zone *in, const clouddns_records *side, char sign)
{
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(side, i)); i++) {
        log_change(in, text("%s", clouddns_record_name(record)));
        if (run.verbose)
            trace("    %c %s", sign, describe(take_in(record)));
    }
}

static clouddns_status apply(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    (void)context;
    actor *user = self;
    clouddns_status status = begin_call(user, err);
    if (status)
        return status;
    if (chance(the.fault_percent / 2))
        return roll(2) ? fail(err, CLOUDDNS_ERR_UNKNOWN, "the request was lost")
                       : fail(err, CLOUDDNS_ERR_REJECTED, "over quota");
    zone *in = zone_for(clouddns_batch_zone(batch));
    contents after = in->now;
    const record_set *culprit = try_batch(batch, &after);
    if (culprit) {
        run.stale_writes++;
        trace("  %s is stale in %s at %s", owners[user->owner], in->id, describe(culprit));
        if (the.flavour == LIKE_ROUTE53)
            must(clouddns_batch_blame(batch, culprit->name, err));
        return clouddns_error_set(err, CLOUDDNS_ERR_STALE, "it does not match");
    }
    trace("  %s writes to %s", owners[user->owner], in->id);
    the.last_token++;
    log_side(in, clouddns_batch_deletes(batch), '-');
    log_side(in, clouddns_batch_creates(batch), '+');
    check_write(user, in, &after);
    in->now = after;
    run.writes++;
    if (chance(the.fault_percent))
        return roll(4) ? fail(err, CLOUDDNS_ERR_UNKNOWN, "the answer was lost")
                       : kill_actor(user, err);
    return clouddns_batch_set_token(batch, text("%u", the.last_token), err);
}

/* sim://ADDRESS gives that address. */
static clouddns_status resolve(void *self, clouddns_context *context, clouddns_lookup *lookup,
                               clouddns_error **err)
{
    (void)self;
    (void)context;
    const char *address = clouddns_lookup_reference(lookup) + strlen("sim://");
    if (strcmp(address, "lost") == 0)
        return clouddns_error_set(err, CLOUDDNS_ERR_NOT_FOUND, "there is no such balancer");
    return clouddns_lookup_add_address(lookup, address, CLOUDDNS_VISIBILITY_ANY, err);
}

clouddns_provider *open_cloud(actor *user)
{
    static const char *const abilities[FLAVOURS][3] = {
        [LIKE_ROUTE53] = {"read_name=true", "read_subtree=true", "alias=true"},
        [LIKE_CLOUD_DNS] = {"read_name=true", "read_subtree=true", "folded_sets=true"},
    };
    const char *const *can = abilities[the.flavour];
    clouddns_dns_ops dns = {sizeof dns, list_zones, read_page, apply,
                            .read_changes = the.flavour == LIKE_CLOUD_DNS ? read_changes : NULL};
    clouddns_lookup_ops lookup = {sizeof lookup, resolve};
    clouddns_provider_ops ops = {sizeof ops, &dns, &lookup};
    clouddns_provider *provider;
    must(clouddns_provider_new(
        "sim", &ops, user,
        STRINGS("scheme=sim", "routing=weighted", text("page_size=%u", the.page_size),
                text("max_batch_sets=%u", the.batch_size), can[0], can[1], can[2]),
        &provider, NULL));
    return provider;
}
