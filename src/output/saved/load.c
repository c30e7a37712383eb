/* Reading a saved plan. This checks its shape; what it may do is checked when it is applied. */
#include "base/text.h"
#include "output/saved/format.h"
#include "output/saved/sets.h"
#include "plan/preconditions.h"

#define ZONE_SHAPE "s:s, s:s, s:b"
#define ZONE_MEMBERS(key) "zone", &(key).name, "zone_id", &(key).id, "private", &(key).is_private

typedef struct {
    clouddns_plan *plan;
    cdns_arena *arena;
    cdns_list settings;
    cdns_table name_changes; /* of listed_name_change */
    json_error_t json_error;
} loader;

typedef struct {
    const char *name;
    const char *id;
    int is_private;
} zone_key;

typedef struct {
    const char *key;
    const cdns_name_change *name_change;
    bool changed;
} listed_name_change;

/* Each of these returns NULL, or what is wrong with the item. */
typedef const char *item_reader(loader *work, json_t *item);

static bool is_canonical(const char *name)
{
    char canonical[CDNS_NAME_SIZE];
    return *name && !cdns_name_from_zone(name, canonical) && cdns_equal(canonical, name);
}

static const char **read_strings(loader *work, const json_t *array)
{
    size_t count = json_array_size(array);
    const char **strings = cdns_arena_alloc(work->arena, (count + 1) * sizeof *strings);
    for (size_t i = 0; strings && i < count; i++)
        if (!(strings[i] =
                  cdns_arena_strdup(work->arena, json_string_value(json_array_get(array, i)))))
            return NULL;
    return json_is_array(array) ? strings : NULL;
}

static const clouddns_zone *listed_zone(const loader *work, const zone_key *key)
{
    clouddns_zone zone = {key->id, key->name, .is_private = key->is_private};
    CDNS_EACH (const cdns_found_zone, found, &work->plan->found_zones)
        if (cdns_zones_alike(found->zone, &zone))
            return found->zone;
    CDNS_EACH (const clouddns_zone_change, change, &work->plan->zone_changes)
        if (cdns_zones_alike(change->zone, &zone))
            return change->zone;
    return NULL;
}

static const clouddns_zone *keep_zone(loader *work, const zone_key *key, const char *other_id)
{
    const char *const settings[] = {
        other_id ? cdns_arena_printf(work->arena, "other_id=%s", other_id) : NULL, NULL};
    return cdns_zone_copy(work->arena,
                          &(clouddns_zone){key->id, key->name, settings, 0, key->is_private});
}

static const char *read_found_zone(loader *work, json_t *item)
{
    zone_key key;
    const char *other_id = NULL;
    const char *provider;
    if (!cdns_saved_unpack(item, &work->arena->failed, &work->json_error,
                           "{" ZONE_SHAPE ", s?s, s:s}", ZONE_MEMBERS(key), "other_id", &other_id,
                           "provider", &provider))
        return work->json_error.text;
    if (!is_canonical(key.name) || !*key.id)
        return "a zone needs an id, and a name in canonical form";
    cdns_found_zone found = {keep_zone(work, &key, other_id),
                             cdns_arena_strdup(work->arena, provider)};
    work->arena->failed |= !cdns_list_push(&work->plan->found_zones,
                                           cdns_arena_copy(work->arena, &found, sizeof found));
    return NULL;
}

static const char *read_zone_change(loader *work, json_t *item)
{
    zone_key key;
    const char *action;
    const char *provider;
    json_t *networks;
    if (!cdns_saved_unpack(item, &work->arena->failed, &work->json_error,
                           "{s:s, " ZONE_SHAPE ", s:s, s:o}", "action", &action, ZONE_MEMBERS(key),
                           "provider", &provider, "networks", &networks))
        return work->json_error.text;
    bool creates = cdns_equal(action, "create");
    if (!creates && !cdns_equal(action, "attach"))
        return "its action is neither create nor attach";
    if (creates ? *key.id || !is_canonical(key.name) : !listed_zone(work, &key))
        return "its zone is neither new nor among found_zones";
    clouddns_zone_change change = {keep_zone(work, &key, NULL),
                                   cdns_arena_strdup(work->arena, provider),
                                   read_strings(work, networks), creates};
    if (!change.networks || (*change.networks && !key.is_private))
        return "networks is a list of strings, and empty for a public zone";
    cdns_list_push(&work->plan->zone_changes, cdns_arena_copy(work->arena, &change, sizeof change));
    return NULL;
}

