#include "sync/recent_names.h"

enum {
    MOST_NAMES = 1000,
    WARY_INTERVALS = 10,
};

void cdns_recent_names_add(cdns_recent_names *recent, const char *name)
{
    if (recent->names[0].count < MOST_NAMES)
        (void)cdns_table_intern(&recent->names[0], &recent->arenas[0], name);
}

void cdns_recent_names_note_other_writer(cdns_recent_names *recent)
{
    recent->wary_for = WARY_INTERVALS;
}

static void drop_older(cdns_recent_names *recent)
{
    cdns_table_free(&recent->names[1]);
    cdns_arena_free(&recent->arenas[1]);
    *recent =
        (cdns_recent_names){{[1] = recent->arenas[0]}, {[1] = recent->names[0]}, recent->wary_for};
}

void cdns_recent_names_advance(cdns_recent_names *recent, cdns_snapshot *snapshot)
{
    for (size_t age = 0; recent->wary_for && age < CDNS_COUNT(recent->names); age++) {
        const char *const *name;
        for (size_t at = 0; (name = cdns_table_next(&recent->names[age], &at));)
            if (cdns_snapshot_find(snapshot, *name))
                (void)cdns_snapshot_invalidate(snapshot, *name);
    }
    recent->wary_for -= recent->wary_for > 0;
    drop_older(recent);
}

void cdns_recent_names_free(cdns_recent_names *recent)
{
    drop_older(recent);
    drop_older(recent);
}
