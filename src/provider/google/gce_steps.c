/* Applying the steps of a plan for instance groups. Each may safely be done twice. */
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "loadbalancer/nodes.h"
#include "loadbalancer/steps.h"
#include "provider/google/gce.h"

enum {
    TRIES = 6,
    FIRST_RETRY_MS = 200,
};

typedef struct {
    cdns_google *google;
    clouddns_context *context;
    const clouddns_step *step;
    const char *zone;
    cdns_gce_scope scope;
    cdns_google_call call;
} job;

static void begin(job *work, const char *what, const char *name, const char *verb)
{
    cdns_gce_begin(work->google, &work->call, what, NULL, &work->scope, "instanceGroups", name,
                   verb);
}

static bool names_port(const clouddns_step *step, const char *name)
{
    for (size_t i = 0; name && i < step->item_count; i++) {
        const char *rest = cdns_after(step->items[i], name);
        if (rest && *rest == ':')
            return true;
    }
    return false;
}

/* Adds the step's NAME:PORT items to those of `kept` that have other names, and ends the object. */
static void finish_with_ports(cdns_buf *body, const clouddns_step *step, const json_t *kept)
{
    cdns_buf_add(body, ", \"namedPorts\": [");
    for (size_t i = 0; i < json_array_size(kept); i++) {
        const json_t *port = json_array_get(kept, i);
        if (!names_port(step, cdns_json_text(port, "name"))) {
            cdns_json_next_item(body);
            cdns_json_add_tree(body, port);
        }
    }
    for (size_t i = 0; i < step->item_count; i++) {
        const char *item = step->items[i];
        size_t length = strcspn(item, ":");
        cdns_json_next_item(body);
        cdns_buf_printf(body, "{\"name\": \"%.*s\", \"port\": %s}", (int)length, item,
                        item + length + 1);
    }
    cdns_buf_add(body, "]}");
}

static clouddns_status set_ports(job *work, clouddns_error **err)
{
    const json_t *ports = NULL;
    cdns_google_call read = {.kind = "compute#instanceGroup", .key_member = "fingerprint"};
    cdns_gce_begin(work->google, &read, "compute.instanceGroups.get", NULL, &work->scope,
                   "instanceGroups", work->step->target, NULL);
    clouddns_status status = cdns_google_run(work->google, work->context, &read, err);
    if (!status)
        status = cdns_google_array(read.response, "namedPorts", &ports, err);
    const char *fingerprint = cdns_json_text(read.response, "fingerprint");
    if (!status && !fingerprint)
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the instance group has no fingerprint");
    if (!status) {
        begin(work, "compute.instanceGroups.setNamedPorts", work->step->target, "setNamedPorts");
        cdns_buf_add_char(&work->call.body, '{');
        cdns_json_add_field(&work->call.body, "fingerprint", fingerprint);
        finish_with_ports(&work->call.body, work->step, ports);
        status = cdns_gce_write(work->google, work->context, &work->scope, &work->call, err);
    }
    cdns_google_end(&read);
    return status;
}

static clouddns_status create_group(job *work, clouddns_error **err)
{
    begin(work, "compute.instanceGroups.insert", NULL, NULL);
    cdns_buf_add_char(&work->call.body, '{');
    cdns_json_add_field(&work->call.body, "name", work->step->target);
    finish_with_ports(&work->call.body, work->step, NULL);
    clouddns_status status =
        cdns_gce_write(work->google, work->context, &work->scope, &work->call, err);
    if (status != CLOUDDNS_ERR_STALE)
        return status;
    /* Someone else has just made it. */
    cdns_error_clear(err);
    cdns_google_end(&work->call);
    return work->step->item_count ? set_ports(work, err) : CLOUDDNS_OK;
}

