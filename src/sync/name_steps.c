#include "sync/name_steps.h"

#include "base/digest.h"
#include "base/text.h"
#include "model/records.h"
#include "ownership/registry.h"

bool cdns_same_targets(const clouddns_record *a, const clouddns_record *b)
{
    return a && b ? cdns_packed_equal(cdns_record_targets(a), cdns_record_targets(b)) : a == b;
}

/* For the planner an A set also competes with an AAAA set. A provider can hold both. */
bool cdns_cannot_coexist(const clouddns_record *a, const clouddns_record *b)
{
    return (a->type == b->type || a->type == CDNS_CNAME || b->type == CDNS_CNAME) &&
           (cdns_record_same_key(a, b) || cdns_sets_clash(a, b));
}

static void add_step(cdns_name_steps *self, cdns_write_step step)
{
    self->arena->failed |=
        !cdns_list_push(&self->steps, cdns_arena_copy(self->arena, &step, sizeof step));
}

static bool is_own_marker(const cdns_name_steps *self, const clouddns_record *set)
{
    return cdns_is_marker_name(set->name, self->change->zone->name);
}

/* Reads a value of our marker. False unless it is about a set at this name. */
static bool parse_entry(const cdns_name_steps *self, const char *text, cdns_marker *entry)
{
    return cdns_marker_parse(text, entry, self->arena) == CDNS_MARKER_VALID &&
           cdns_equal(entry->name, self->change->name);
}

static bool covers(const cdns_marker *entry, const clouddns_record *set)
{
    return set && set->type == entry->type && cdns_equal(set->name, entry->name) &&
           cdns_equal(cdns_record_set_id(set), entry->set_id);
}

/* Whether a marker has an entry for a set. */
static bool find_entry(const cdns_name_steps *self, const clouddns_record *marker,
                       const clouddns_record *set, cdns_marker *entry)
{
    for (size_t i = 0; marker && i < marker->count; i++)
        if (parse_entry(self, clouddns_record_target(marker, i), entry) && covers(entry, set))
            return true;
    return false;
}

/* The entry in `marker` that replaces `entry`, or that `entry` replaces. A shared set has one entry
 * for each contributor. */
static bool find_counterpart(const cdns_name_steps *self, const clouddns_record *marker,
                             const cdns_marker *entry, cdns_marker *found)
{
    for (size_t i = 0; marker && i < marker->count; i++)
        if (parse_entry(self, clouddns_record_target(marker, i), found) &&
            found->type == entry->type && cdns_equal(found->set_id, entry->set_id) &&
            (!found->values || !entry->values ||
             (cdns_equal(found->owner, entry->owner) && cdns_equal(found->source, entry->source) &&
              cdns_equal(found->cluster, entry->cluster))))
            return true;
    return false;
}

/* How far the set that an entry covers has come. For a NULL entry, all sets together. */
typedef struct {
    bool all_done;
    bool all_failed;
    const clouddns_record *old_set; /* if it may still exist */
} progress;

static progress progress_of(const cdns_name_steps *self, const cdns_marker *entry)
{
    progress found = {true, true};
    bool any = false;
    CDNS_EACH (const cdns_write_step, step, &self->steps) {
        if (step->is_marker || step->round == CDNS_ROUND_RESTORE ||
            (entry && !covers(entry, cdns_step_set(step))))
            continue;
        any = true;
        found.all_done &= step->state == CDNS_STEP_DONE;
        found.all_failed &= step->state == CDNS_STEP_FAILED;
        if (step->before && step->state != CDNS_STEP_DONE)
            found.old_set = step->before;
    }
    found.all_failed &= any;
    return found;
}

static bool matches_whole_set(const cdns_marker *entry, const clouddns_record *set)
{
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_sum(set, sum);
    return cdns_equal(entry->sum, sum) || cdns_equal(entry->next, sum);
}

