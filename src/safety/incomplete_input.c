#include "safety/incomplete_input.h"

#include "base/text.h"
#include "model/rdata.h"

static bool has_key(const clouddns_endpoint *endpoint, const cdns_rrset_state *rrset)
{
    cdns_type type = endpoint->options->type;
    /* An endpoint of type A or AAAA says nothing about the other of the two. */
    if (cdns_type_is_address(type) && cdns_type_is_address(rrset->type) && type != rrset->type)
        return false;
    return cdns_endpoint_class(endpoint) == cdns_type_class(rrset->type);
}

static const char *set_id_of(const clouddns_endpoint *endpoint)
{
    return cdns_attribute_of(endpoint->options->attributes, CDNS_SET_ID);
}

static bool has_key_and_set_id(const cdns_desired *unusable, const cdns_rrset_state *rrset)
{
    return !unusable->unplaced && has_key(unusable->endpoint, rrset) &&
           cdns_equal(set_id_of(unusable->endpoint), rrset->set_id);
}

/* Whether a target, as a user has written it, is a value of a live set. */
static bool has_value(const cdns_name_state *state, const cdns_rrset_state *rrset, const char *text)
{
    const clouddns_record *live = rrset->live;
    if (!live || live->type == CDNS_OTHER)
        return false;
    bool alias = clouddns_record_is_alias(live);
    cdns_buf value = {0};
    bool found = !cdns_rdata_from_user(alias ? CDNS_CNAME : live->type, text, &value) &&
                 (alias ? cdns_zone_capabilities(state->zone)
                              ->alias_rules->same_host(live->targets, cdns_buf_text(&value))
                        : cdns_record_has_target(live, cdns_buf_text(&value)));
    state->scratch->failed |= value.failed;
    cdns_buf_free(&value);
    return found;
}

/* If the type or the set id is what is wrong, only the targets show which set was meant. A target
 * that is in the set with the endpoint's own type and set id is accounted for. */
static bool names_a_value(const cdns_name_state *state, const cdns_desired *invalid,
                          const cdns_rrset_state *rrset)
{
    if (invalid->pending)
        return false;
    CDNS_EACH_PACKED (target, cdns_endpoint_given_targets(invalid->endpoint)) {
        bool named = has_value(state, rrset, target);
        for (const cdns_rrset_state *own = state->rrsets; named && own; own = own->next)
            named = !has_key_and_set_id(invalid, own) || !has_value(state, own, target);
        if (named)
            return true;
    }
    return false;
}

bool cdns_unusable_covers(const cdns_name_state *state, const cdns_desired *unusable,
                          const cdns_rrset_state *rrset)
{
    return has_key_and_set_id(unusable, rrset) || names_a_value(state, unusable, rrset);
}

/* Whether the endpoint takes the place of a set once it has targets, as a routed set does with a
 * simple one. */
static bool will_replace(const clouddns_endpoint *endpoint, const cdns_rrset_state *rrset)
{
    return rrset->live && has_key(endpoint, rrset) &&
           cdns_attributes_routing(endpoint->options->attributes) !=
               cdns_attributes_routing(rrset->live->attributes);
}

/* The other registries name one source at most, so any source may have added to their sets. */
static bool may_be_source(const cdns_owner *owner, const char *tag)
{
    return !owner->source || cdns_equal(owner->source, tag) ||
           cdns_sources_may_have(owner->sources, tag);
}

static bool has_invalid_endpoint(const cdns_name_check *check, const cdns_rrset_state *rrset,
                                 const char *item)
{
    for (const cdns_desired *unusable = check->unusable; unusable; unusable = unusable->next)
        if (!unusable->pending && cdns_unusable_covers(check->state, unusable, rrset) &&
            (!item || cdns_source_item_matches(item, unusable->source_tag)))
            return true;
    return false;
}

bool cdns_find_remembered(const cdns_name_check *check, const cdns_rrset_state *rrset,
                          const char *tag, cdns_list *out)
{
    const cdns_name_state *state = check->state;
    size_t first = out->count;
    size_t kept = first;
    bool current = true;
    cdns_contributions_find(check->scope->contributions, tag, state->zone->zone->id, state->name,
                            out);
    for (size_t i = first; rrset->live && i < out->count; i++) {
        const cdns_contribution *contribution = out->items[i];
        if (!cdns_sets_compete(contribution->set, rrset->live))
            continue;
        const cdns_rrset_state *same =
            cdns_name_rrset(state, contribution->set->type, rrset->set_id);
        current &= same && cdns_record_includes(same->live, contribution->set);
        out->items[kept++] = out->items[i];
    }
    state->scratch->failed |= out->failed;
    cdns_list_truncate(out, current ? kept : first);
    return out->count > first;
}

static bool is_remembered(const cdns_name_check *check, const cdns_rrset_state *rrset,
                          const char *tag)
{
    cdns_list found = {0};
    bool remembered = cdns_find_remembered(check, rrset, tag, &found);
    cdns_list_free(&found);
    return remembered;
}