static const clouddns_record *read_found_set(loader *work, json_t *item, const char *zone)
{
    cdns_attributes attributes = {0};
    cdns_record_parts key = {.attributes = &attributes};
    const char *type;
    json_t *content;
    if (!cdns_saved_unpack(item, &work->arena->failed, NULL, "{s:s, s:s, s?s, s:o}", "name",
                           &key.name, "type", &type, "set_id", &attributes.of[CDNS_SET_ID],
                           "content", &content) ||
        !is_canonical(key.name) || !cdns_name_within(key.name, zone))
        return NULL;
    key.type = cdns_type_parse(type);
    attributes.of[CDNS_TYPE_NAME] = key.type == CDNS_OTHER ? type : NULL;
    return cdns_saved_read_content(content, &key, work->arena);
}

static const char *name_change_key(loader *work, const zone_key *zone, const char *name)
{
    return cdns_arena_printf(work->arena, "%s %s %d %s", name, zone->name, zone->is_private,
                             zone->id);
}

/* NULL if it is malformed. No list at all is an empty one. */
static const clouddns_record **read_found_sets(loader *work, json_t *list, const char *zone)
{
    const clouddns_record **sets =
        cdns_arena_alloc(work->arena, (json_array_size(list) + 1) * sizeof *sets);
    for (size_t i = 0; sets && i < json_array_size(list); i++)
        if (!(sets[i] = read_found_set(work, json_array_get(list, i), zone)))
            return NULL;
    return !list || json_is_array(list) ? sets : NULL;
}

/* Only an undo plan holds writes. Those of other plans are made anew from their changes. */
static const char *read_found_name(loader *work, json_t *item)
{
    zone_key key;
    const char *name;
    json_t *sets;
    json_t *deletes = NULL;
    json_t *creates = NULL;
    int order = 0;
    int uncertain = 0;
    if (!cdns_saved_unpack(item, &work->arena->failed, &work->json_error,
                           work->plan->is_undo ? "{" ZONE_SHAPE ", s:s, s:o, s:o, s:o, s:i, s:b}"
                                               : "{" ZONE_SHAPE ", s:s, s:o}",
                           ZONE_MEMBERS(key), "name", &name, "sets", &sets, "delete", &deletes,
                           "create", &creates, "order", &order, "uncertain", &uncertain))
        return work->json_error.text;
    const clouddns_zone *zone = listed_zone(work, &key);
    if (!zone || !is_canonical(name) || !cdns_name_within(name, zone->name))
        return "its name is not in a zone that the plan lists";
    cdns_name_change name_change = {cdns_arena_strdup(work->arena, name),
                                    zone,
                                    .deletes = read_found_sets(work, deletes, zone->name),
                                    .creates = read_found_sets(work, creates, zone->name),
                                    .untouched = read_found_sets(work, sets, zone->name),
                                    .rank = (int16_t)order,
                                    .uncertain = uncertain};
    bool valid = name_change.deletes && name_change.creates && name_change.untouched;
    listed_name_change entry = {name_change_key(work, &key, name),
                                cdns_arena_copy(work->arena, &name_change, sizeof name_change)};
    if (!valid || work->arena->failed)
        return "one of its sets is malformed";
    if (cdns_table_get(&work->name_changes, entry.key))
        return "it is listed twice";
    const listed_name_change *kept = cdns_arena_copy(work->arena, &entry, sizeof entry);
    work->arena->failed |= !kept || !cdns_table_put(&work->name_changes, kept);
    cdns_list_push(&work->plan->name_changes, entry.name_change);
    return NULL;
}

