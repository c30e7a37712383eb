#include "sync/stepwise.h"

#include "base/text.h"
#include "sync/name_steps.h"
#include "sync/read_back.h"

enum {
    MAX_LOST_RESPONSES = 3,
    /* A listing may lag behind a write. */
    MAX_EXTRA_READS = 2,
    FIRST_PAUSE_MS = 200
};

typedef struct {
    cdns_name_steps plan;
    cdns_name_result *result;
} name_job;

/* Names that go through the rounds together, so that one listing serves them all. */
typedef struct {
    clouddns_provider *provider;
    clouddns_context *context;
    const cdns_config *config;
    cdns_arena *arena;
    name_job *jobs;
    size_t count;
    cdns_read_back found;
    bool found_is_current;
    unsigned lost_responses;
} group;

/* The first failure of a name counts. `cause` must last as long as the results. */
static void fail(name_job *job, clouddns_status status, const char *cause)
{
    if (!job->result->status) {
        job->result->status = status;
        job->result->cause = cause ? cause : cdns_out_of_memory;
    }
}

static bool is_refusal(clouddns_status status)
{
    return status == CLOUDDNS_ERR_REJECTED || status == CLOUDDNS_ERR_DENIED;
}

static const char *describe(const group *self, const cdns_write_step *step, const char *what)
{
    const clouddns_record *set = cdns_step_set(step);
    const char *action = !step->after ? "delete" : step->before ? "update" : "create";
    return cdns_arena_printf(self->arena, "the %s of %s%s %s %s", action,
                             step->is_marker ? "the marker " : "", set->name,
                             clouddns_record_type(set), what);
}

static const clouddns_record *planned_marker(const name_job *job)
{
    return job->plan.new_marker ? job->plan.new_marker : job->plan.old_marker;
}

static bool is_own_marker(const name_job *job, const cdns_write_step *step)
{
    return planned_marker(job) && cdns_equal(cdns_step_set(step)->name, planned_marker(job)->name);
}

/* After a failure, only the steps that undo something are left. */
static bool is_due(const name_job *job, const cdns_write_step *step, cdns_round round)
{
    return step->round == round && step->state == CDNS_STEP_PENDING &&
           (!job->result->status || round >= CDNS_ROUND_UNMARK);
}

/* Handles a marker that is not as we left it. An owner who gives way is not planned again at once,
 * because the other's marker protects nothing until its record exists. */
static void fail_for_marker(const group *self, name_job *job, const clouddns_record *found,
                            bool after_our_write)
{
    const char *owner = self->config->owner;
    const char *other = cdns_name_steps_other_claim(&job->plan, found, owner);
    bool is_in_progress = other && !cdns_read_back_sets(&self->found, job->plan.change->name);
    cdns_name_steps_take_back(&job->plan, found, owner);
    if (other && (after_our_write ? strcmp(other, owner) < 0 : is_in_progress)) {
        if (after_our_write)
            cdns_name_steps_withdraw(&job->plan, found);
        fail(job, CLOUDDNS_ERR_REJECTED,
             cdns_arena_printf(self->arena, "the owner %s has claimed the name at the same time",
                               other));
    }
    fail(job, CLOUDDNS_ERR_STALE, "its marker has changed since it was read");
}

static bool is_deleted_in(const name_job *job, cdns_round last, const clouddns_record *set)
{
    CDNS_EACH (const cdns_write_step, step, &job->plan.steps)
        if (step->before && step->round <= last && step->state == CDNS_STEP_PENDING &&
            cdns_equal(step->before->name, set->name) && cdns_record_same_key(step->before, set))
            return true;
    return false;
}

static bool fits_what_was_found(const group *self, const name_job *job, const cdns_write_step *step)
{
    if (step->before) {
        const clouddns_record *found = cdns_read_back_find(&self->found, step->before);
        if (!cdns_same_targets(found, step->before))
            return false;
    }
    const clouddns_record *set =
        step->after ? cdns_read_back_sets(&self->found, step->after->name) : NULL;
    for (; set; set = set->next)
        if (cdns_cannot_coexist(set, step->after) && !is_deleted_in(job, step->round, set))
            return false;
    return true;
}

static bool check_marker(const group *self, name_job *job)
{
    const clouddns_record *marker = planned_marker(job);
    const clouddns_record *found = marker ? cdns_read_back_find(&self->found, marker) : NULL;
    if (cdns_same_targets(found, job->plan.stored_marker))
        return true;
    fail_for_marker(self, job, found, false);
    return false;
}