static clouddns_status change_members(job *work, bool adding, clouddns_error **err)
{
    const clouddns_step *step = work->step;
    cdns_buf *body = &work->call.body;
    if (adding)
        begin(work, "compute.instanceGroups.addInstances", step->target, "addInstances");
    else
        begin(work, "compute.instanceGroups.removeInstances", step->target, "removeInstances");
    cdns_buf_add(body, "{\"instances\": [");
    for (size_t i = 0; i < step->item_count; i++) {
        cdns_json_next_item(body);
        cdns_buf_printf(
            body, "{\"instance\": \"" CDNS_COMPUTE_LINKS "projects/%s/zones/%s/instances/%s\"}",
            work->google->auth.project, work->zone, step->items[i]);
    }
    cdns_buf_add(body, "]}");
    clouddns_status status =
        cdns_gce_write(work->google, work->context, &work->scope, &work->call, err);
    if (status != CLOUDDNS_ERR_NOT_FOUND && status != CLOUDDNS_ERR_REJECTED)
        return status;

    const json_t *error = json_object_get(work->call.response, "error");
    bool gone = status == CLOUDDNS_ERR_NOT_FOUND;
    if (gone && !strstr(cdns_google_message(error), "/instances/"))
        return status;
    bool already_done = adding ? cdns_google_has_reason(error, "memberAlreadyExists")
                               : gone || cdns_google_has_reason(error, "memberNotFound");
    /* Of several, the others may not have gone through, so the step is to be split. */
    if (!already_done || step->item_count > 1)
        return CLOUDDNS_ERR_REJECTED;
    cdns_error_clear(err);
    return CLOUDDNS_OK;
}

static clouddns_status apply_step(job *work, clouddns_error **err)
{
    const clouddns_step *step = work->step;
    const char *action = step->action;
    bool attaching = cdns_equal(action, "attach-group");
    bool adding = cdns_equal(action, "add-members");
    if ((attaching || cdns_equal(action, "detach-group")) && step->item_count == 1)
        return cdns_gce_set_backend(work->google, work->context, step->target, work->zone,
                                    step->items[0], attaching, err);
    if (adding || cdns_equal(action, "remove-members"))
        return change_members(work, adding, err);
    if (cdns_equal(action, "create-group"))
        return create_group(work, err);
    if (cdns_equal(action, "set-ports"))
        return set_ports(work, err);
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "gce has no step \"%s\"", action);
}

/* Items go into JSON as they are, and a member's name may come from someone's description. */
static clouddns_status check_items(const clouddns_step *step, clouddns_error **err)
{
    bool ports = cdns_equal(step->action, "create-group") || cdns_equal(step->action, "set-ports");
    for (const char *const *item = step->items; *item; item++)
        if (ports ? !cdns_is_named_port(*item) : !cdns_is_resource_name(*item))
            return cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                             "\"%s\" is not a valid Compute Engine name", *item);
    return CLOUDDNS_OK;
}

clouddns_status cdns_gce_apply_step(void *self, clouddns_context *context,
                                    const clouddns_step *step, clouddns_error **err)
{
    job work = {&((cdns_gce *)self)->google, context, step,
                cdns_settings_get(step->attributes, "zone")};
    if (!cdns_gce_scope_of(work.zone, &work.scope) || !cdns_after(work.scope.path, "/zones"))
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "\"%s\" is not a zone, such as us-east1-c",
                         work.zone ? work.zone : "");
    CDNS_TRY(check_items(step, err));
    CDNS_TRY(cdns_google_find_project(work.google, context, err));
    clouddns_error *cause = NULL;
    cdns_backoff backoff = {.max_tries = TRIES, .first_ms = FIRST_RETRY_MS};
    clouddns_status status;
    do {
        status = apply_step(&work, &cause);
        cdns_google_end(&work.call);
        /* The next try reads the fingerprint afresh. */
        status = status == CLOUDDNS_ERR_STALE ? CLOUDDNS_ERR_RETRY : status;
    } while (cdns_retry(context, &backoff, &status, &cause));
    return cdns_error_pass(err, status, cause);
}