static const char *read_before_and_after(loader *work, json_t *before, json_t *after,
                                         clouddns_change *change)
{
    bool writes =
        change->action != CLOUDDNS_ACTION_DELETE && change->action != CLOUDDNS_ACTION_RELEASE;
    bool replaces = change->action != CLOUDDNS_ACTION_CREATE;
    if (writes != (after != NULL) ||
        (change->action != CLOUDDNS_ACTION_RELEASE && replaces != (before != NULL)))
        return "before and after do not fit its action";
    cdns_attributes attributes = {.of[CDNS_SET_ID] = change->set_id};
    cdns_record_parts key = {change->name_change->name, change->type, .attributes = &attributes};
    if (before && !(change->before = cdns_saved_read_content(before, &key, work->arena)))
        return "before is malformed";
    if (after && !(change->after = cdns_saved_read_content(after, &key, work->arena)))
        return "after is malformed";
    return NULL;
}

static const char *read_change(loader *work, json_t *item)
{
    zone_key zone;
    const char *action;
    const char *name;
    const char *type;
    const char *set_id = NULL;
    const char *source;
    json_t *before = NULL;
    json_t *after = NULL;
    int from_object = 0;
    int merged = 0;
    const char *marker_source = NULL;
    const char *other_sources = NULL;
    const char *cluster = NULL;
    const char *contributors = NULL;
    if (!cdns_saved_unpack(
            item, &work->arena->failed, &work->json_error,
            "{s:s, " ZONE_SHAPE ", s:s, s:s, s?s, s?o, s?o, s:s, s?b, s?b, s?s, s?s, s?s, s?s}",
            "action", &action, ZONE_MEMBERS(zone), "name", &name, "type", &type, "set_id", &set_id,
            "before", &before, "after", &after, "source", &source, "from_object", &from_object,
            "merged", &merged, "marker_source", &marker_source, "other_sources", &other_sources,
            "cluster", &cluster, "contributors", &contributors))
        return work->json_error.text;
    const char *key = name_change_key(work, &zone, name);
    listed_name_change *entry = key ? cdns_table_get(&work->name_changes, key) : NULL;
    if (!entry)
        return "its name and zone are not among found_names";
    entry->changed = true;
    clouddns_change change = {entry->name_change,
                              .type = cdns_type_parse(type),
                              .set_id = cdns_arena_strdup(work->arena, set_id),
                              .source = cdns_arena_strdup(work->arena, source),
                              .from_object = from_object,
                              .merged = merged,
                              .marker = cdns_marker_fields_copy(
                                  work->arena, (cdns_marker_fields){marker_source, other_sources,
                                                                    cluster, contributors})};
    while (change.action < CLOUDDNS_ACTION_RELEASE &&
           !cdns_equal(action, cdns_action_name(change.action)))
        change.action++;
    if (!cdns_equal(action, cdns_action_name(change.action)) || change.type == CDNS_OTHER)
        return "its action or its type is unknown";
    if (from_object && !cdns_source_is_valid(source))
        return "its source is not KIND/NAME or KIND/NAMESPACE/NAME";
    const char *error = read_before_and_after(work, before, after, &change);
    cdns_list_push(&work->plan->changes, cdns_arena_copy(work->arena, &change, sizeof change));
    return error;
}

static const char *read_hold(loader *work, json_t *item)
{
    zone_key key;
    const char *action;
    const char *value;
    int by_total;
    if (!cdns_saved_unpack(item, &work->arena->failed, &work->json_error,
                           "{s:s, " ZONE_SHAPE ", s:s, s:b}", "action", &action, ZONE_MEMBERS(key),
                           "value", &value, "by_total", &by_total))
        return work->json_error.text;
    cdns_hold hold;
    cdns_hold_change change = {listed_zone(work, &key), NULL, cdns_equal(action, "begin"), by_total,
                               value};
    if (!change.zone || !*key.id || (!change.begins && !cdns_equal(action, "end")) ||
        !cdns_hold_parse(value, work->plan->owner, &hold))
        return "it needs a zone from found_zones, the action begin or end, and a hold of this "
               "owner";
    cdns_plan_add_hold_change(work->plan, change);
    return NULL;
}