/* A contributor's new digests, and those of the values in `old_set` that it is about to remove. */
static const char *interim_values(const cdns_name_steps *self, const char *values,
                                  const cdns_marker *old, const clouddns_record *old_set)
{
    bool owned_all = !old->values && matches_whole_set(old, old_set);
    CDNS_EACH_PACKED (target, cdns_record_targets(old_set)) {
        if (cdns_values_have(values, target) ||
            !(owned_all || cdns_values_have(old->values, target)))
            continue;
        char digest[CDNS_SUM_LENGTH + 1];
        cdns_digest(target, strlen(target), CDNS_SUM_LENGTH, digest);
        const char *longer = cdns_arena_printf(self->arena, "%s,%s", values, digest);
        values = longer ? longer : values;
    }
    return values;
}

/* Adds a new entry that also matches the set which it replaces. A set that was edited by hand keeps
 * its old sum, so that it does not become ours to delete. */
static void add_interim_entry(const cdns_name_steps *self, cdns_marker entry,
                              const clouddns_record *old_set, cdns_buf *out)
{
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker old;
    bool has_old = find_counterpart(self, self->old_marker, &entry, &old);
    if (!entry.values) {
        cdns_marker_sum(old_set, sum);
        bool edited = has_old && !old.values && !matches_whole_set(&old, old_set);
        const char *old_sum = edited ? old.sum : sum;
        entry.next = cdns_equal(old_sum, entry.sum) ? NULL : entry.sum;
        entry.sum = old_sum;
    } else if (has_old) {
        entry.values = interim_values(self, entry.values, &old, old_set);
    }
    cdns_marker_format(&entry, out);
    cdns_buf_add_char(out, '\0');
}

static void add_new_values(const cdns_name_steps *self, cdns_buf *out)
{
    for (size_t i = 0; self->new_marker && i < self->new_marker->count; i++) {
        const char *text = clouddns_record_target(self->new_marker, i);
        cdns_marker entry;
        bool is_entry = parse_entry(self, text, &entry);
        progress set = progress_of(self, is_entry ? &entry : NULL);
        if (cdns_record_has_target(self->old_marker, text) ||
            (!set.all_failed && !(is_entry && set.old_set)))
            cdns_packed_add(out, text);
        else if (!set.all_failed)
            add_interim_entry(self, entry, set.old_set, out);
    }
}

static void add_old_values(const cdns_name_steps *self, cdns_buf *out)
{
    for (size_t i = 0; self->old_marker && i < self->old_marker->count; i++) {
        const char *text = clouddns_record_target(self->old_marker, i);
        cdns_marker entry;
        cdns_marker successor;
        bool is_entry = parse_entry(self, text, &entry);
        progress set = progress_of(self, is_entry ? &entry : NULL);
        bool stays =
            is_entry ? set.old_set && !find_counterpart(self, self->new_marker, &entry, &successor)
                     : !set.all_done;
        if (stays || set.all_failed)
            cdns_packed_add(out, text);
    }
}

/* Frees `targets`. The result is one of the two planned markers if it has the same values. */
static const clouddns_record *make_marker(const cdns_name_steps *self, cdns_buf *targets)
{
    const clouddns_record *like = self->new_marker ? self->new_marker : self->old_marker;
    cdns_record_parts parts = {like->name, CDNS_TXT, CDNS_MARKER_TTL, cdns_packed_sort(targets)};
    self->arena->failed |= targets->failed;
    const clouddns_record *marker =
        parts.targets.count ? cdns_record_make(self->arena, &parts) : NULL;
    cdns_buf_free(targets);
    if (cdns_same_targets(marker, self->new_marker))
        return self->new_marker;
    return cdns_same_targets(marker, self->old_marker) ? self->old_marker : marker;
}

static bool has_record_step(const cdns_name_steps *self, bool creates, cdns_step_state state)
{
    CDNS_EACH (const cdns_write_step, step, &self->steps)
        if (!step->is_marker && step->state == state && (!creates || step->after))
            return true;
    return false;
}

