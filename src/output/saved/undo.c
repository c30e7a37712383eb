/* Makes the plan that reverses an apply: each write that went through, with its two sides swapped.
 */
#include <clouddns/saved.h>

#include "base/settings.h"
#include "base/text.h"
#include "plan/preconditions.h"
#include "sync/sync.h"

/* One name in one zone. An apply that had to plan again may have written it more than once. */
typedef struct {
    const char *key;
    cdns_name_change *reversed;
    cdns_list before; /* the sets that the apply took away */
    cdns_list after;  /* those that it left in their place */
    const cdns_name_change *last;
} written_name;

typedef struct {
    clouddns_plan *undo;
    cdns_arena scratch;
    cdns_table by_key;
    cdns_list names;
} builder;

static bool may_be_written(const cdns_name_change *change)
{
    return change->result == CLOUDDNS_RESULT_APPLIED || change->result == CLOUDDNS_RESULT_UNKNOWN;
}

/* No provider is named: the report does not know it, and the names' content tells zones apart. */
static const clouddns_zone *list_zone(clouddns_plan *undo, const clouddns_zone *zone)
{
    CDNS_EACH (const cdns_found_zone, found, &undo->found_zones)
        if (cdns_zones_alike(found->zone, zone))
            return found->zone;
    cdns_found_zone found = {cdns_zone_copy(&undo->arena, zone), ""};
    bool listed = found.zone && cdns_list_push(&undo->found_zones,
                                               cdns_arena_copy(&undo->arena, &found, sizeof found));
    undo->arena.failed |= !listed;
    return listed ? found.zone : NULL;
}

static const char *key_of(builder *work, const cdns_name_change *change)
{
    return cdns_arena_printf(&work->scratch, "%s %s %d %s", change->name, change->zone->name,
                             change->zone->is_private, change->zone->id);
}

static written_name *obtain_name(builder *work, const cdns_name_change *change)
{
    const char *key = key_of(work, change);
    written_name *name =
        key ? cdns_table_obtain(&work->by_key, &work->scratch, key, sizeof *name) : NULL;
    if (!name || name->reversed)
        return name;
    cdns_arena *arena = &work->undo->arena;
    cdns_name_change reversed = {cdns_arena_strdup(arena, change->name),
                                 list_zone(work->undo, change->zone), .source = ""};
    name->reversed = cdns_arena_copy(arena, &reversed, sizeof reversed);
    return !arena->failed && cdns_list_push(&work->names, name) ? name : NULL;
}

/* Returns whether it was there. */
static bool remove_set(cdns_list *sets, const clouddns_record *set)
{
    CDNS_EACH (const clouddns_record, other, sets) {
        if (cdns_equal(other->name, set->name) && cdns_record_same(other, set)) {
            sets->items[other_at] = sets->items[sets->count - 1];
            cdns_list_truncate(sets, sets->count - 1);
            return true;
        }
    }
    return false;
}

static void add_write(written_name *name, const cdns_name_change *change)
{
    for (const clouddns_record *const *set = change->deletes; *set; set++)
        if (!remove_set(&name->after, *set))
            cdns_list_push(&name->before, *set);
    for (const clouddns_record *const *set = change->creates; *set; set++)
        cdns_list_push(&name->after, *set);
    name->last = change;
    name->reversed->rank = -change->rank;
    name->reversed->uncertain = change->result == CLOUDDNS_RESULT_UNKNOWN;
}

static const clouddns_record **copy_sets(cdns_arena *arena, const cdns_list *sets)
{
    const clouddns_record **copies = cdns_arena_alloc(arena, (sets->count + 1) * sizeof *copies);
    for (size_t i = 0; copies && i < sets->count; i++)
        copies[i] = cdns_record_copy(arena, sets->items[i]);
    arena->failed |= sets->failed;
    return copies;
}

static void finish_name(clouddns_plan *undo, written_name *name)
{
    cdns_list untouched = {0};
    for (const clouddns_record *const *set = name->last->untouched; *set; set++)
        cdns_list_push(&untouched, *set);
    CDNS_EACH (const clouddns_record, set, &name->after)
        remove_set(&untouched, set);
    name->reversed->deletes = copy_sets(&undo->arena, &name->after);
    name->reversed->creates = copy_sets(&undo->arena, &name->before);
    name->reversed->untouched = copy_sets(&undo->arena, &untouched);
    cdns_list_push(&undo->name_changes, name->reversed);
    cdns_list_free(&untouched);
}

