/* external-dns's markers: a TXT set for each record set, at a name made from its name and type. */
#include "base/text.h"
#include "plan/registry.h"

#define HERITAGE "heritage=external-dns"
#define TYPE_TEMPLATE "%{record_type}"

enum {
    MOST_FORMS = 3
};

/* One place where a set's marker may be. */
typedef struct {
    const char *name; /* NULL if it cannot be in this zone */
    bool typed;
    bool taken;                    /* by records that are no marker of this set */
    const clouddns_record *marker; /* NULL if there is none */
    const char *text;
    cdns_tenure tenure;
} form;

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

static bool recognises(const cdns_rules *rules, const char *text)
{
    cdns_arena arena = {0};
    bool found = has_heritage(text) || has_heritage(cdns_open_sealed_marker(rules, text, &arena)) ||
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

static bool is_templated(const cdns_rules *rules)
{
    return strstr(rules->txt_prefix, TYPE_TEMPLATE) || strstr(rules->txt_suffix, TYPE_TEMPLATE);
}

/* CDNS_OTHER gives the old form, without a type. NULL if the name cannot be in the zone. */
static const char *marker_name(const cdns_holding *holding, const char *name, cdns_type type)
{
    cdns_planning *run = holding->run;
    const cdns_rules *rules = run->rules;
    size_t label = strcspn(name, ".");
    /* That label's markers belong to the wildcard. */
    if (label == strlen(rules->txt_wildcard) && cdns_after(name, rules->txt_wildcard))
        return NULL;
    cdns_buf *text = &run->text;
    cdns_buf_truncate(text, 0);
    add_affix(text, rules->txt_prefix, cdns_type_name(type));
    if (type != CDNS_OTHER && !is_templated(rules))
        cdns_buf_printf(text, "%s-", cdns_type_name(type));
    if (*rules->txt_wildcard && cdns_after(name, "*."))
        cdns_buf_add(text, rules->txt_wildcard);
    else
        cdns_buf_add_bytes(text, name, label);
    add_affix(text, rules->txt_suffix, cdns_type_name(type));
    cdns_buf_add(text, name + label);
    char canonical[CDNS_NAME_SIZE];
    if (cdns_name_from_zone(cdns_buf_text(text), canonical) ||
        !cdns_name_within(canonical, holding->site->name))
        return NULL;
    return cdns_arena_strdup(&run->scratch, canonical);
}

/* An old marker for "a-foo" reads as the typed marker of "foo", so it vouches for nothing. */
static bool starts_with_a_type(const char *name)
{
    for (cdns_type type = CDNS_A; type < CDNS_OTHER; type++) {
        const char *upper = cdns_type_name(type);
        size_t i = 0;
        while (upper[i] && name[i] == cdns_lower(upper[i]))
            i++;
        if (!upper[i] && name[i] == '-')
            return true;
    }
    return false;
}

/* Whether a TXT at this node may just as well be the old marker of the node's own records. */
static bool may_mark_its_own_name(cdns_holding *holding, const cdns_node *node)
{
    for (const clouddns_record *set = node->sets; set; set = set->next) {
        if (cdns_type_class(set->type) != CDNS_A)
            continue;
        const char *own = marker_name(holding, node->name, set->type);
        if (!own || !cdns_node_set(cdns_planning_node(holding->run, holding->site, own), CDNS_TXT,
                                   cdns_record_set_id(set)))
            return true;
    }
    return false;
}

static void read_marker(cdns_holding *holding, const clouddns_record *set, form *place)
{
    cdns_arena *scratch = &holding->run->scratch;
    const char *text = cdns_txt_text(set, 0, scratch);
    if (!text)
        return;
    const char *opened = cdns_open_sealed_marker(holding->run->rules, text, scratch);
    bool sealed = opened || (place->typed && cdns_looks_sealed(text));
    text = opened ? opened : text;
    if (!sealed && !has_heritage(text))
        return;
    const char *owner = label_of(text, "external-dns/owner=", scratch);
    const char *resource = label_of(text, "external-dns/resource=", scratch);
    char *tag = resource ? cdns_arena_alloc(scratch, CDNS_TAG_SIZE) : NULL;
    if (tag)
        cdns_source_tag(cdns_source_is_valid(resource) ? resource : "unknown/kind", tag);
    place->marker = set;
    place->text = text;
    place->tenure =
        (cdns_tenure){CDNS_TOOL_EXTERNAL_DNS, owner ? owner : "(unknown)", tag, .sealed = sealed};
}

static form look_at(cdns_holding *holding, cdns_type type, const char *set_id)
{
    const char *name = holding->run->name;
    form place = {marker_name(holding, name, type), type != CDNS_OTHER};
    if (!place.typed && !is_templated(holding->run->rules) && starts_with_a_type(name))
        place.name = NULL;
    const cdns_node *node =
        place.name ? cdns_planning_node(holding->run, holding->site, place.name) : NULL;
    if (!node)
        return place;
    const clouddns_record *set = cdns_node_set(node, CDNS_TXT, set_id);
    place.taken = place.typed &&
                  (cdns_node_set(node, CDNS_CNAME, NULL) || may_mark_its_own_name(holding, node));
    if (set && !place.taken)
        read_marker(holding, set, &place);
    place.taken |= set && !place.marker;
    return place;
}

/* In the order in which external-dns looks. Before 0.22 it marked an alias as a CNAME. */
static size_t forms_of(cdns_holding *holding, const clouddns_record *set, form forms[MOST_FORMS])
{
    const char *set_id = cdns_record_set_id(set);
    size_t count = 0;
    forms[count++] = look_at(holding, set->type, set_id);
    if (set->type == CDNS_A && clouddns_record_is_alias(set))
        forms[count++] = look_at(holding, CDNS_CNAME, set_id);
    if (set->type == CDNS_A || set->type == CDNS_CNAME)
        forms[count++] = look_at(holding, CDNS_OTHER, set_id);
    return count;
}

static void read(cdns_holding *holding, cdns_slot *slot)
{
    form forms[MOST_FORMS];
    for (size_t i = forms_of(holding, slot->live, forms); i-- > 0;)
        if (forms[i].marker)
            slot->tenure = forms[i].tenure;
}

static bool is_ours_to_take(const cdns_rules *rules, const form *place)
{
    bool ours = rules->registry == CDNS_TOOL_EXTERNAL_DNS && !place->tenure.sealed &&
                cdns_equal(place->tenure.owner, rules->owner);
    return place->marker &&
           (ours || cdns_rules_adopt(rules, CDNS_TOOL_EXTERNAL_DNS, place->tenure.owner));
}

/* external-dns deletes a marker by building it again, so it must have exactly this form. */
static const char *marker_text(cdns_holding *holding, const cdns_slot *slot, const form *place)
{
    cdns_planning *run = holding->run;
    const char *source = cdns_source_key(run, slot->offer->from);
    bool named = !cdns_equal(source, CDNS_FILE_SOURCE) && !strpbrk(source, ",\"\\ ");
    if (!named && slot->ours && place->marker && !place->tenure.sealed &&
        cdns_equal(place->tenure.owner, run->rules->owner))
        return place->text;
    return cdns_arena_printf(&run->scratch, HERITAGE ",external-dns/owner=%s%s%s",
                             run->rules->owner, named ? ",external-dns/resource=" : "",
                             named ? source : "");
}

static const char *mark(cdns_holding *holding, const cdns_slot *slot)
{
    cdns_planning *run = holding->run;
    if (slot->set_id && holding->site->capabilities.folded_sets)
        return "external-dns's markers cannot cover routed sets on this provider; use the registry "
               "clouddns";
    cdns_traits routing = {0};
    for (cdns_trait trait = CDNS_SET_ID; slot->set_id && trait <= CDNS_HEALTH_CHECK; trait++)
        routing.of[trait] = slot->want->traits->of[trait];
    form forms[MOST_FORMS];
    bool marked = false;
    for (size_t i = 0, count = forms_of(holding, slot->want, forms); i < count; i++) {
        const form *place = &forms[i];
        if (!place->name || place->taken)
            continue;
        bool beside_cname = slot->type == CDNS_CNAME && cdns_equal(place->name, run->name);
        bool usable = place->typed
                          ? place->marker || !cdns_table_get(&run->endpoints->names, place->name)
                          : is_ours_to_take(run->rules, place) && !beside_cname;
        if (!usable)
            continue;
        const char *const texts[] = {marker_text(holding, slot, place), NULL};
        cdns_rewrite_txt_marker(holding, CDNS_TOOL_EXTERNAL_DNS, place->marker,
                                &(cdns_record_parts){place->name, .traits = &routing}, texts);
        marked = true;
    }
    return marked ? NULL
                  : "external-dns's marker for it would be outside the zone, too long, or at a "
                    "name that is in use; use the registry clouddns, or a txt_prefix such as "
                    "\"%{record_type}-own.\"";
}

static void unmark(cdns_holding *holding, const clouddns_record *set)
{
    form forms[MOST_FORMS];
    for (size_t i = 0, count = set ? forms_of(holding, set, forms) : 0; i < count; i++) {
        const clouddns_record *marker = forms[i].marker;
        if (!is_ours_to_take(holding->run->rules, &forms[i]) ||
            cdns_chain_has_key(&holding->deletes, marker))
            continue;
        cdns_record_parts like = cdns_record_parts_of(marker);
        cdns_rewrite_txt_marker(holding, CDNS_TOOL_EXTERNAL_DNS, marker, &like,
                                (const char *[]){NULL});
    }
}

/* A marker at the name itself may be that of another name, and then it stays. */
static bool marker_bars_cname(const cdns_holding *holding)
{
    const cdns_slot *cname = cdns_holding_slot(holding, CDNS_CNAME, NULL);
    const clouddns_record *text = cdns_node_set(holding->node, CDNS_TXT, NULL);
    return cname && cname->fate == CDNS_WRITE && text &&
           cdns_record_marks_for(holding->run->rules, text) == CDNS_TOOL_EXTERNAL_DNS &&
           !cdns_chain_has_key(&holding->deletes, text);
}

static const char *write(cdns_holding *holding)
{
    bool in_use = holding->run->rules->registry == CDNS_TOOL_EXTERNAL_DNS;
    for (const cdns_slot *slot = holding->slots; in_use && slot; slot = slot->next) {
        const char *flaw = slot->fate == CDNS_WRITE ? mark(holding, slot) : NULL;
        if (flaw)
            return flaw;
    }
    for (const cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        if (slot->fate != CDNS_KEEP) {
            unmark(holding, slot->live);
            /* A marker left from an earlier record would hand the new one to external-dns. */
            unmark(holding, slot->want);
        }
    }
    return marker_bars_cname(holding)
               ? "a CNAME cannot stand beside the marker that external-dns keeps here for another "
                 "name; rename one of the two"
               : NULL;
}

const cdns_registry cdns_external_dns_registry = {recognises, read, write};
