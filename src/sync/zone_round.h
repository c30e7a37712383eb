/* Private to this folder. One call's writes to one zone in one round: it submits them batch by
 * batch, and gives each name change its result. */
#ifndef CDNS_SYNC_ZONE_ROUND_H
#define CDNS_SYNC_ZONE_ROUND_H

#include "sync/splitter.h"
#include "sync/write_queue.h"

typedef struct {
    const cdns_zone_state *zone;
    const char *token;
} cdns_awaited_write;

/* What all zones and rounds of one call share. Its arena's `failed` stands for every allocation. */
typedef struct {
    cdns_cycle *cycle;
    uint64_t began;
    uint64_t planning_ms;
    unsigned round;
    cdns_arena arena;
    cdns_table retried; /* names that this round could not settle */
    cdns_table delayed; /* names with a write that did not go through at once, in any round */
    cdns_table refused; /* names with a write that failed for good */
    bool was_cut_off;   /* another call's end lost an answer in this round */
    bool stopped;
    cdns_list awaited; /* writes to wait for */
    size_t done;
    size_t total;
} cdns_writer;

typedef struct {
    cdns_writer *writer;
    cdns_zone_state *zone;
    cdns_splitter splitter;
    cdns_submission *submission; /* NULL between batches */
    cdns_span submitted;
    cdns_list rejected; /* name changes that the zone's `rejected` has an entry for */
    cdns_list retries;  /* those that get another try in this round */
    bool has_retried;   /* some name was set aside for the next round */
    bool alias_waits;   /* an alias was set aside, so its target may not be removed yet */
    bool stopped_creates;
} cdns_zone_round;

/* The changes are sorted, and in one zone. */
void cdns_zone_round_begin(cdns_zone_round *round, cdns_writer *writer, cdns_span changes);

/* Submits the next batch, unless one is under way or none is left. */
clouddns_status cdns_zone_round_submit(cdns_zone_round *round, clouddns_error **err);

/* Does nothing until the answer has come. It fails if the answer must end the cycle. */
clouddns_status cdns_zone_round_take_answer(cdns_zone_round *round, clouddns_error **err);
bool cdns_zone_round_is_finished(const cdns_zone_round *round);

/* Reports the rejected names. With `cancel`, a batch in flight gets CLOUDDNS_RESULT_UNKNOWN.
 * Otherwise it is left for the controller's next cycle. */
void cdns_zone_round_end(cdns_zone_round *round, bool cancel);

/* Updates the sync object's `queued_names`. */
void cdns_writer_skip(cdns_writer *writer, cdns_span changes);
void cdns_writer_count_queued(const cdns_writer *writer);

#endif
