/* Applying a batch, and waiting for it. */
#include <string.h>

#include "base/text.h"
#include "net/url.h"
#include "provider/aws/route53.h"
#include "provider/aws/rrset.h"
#include "provider/batch.h"

enum {
    MAX_US_PER_CHANGE = 10 * 1000, /* AWS refills 100 changes a second */
    SMALL_BATCH = 20,
    MAX_POLL_INTERVAL_MS = 5000,
    MAX_WAIT_MS = 30 * 60 * 1000,
};

static size_t add_changes(cdns_buf *body, const clouddns_records *records, bool is_delete)
{
    size_t count = clouddns_records_item_count(records);
    for (size_t i = 0; i < count; i++)
        cdns_rrset_add_change(body, clouddns_records_item(records, i), is_delete);
    return count;
}

/* AWS does not guarantee this wording. If it changes, the batch counts as rejected, and is split.
 */
static bool is_stale_error(const char *message)
{
    static const char *const fragments[] = {
        "but it already exists",           "but it was not found",
        "do not match the current values", "a conflicting RRSet",
        "conflicts with other records",    "cannot be created as other RRSets exist",
    };
    for (size_t i = 0; i < CDNS_COUNT(fragments); i++)
        if (strstr(message, fragments[i]))
            return true;
    return false;
}

static clouddns_status report_failed_names(clouddns_batch *batch, const char *message,
                                           clouddns_error **err)
{
    static const char *const prefixes[] = {"[name='", "with DNS name ", "resource record set '"};
    cdns_buf name = {0};
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; i < CDNS_COUNT(prefixes); i++) {
        for (const char *at = message; !status && (at = strstr(at, prefixes[i]));) {
            at += strlen(prefixes[i]);
            size_t type_length = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
            at += type_length && at[type_length] == ' ' ? type_length + 1 : 0;
            cdns_buf_truncate(&name, 0);
            cdns_rrset_decode(&name, at, strcspn(at, "', ]"));
            /* It is only a hint, so an invalid name is ignored. */
            if (name.failed ||
                clouddns_batch_blame(batch, cdns_buf_text(&name), NULL) == CLOUDDNS_ERR_NO_MEMORY)
                status = cdns_no_memory(err);
        }
    }
    cdns_buf_free(&name);
    return status;
}

static clouddns_status classify_write_error(const cdns_aws_call *call, clouddns_batch *batch,
                                            clouddns_status status, clouddns_error *cause,
                                            clouddns_error **err)
{
    const char *message = cdns_buf_text(&call->aws_error.message);
    if (status == CLOUDDNS_ERR_DENIED) {
        cdns_error_format(
            err, status,
            "%s (if the policy has conditions, they must allow the actions CREATE and "
            "DELETE, and for the ownership markers the type TXT and the names "
            "*._clouddns.%s)",
            clouddns_error_message(cause), clouddns_zone_name(clouddns_batch_zone(batch)));
    } else if (status == CLOUDDNS_ERR_REJECTED) {
        if (report_failed_names(batch, message, err))
            status = CLOUDDNS_ERR_NO_MEMORY;
        else if (is_stale_error(message))
            status = CLOUDDNS_ERR_STALE;
    }
    return cdns_error_pass(err, status, cause);
}

/* Estimates how fast the change quota refills, so that the next batch is not sent too early and
 * throttled. The estimate is a little short, because sending late would waste quota. */
static void update_refill_rate(cdns_route53 *route53, const cdns_call *call, size_t changes)
{
    /* Small batches between the large ones must not make those wait from the start again. */
    if (!call->separate_quota || !changes)
        return;
    uint64_t now = cdns_now();
    uint64_t taken = (now - route53->written_at_ms) * 1000 / changes;
    if (!call->throttles)
        route53->us_per_change = route53->us_per_change * 3 / 4;
    else if (route53->written_at_ms)
        route53->us_per_change = (taken < MAX_US_PER_CHANGE ? taken : MAX_US_PER_CHANGE) * 9 / 10;
    route53->written_at_ms = now;
}

