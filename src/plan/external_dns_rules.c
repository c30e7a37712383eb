#include "plan/external_dns_rules.h"

#include <arpa/inet.h>

#include "base/text.h"

/* One record set that competes for a type and a set id. */
typedef struct {
    cdns_desired *desired; /* the first that was merged into it */
    clouddns_record *set;
    cdns_buf targets;  /* of all that were merged */
    cdns_list tags;    /* of all its sources */
    bool marked;       /* the marker names one of them */
    bool is_live;      /* it is marked, and has the live targets */
    size_t kind_order; /* as in --source */
    bool too_large;
    bool lost;
} candidate;

static bool is_same_kind(const char *a, const char *b)
{
    /* Traefik's three kinds are one source. */
    return (cdns_after(a, "ingressroute") && cdns_after(b, "ingressroute")) ||
           strncmp(a, b, strcspn(a, "/") + 1) == 0;
}

/* Sets of one kind merge across namespaces if their TTL settings agree. Services merge whatever
 * their TTLs are, and PTR records whatever their kinds are. */
static bool can_merge(const candidate *into, const cdns_desired *desired,
                      const clouddns_record *set)
{
    if (!cdns_record_same_key(into->set, set) || set->type == CDNS_CNAME ||
        set->type == CDNS_DNAME || clouddns_record_is_alias(into->set) ||
        clouddns_record_is_alias(set))
        return false;
    return set->type == CDNS_PTR || (is_same_kind(into->desired->source, desired->source) &&
                                     (cdns_source_has_kind(desired->source, "service") ||
                                      cdns_equal(into->desired->endpoint->options->ttl_text,
                                                 desired->endpoint->options->ttl_text)));
}

static void add_candidate(cdns_arena *scratch, cdns_list *candidates, cdns_desired *desired,
                          clouddns_record *set)
{
    candidate *found = NULL;
    CDNS_EACH (candidate, other, candidates)
        found = !found && can_merge(other, desired, set) ? other : found;
    if (!found) {
        found = cdns_arena_copy(scratch, &(candidate){desired, set}, sizeof *found);
        if (!cdns_list_push(candidates, found) || !found)
            return;
    }
    cdns_buf_add_bytes(&found->targets, set->targets, set->size);
    scratch->failed |= !cdns_list_push(&found->tags, desired->source_tag);
}

static void finish_merge(const cdns_name_check *check, candidate *each)
{
    const cdns_zone_state *zone = check->state->zone;
    cdns_arena *scratch = check->state->scratch;
    cdns_record_parts parts = cdns_record_parts_of(each->set);
    parts.targets = cdns_packed_sort(&each->targets);
    parts.values.count = 0;
    scratch->failed |= each->targets.failed;
    each->too_large = parts.targets.count > cdns_zone_capabilities(zone)->max_set_values ||
                      parts.targets.count > CDNS_PACKED_MOST;
    if (each->too_large) {
        cdns_report(check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID,
                    each->desired->endpoint,
                    "its endpoints have %zu values together, more than %s allows",
                    parts.targets.count, cdns_provider_label(zone->provider));
    } else if (parts.targets.count > each->set->count) {
        clouddns_record *merged = cdns_record_make(scratch, &parts);
        each->set = merged ? merged : each->set;
    }
}

static const cdns_rrset_state *own_rrset(const cdns_name_check *check, cdns_type type,
                                         const char *set_id)
{
    const cdns_rrset_state *rrset = cdns_name_rrset(check->state, type, set_id);
    return rrset && rrset->ours && rrset->live ? rrset : NULL;
}

static void rank(const cdns_name_check *check, candidate *each)
{
    const cdns_rrset_state *rrset =
        own_rrset(check, each->set->type, cdns_record_set_id(each->set));
    CDNS_EACH (const char, tag, &each->tags)
        each->marked |= rrset && cdns_owner_names_source(&rrset->owner, tag);
    each->is_live = each->marked && cdns_packed_equal(cdns_record_targets(each->set),
                                                      cdns_record_targets(rrset->live));
    const cdns_list *kinds = &check->scope->endpoints->kinds;
    while (each->kind_order < kinds->count &&
           !cdns_source_has_kind(each->desired->source, kinds->items[each->kind_order]))
        each->kind_order++;
}