/* Whether the marker, and every set that is still to be written, are as the plan expects. */
static bool check_before(const group *self, name_job *job, cdns_round round)
{
    if (!check_marker(self, job))
        return false;
    CDNS_EACH (const cdns_write_step, step, &job->plan.steps) {
        bool matters = job->result->status ? step->round == round : step->round >= round;
        if (matters && step->state == CDNS_STEP_PENDING && !fits_what_was_found(self, job, step)) {
            fail(job, CLOUDDNS_ERR_STALE, describe(self, step, "was planned on an older state"));
            return false;
        }
    }
    return true;
}

/* The set to delete goes as it was just read: the provider may keep another TTL than we wrote. */
static clouddns_status send_step(group *self, name_job *job, cdns_write_step *step,
                                 clouddns_error **err)
{
    clouddns_batch batch = {.zone = self->found.zone};
    if (step->before)
        cdns_list_push(&batch.deletes.list, cdns_read_back_find(&self->found, step->before));
    if (step->after)
        cdns_list_push(&batch.creates.list, step->after);
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_batch_send(self->provider, self->context, &batch, &cause);
    step->status = status == CLOUDDNS_ERR_PROTOCOL ? CLOUDDNS_ERR_UNKNOWN : status;
    step->cause = status ? cdns_arena_strdup(self->arena, clouddns_error_message(cause)) : NULL;
    step->state = CDNS_STEP_SENT;
    job->result->sent |= batch.sent;
    if (batch.token)
        job->result->token = cdns_arena_strdup(self->arena, batch.token);
    cdns_batch_clear(&batch);
    self->found_is_current = false;
    bool lost = step->status == CLOUDDNS_ERR_UNKNOWN;
    self->lost_responses = lost ? self->lost_responses + 1 : 0;
    bool goes_on = !status || status == CLOUDDNS_ERR_STALE || is_refusal(status) ||
                   (lost && self->lost_responses < MAX_LOST_RESPONSES);
    return cdns_error_pass(err, goes_on ? CLOUDDNS_OK : step->status, cause);
}

/* The last step of a round that writes the same set decides what must be found. */
static bool took_effect(const group *self, const name_job *job, const cdns_write_step *step)
{
    const clouddns_record *set = cdns_step_set(step);
    const clouddns_record *found = cdns_read_back_find(&self->found, set);
    CDNS_EACH (const cdns_write_step, later, &job->plan.steps)
        if (!step->after && later->after && later->round == step->round &&
            later->state == CDNS_STEP_SENT && cdns_equal(later->after->name, set->name) &&
            cdns_record_same_key(later->after, set) && cdns_same_targets(found, later->after))
            return true;
    return cdns_same_targets(found, step->after);
}

static bool has_only_targets_of(const clouddns_record *found, const clouddns_record *wanted)
{
    for (size_t i = 0; found && i < found->count; i++)
        if (!cdns_record_has_target(wanted, clouddns_record_target(found, i)))
            return false;
    return found != NULL;
}

/* The targets are right. A provider that lists no TTL keeps none, and that is no failure. */
static void check_details(const group *self, name_job *job, const cdns_write_step *step,
                          const clouddns_record *found)
{
    if (!found || step->is_marker || cdns_name_is_reserved(found->name))
        return;
    /* The plan's own copy gets the TTL that the provider chose, for the report and the cache. */
    if (!step->after->ttl)
        ((clouddns_record *)step->after)->ttl = found->ttl;
    cdns_record_parts parts = cdns_record_parts_of(step->after);
    parts.ttl = found->ttl ? parts.ttl : 0;
    const clouddns_record *expected = cdns_record_make(self->arena, &parts);
    if (!expected || cdns_record_same(found, expected))
        return;
    cdns_buf text = {0};
    cdns_buf_add(&text, "took effect only in part; the provider now has ");
    cdns_record_describe(found, &text);
    fail(job, CLOUDDNS_ERR_REJECTED, describe(self, step, cdns_buf_text(&text)));
    cdns_buf_free(&text);
}

static void note_failure(const group *self, name_job *job, cdns_write_step *step,
                         const clouddns_record *found)
{
    bool unchanged = cdns_same_targets(found, step->before);
    bool refused = step->status && step->status != CLOUDDNS_ERR_UNKNOWN;
    bool in_part = !unchanged && !self->provider->capabilities.exact_deletes &&
                   (step->before || has_only_targets_of(found, step->after));
    step->state = refused && !in_part ? CDNS_STEP_FAILED : CDNS_STEP_UNSURE;
    /* Some providers replace a set by a delete and a create, and can stop in between. */
    if (step->before && step->after && !found && step->round != CDNS_ROUND_RESTORE &&
        (!step->status || is_refusal(step->status))) {
        cdns_name_steps_put_back(&job->plan, step->before);
        fail(job, CLOUDDNS_ERR_REJECTED,
             step->status ? step->cause : describe(self, step, "only deleted the old set"));
    }
    if (is_own_marker(job, step) && found && !unchanged)
        fail_for_marker(self, job, found, !refused);
    else if (refused && !unchanged && !in_part)
        fail(job, CLOUDDNS_ERR_STALE, describe(self, step, "met another writer's record"));
    else if (step->status)
        fail(job, step->status, step->cause);
    else
        fail(job, CLOUDDNS_ERR_REJECTED,
             describe(self, step,
                      unchanged ? "was accepted, but did not take effect"
                                : "was accepted, but the provider now has other values"));
}

