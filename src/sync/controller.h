/* The controller's state, for its own files. */
#ifndef CDNS_SYNC_CONTROLLER_H
#define CDNS_SYNC_CONTROLLER_H

#include <clouddns/controller.h>

#include "base/list.h"
#include "base/table.h"
#include "base/turn.h"
#include "model/problem.h"

enum {
    CDNS_ACTIONS = CLOUDDNS_ACTION_RELEASE + 1,
    CDNS_OUTCOMES = CLOUDDNS_OUTCOME_FAILED + 1,
    CDNS_COUNTED_CODES = 48,
    CDNS_CODE_SIZE = 48,
};

/* Plain data, so that a reader takes a copy under the lock. */
typedef struct {
    bool ready;
    bool has_errors;
    uint64_t cycles;
    uint64_t failures;
    uint64_t last_success;
    uint64_t last_cycle_ms;
    uint64_t all_cycles_ms;
    uint64_t changes[CDNS_ACTIONS];
    uint64_t names[CDNS_OUTCOMES];
    struct cdns_code_count {
        char code[CDNS_CODE_SIZE]; /* "" ends the list; one that was seen stays, at zero */
        uint64_t count;
    } problems[CDNS_COUNTED_CODES];
} cdns_figures;

/* What has been told already: problems, and in a dry run changes. A zeroed one is empty. */
typedef struct {
    cdns_arena arena;
    cdns_table table;
    cdns_list order;
} cdns_journal;

/* How all names stand. A zeroed one is empty. */
typedef struct {
    cdns_problems problems;
    uint64_t names[CDNS_OUTCOMES];
    cdns_arena arena;
    cdns_table unsettled; /* the names that were neither changed nor unchanged */
    size_t wanted_unsettled;
} cdns_standing;

struct clouddns_controller {
    uint64_t interval_ms;
    bool once;
    bool dry_run;
    bool timed_only;
    clouddns_controller_ops listener;
    void *self;
    cdns_turn turn;
    cdns_journal journal;
    pthread_mutex_t lock; /* of the figures */
    cdns_figures figures;
};

/* Tells how this cycle differs from the one before. `plan` may be NULL; `failure` is why the cycle
 * failed, or NULL. */
clouddns_status cdns_journal_update(clouddns_controller *controller,
                                    const clouddns_context *context, const clouddns_plan *plan,
                                    const char *failure, clouddns_error **err);
void cdns_journal_free(cdns_journal *journal);

/* Adds to a plan of the names in `planned` the problems of all others. */
clouddns_status cdns_standing_complete(const cdns_standing *standing, const cdns_table *planned,
                                       clouddns_plan *plan, clouddns_error **err);

/* Takes in a completed plan, or with NULL for `planned` a whole one. False if memory ran out. */
bool cdns_standing_update(cdns_standing *standing, const cdns_table *planned,
                          const clouddns_plan *plan);
void cdns_standing_clear(cdns_standing *standing);

/* `standing` is NULL unless the plan is about a few names. */
void cdns_figures_update(clouddns_controller *controller, const clouddns_plan *plan,
                         const cdns_standing *standing, bool failed, uint64_t milliseconds);
bool cdns_plan_has_problem(const clouddns_plan *plan, const char *code);

#endif