/* Addresses are compared as numbers, and come before host names. */
static int compare_target(const char *a, const char *b)
{
    unsigned char bytes[2][16] = {{0}};
    bool first = inet_pton(strchr(a, ':') ? AF_INET6 : AF_INET, a, bytes[0]) == 1;
    bool second = inet_pton(strchr(b, ':') ? AF_INET6 : AF_INET, b, bytes[1]) == 1;
    if (first != second)
        return second - first;
    return first ? memcmp(bytes[0], bytes[1], sizeof bytes[0]) : strcmp(a, b);
}

/* The source in the marker keeps the set. Otherwise the fewest targets win, then the lowest. */
static bool beats(const candidate *a, const candidate *b)
{
    if (a->marked != b->marked || a->is_live != b->is_live)
        return a->marked + a->is_live > b->marked + b->is_live;
    if (a->set->count != b->set->count)
        return a->set->count < b->set->count;
    const char *theirs = b->set->targets;
    CDNS_EACH_PACKED (ours, cdns_record_targets(a->set)) {
        int order = compare_target(ours, theirs);
        if (order)
            return order < 0;
        theirs += strlen(theirs) + 1;
    }
    return a->kind_order < b->kind_order;
}

static bool has_same_set_id(const candidate *a, const candidate *b)
{
    return cdns_equal(cdns_record_set_id(a->set), cdns_record_set_id(b->set));
}

/* A CNAME loses to every other type. */
static const candidate *winner_over(const cdns_list *candidates, const candidate *each)
{
    const candidate *best = NULL;
    CDNS_EACH (const candidate, other, candidates) {
        if (!has_same_set_id(each, other))
            continue;
        if (each->set->type == CDNS_CNAME && other->set->type != CDNS_CNAME)
            return other;
        if (other->set->type == each->set->type && (!best || beats(other, best)))
            best = other;
    }
    return best;
}

static void judge(const cdns_name_check *check, const cdns_list *candidates, candidate *each)
{
    const candidate *winner = winner_over(candidates, each);
    each->lost = winner != each;
    if (each->lost && winner && !cdns_record_same(winner->set, each->set))
        cdns_report(check->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_CONFLICT,
                    each->desired->endpoint,
                    "its %s record in %s is not written, because %s wants other content, and comes "
                    "first by external-dns's rules",
                    cdns_type_name(each->set->type), check->state->zone->name,
                    cdns_report_origin(check->report, winner->desired->endpoint));
}

/* Without a TTL setting, a TTL that differs is no reason for an update. */
static void keep_live_ttl(const cdns_name_check *check, candidate *winner)
{
    clouddns_record *set = winner->set;
    const cdns_rrset_state *rrset = own_rrset(check, set->type, cdns_record_set_id(set));
    if (!rrset || winner->desired->endpoint->options->ttl_text)
        return;
    uint32_t usual = set->ttl;
    set->ttl = rrset->live->ttl;
    if (!cdns_record_same(rrset->live, set))
        set->ttl = usual;
}

/* The policy applies to each type by itself, where we would change A and AAAA together. */
static void apply_policy(const cdns_name_check *check, cdns_desired *desired, cdns_type type)
{
    cdns_policy policy = check->scope->config->policy;
    const cdns_rrset_state *rrset = own_rrset(check, type, cdns_record_set_id(desired->sets[0]));
    clouddns_record **set = &desired->sets[desired->sets[0]->type != type];
    if (!rrset || rrset->owner.modified || policy == CDNS_POLICY_SYNC ||
        (*set && (policy == CDNS_POLICY_UPSERT_ONLY || cdns_record_same(rrset->live, *set))))
        return;
    cdns_report_outcome(check->report, CLOUDDNS_OUTCOME_HELD);
    cdns_report(check->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_HELD, desired->endpoint,
                "the %s record in %s is not %s, because `policy=%s` does not allow it",
                cdns_type_name(type), check->state->zone->name, *set ? "written" : "removed",
                policy == CDNS_POLICY_UPSERT_ONLY ? "upsert-only" : "create-only");
    clouddns_record *kept = cdns_record_copy(check->state->scratch, rrset->live);
    *set = kept ? kept : *set;
}

