/* Waiting for the inputs to change. */
#include <stdlib.h>

#include "base/text.h"
#include "source/source.h"

enum {
    STEP_MS = 50,
    LONGEST_BURST_MS = 400,
    FILE_STABLE_MS = 500, /* files must not change for this long: a writer may be busy */
};

static void note_change(clouddns_source *source, bool changed)
{
    if (changed && !source->changed_at)
        source->changed_at = cdns_now();
}

static clouddns_status step(clouddns_source *source, const clouddns_context *context, bool *changed,
                            clouddns_error **err)
{
    if (!source->cluster)
        return cdns_sleep(context, STEP_MS, err);
    CDNS_TRY(CDNS_WITH_CLUSTER(
        source, cdns_cluster_watch(source->cluster, context, STEP_MS, changed, err)));
    note_change(source, *changed);
    return CLOUDDNS_OK;
}

clouddns_status cdns_source_idle(clouddns_source *source, const clouddns_context *context,
                                 clouddns_error **err)
{
    for (;;)
        CDNS_TRY(step(source, context, &source->changed, err));
}

/* The files have changed if they differ from the last read, and not from the last poll. */
static clouddns_status poll_files(clouddns_source *source, clouddns_error **err)
{
    if (cdns_now() < source->poll_at)
        return CLOUDDNS_OK;
    cdns_buf fingerprint = {0};
    clouddns_status status = cdns_source_fingerprint(source, &fingerprint, err);
    cdns_buf_add(&fingerprint, "");
    source->changed |=
        cdns_equal(fingerprint.data, source->last_poll.data) &&
        !cdns_equal(cdns_buf_text(&fingerprint), cdns_buf_text(&source->fingerprint));
    cdns_buf_free(&source->last_poll);
    source->last_poll = fingerprint;
    source->poll_at = cdns_now() + FILE_STABLE_MS;
    note_change(source, source->changed);
    return status;
}

clouddns_status cdns_source_poll(clouddns_source *source, const clouddns_context *context,
                                 bool *changed, clouddns_error **err)
{
    CDNS_TRY(CDNS_WITH_CLUSTER(
        source, cdns_cluster_watch(source->cluster, context, 0, &source->changed, err)));
    note_change(source, source->changed);
    CDNS_TRY(poll_files(source, err));
    *changed = source->changed;
    return CLOUDDNS_OK;
}

static clouddns_status debounce(clouddns_source *source, const clouddns_context *context,
                                clouddns_error **err)
{
    uint64_t began = cdns_now();
    for (uint64_t last = began;
         cdns_now() - last < STEP_MS && cdns_now() - began < LONGEST_BURST_MS;) {
        bool changed = false;
        CDNS_TRY(step(source, context, &changed, err));
        last = changed ? cdns_now() : last;
    }
    return CLOUDDNS_OK;
}

clouddns_status clouddns_source_wait(clouddns_source *source, clouddns_context *context,
                                     clouddns_error **err)
{
    CDNS_REQUIRE(source, err);
    while (!source->changed) {
        CDNS_TRY(step(source, context, &source->changed, err));
        CDNS_TRY(poll_files(source, err));
    }
    return debounce(source, context, err);
}

clouddns_status clouddns_source_wait_nodes(clouddns_source *source, clouddns_context *context,
                                           clouddns_error **err)
{
    CDNS_REQUIRE(source, err);
    for (bool failing = false;;) {
        CDNS_TRY(clouddns_source_wait(source, context, err));
        char *nodes;
        clouddns_error *cause = NULL;
        clouddns_status status = cdns_source_nodes(source, context, &nodes, &cause);
        bool differ = nodes && !cdns_equal(nodes, source->nodes);
        free(nodes);
        if (differ || cdns_status_is_fatal(status))
            return cdns_error_pass(err, status, cause);
        if (status != CLOUDDNS_OK && !failing)
            clouddns_context_log(context, CLOUDDNS_LEVEL_ERROR, clouddns_error_message(cause));
        failing = status != CLOUDDNS_OK;
        clouddns_error_free(cause);
    }
}
