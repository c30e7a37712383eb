#include "plan/steps.h"

#include "base/text.h"
#include "plan/batching.h"

/* A change of type must be atomic, so each set is either only written or only deleted. */
static size_t count_steps(const cdns_rrset_change *changes)
{
    size_t writes = 0;
    size_t others = 0;
    for (const cdns_rrset_change *change = changes; change; change = change->next) {
        writes += change->action == CDNS_WRITE;
        others += change->action != CDNS_WRITE && change->action != CDNS_KEEP;
    }
    return writes && others ? 0 : writes + others;
}

/* The same changes, but all after the first `count` that do something are left out. */
static const cdns_rrset_change *first_changes(cdns_arena *scratch, const cdns_rrset_change *changes,
                                              size_t count)
{
    cdns_rrset_change *first = NULL;
    for (cdns_rrset_change **end = &first;
         changes && (*end = cdns_arena_copy(scratch, changes, sizeof *changes));
         end = &(*end)->next, changes = changes->next) {
        if (changes->action != CDNS_KEEP && count-- == 0) {
            **end = (cdns_rrset_change){.current = changes->current};
            count = 0;
        }
        (*end)->next = NULL;
    }
    return first;
}

static void add_missing(cdns_arena *arena, const cdns_list *from, const cdns_list *except,
                        const clouddns_record ***end)
{
    CDNS_EACH (const clouddns_record, record, from) {
        bool found = false;
        CDNS_EACH (const clouddns_record, other, except)
            found |= cdns_equal(record->name, other->name) && cdns_record_same(record, other);
        if (!found && (**end = cdns_record_copy(arena, record)))
            ++*end;
    }
}

/* The writes that lead from the state after `before` to the state after `after`. */
static cdns_name_change *step_between(cdns_arena *arena, const cdns_name_writes *before,
                                      const cdns_name_writes *after)
{
    size_t size = (before->deletes.count + before->creates.count + after->deletes.count +
                   after->creates.count + 1) *
                  sizeof(void *);
    cdns_name_change step = {.deletes = cdns_arena_alloc(arena, size),
                             .creates = cdns_arena_alloc(arena, size)};
    if (arena->failed)
        return NULL;
    const clouddns_record **end = step.deletes;
    add_missing(arena, &after->deletes, &before->deletes, &end);
    add_missing(arena, &before->creates, &after->creates, &end);
    end = step.creates;
    add_missing(arena, &after->creates, &before->creates, &end);
    add_missing(arena, &before->deletes, &after->deletes, &end);
    return cdns_arena_copy(arena, &step, sizeof step);
}

bool cdns_cut_into_steps(cdns_run *run, const cdns_name_writes *all, cdns_collect_writes *collect,
                         cdns_name_change *name_change)
{
    const cdns_capabilities *limits = cdns_zone_capabilities(all->state->zone);
    cdns_arena *arena = &run->plan->arena;
    size_t count = count_steps(all->changes);
    cdns_name_change **steps = cdns_arena_alloc(arena, (count + 1) * sizeof *steps);
    bool fits = steps && count > 1 && limits->atomic;
    cdns_name_writes before = {all->state};
    for (size_t i = 0; fits && i < count; i++) {
        cdns_name_writes after = {all->state, first_changes(&run->scratch, all->changes, i + 1),
                                  all->wanted_names};
        fits = !collect(&after) && (steps[i] = step_between(arena, &before, &after)) &&
               cdns_name_changes_fitting(&steps[i], 1, limits) == 1;
        cdns_name_writes_free(&before);
        before = after;
    }
    cdns_name_writes_free(&before);
    name_change->steps = fits ? steps : NULL;
    return fits;
}
