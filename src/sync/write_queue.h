/* Private to this folder. The queue of writes to one zone. What several calls have submitted goes
 * out in one batch, and each call gets the answer for its own part. */
#ifndef CDNS_SYNC_WRITE_QUEUE_H
#define CDNS_SYNC_WRITE_QUEUE_H

#include "sync/cycle.h"

/* Name changes of one call that fit one batch. */
typedef struct cdns_submission {
    cdns_cycle *owner;   /* NULL if the call has ended while they were in flight */
    clouddns_plan *plan; /* it holds their records */
    const clouddns_zone *zone;
    cdns_zone_cache *cache;
    enum {
        CDNS_SUBMISSION_WAITING,
        CDNS_SUBMISSION_SENDING,
        CDNS_SUBMISSION_ANSWERED,
        CDNS_SUBMISSION_RECALLED, /* it was taken back, and nothing was written */
    } stage;
    bool recall;       /* it is taken back if the batch ends without effect */
    bool has_waited;   /* it was in the queue when a batch was answered */
    unsigned group;    /* a batch has one group; the parts of a refused batch each get a new one */
    cdns_list changes; /* without an owner: what to report once they are applied */

    /* The answer. */
    clouddns_status status;
    clouddns_error *cause;
    bool sent;
    bool cut_off; /* the answer was lost because another call interrupted the batch */
    char *token;
    /* Without atomic batches each name change has an answer of its own, as a submission of that
     * change alone. The members above then say that all went well. */
    cdns_list parts;
    cdns_arena arena;
    size_t count;
    bool *blamed; /* for each name change */
    cdns_name_change *name_changes[];
} cdns_submission;

/* NULL if memory ran out. */
cdns_submission *cdns_submit(cdns_cycle *cycle, const cdns_zone_state *zone,
                             cdns_name_change *const *name_changes, size_t count);

/* Sends the zone's next batch if it can go now, or has a worker do so. Sets *sent if this thread
 * sent one. It fails only if this cycle must end. */
clouddns_status cdns_queue_advance(cdns_cycle *cycle, const cdns_zone_state *zone, bool *sent,
                                   clouddns_error **err);

/* Takes a submission back, unless the provider has it already. */
void cdns_submission_recall(const cdns_cycle *cycle, cdns_submission *submission);

/* Ends the owner's use of it. One that is in flight stays until the answer comes; with `cancel`
 * the request is given up if no other call has a part in it. */
void cdns_submission_release(cdns_submission *submission, bool cancel);

/* Submits one name change, and waits for the answer. */
clouddns_status cdns_queue_write(cdns_cycle *cycle, const cdns_zone_state *zone,
                                 cdns_name_change *name_change, clouddns_error **err);

/* Whether a failure may be about only some names of the batch. */
bool cdns_write_is_refused(clouddns_status status);

/* Whether a failure leaves open that the write took effect. */
bool cdns_write_is_unsure(clouddns_status status);

#endif
