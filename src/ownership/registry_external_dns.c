/* external-dns's markers: a TXT set for each record set, at a name made from its name and type. */
#include "base/text.h"
#include "ownership/encrypted_marker.h"
#include "ownership/txt_marker.h"

#define HERITAGE "heritage=external-dns"
#define TYPE_TEMPLATE "%{record_type}"

enum {
    MOST_PLACES = 3
};

/* One place where a set's marker may be. */
typedef struct {
    const char *name; /* NULL if it cannot be in this zone */
    bool typed;
    bool taken;                    /* by records that are no marker of this set */
    const clouddns_record *marker; /* NULL if there is none */
    const char *text;
    cdns_owner owner;
} marker_place;

/* The value of a token such as "external-dns/owner=x". */
static const char *label_of(const char *text, const char *key, cdns_arena *arena)
{
    for (; text; text = cdns_after(strchr(text, ','), ",")) {
        const char *value = cdns_after(text, key);
        if (value)
            return cdns_arena_strndup(arena, value, strcspn(value, ","));
    }
    return NULL;
}

static bool has_heritage(const char *text)
{
    for (; text; text = cdns_after(strchr(text, ','), ",")) {
        const char *rest = cdns_after(text + strspn(text, "\""), HERITAGE);
        if (rest && (!*rest || *rest == ',' || *rest == '"'))
            return true;
    }
    return false;
}

static bool recognises(const cdns_config *config, const char *text)
{
    cdns_arena arena = {0};
    bool found = has_heritage(text) || has_heritage(cdns_decrypt_marker(config, text, &arena)) ||
                 arena.failed;
    cdns_arena_free(&arena);
    return found;
}

static void add_affix(cdns_buf *out, const char *affix, const char *type)
{
    for (const char *at; (at = strstr(affix, TYPE_TEMPLATE)); affix = at + strlen(TYPE_TEMPLATE)) {
        cdns_buf_add_bytes(out, affix, (size_t)(at - affix));
        cdns_buf_add(out, type);
    }
    cdns_buf_add(out, affix);
}

static bool is_templated(const cdns_config *config)
{
    return strstr(config->txt_prefix, TYPE_TEMPLATE) || strstr(config->txt_suffix, TYPE_TEMPLATE);
}

/* CDNS_OTHER gives the old form, without a type. NULL if the name cannot be in the zone. */
static const char *marker_name(const cdns_name_state *state, const char *name, cdns_type type)
{
    const cdns_config *config = state->config;
    size_t label = strcspn(name, ".");
    /* That label's markers belong to the wildcard. */
    if (label == strlen(config->txt_wildcard) && cdns_after(name, config->txt_wildcard))
        return NULL;
    cdns_buf built = {0};
    cdns_buf *text = &built;
    add_affix(text, config->txt_prefix, cdns_type_name(type));
    if (type != CDNS_OTHER && !is_templated(config))
        cdns_buf_printf(text, "%s-", cdns_type_name(type));
    if (*config->txt_wildcard && cdns_after(name, "*."))
        cdns_buf_add(text, config->txt_wildcard);
    else
        cdns_buf_add_bytes(text, name, label);
    add_affix(text, config->txt_suffix, cdns_type_name(type));
    cdns_buf_add(text, name + label);
    char canonical[CDNS_NAME_SIZE];
    bool usable = !cdns_name_from_zone(cdns_buf_text(text), canonical) &&
                  cdns_name_within(canonical, state->zone->name);
    state->scratch->failed |= built.failed;
    cdns_buf_free(&built);
    return usable ? cdns_arena_strdup(state->scratch, canonical) : NULL;
}

bool cdns_needs_own_marker(const cdns_name_state *state, cdns_type type)
{
    return cdns_uses_both_markers(state->config) && !marker_name(state, state->name, type);
}

/* An old marker for "a-foo" reads as the typed marker of "foo", so it vouches for nothing. */
static bool starts_with_a_type(const char *name)
{
    for (cdns_type type = 0; type != CDNS_OTHER; type++) {
        const char *upper = cdns_type_name(type);
        size_t i = 0;
        while (upper[i] && name[i] == cdns_lower(upper[i]))
            i++;
        if (!upper[i] && name[i] == '-' && cdns_types[type].by_default)
            return true;
    }
    return false;
}

/* Whether a TXT at this node may just as well be the old marker of the node's own records. */
static bool may_mark_its_own_name(const cdns_name_state *state, const cdns_node *node)
{
    for (const clouddns_record *set = node->sets; set; set = set->next) {
        if (cdns_type_class(set->type) != CDNS_A)
            continue;
        const char *own = marker_name(state, node->name, set->type);
        if (!own || !cdns_node_set(cdns_zone_node(state->zone, own, state->missing), CDNS_TXT,
                                   cdns_record_set_id(set)))
            return true;
    }
    return false;
}

