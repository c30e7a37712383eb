/* Settling what several endpoints want of one name in one zone, whatever their order. */
#include "base/text.h"
#include "plan/holding.h"

/* Addresses merge within one namespace, or among endpoint files. */
static bool in_one_group(const char *a, const char *b)
{
    if (cdns_equal(a, b))
        return true;
    a = cdns_after(strchr(a, '/'), "/");
    b = cdns_after(strchr(b, '/'), "/");
    const char *end = a && b ? strchr(a, '/') : NULL;
    return end && strncmp(a, b, (size_t)(end - a) + 1) == 0;
}

static bool offers_in_one_group(const cdns_planning *run, const cdns_offer *a, const cdns_offer *b)
{
    return in_one_group(cdns_source_key(run, a->from), cdns_source_key(run, b->from));
}

/* The source that a marker names keeps the name; among its endpoints, the one that is live. */
static int standing_of(const cdns_holding *holding, const cdns_offer *offer)
{
    int standing = 0;
    for (const cdns_slot *slot = holding->slots; offer->sets[0] && slot; slot = slot->next) {
        if (!slot->ours || !slot->live || !cdns_sets_compete(slot->live, offer->sets[0]))
            continue;
        bool named = cdns_equal(slot->tenure.source, cdns_source_tag_of(holding->run, offer->from));
        bool is_live = false;
        for (size_t i = 0; i < 2 && offer->sets[i]; i++)
            is_live |= cdns_packed_equal(cdns_record_targets(offer->sets[i]),
                                         cdns_record_targets(slot->live));
        /* A merged set equals no single offer, so any addresses count as live. */
        is_live |= slot->type <= CDNS_AAAA && offer->sets[0]->type <= CDNS_AAAA &&
                   !clouddns_record_is_alias(slot->live) &&
                   !clouddns_record_is_alias(offer->sets[0]) && named;
        int fit = 2 * named + (is_live && (named || !slot->tenure.source));
        standing = fit > standing ? fit : standing;
    }
    return standing;
}

static int compare_sets(const clouddns_record *a, const clouddns_record *b)
{
    if (!a || !b)
        return (a != NULL) - (b != NULL);
    int order = a->type - b->type;
    order = order ? order : memcmp(a->targets, b->targets, a->size < b->size ? a->size : b->size);
    order = order ? order : (a->size > b->size) - (a->size < b->size);
    for (cdns_trait trait = CDNS_SET_ID; !order && trait < CDNS_SHARED_TRAITS; trait++)
        order = cdns_compare(cdns_trait_of(a->traits, trait), cdns_trait_of(b->traits, trait));
    return order;
}

static int compare_content(const cdns_offer *a, const cdns_offer *b)
{
    int order = compare_sets(a->sets[0], b->sets[0]);
    return order ? order : compare_sets(a->sets[1], b->sets[1]);
}

static int compare_offers(const void *left, const void *right)
{
    const cdns_offer *a = *(const cdns_offer *const *)left;
    const cdns_offer *b = *(const cdns_offer *const *)right;
    int order = b->standing - a->standing;
    order = order ? order : strcmp(a->from->detail->source, b->from->detail->source);
    order = order ? order : compare_content(a, b);
    order = order ? order : cdns_compare(a->from->detail->key, b->from->detail->key);
    return order ? order : (a->from->line > b->from->line) - (a->from->line < b->from->line);
}

static clouddns_record **set_of_type(cdns_offer *offer, cdns_type type)
{
    return &offer->sets[offer->sets[0]->type != type];
}

static bool can_merge(cdns_offer *kept, const cdns_offer *offer)
{
    if (offer->sets[0]->type > CDNS_AAAA || kept->sets[0]->type > CDNS_AAAA ||
        !cdns_traits_equal(kept->sets[0]->traits, offer->sets[0]->traits, CDNS_WEIGHT,
                           CDNS_HEALTH_CHECK))
        return false;
    if (!clouddns_record_is_alias(kept->sets[0]) && !clouddns_record_is_alias(offer->sets[0]))
        return !clouddns_record_is_alias(kept->sets[1]);
    /* An alias takes the whole name, unless each endpoint names a type of its own. */
    return kept->from->detail->type != CDNS_OTHER && offer->from->detail->type != CDNS_OTHER &&
           !*set_of_type(kept, offer->sets[0]->type);
}

/* An offer while others join it. */
typedef struct {
    cdns_offer *offer;
    cdns_offer first;     /* as it was made */
    bool ttl_given[2];    /* for each of its sets */
    cdns_buf gathered[2]; /* the targets of those that joined */
} leader;

/* The lowest TTL that was asked for counts, and a default yields to any. */
static void join(leader *lead, const cdns_offer *offer)
{
    for (size_t i = 0; i < 2 && offer->sets[i]; i++) {
        clouddns_record *set = offer->sets[i];
        clouddns_record **kept = set_of_type(lead->offer, set->type);
        size_t at = (size_t)(kept - lead->offer->sets);
        bool given = offer->from->detail->ttl_text != NULL;
        if (!*kept)
            *kept = set;
        else if (given && (!lead->ttl_given[at] || set->ttl < (*kept)->ttl))
            (*kept)->ttl = set->ttl;
        lead->ttl_given[at] |= given;
        cdns_buf_add_bytes(&lead->gathered[at], set->targets, set->size);
    }
}