/* The names that no change refers to are those that the removals rely on. */
static void collect_found_names(loader *work)
{
    CDNS_EACH (const cdns_name_change, found, &work->plan->name_changes) {
        const clouddns_zone *zone = found->zone;
        const char *key =
            name_change_key(work, &(zone_key){zone->name, zone->id, zone->is_private}, found->name);
        const listed_name_change *entry = key ? cdns_table_get(&work->name_changes, key) : NULL;
        if (entry && !entry->changed)
            cdns_list_push(&work->plan->found_names, found);
    }
}

static const char *read_problem(loader *work, json_t *item)
{
    clouddns_problem problem = {0};
    const char *severity;
    if (!cdns_saved_unpack(item, &work->arena->failed, &work->json_error,
                           "{s:s, s:s, s:s, s:s, s:s}", "severity", &severity, "code",
                           &problem.code, "name", &problem.name, "source", &problem.source,
                           "message", &problem.message))
        return work->json_error.text;
    static const clouddns_severity severities[] = {
        CLOUDDNS_SEVERITY_INFO, CLOUDDNS_SEVERITY_WARNING, CLOUDDNS_SEVERITY_ERROR};
    for (size_t i = 0; i < CDNS_COUNT(severities); i++) {
        problem.severity = severities[i];
        if (cdns_equal(severity, cdns_severity_name(problem.severity))) {
            problem.id = cdns_problem_code_parse(problem.code);
            cdns_problems_add_copy(&work->plan->problems, &problem);
            return NULL;
        }
    }
    return "its severity is unknown";
}

static const char *read_setting(loader *work, json_t *item)
{
    if (!json_is_string(item) || !cdns_setting_is_recorded(json_string_value(item)))
        return "it is not a setting that a plan records";
    work->arena->failed |=
        !cdns_list_push(&work->settings, cdns_arena_strdup(work->arena, json_string_value(item)));
    return NULL;
}

static clouddns_status read_lists(loader *work, const cdns_saved_document *saved,
                                  clouddns_error **err)
{
    work->plan->is_undo = json_is_true(json_object_get(saved->outline, "undo"));
    /* Each refers only to those before it. */
    static const struct {
        const char *key;
        item_reader *read;
    } lists[] = {{"settings", read_setting},  {"found_zones", read_found_zone},
                 {"zones", read_zone_change}, {"found_names", read_found_name},
                 {"changes", read_change},    {"problems", read_problem},
                 {"holds", read_hold}};
    for (size_t i = 0; i < CDNS_COUNT(lists); i++) {
        const json_t *items = json_object_get(saved->outline, lists[i].key);
        if (items && !json_is_array(items))
            return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan is malformed: %s is not a list",
                             lists[i].key);
        for (size_t at = 0; at < json_array_size(items); at++) {
            json_t *item = cdns_json_outline_item(saved->text, saved->length, items, at);
            if (!item)
                return cdns_no_memory(err);
            const char *error = lists[i].read(work, item);
            json_decref(item);
            CDNS_TRY(cdns_plan_check(work->plan, err));
            if (error)
                return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan is malformed: %s[%zu]: %s",
                                 lists[i].key, at, error);
        }
    }
    work->plan->settings = cdns_arena_strings(work->arena, cdns_list_strings(&work->settings));
    collect_found_names(work);
    cdns_plan_sort(work->plan);
    return cdns_plan_check(work->plan, err);
}

clouddns_status clouddns_plan_load(const char *text, clouddns_plan **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(text, err);
    cdns_saved_document saved = {text, strlen(text)};
    /* Of a key given twice, a reviewer might read the one and we the other. */
    CDNS_TRY(cdns_json_parse_outline(text, saved.length, "the plan", CLOUDDNS_ERR_INPUT,
                                     &saved.outline, err));
    loader work = {0};
    clouddns_status status = cdns_saved_check_envelope(&saved, err);
    if (!status) {
        work.plan = cdns_plan_new(cdns_json_text(saved.outline, "owner"), NULL);
        work.arena = work.plan ? &work.plan->arena : NULL;
        status = work.plan ? read_lists(&work, &saved, err) : cdns_no_memory(err);
    }
    cdns_table_free(&work.name_changes);
    cdns_list_free(&work.settings);
    json_decref(saved.outline);
    if (status)
        clouddns_plan_free(work.plan);
    else
        *out = work.plan;
    return status;
}