static void read_marker(const cdns_name_state *state, const clouddns_record *set,
                        marker_place *place)
{
    cdns_arena *scratch = state->scratch;
    const char *text = cdns_txt_text(set, 0, scratch);
    if (!text)
        return;
    const char *opened = cdns_decrypt_marker(state->config, text, scratch);
    bool encrypted = opened || (place->typed && cdns_looks_encrypted(text));
    text = opened ? opened : text;
    if (!encrypted && !has_heritage(text))
        return;
    const char *owner = label_of(text, "external-dns/owner=", scratch);
    const char *resource = label_of(text, "external-dns/resource=", scratch);
    char *tag = resource ? cdns_arena_alloc(scratch, CDNS_TAG_SIZE) : NULL;
    if (tag)
        cdns_source_tag(cdns_source_is_valid(resource) ? resource : "unknown/kind", tag);
    place->marker = set;
    place->text = text;
    place->owner = (cdns_owner){CDNS_REGISTRY_EXTERNAL_DNS, owner ? owner : "(unknown)", tag,
                                .encrypted = encrypted};
}

static marker_place look_at(const cdns_name_state *state, cdns_type type, const char *set_id)
{
    const char *name = state->name;
    marker_place place = {marker_name(state, name, type), type != CDNS_OTHER};
    if (!place.typed && !is_templated(state->config) && starts_with_a_type(name))
        place.name = NULL;
    const cdns_node *node =
        place.name ? cdns_zone_node(state->zone, place.name, state->missing) : NULL;
    if (!node)
        return place;
    const clouddns_record *set = cdns_node_set(node, CDNS_TXT, set_id);
    place.taken = place.typed &&
                  (cdns_node_set(node, CDNS_CNAME, NULL) || may_mark_its_own_name(state, node));
    if (set && !place.taken)
        read_marker(state, set, &place);
    place.taken |= set && !place.marker;
    return place;
}

/* In the order in which external-dns looks. Before 0.22 it marked an alias as a CNAME. */
static size_t places_of(const cdns_name_state *state, const clouddns_record *set,
                        marker_place places[MOST_PLACES])
{
    const char *set_id = cdns_record_set_id(set);
    size_t count = 0;
    places[count++] = look_at(state, set->type, set_id);
    if (set->type == CDNS_A && clouddns_record_is_alias(set))
        places[count++] = look_at(state, CDNS_CNAME, set_id);
    if (set->type == CDNS_A || set->type == CDNS_CNAME)
        places[count++] = look_at(state, CDNS_OTHER, set_id);
    return count;
}

static void read(const cdns_name_state *state, const cdns_rrset_state *rrset, cdns_owner *owner)
{
    marker_place places[MOST_PLACES];
    for (size_t i = places_of(state, rrset->live, places); i-- > 0;)
        if (places[i].marker)
            *owner = places[i].owner;
}

static bool is_ours_to_take(const cdns_config *config, const marker_place *place)
{
    bool ours = config->registry == CDNS_REGISTRY_EXTERNAL_DNS && !place->owner.encrypted &&
                cdns_equal(place->owner.id, config->owner);
    return place->marker &&
           (ours || cdns_config_adopts(config, CDNS_REGISTRY_EXTERNAL_DNS, place->owner.id));
}

bool cdns_external_dns_can_name(const char *source)
{
    return !cdns_equal(source, CDNS_FILE_SOURCE) && !strpbrk(source, ",\"\\ ");
}

/* external-dns deletes a marker by building it again, so it must have exactly this form. */
static const char *marker_text(cdns_name_writes *writes, const cdns_rrset_change *change,
                               const marker_place *place)
{
    const cdns_name_state *state = writes->state;
    const char *ipv6_source = change->want->type == CDNS_AAAA ? change->desired->ipv6_source : NULL;
    const char *source = ipv6_source ? ipv6_source : change->desired->source;
    bool named = cdns_external_dns_can_name(source);
    /* The first source of a merged set stays in the marker when another one changes the set. */
    bool keeps_first = !cdns_equal(change->desired->marker_source, change->desired->source_tag) &&
                       cdns_equal(change->desired->marker_source, place->owner.source);
    if ((!named || keeps_first) && change->current->ours && place->marker &&
        !place->owner.encrypted && cdns_equal(place->owner.id, state->config->owner))
        return place->text;
    return cdns_arena_printf(state->scratch, HERITAGE ",external-dns/owner=%s%s%s",
                             state->config->owner, named ? ",external-dns/resource=" : "",
                             named ? source : "");
}

