/* Waiting for the inputs to change. */
#include <stdlib.h>

#include "base/text.h"
#include "source/source.h"

enum {
    STEP_MS = 50,
    LONGEST_BURST_MS = 400,
    FILE_REST_MS = 500, /* files must stay alike this long, lest a writer be caught half-way */
};

static clouddns_status step(clouddns_source *source, const clouddns_context *context, bool *stirred,
                            clouddns_error **err)
{
    if (!source->cluster)
        return cdns_sleep(context, STEP_MS, err);
    return CDNS_WITH_CLUSTER(source,
                             cdns_cluster_follow(source->cluster, context, STEP_MS, stirred, err));
}

clouddns_status cdns_source_idle(clouddns_source *source, const clouddns_context *context,
                                 clouddns_error **err)
{
    for (;;)
        CDNS_TRY(step(source, context, &source->stirred, err));
}

/* Sets *changed if the files differ from the last read, and are as they were at the last look. */
static clouddns_status look_at_files(const clouddns_source *source, cdns_buf *last_look,
                                     bool *changed, clouddns_error **err)
{
    cdns_buf stamp = {0};
    clouddns_status status = cdns_source_stamp(source, &stamp, err);
    cdns_buf_add(&stamp, "");
    *changed = cdns_equal(stamp.data, last_look->data) &&
               !cdns_equal(cdns_buf_text(&stamp), cdns_buf_text(&source->stamp));
    cdns_buf_free(last_look);
    *last_look = stamp;
    return status;
}

static clouddns_status wait_out_burst(clouddns_source *source, const clouddns_context *context,
                                      clouddns_error **err)
{
    uint64_t began = cdns_now();
    for (uint64_t last = began;
         cdns_now() - last < STEP_MS && cdns_now() - began < LONGEST_BURST_MS;) {
        bool stirred = false;
        CDNS_TRY(step(source, context, &stirred, err));
        last = stirred ? cdns_now() : last;
    }
    return CLOUDDNS_OK;
}

clouddns_status clouddns_source_wait(clouddns_source *source, clouddns_context *context,
                                     clouddns_error **err)
{
    CDNS_REQUIRE(source, err);
    cdns_buf last_look = {0};
    bool rewritten = false;
    clouddns_status status = CLOUDDNS_OK;
    for (uint64_t look_at = 0; status == CLOUDDNS_OK && !source->stirred && !rewritten;) {
        status = step(source, context, &source->stirred, err);
        if (status == CLOUDDNS_OK && cdns_now() >= look_at) {
            status = look_at_files(source, &last_look, &rewritten, err);
            look_at = cdns_now() + FILE_REST_MS;
        }
    }
    cdns_buf_free(&last_look);
    return status == CLOUDDNS_OK && source->stirred ? wait_out_burst(source, context, err) : status;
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
