/* Private to this folder. Cuts one call's changes to one zone into batches, and splits a rejected
 * batch until the bad names are found. */
#ifndef CDNS_SYNC_SPLITTER_H
#define CDNS_SYNC_SPLITTER_H

#include "plan/batching.h"

typedef struct {
    cdns_name_change **name_changes;
    size_t count;
} cdns_span;

/* Set the first four members, and zero the rest. */
typedef struct {
    cdns_arena *arena; /* its `failed` stands for every allocation */
    const cdns_capabilities *limits;
    bool keeps_order; /* some change needs an earlier one, as an alias needs its target */
    size_t most; /* changes in the next batch, which doubles with each success; 0 for no limit */

    cdns_list parts; /* of cdns_span; the last goes first */
    bool splitting;  /* some batch was rejected */
    int spent;       /* of the budget for rejections that are alike */
    uint64_t last_cause;
    unsigned rejected_singles; /* in a row */
    bool has_rejected_single;
    enum {
        CDNS_SPLIT_IN_ORDER,
        CDNS_SPLIT_PROBE,  /* one change from the largest part */
        CDNS_SPLIT_LARGEST /* after a probe that went through */
    } next;
} cdns_splitter;

/* The span goes before all that were added earlier. */
void cdns_splitter_add(cdns_splitter *splitter, cdns_span span);

/* Returns the next batch. It is empty at the end. */
cdns_span cdns_splitter_next(cdns_splitter *splitter);

void cdns_splitter_note_success(cdns_splitter *splitter, size_t count);

/* Queues the parts of a rejected batch. Returns false once the budget is used up. */
bool cdns_splitter_note_rejection(cdns_splitter *splitter, cdns_span span, const bool *blamed,
                                  const char *cause);

/* Moves all changes that remain to `out`, in order. */
void cdns_splitter_take_all(cdns_splitter *splitter, cdns_list *out);

/* Allows a few more rejections, for changes of another kind. */
void cdns_splitter_extend_budget(cdns_splitter *splitter);
void cdns_splitter_free(cdns_splitter *splitter);

#endif