/* False for the removal of a marker that had no record, which shows as no change. */
static bool reverse_change(const clouddns_change *change, clouddns_change *out)
{
    out->before = change->after;
    out->after = change->before;
    if (change->action == CLOUDDNS_ACTION_RELEASE) {
        out->action = CLOUDDNS_ACTION_ADOPT;
        out->before = change->before;
    } else if (change->action == CLOUDDNS_ACTION_ADOPT &&
               cdns_record_same(change->before, change->after)) {
        out->action = CLOUDDNS_ACTION_RELEASE;
        out->after = NULL;
    } else {
        out->action = !out->before ? CLOUDDNS_ACTION_CREATE
                      : out->after ? CLOUDDNS_ACTION_UPDATE
                                   : CLOUDDNS_ACTION_DELETE;
    }
    return out->before || out->after;
}

static void add_changes(builder *work, const clouddns_plan *report)
{
    cdns_arena *arena = &work->undo->arena;
    CDNS_EACH (const clouddns_change, change, &report->changes) {
        const char *key =
            may_be_written(change->name_change) ? key_of(work, change->name_change) : NULL;
        written_name *name = key ? cdns_table_get(&work->by_key, key) : NULL;
        clouddns_change reversed = {
            .type = change->type, .source = "", .marker = &cdns_no_marker_fields};
        if (!name || !reverse_change(change, &reversed))
            continue;
        reversed.name_change = name->reversed;
        reversed.set_id = cdns_arena_strdup(arena, change->set_id);
        reversed.before = cdns_record_copy(arena, reversed.before);
        reversed.after = cdns_record_copy(arena, reversed.after);
        cdns_list_push(&work->undo->changes, cdns_arena_copy(arena, &reversed, sizeof reversed));
        name->last = NULL;
    }
    CDNS_EACH (const written_name, name, &work->names)
        if (name->last)
            cdns_list_push(&work->undo->found_names, name->reversed);
}

/* The limits of the apply say nothing about its reversal, which removes only what it created. */
static void add_settings(clouddns_plan *undo, const char *const *recorded)
{
    static const char *const limits[] = {"policy", "adopt", "max_delete", "allow_mass_delete"};
    cdns_list settings = {0};
    for (; *recorded; recorded++) {
        bool is_limit = false;
        for (size_t i = 0; i < CDNS_COUNT(limits); i++)
            is_limit |= cdns_setting_value(*recorded, limits[i]) != NULL;
        if (!is_limit)
            cdns_list_push(&settings, *recorded);
    }
    undo->arena.failed |= !cdns_list_push(&settings, "allow_mass_delete=true");
    undo->settings = cdns_arena_strings(&undo->arena, cdns_list_strings(&settings));
    undo->arena.failed |= settings.failed;
    cdns_list_free(&settings);
}

static clouddns_status build(builder *work, const clouddns_sync *sync, const clouddns_plan *report,
                             clouddns_error **err)
{
    clouddns_plan *undo = work->undo;
    undo->is_undo = true;
    add_settings(undo, sync->recorded_settings);
    CDNS_EACH (const cdns_name_change, change, &report->name_changes) {
        written_name *name = may_be_written(change) ? obtain_name(work, change) : NULL;
        if (name)
            add_write(name, change);
        else if (may_be_written(change))
            return cdns_no_memory(err);
    }
    CDNS_EACH (written_name, name, &work->names)
        finish_name(undo, name);
    add_changes(work, report);
    CDNS_EACH (const cdns_hold_change, hold, &report->hold_changes)
        if (list_zone(undo, hold->zone))
            cdns_plan_add_hold_change(undo, (cdns_hold_change){hold->zone, NULL, !hold->begins,
                                                               hold->by_total, hold->value});
    undo->arena.failed |= work->scratch.failed;
    CDNS_TRY(cdns_plan_check(undo, err));
    cdns_plan_sort(undo);
    return CLOUDDNS_OK;
}

clouddns_status clouddns_sync_plan_undo(const clouddns_sync *sync, const clouddns_plan *report,
                                        clouddns_plan **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(sync, err);
    CDNS_REQUIRE(report, err);
    if (report->settings || !cdns_equal(report->owner, sync->config.owner))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "only the report of an apply by the owner %s can be undone",
                         sync->config.owner);
    builder work = {cdns_plan_new(report->owner, NULL)};
    clouddns_status status = work.undo ? build(&work, sync, report, err) : cdns_no_memory(err);
    CDNS_EACH (written_name, name, &work.names) {
        cdns_list_free(&name->before);
        cdns_list_free(&name->after);
    }
    cdns_list_free(&work.names);
    cdns_table_free(&work.by_key);
    cdns_arena_free(&work.scratch);
    if (status)
        clouddns_plan_free(work.undo);
    else
        *out = work.undo;
    return status;
}