/* Whether the marker may be absent for a moment. */
static bool may_drop_marker(const cdns_name_steps *self)
{
    return !has_record_step(self, true, CDNS_STEP_DONE) &&
           !has_record_step(self, true, CDNS_STEP_UNSURE);
}

/* Adds a step to the marker that fits the state of the other steps, unless it is stored already. */
static void add_marker_step(cdns_name_steps *self, cdns_round round)
{
    if (!self->old_marker && !self->new_marker)
        return;
    cdns_buf targets = {0};
    add_new_values(self, &targets);
    add_old_values(self, &targets);
    const clouddns_record *marker = make_marker(self, &targets);
    if (!cdns_same_targets(marker, self->stored_marker))
        add_step(self, (cdns_write_step){self->stored_marker, marker, round, true});
}

static bool clashes_with_any(const clouddns_record *set, const cdns_list *others)
{
    CDNS_EACH (const clouddns_record, other, others)
        if (cdns_equal(set->name, other->name) && !cdns_record_same_key(set, other) &&
            cdns_cannot_coexist(set, other))
            return true;
    return false;
}

/* Another tool's marker that stands in the way of a CNAME is written like a record. */
static bool is_other_marker(const cdns_config *config, const clouddns_record *set,
                            const cdns_list *others)
{
    return set && cdns_registry_of_marker(config, set) != CDNS_REGISTRY_NONE &&
           !clashes_with_any(set, others);
}

static void add_steps(cdns_name_steps *self, const cdns_config *config, const cdns_list *deletes,
                      const cdns_list *creates)
{
    CDNS_EACH (const clouddns_record, set, deletes) {
        if (cdns_records_find(creates, set))
            continue;
        bool is_marker = is_other_marker(config, set, creates);
        cdns_round round = clashes_with_any(set, creates) ? CDNS_ROUND_WRITE : CDNS_ROUND_DELETE;
        add_step(self,
                 (cdns_write_step){set, NULL, is_marker ? CDNS_ROUND_UNMARK : round, is_marker});
    }
    CDNS_EACH (const clouddns_record, set, creates) {
        cdns_write_step step = {cdns_records_find(deletes, set), set, CDNS_ROUND_WRITE};
        if (is_other_marker(config, set, deletes))
            step.round = CDNS_ROUND_MARK;
        else if (is_other_marker(config, step.before, creates))
            step.round = CDNS_ROUND_UNMARK;
        step.is_marker = step.round != CDNS_ROUND_WRITE;
        add_step(self, step);
    }
}

static bool rewrites_other_marker(const cdns_name_steps *self)
{
    CDNS_EACH (const cdns_write_step, step, &self->steps)
        if (step->round == CDNS_ROUND_MARK && step->before &&
            !cdns_same_targets(step->before, step->after))
            return true;
    return false;
}

static cdns_packed without_revisions(const cdns_name_steps *self, const clouddns_record *marker,
                                     cdns_buf *out)
{
    for (size_t i = 0; marker && i < marker->count; i++) {
        const char *text = clouddns_record_target(marker, i);
        cdns_marker entry;
        bool is_entry = parse_entry(self, text, &entry);
        entry.rev = 0;
        if (is_entry)
            cdns_marker_format(&entry, out);
        cdns_packed_add(out, is_entry ? "" : text);
    }
    self->arena->failed |= out->failed;
    return cdns_packed_sort(out);
}

/* As after a crash between two creates: the marker covers both sets already. */
static bool only_revisions_change(const cdns_name_steps *self)
{
    cdns_buf old = {0};
    cdns_buf new = {0};
    bool same = cdns_packed_equal(without_revisions(self, self->old_marker, &old),
                                  without_revisions(self, self->new_marker, &new));
    cdns_buf_free(&old);
    cdns_buf_free(&new);
    return same;
}