static void judge_steps(const group *self, name_job *job, cdns_round round, bool was_read)
{
    bool wrote = false;
    CDNS_EACH (cdns_write_step, step, &job->plan.steps) {
        if (step->state != CDNS_STEP_SENT)
            continue;
        wrote = true;
        const clouddns_record *found = cdns_read_back_find(&self->found, cdns_step_set(step));
        /* After STALE, an equal set is another writer's. */
        if (was_read && (step->status == CLOUDDNS_ERR_STALE || !took_effect(self, job, step))) {
            note_failure(self, job, step, found);
            continue;
        }
        step->state = CDNS_STEP_DONE;
        if (is_own_marker(job, step))
            job->plan.stored_marker = step->after;
        if (was_read && step->after)
            check_details(self, job, step, found);
    }
    if (wrote && round == CDNS_ROUND_WRITE)
        (void)check_marker(self, job);
    CDNS_EACH (cdns_write_step, step, &job->plan.steps) {
        if (step->round == round && step->state == CDNS_STEP_PENDING)
            fail(job, CLOUDDNS_ERR_UNKNOWN, describe(self, step, "was not sent"));
        /* A set may be restored only under a marker that covers it. */
        if (step->round == CDNS_ROUND_UNMARK && round == CDNS_ROUND_UNMARK &&
            step->state != CDNS_STEP_DONE && step->state != CDNS_STEP_FAILED &&
            !job->plan.can_replace)
            cdns_list_truncate(&job->plan.steps, 0);
    }
}

static clouddns_status read_names(group *self, clouddns_error **err)
{
    CDNS_TRY(cdns_read_back_run(&self->found, self->context, err));
    self->found_is_current = true;
    return CLOUDDNS_OK;
}

static bool needs_read_back(const group *self, cdns_round round)
{
    for (size_t i = 0; i < self->count; i++)
        CDNS_EACH (const cdns_write_step, step, &self->jobs[i].plan.steps)
            if (step->state == CDNS_STEP_SENT &&
                (step->status || round == CDNS_ROUND_MARK || round == CDNS_ROUND_WRITE ||
                 !self->provider->capabilities.exact_deletes))
                return true;
    return false;
}

static bool listing_may_lag(const group *self)
{
    for (size_t i = 0; i < self->count; i++)
        CDNS_EACH (const cdns_write_step, step, &self->jobs[i].plan.steps)
            if (step->state == CDNS_STEP_SENT && !step->status &&
                !took_effect(self, &self->jobs[i], step) &&
                cdns_same_targets(cdns_read_back_find(&self->found, cdns_step_set(step)),
                                  step->before))
                return true;
    return false;
}