static candidate *find_winner(const cdns_list *candidates, const candidate *beside, cdns_type type)
{
    CDNS_EACH (candidate, other, candidates)
        if (!other->lost && other->set->type == type && has_same_set_id(beside, other))
            return other;
    return NULL;
}

/* An A set and an AAAA set are one item, even if they come from two sources. */
static cdns_desired *item_for(const cdns_name_check *check, const cdns_list *candidates,
                              candidate *winner)
{
    cdns_arena *scratch = check->state->scratch;
    cdns_desired *item = cdns_arena_copy(scratch, winner->desired, sizeof *item);
    if (!item)
        return NULL;
    const candidate *ipv6 =
        winner->set->type == CDNS_A ? find_winner(candidates, winner, CDNS_AAAA) : NULL;
    item->sets[0] = winner->set;
    item->sets[1] = ipv6 ? ipv6->set : NULL;
    item->ipv6_source = ipv6 ? ipv6->desired->source : NULL;
    if (winner->too_large || (ipv6 && ipv6->too_large)) {
        item->sets[0] = item->sets[1] = NULL;
        return item;
    }
    for (size_t i = 0; ipv6 && i < ipv6->tags.count; i++)
        cdns_list_push(&winner->tags, ipv6->tags.items[i]);
    cdns_desired_set_sources(item, item->source_tag, &winner->tags, scratch);
    for (cdns_type type = CDNS_A; cdns_type_is_address(winner->set->type) && type <= CDNS_AAAA;
         type++)
        apply_policy(check, item, type);
    return item;
}

static int compare_sources(const void *left, const void *right)
{
    const cdns_desired *a = *(const cdns_desired *const *)left;
    const cdns_desired *b = *(const cdns_desired *const *)right;
    int order = strcmp(a->source, b->source);
    return order ? order : cdns_compare(a->endpoint->options->key, b->endpoint->options->key);
}

cdns_desired *cdns_apply_external_dns_rules(const cdns_name_check *check, cdns_desired *all)
{
    cdns_arena *scratch = check->state->scratch;
    cdns_list sorted = {0};
    cdns_list candidates = {0};
    for (; all; all = all->next)
        cdns_list_push(&sorted, all);
    cdns_list_sort(&sorted, compare_sources);
    CDNS_EACH (cdns_desired, desired, &sorted) {
        for (clouddns_record *const *set = desired->sets; *set; set++)
            add_candidate(scratch, &candidates, desired, *set);
        if (!desired->sets[0]) {
            desired->next = all;
            all = desired;
        }
    }
    CDNS_EACH (candidate, each, &candidates) {
        finish_merge(check, each);
        rank(check, each);
    }
    CDNS_EACH (candidate, each, &candidates) {
        judge(check, &candidates, each);
        if (!each->lost)
            keep_live_ttl(check, each);
    }
    CDNS_EACH (candidate, each, &candidates) {
        bool joins_ipv4 = each->set->type == CDNS_AAAA && find_winner(&candidates, each, CDNS_A);
        cdns_desired *item = each->lost || joins_ipv4 ? NULL : item_for(check, &candidates, each);
        if (item) {
            item->next = all;
            all = item;
        }
    }
    scratch->failed |= sorted.failed || candidates.failed;
    CDNS_EACH (candidate, each, &candidates) {
        cdns_buf_free(&each->targets);
        cdns_list_free(&each->tags);
    }
    cdns_list_free(&candidates);
    cdns_list_free(&sorted);
    return all;
}