static bool updates_shared_set(const cdns_name_steps *self)
{
    cdns_marker entry;
    CDNS_EACH (const cdns_write_step, step, &self->steps)
        if (step->before && step->after &&
            ((find_entry(self, self->old_marker, step->before, &entry) && entry.values) ||
             (find_entry(self, self->new_marker, step->after, &entry) && entry.values)))
            return true;
    return false;
}

/* Without `replace`, an update is a delete and a create. That goes for a marker too, so its records
 * are deleted first: a crash must not leave them without one. */
static const char *split_updates(cdns_name_steps *self)
{
    if (updates_shared_set(self))
        return "the provider cannot replace a record set, so a shared set cannot be changed: a "
               "crash would lose the values of others";
    bool rewrites_other = rewrites_other_marker(self);
    if (only_revisions_change(self))
        self->new_marker = self->old_marker;
    bool rewrites = rewrites_other || (self->old_marker && self->old_marker != self->new_marker);
    for (const clouddns_record *const *set = self->change->untouched; set && rewrites && *set;
         set++) {
        cdns_marker entry;
        if (rewrites_other || (find_entry(self, self->old_marker, *set, &entry) &&
                               find_entry(self, self->new_marker, *set, &entry)))
            return "the provider cannot replace a record set, so the marker cannot be rewritten "
                   "while it covers another set at this name";
    }
    cdns_list joined = self->steps;
    self->steps = (cdns_list){0};
    CDNS_EACH (const cdns_write_step, step, &joined) {
        if (step->is_marker) {
            add_step(self, *step);
            continue;
        }
        if (step->before)
            add_step(self, (cdns_write_step){step->before, NULL,
                                             rewrites ? CDNS_ROUND_CLEAR : step->round});
        if (step->after)
            add_step(self, (cdns_write_step){NULL, step->after, step->round});
    }
    cdns_list_free(&joined);
    return NULL;
}

const char *cdns_name_steps_plan(cdns_name_steps *self, const cdns_config *config)
{
    cdns_list deletes = {0};
    cdns_list creates = {0};
    for (const clouddns_record *const *set = self->change->deletes; *set; set++)
        if (is_own_marker(self, *set))
            self->old_marker = self->stored_marker = *set;
        else
            cdns_list_push(&deletes, *set);
    for (const clouddns_record *const *set = self->change->creates; *set; set++)
        if (is_own_marker(self, *set))
            self->new_marker = *set;
        else
            cdns_list_push(&creates, *set);
    add_steps(self, config, &deletes, &creates);
    self->arena->failed |= deletes.failed || creates.failed;
    cdns_list_free(&deletes);
    cdns_list_free(&creates);
    return self->can_replace ? NULL : split_updates(self);
}

/* A set that only made room is put back. Its delete then counts as failed, so that the marker goes
 * on covering it. */
static void add_restore_steps(cdns_name_steps *self)
{
    if (!self->can_replace && !may_drop_marker(self))
        return;
    cdns_list written = {0};
    CDNS_EACH (const cdns_write_step, step, &self->steps)
        if (step->after && step->state != CDNS_STEP_FAILED)
            cdns_list_push(&written, step->after);
    CDNS_EACH (cdns_write_step, step, &self->steps) {
        if (step->is_marker || step->after || step->state != CDNS_STEP_DONE ||
            step->round > CDNS_ROUND_WRITE || clashes_with_any(step->before, &written))
            continue;
        step->state = CDNS_STEP_FAILED;
        add_step(self, (cdns_write_step){NULL, step->before, CDNS_ROUND_RESTORE});
    }
    self->arena->failed |= written.failed;
    cdns_list_free(&written);
}