bool cdns_source_is_unknown(const cdns_name_check *check, const cdns_rrset_state *rrset,
                            const char *tag)
{
    const cdns_scope *scope = check->scope;
    if (scope->saved)
        return false;
    if (has_invalid_endpoint(check, rrset, tag))
        return true;
    if (!tag)
        return scope->endpoints->incomplete;
    if (scope->source && !cdns_equal(tag, scope->source_tag))
        return !cdns_contributions_is_gone(scope->contributions, tag) &&
               !is_remembered(check, rrset, tag);
    bool is_file = cdns_equal(tag, CDNS_FILE_SOURCE);
    if (is_file && (scope->file_failed || cdns_table_get(&scope->unnamed, check->state->name)))
        return true;
    if (cdns_scope_source_is_present(scope, check->wanted, tag))
        return false;
    return scope->endpoints->incomplete || cdns_table_get(&scope->unnamed, tag) ||
           (cdns_ends_with(tag, "/") && scope->has_unnamed_object) ||
           (!scope->source && !cdns_scope_reads_kind(scope, tag));
}

/* external-dns knows no borders between namespaces. */
static bool share_group(const cdns_name_check *check, const char *a, const char *b)
{
    return check->scope->config->external_dns || cdns_sources_share_group(a, b);
}

static bool has_live_target(const cdns_name_state *state, const cdns_desired *invalid,
                            const cdns_rrset_state *rrset)
{
    CDNS_EACH_PACKED (target, cdns_endpoint_given_targets(invalid->endpoint))
        if (has_value(state, rrset, target))
            return true;
    return false;
}

/* The other registries do not list the sources of a merged set. So an invalid endpoint counts as
 * one if it is in the group of a valid endpoint for that set, or if the set has one of its
 * targets. */
static bool has_invalid_partner(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    for (const cdns_desired *unusable = check->unusable; unusable; unusable = unusable->next) {
        if (unusable->pending || !cdns_unusable_covers(check->state, unusable, rrset))
            continue;
        if (has_live_target(check->state, unusable, rrset))
            return true;
        for (const cdns_desired *desired = check->desired; desired; desired = desired->next)
            if (cdns_desired_displaces(desired, rrset) &&
                share_group(check, desired->source, unusable->source))
                return true;
    }
    return false;
}

bool cdns_rrset_has_unknown_source(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    const cdns_owner *owner = &rrset->owner;
    char tag[CDNS_TAG_SIZE];
    for (const char *list = owner->sources; cdns_sources_next(&list, tag);)
        if (cdns_source_is_unknown(check, rrset, tag))
            return true;
    return cdns_source_is_unknown(check, rrset, owner->source) ||
           (owner->registry != CDNS_REGISTRY_CLOUDDNS && has_invalid_partner(check, rrset));
}

bool cdns_desired_may_join(const cdns_name_check *check, const cdns_desired *desired,
                           const cdns_rrset_state *rrset)
{
    const cdns_owner *owner = &rrset->owner;
    if (!owner->source)
        return !check->scope->endpoints->incomplete;
    if (cdns_owner_names_source(owner, desired->source_tag))
        return true;
    for (const clouddns_endpoint *other = check->wanted; other; other = other->next)
        if (cdns_owner_names_source(owner, cdns_scope_source_tag(check->scope, other)) &&
            share_group(check, desired->source, cdns_scope_source(check->scope, other)))
            return true;
    return false;
}

/* Whether the source has a second endpoint, valid or not, of the class and set id of this set. */
static bool has_second_endpoint(const cdns_name_check *check, const cdns_desired *first,
                                const cdns_rrset_state *rrset)
{
    for (const clouddns_endpoint *other = check->wanted; other; other = other->next)
        if (other != first->endpoint &&
            cdns_equal(cdns_scope_source_tag(check->scope, other), first->source_tag) &&
            cdns_endpoint_class(other) == cdns_type_class(rrset->type) &&
            cdns_equal(set_id_of(other), rrset->set_id))
            return true;
    return false;
}

/* If an invalid endpoint fits no set of its source, its type or set id may be what is wrong. It may
 * then stand for any of them. */
static bool fits_a_set(const cdns_name_check *check, const cdns_desired *invalid)
{
    if (invalid->endpoint->options->has_unknown_type)
        return false;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next)
        if (rrset->ours && rrset->live && has_key_and_set_id(invalid, rrset) &&
            may_be_source(&rrset->owner, invalid->source_tag) &&
            !has_second_endpoint(check, invalid, rrset))
            return true;
    return false;
}

cdns_refusal cdns_check_input_allows_removal(const cdns_name_check *check,
                                             const cdns_rrset_state *rrset)
{
    const cdns_scope *scope = check->scope;
    const cdns_owner *owner = &rrset->owner;
    for (const cdns_desired *unusable = check->unusable; unusable; unusable = unusable->next)
        if (cdns_unusable_covers(check->state, unusable, rrset) ||
            will_replace(unusable->endpoint, rrset) ||
            (!unusable->pending && may_be_source(owner, unusable->source_tag) &&
             !fits_a_set(check, unusable)))
            return CDNS_REFUSED_UNUSABLE;
    /* An endpoint without a name may stand for every set of its source. */
    bool unknown = rrset->live && cdns_rrset_has_unknown_source(check, rrset);
    if (scope->unnamed.count && (!owner->source || cdns_table_get(&scope->unnamed, owner->source) ||
                                 cdns_table_get(&scope->unnamed, check->state->name) || unknown))
        return CDNS_REFUSED_UNUSABLE;
    return unknown || scope->endpoints->incomplete || scope->zones_incomplete ||
                   check->report->keeps_records
               ? CDNS_REFUSED_INCOMPLETE
               : CDNS_ALLOWED;
}
