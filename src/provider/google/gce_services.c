/* Attaching a group to a backend service, and detaching it. */
#include "base/text.h"
#include "provider/google/gce.h"

typedef struct {
    cdns_google *google;
    clouddns_context *context;
    const char *name;
    const json_t *service;
    size_t ours;           /* the index of the group's backend; past the end if it has none */
    const json_t *sibling; /* the backend in another zone whose settings a new one gets, or NULL */
} patch;

bool cdns_gce_is_passthrough(const json_t *service)
{
    const char *scheme = cdns_json_text(service, "loadBalancingScheme");
    const char *protocol = cdns_json_text(service, "protocol");
    bool plain = cdns_equal(protocol, "TCP") || cdns_equal(protocol, "UDP") ||
                 cdns_equal(protocol, "UNSPECIFIED");
    return cdns_equal(scheme, "INTERNAL") ||
           (cdns_equal(scheme, "EXTERNAL") && plain && json_object_get(service, "region"));
}

/* A patch replaces the whole list, so every other backend is sent back as it was read. `added` is
 * an object that lacks its closing brace, or NULL. */
static clouddns_status send_patch(const patch *change, const char *added, clouddns_error **err)
{
    const char *fingerprint = cdns_json_text(change->service, "fingerprint");
    const json_t *backends = json_object_get(change->service, "backends");
    if (!fingerprint)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the backend service has no fingerprint");
    cdns_gce_scope scope;
    cdns_google_call call = {.call.request.method = "PATCH"};
    CDNS_TRY(cdns_gce_begin_service(change->google, &call, "compute.backendServices.patch",
                                    change->name, &scope, err));
    cdns_buf_add_char(&call.body, '{');
    cdns_json_add_field(&call.body, "fingerprint", fingerprint);
    cdns_buf_add(&call.body, ", \"backends\": [");
    for (size_t i = 0; i < json_array_size(backends); i++) {
        if (i != change->ours) {
            cdns_json_next_item(&call.body);
            cdns_json_add_tree(&call.body, json_array_get(backends, i));
        }
    }
    if (added) {
        cdns_json_next_item(&call.body);
        cdns_buf_printf(&call.body, "%s}", added);
    }
    cdns_buf_add(&call.body, "]}");
    clouddns_status status = cdns_gce_write(change->google, change->context, &scope, &call, err);
    cdns_google_end(&call);
    return status;
}

static bool is_balancing_field(const char *key)
{
    return cdns_equal(key, "balancingMode") || cdns_after(key, "max") ||
           cdns_equal(key, "customMetrics");
}

/* Copies either the balancing mode with its limits, or all other fields that can be written. Those
 * include capacityScaler and failover, so a drained or standby cluster stays so. */
static void copy_fields(cdns_buf *out, const json_t *sibling, bool balancing)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)sibling, key, value) {
        if (is_balancing_field(key) == balancing && !cdns_equal(key, "group") &&
            !cdns_equal(key, "orchestrationInfo")) {
            cdns_json_add_key(out, key);
            cdns_json_add_tree(out, value);
        }
    }
}

/* Balances as the group does in its other zones; else as the kind of load balancer needs. RATE and
 * CONNECTION can share a group with each other, and UTILIZATION with neither. */
static void add_balancing(cdns_buf *out, const patch *change)
{
    const char *protocol = cdns_json_text(change->service, "protocol");
    if (change->sibling)
        copy_fields(out, change->sibling, true);
    else if (cdns_gce_is_passthrough(change->service))
        cdns_json_add_field(out, "balancingMode", "CONNECTION");
    else if (cdns_equal(protocol, "TCP") || cdns_equal(protocol, "SSL"))
        cdns_buf_add(out, ", \"balancingMode\": \"CONNECTION\", \"maxConnectionsPerInstance\": 1");
    else
        cdns_buf_add(out, ", \"balancingMode\": \"RATE\", \"maxRatePerInstance\": 1");
}

/* The part of its capacity that a backend serves. A standby counts as less than a drained one. */
static double serving_share(const json_t *backend)
{
    const json_t *scaler = json_object_get(backend, "capacityScaler");
    if (json_is_true(json_object_get(backend, "failover")))
        return -1;
    return scaler ? json_number_value(scaler) : 1;
}

/* One that serves like most of them; in a tie, the one that serves least. NULL if there is none. */
static const json_t *typical_backend(const cdns_list *siblings)
{
    const json_t *best = NULL;
    size_t best_count = 0;
    CDNS_EACH (const json_t, backend, siblings) {
        size_t count = 0;
        CDNS_EACH (const json_t, other, siblings)
            count += serving_share(other) == serving_share(backend);
        if (count > best_count ||
            (count == best_count && serving_share(backend) < serving_share(best))) {
            best = backend;
            best_count = count;
        }
    }
    return best;
}

static clouddns_status attach(const patch *change, const char *zone, const char *group,
                              clouddns_error **err)
{
    cdns_buf added = {0};
    cdns_buf_printf(&added,
                    "{\"group\": \"" CDNS_COMPUTE_LINKS "projects/%s/zones/%s/instanceGroups/%s\"",
                    change->google->auth.project, zone, group);
    copy_fields(&added, change->sibling, false);
    size_t bare = added.length;
    add_balancing(&added, change);
    clouddns_error *cause = NULL;
    clouddns_status status =
        added.failed ? cdns_no_memory(&cause) : send_patch(change, added.data, &cause);
    /* A group that another service balances by utilization can be balanced in no other way. */
    if (status == CLOUDDNS_ERR_REJECTED && !cdns_gce_is_passthrough(change->service)) {
        clouddns_error *second = NULL;
        cdns_buf_truncate(&added, bare);
        cdns_json_add_field(&added, "balancingMode", "UTILIZATION");
        status = added.failed ? cdns_no_memory(&second) : send_patch(change, added.data, &second);
        clouddns_error_free(status == CLOUDDNS_ERR_REJECTED ? second : cause);
        cause = status == CLOUDDNS_ERR_REJECTED ? cause : second;
    }
    cdns_buf_free(&added);
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_gce_set_backend(cdns_google *google, clouddns_context *context,
                                     const char *service, const char *zone, const char *group,
                                     bool attached, clouddns_error **err)
{
    cdns_google_call read = {0};
    clouddns_status status = cdns_gce_get_service(google, context, service, &read, err);
    cdns_list siblings = {0};
    patch change = {google, context, service, read.response, SIZE_MAX};
    const json_t *backends = json_object_get(read.response, "backends");
    for (size_t i = 0; i < json_array_size(backends); i++) {
        const json_t *backend = json_array_get(backends, i);
        cdns_gce_resource resource;
        if (!cdns_gce_parse_link(cdns_json_text(backend, "group"), "instanceGroups", &resource) ||
            !cdns_equal(resource.name, group))
            continue;
        if (cdns_equal(resource.zone, zone))
            change.ours = i;
        else
            cdns_list_push(&siblings, backend);
    }
    change.sibling = typical_backend(&siblings);
    if (!status && siblings.failed)
        status = cdns_no_memory(err);
    cdns_list_free(&siblings);
    if (!status && attached != (change.ours != SIZE_MAX))
        status = attached ? attach(&change, zone, group, err) : send_patch(&change, NULL, err);
    cdns_google_end(&read);
    return status;
}