const clouddns_record *cdns_spell_for_registry(const cdns_name_state *state,
                                               const clouddns_record *set)
{
    if (!cdns_uses_both_markers(state->config) ||
        !cdns_zone_capabilities(state->zone)->optional_final_dot ||
        cdns_types[set->type].syntax != CDNS_RDATA_HOST || set->type == CDNS_SRV)
        return set;
    cdns_record_parts parts = cdns_record_parts_of(set);
    parts.values = parts.targets;
    return cdns_record_make(state->scratch, &parts);
}

static const char *mark(cdns_name_writes *writes, const cdns_rrset_change *change)
{
    const cdns_name_state *state = writes->state;
    if (change->current->set_id && cdns_zone_capabilities(state->zone)->folded_sets)
        return "external-dns's markers cannot cover routed sets on this provider; use the registry "
               "clouddns";
    cdns_attributes routing = {0};
    for (cdns_attribute attribute = CDNS_SET_ID;
         change->current->set_id && attribute <= CDNS_HEALTH_CHECK; attribute++)
        routing.of[attribute] = change->want->attributes->of[attribute];
    marker_place places[MOST_PLACES];
    bool marked = false;
    for (size_t i = 0, count = places_of(state, change->want, places); i < count; i++) {
        const marker_place *place = &places[i];
        if (!place->name || place->taken)
            continue;
        bool beside_cname =
            change->current->type == CDNS_CNAME && cdns_equal(place->name, state->name);
        bool usable = place->typed
                          ? place->marker || !cdns_table_get(writes->wanted_names, place->name)
                          : is_ours_to_take(state->config, place) && !beside_cname;
        if (!usable)
            continue;
        const char *const texts[] = {marker_text(writes, change, place), NULL};
        cdns_rewrite_txt_marker(writes, recognises, place->marker,
                                &(cdns_record_parts){place->name, .attributes = &routing}, texts);
        marked = true;
    }
    return marked || cdns_needs_own_marker(state, change->want->type)
               ? NULL
               : "external-dns's marker for it would be outside the zone, too long, or at a "
                 "name that is in use; use the registry clouddns, or a txt_prefix such as "
                 "\"%{record_type}-own.\"";
}

static void unmark(cdns_name_writes *writes, const clouddns_record *set)
{
    const cdns_name_state *state = writes->state;
    marker_place places[MOST_PLACES];
    for (size_t i = 0, count = set ? places_of(state, set, places) : 0; i < count; i++) {
        const clouddns_record *marker = places[i].marker;
        if (!is_ours_to_take(state->config, &places[i]) || cdns_writes_delete(writes, marker))
            continue;
        cdns_record_parts like = cdns_record_parts_of(marker);
        cdns_rewrite_txt_marker(writes, recognises, marker, &like, (const char *[]){NULL});
    }
}

static bool has_marker(const cdns_config *config, const clouddns_record *set)
{
    CDNS_EACH_PACKED (text, cdns_record_targets(set))
        if (recognises(config, text))
            return true;
    return false;
}

/* A marker at the name itself may be that of another name, and then it stays. */
static bool marker_blocks_cname(cdns_name_writes *writes)
{
    const cdns_name_state *state = writes->state;
    const cdns_rrset_change *cname = cdns_change_find(writes->changes, CDNS_CNAME, NULL);
    const clouddns_record *text = cdns_node_set(state->node, CDNS_TXT, NULL);
    return cname && cname->action == CDNS_WRITE && text && has_marker(state->config, text) &&
           !cdns_writes_delete(writes, text);
}

static const char *write(cdns_name_writes *writes)
{
    const cdns_name_state *state = writes->state;
    bool in_use = state->config->registry == CDNS_REGISTRY_EXTERNAL_DNS;
    for (const cdns_rrset_change *change = writes->changes; in_use && change;
         change = change->next) {
        const char *error = change->action == CDNS_WRITE ? mark(writes, change) : NULL;
        if (error)
            return error;
    }
    for (const cdns_rrset_change *change = writes->changes; change; change = change->next) {
        if (change->action != CDNS_KEEP) {
            unmark(writes, change->current->live);
            /* A marker left from an earlier record would hand the new one to external-dns. */
            unmark(writes, change->want);
        }
    }
    return marker_blocks_cname(writes)
               ? "a CNAME cannot stand beside the marker that external-dns keeps here for another "
                 "name; rename one of the two"
               : NULL;
}

/* external-dns also writes markers for kinds that a caller of this library never read. */
static const char *const default_kinds[] = {"file",      "service", "ingress", "httproute",
                                            "grpcroute", "crd",     NULL};

const cdns_registry_ops cdns_external_dns_registry = {recognises, NULL, read, write, default_kinds};