static clouddns_status read_back(group *self, clouddns_error **err)
{
    CDNS_TRY(read_names(self, err));
    for (unsigned extra = 0; extra < MAX_EXTRA_READS && listing_may_lag(self); extra++) {
        CDNS_TRY(cdns_sleep(self->context, (uint64_t)FIRST_PAUSE_MS << (2 * extra), err));
        CDNS_TRY(read_names(self, err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status send_steps(group *self, name_job *job, cdns_round round,
                                  clouddns_error **err)
{
    CDNS_TRY(clouddns_context_check(self->context, err));
    /* Like a batch that has been sent, a group that has begun is finished after a graceful stop. */
    self->context->shielded = true;
    bool made_room = false;
    CDNS_EACH (cdns_write_step, step, &job->plan.steps) {
        if (!is_due(job, step, round))
            continue;
        if (step->is_marker && cdns_same_targets(step->before, step->after)) {
            step->state = CDNS_STEP_DONE;
            continue;
        }
        /* Some providers would store a CNAME beside a record that they failed to delete. */
        if (step->after && made_room && !self->provider->capabilities.exact_deletes) {
            CDNS_TRY(read_back(self, err));
            if (!fits_what_was_found(self, job, step))
                break;
        }
        CDNS_TRY(send_step(self, job, step, err));
        if (step->status)
            break;
        made_room = !step->after;
    }
    return CLOUDDNS_OK;
}

static bool has_due_step(const name_job *job, cdns_round round)
{
    CDNS_EACH (const cdns_write_step, step, &job->plan.steps)
        if (is_due(job, step, round))
            return true;
    return false;
}

static clouddns_status run_round(group *self, cdns_round round, clouddns_error **err)
{
    bool any = false;
    for (name_job *job = self->jobs; job < self->jobs + self->count; job++) {
        clouddns_status status = job->result->status;
        cdns_name_steps_prepare(&job->plan, round, status != CLOUDDNS_OK, is_refusal(status));
        any |= has_due_step(job, round);
    }
    if (self->arena->failed)
        return cdns_no_memory(err);
    if (!any)
        return CLOUDDNS_OK;
    if (!self->found_is_current)
        CDNS_TRY(read_names(self, err));
    for (name_job *job = self->jobs; job < self->jobs + self->count; job++)
        if (has_due_step(job, round) && check_before(self, job, round))
            CDNS_TRY(send_steps(self, job, round, err));
    bool reads = needs_read_back(self, round);
    if (reads)
        CDNS_TRY(read_back(self, err));
    for (name_job *job = self->jobs; job < self->jobs + self->count; job++)
        judge_steps(self, job, round, reads);
    return self->arena->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static bool watch_names(group *self, const clouddns_record *const *sets)
{
    bool watched = true;
    for (; watched && *sets; sets++)
        watched = cdns_read_back_watch(&self->found, (*sets)->name);
    return watched;
}

static bool is_finished(const name_job *job)
{
    CDNS_EACH (const cdns_write_step, step, &job->plan.steps)
        if (step->state != CDNS_STEP_DONE)
            return false;
    return cdns_same_targets(job->plan.stored_marker, job->plan.new_marker);
}

static clouddns_status run_group(group *self, clouddns_error **err)
{
    bool watched = true;
    for (name_job *job = self->jobs; job < self->jobs + self->count; job++) {
        const cdns_name_change *change = job->plan.change;
        const char *refusal = cdns_name_steps_plan(&job->plan, self->config);
        if (refusal)
            fail(job, CLOUDDNS_ERR_REJECTED, refusal);
        watched =
            watched && watch_names(self, change->deletes) && watch_names(self, change->creates);
    }
    clouddns_status status = watched ? CLOUDDNS_OK : cdns_no_memory(err);
    for (cdns_round round = 0; !status && round < CDNS_ROUND_COUNT; round++)
        status = run_round(self, round, err);
    /* For a batch these would be about its names. Here they mean that the zone is out of order. */
    if (status == CLOUDDNS_ERR_PROTOCOL || status == CLOUDDNS_ERR_UNKNOWN ||
        status == CLOUDDNS_ERR_STALE || is_refusal(status))
        status = CLOUDDNS_ERR_RETRY;
    for (name_job *job = self->jobs; status && job < self->jobs + self->count; job++) {
        if (is_finished(job) && status != CLOUDDNS_ERR_NO_MEMORY)
            continue;
        /* Whatever stopped us, a name that is half written must be read again. */
        fail(job,
             job->result->sent && !cdns_status_is_fatal(status) ? CLOUDDNS_ERR_UNKNOWN : status,
             cdns_arena_strdup(self->arena, clouddns_error_message(*err)));
    }
    return status;
}

clouddns_status cdns_send_stepwise(clouddns_provider *provider, const clouddns_context *context,
                                   const cdns_config *config, const cdns_list *name_changes,
                                   clouddns_batch *batch, cdns_name_result **results,
                                   clouddns_error **err)
{
    cdns_arena *arena = &batch->arena;
    size_t count = name_changes->count;
    name_job *jobs = cdns_arena_alloc(arena, count * sizeof *jobs);
    *results =
        jobs && !name_changes->failed ? cdns_arena_alloc(arena, count * sizeof **results) : NULL;
    if (!*results)
        return cdns_no_memory(err);
    for (size_t i = 0; i < count; i++)
        jobs[i] = (name_job){{name_changes->items[i], arena, provider->dns.replace != NULL},
                             &(*results)[i]};
    /* Where one name can be read, it is read just before each of its writes. */
    size_t together = provider->capabilities.read_name ? 1 : count;
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_OK;
    for (size_t first = 0, lost = 0; first < count; first += together) {
        clouddns_context child;
        cdns_context_child(&child, context);
        group each = {provider,
                      &child,
                      config,
                      arena,
                      jobs + first,
                      together,
                      {provider, batch->zone},
                      .lost_responses = (unsigned)lost};
        if (status)
            fail(&jobs[first], status, cdns_arena_strdup(arena, clouddns_error_message(cause)));
        else
            status = run_group(&each, &cause);
        lost = each.lost_responses;
        cdns_read_back_clear(&each.found);
    }
    for (size_t i = 0; i < count; i++) {
        batch->sent |= jobs[i].result->sent;
        cdns_list_free(&jobs[i].plan.steps);
    }
    return cdns_error_pass(err, status, cause);
}