clouddns_status cdns_route53_apply(void *self, clouddns_context *context, clouddns_batch *batch,
                                   clouddns_error **err)
{
    cdns_route53 *route53 = self;
    cdns_aws_call call;
    cdns_route53_call_init(route53, &call, "ChangeResourceRecordSets",
                           clouddns_zone_id(clouddns_batch_zone(batch)), "/rrset/");
    cdns_buf_add(&call.body,
                 "<ChangeResourceRecordSetsRequest " CDNS_ROUTE53_XMLNS "><ChangeBatch><Changes>");
    size_t changes = add_changes(&call.body, clouddns_batch_deletes(batch), true);
    changes += add_changes(&call.body, clouddns_batch_creates(batch), false);
    cdns_buf_add(&call.body, "</Changes></ChangeBatch></ChangeResourceRecordSetsRequest>");
    call.base.request.at_most_once = call.returns_if_busy = true;
    call.base.separate_quota = changes > SMALL_BATCH;
    if (call.base.separate_quota)
        call.base.not_before_ms = route53->written_at_ms + changes * route53->us_per_change / 1000;

    json_t *response = NULL;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_aws_call_run(&route53->aws, context, &call, &response, &cause);
    const char *id =
        cdns_route53_bare_id(cdns_json_text(json_object_get(response, "ChangeInfo"), "Id"));
    batch->zone_is_busy = status == CLOUDDNS_ERR_RETRY && call.base.busy;
    if (status) {
        status = classify_write_error(&call, batch, status, cause, err);
    } else if (!*id) {
        status =
            cdns_fail(err, CLOUDDNS_ERR_UNKNOWN, "%s: the response has no change id", call.what);
    } else {
        update_refill_rate(route53, &call.base, changes);
        status = clouddns_batch_set_token(batch, id, err);
    }
    json_decref(response);
    cdns_aws_call_clear(&call);
    return status;
}

static clouddns_status get_change(cdns_route53 *route53, clouddns_context *context,
                                  const char *token, bool *in_sync, clouddns_error **err)
{
    cdns_aws_call call;
    cdns_aws_call_init(&route53->aws, &call, &cdns_api_route53, NULL, "GetChange");
    cdns_buf_add(&call.url, "/change/");
    cdns_url_add_encoded(&call.url, token);
    json_t *response = NULL;
    clouddns_status status = cdns_aws_call_run(&route53->aws, context, &call, &response, err);
    const char *state = cdns_json_text(json_object_get(response, "ChangeInfo"), "Status");
    *in_sync = cdns_equal(state, "INSYNC");
    if (!status && !*in_sync && !cdns_equal(state, "PENDING"))
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "%s: the response has no status", call.what);
    json_decref(response);
    cdns_aws_call_clear(&call);
    return status;
}

clouddns_status cdns_route53_wait(void *self, clouddns_context *context, const clouddns_zone *zone,
                                  const char *token, clouddns_error **err)
{
    clouddns_context limited;
    cdns_context_child(&limited, context);
    clouddns_context_set_timeout(&limited, MAX_WAIT_MS);
    for (uint64_t pause_ms = 250;; pause_ms *= 2) {
        bool in_sync = false;
        CDNS_TRY(get_change(self, &limited, token, &in_sync, err));
        if (in_sync)
            return CLOUDDNS_OK;
        pause_ms = pause_ms < MAX_POLL_INTERVAL_MS ? pause_ms : MAX_POLL_INTERVAL_MS;
        clouddns_status status =
            cdns_service_sleep(&((cdns_route53 *)self)->aws.apis, &limited, pause_ms, err);
        if (status) {
            cdns_error_prefix(err, "the change %s in %s is still pending", token,
                              clouddns_zone_name(zone));
            return status;
        }
    }
}