/* A marker must not go on claiming a set that we could not write: it may be someone else's. */
static void add_undo_steps(cdns_name_steps *self, bool refused)
{
    bool marked = false;
    CDNS_EACH (cdns_write_step, step, &self->steps) {
        if (step->state == CDNS_STEP_PENDING && step->round != CDNS_ROUND_RESTORE)
            step->state = CDNS_STEP_FAILED;
        if (step->round == CDNS_ROUND_MARK && step->state == CDNS_STEP_UNSURE)
            return;
        marked |= step->round == CDNS_ROUND_MARK && step->state == CDNS_STEP_DONE;
    }
    if (refused)
        add_restore_steps(self);
    if (!marked || !(self->can_replace || may_drop_marker(self)))
        return;
    bool nothing_written = progress_of(self, NULL).all_failed;
    CDNS_EACH (const cdns_write_step, step, &self->steps)
        if (nothing_written && step->round == CDNS_ROUND_MARK && step->state == CDNS_STEP_DONE &&
            !is_own_marker(self, cdns_step_set(step)))
            add_step(self, (cdns_write_step){step->after, step->before, CDNS_ROUND_UNMARK, true});
    add_marker_step(self, CDNS_ROUND_UNMARK);
}

void cdns_name_steps_prepare(cdns_name_steps *self, cdns_round round, bool failed, bool refused)
{
    if (failed && round == CDNS_ROUND_UNMARK && !self->has_lost_marker)
        add_undo_steps(self, refused);
    else if (!failed && (round == CDNS_ROUND_MARK || round == CDNS_ROUND_UNMARK))
        add_marker_step(self, round);
}

const char *cdns_name_steps_other_claim(const cdns_name_steps *self, const clouddns_record *found,
                                        const char *owner)
{
    const char *lowest = NULL;
    for (size_t i = 0; found && i < found->count; i++) {
        const char *text = clouddns_record_target(found, i);
        cdns_marker entry;
        if (cdns_record_has_target(self->old_marker, text) || !parse_entry(self, text, &entry) ||
            cdns_equal(entry.owner, owner) || (lowest && strcmp(lowest, entry.owner) < 0))
            continue;
        CDNS_EACH (const cdns_write_step, step, &self->steps)
            if (!step->is_marker && step->after &&
                (covers(&entry, step->after) || entry.type == CDNS_CNAME ||
                 step->after->type == CDNS_CNAME))
                lowest = entry.owner;
    }
    return lowest;
}

void cdns_name_steps_withdraw(cdns_name_steps *self, const clouddns_record *found)
{
    cdns_buf targets = {0};
    for (size_t i = 0; i < found->count; i++) {
        const char *text = clouddns_record_target(found, i);
        if (cdns_record_has_target(self->old_marker, text) ||
            !cdns_record_has_target(self->new_marker, text))
            cdns_packed_add(&targets, text);
    }
    const clouddns_record *rest = make_marker(self, &targets);
    if (self->can_replace && !cdns_same_targets(rest, found))
        add_step(self, (cdns_write_step){found, rest, CDNS_ROUND_RESTORE, true});
}

void cdns_name_steps_put_back(cdns_name_steps *self, const clouddns_record *set)
{
    if (is_own_marker(self, set))
        self->stored_marker = NULL;
    add_step(self, (cdns_write_step){NULL, set, CDNS_ROUND_RESTORE, is_own_marker(self, set)});
}

void cdns_name_steps_take_back(cdns_name_steps *self, const clouddns_record *found,
                               const char *owner)
{
    self->stored_marker = found;
    self->has_lost_marker = true;
    CDNS_EACH (cdns_write_step, step, &self->steps)
        step->state = step->state == CDNS_STEP_PENDING ? CDNS_STEP_FAILED : step->state;
    CDNS_EACH (cdns_write_step, step, &self->steps) {
        if (step->is_marker || step->before || step->state != CDNS_STEP_DONE)
            continue;
        bool still_ours = false;
        for (size_t i = 0; found && i < found->count; i++) {
            cdns_marker entry;
            const char *text = clouddns_record_target(found, i);
            still_ours |= parse_entry(self, text, &entry)
                              ? covers(&entry, step->after) && cdns_equal(entry.owner, owner)
                              : cdns_record_has_target(self->new_marker, text);
        }
        if (!still_ours)
            add_step(self, (cdns_write_step){step->after, NULL, CDNS_ROUND_RESTORE});
    }
}
