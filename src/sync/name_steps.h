/* Private to this folder. For a provider without atomic batches: the order in which the sets of one
 * name are written, and what its marker must say in between. There is no I/O here. */
#ifndef CDNS_SYNC_NAME_STEPS_H
#define CDNS_SYNC_NAME_STEPS_H

#include "model/sync_config.h"
#include "plan/plan.h"

/* A round is read back before the next begins. */
typedef enum {
    CDNS_ROUND_CLEAR,   /* only without `replace`: no record may exist while its marker is gone */
    CDNS_ROUND_MARK,    /* markers that cover both the old and the new records */
    CDNS_ROUND_WRITE,   /* creates and updates, after the deletes that make room for them */
    CDNS_ROUND_DELETE,  /* the other deletes */
    CDNS_ROUND_UNMARK,  /* markers that cover only what exists now */
    CDNS_ROUND_RESTORE, /* after a failure: writes that undo earlier ones */
    CDNS_ROUND_COUNT
} cdns_round;

typedef enum {
    CDNS_STEP_PENDING,
    CDNS_STEP_SENT, /* and not yet read back */
    CDNS_STEP_DONE,
    CDNS_STEP_UNSURE, /* it may have taken effect in part, or may still take effect */
    CDNS_STEP_FAILED, /* it had no effect, or will never be sent */
} cdns_step_state;

/* One write. One of the two sets may be NULL. */
typedef struct {
    const clouddns_record *before;
    const clouddns_record *after;
    cdns_round round;
    bool is_marker;
    cdns_step_state state;
    clouddns_status status; /* what the provider said */
    const char *cause;
} cdns_write_step;

typedef struct {
    const cdns_name_change *change;
    cdns_arena *arena; /* it notes when memory runs out */
    bool can_replace;
    cdns_list steps; /* of cdns_write_step, in order within each round */
    /* Our own marker. Each of the three may be NULL. */
    const clouddns_record *old_marker;
    const clouddns_record *new_marker;
    const clouddns_record *stored_marker; /* what the provider holds by now */
    bool has_lost_marker;
} cdns_name_steps;

/* Set the first three members, and zero the rest. Returns NULL, or why no order is safe. */
const char *cdns_name_steps_plan(cdns_name_steps *self, const cdns_config *config);

/* Adds the steps of a round that depend on how the earlier rounds went. With `failed`, the steps
 * that are pending are given up, and with `refused`, the provider has refused one for good. */
void cdns_name_steps_prepare(cdns_name_steps *self, cdns_round round, bool failed, bool refused);

/* The lowest other owner in `found` who has just claimed a set that we write, or NULL. */
const char *cdns_name_steps_other_claim(const cdns_name_steps *self, const clouddns_record *found,
                                        const char *owner);

/* Adds a step that creates again a set which the provider has lost. */
void cdns_name_steps_put_back(cdns_name_steps *self, const clouddns_record *set);

/* For when another writer has changed the marker to `found`. It gives up the steps that are left,
 * and deletes again the sets that we have just created and that the marker no longer gives us. */
void cdns_name_steps_take_back(cdns_name_steps *self, const clouddns_record *found,
                               const char *owner);

/* Adds a step that takes the values which we added out of the marker `found`. */
void cdns_name_steps_withdraw(cdns_name_steps *self, const clouddns_record *found);

static inline const clouddns_record *cdns_step_set(const cdns_write_step *step)
{
    return step->after ? step->after : step->before;
}

/* Whether both are NULL, or have the same targets. A provider may not keep a TTL. */
bool cdns_same_targets(const clouddns_record *a, const clouddns_record *b);

/* For two sets at one name. */
bool cdns_cannot_coexist(const clouddns_record *a, const clouddns_record *b);

#endif