static void finish(cdns_holding *holding, leader *lead)
{
    cdns_planning *run = holding->run;
    for (size_t i = 0; i < 2 && lead->offer->sets[i]; i++) {
        cdns_record_parts parts = cdns_record_parts_of(lead->offer->sets[i]);
        parts.targets = cdns_packed_sort(&lead->gathered[i]);
        parts.values.count = 0;
        run->scratch.failed |= lead->gathered[i].failed;
        clouddns_record *set = cdns_record_make(&run->scratch, &parts);
        lead->offer->sets[i] = set ? set : lead->offer->sets[i];
        if (parts.targets.count > holding->site->capabilities.max_set_values ||
            parts.targets.count > CDNS_PACKED_MOST) {
            cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "invalid", lead->offer->from,
                        "its endpoints have %zu addresses together, more than %s allows",
                        parts.targets.count, holding->site->provider_name);
            lead->offer->sets[0] = lead->offer->sets[1] = NULL;
        }
    }
    cdns_buf_free(&lead->gathered[0]);
    cdns_buf_free(&lead->gathered[1]);
}

static bool offers_clash(const cdns_offer *a, const cdns_offer *b)
{
    for (size_t i = 0; i < 2 && a->sets[i]; i++)
        for (size_t j = 0; j < 2 && b->sets[j]; j++)
            if (cdns_sets_clash(a->sets[i], b->sets[j]))
                return true;
    return false;
}

/* Lets the offers after `at` join it or lose to it, and takes both kinds off the list. */
static void face_the_rest(cdns_holding *holding, cdns_list *offers, size_t at)
{
    cdns_planning *run = holding->run;
    leader lead = {offers->items[at], *(cdns_offer *)offers->items[at]};
    join(&lead, &lead.first);
    size_t kept = at + 1;
    for (size_t i = at + 1; i < offers->count; i++) {
        cdns_offer *offer = offers->items[i];
        if (!offers_clash(lead.offer, offer)) {
            offers->items[kept++] = offer;
            continue;
        }
        bool agrees = compare_content(&lead.first, offer) == 0;
        bool grouped = offers_in_one_group(run, lead.offer, offer);
        if (!agrees && !(grouped && cdns_sets_compete(lead.offer->sets[0], offer->sets[0]) &&
                         can_merge(lead.offer, offer))) {
            cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "conflict", offer->from,
                        "%s also wants this name in %s, with other content, and keeps it; rename "
                        "one, or give each a set id",
                        cdns_source_origin(run, lead.offer->from), holding->site->name);
            continue;
        }
        if (grouped)
            join(&lead, offer);
        lead.offer->merged |=
            !cdns_equal(cdns_source_key(run, lead.offer->from), cdns_source_key(run, offer->from));
    }
    cdns_list_truncate(offers, kept);
    finish(holding, &lead);
}

/* An endpoint in doubt freezes the name, unless it would lose to the holder anyway: else any
 * tenant could pin another's record. */
static bool would_lose(const cdns_holding *holding, const cdns_offer *doubtful,
                       const cdns_list *sound)
{
    CDNS_EACH (const cdns_offer, offer, sound) {
        if (offer->standing < 2 || !offer->sets[0] ||
            offers_in_one_group(holding->run, offer, doubtful))
            continue;
        if (cdns_endpoint_class(doubtful->from) == cdns_type_class(offer->sets[0]->type) &&
            cdns_traits_equal(doubtful->from->detail->traits, offer->sets[0]->traits, CDNS_SET_ID,
                              CDNS_SET_ID))
            return true;
    }
    return false;
}

void cdns_settle_rivals(cdns_holding *holding)
{
    if (holding->offers && !holding->offers->next) {
        holding->frozen |= !holding->offers->sets[0];
        holding->offers = holding->offers->sets[0] ? holding->offers : NULL;
        return;
    }
    cdns_list sound = {0};
    for (cdns_offer *offer = holding->offers; offer; offer = offer->next) {
        offer->standing = standing_of(holding, offer);
        if (offer->sets[0])
            cdns_list_push(&sound, offer);
    }
    for (const cdns_offer *offer = holding->offers; offer; offer = offer->next)
        holding->frozen |= !offer->sets[0] && !would_lose(holding, offer, &sound);
    cdns_list_sort(&sound, compare_offers);
    cdns_offer **end = &holding->offers;
    for (size_t at = 0; at < sound.count; at++) {
        cdns_offer *offer = sound.items[at];
        face_the_rest(holding, &sound, at);
        holding->frozen |= !offer->sets[0];
        if (offer->sets[0]) {
            *end = offer;
            end = &offer->next;
        }
    }
    *end = NULL;
    holding->run->failed |= sound.failed;
    cdns_list_free(&sound);
}
