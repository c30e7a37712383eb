#include "source/kubernetes/cluster/status_writer.h"

#include <inttypes.h>
#include <time.h>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "net/url.h"
#include "source/kubernetes/cluster/cluster_state.h"

enum {
    MAX_MESSAGE_BYTES = 1000,
    NAME_DIGEST_LENGTH = 26,
};

static const cdns_write_kind events = {
    "Events", "{apiGroups: [\"\"], resources: [events], verbs: [create, patch]}"};
static const cdns_write_kind statuses = {
    "the status of DNSEndpoints",
    "{apiGroups: [\"externaldns.k8s.io\"], resources: [dnsendpoints/status], verbs: [patch]}"};

/* An object, as a request refers to it. */
typedef struct {
    const cdns_informer *informer;
    const cdns_object *object;
    const char *namespace; /* NULL for a cluster-wide kind */
    const char *name;
} object_reference;

static object_reference refer_to(const cdns_informer *informer, const cdns_object *object,
                                 cdns_arena *arena)
{
    const char *slash = strchr(object->key, '/');
    return (object_reference){
        informer, object,
        slash ? cdns_arena_strndup(arena, object->key, (size_t)(slash - object->key)) : NULL,
        slash ? slash + 1 : object->key};
}

static void add_involved_object(cdns_buf *body, const object_reference *to)
{
    const cdns_kind *kind = to->informer->kind;
    cdns_buf_printf(body, ", \"involvedObject\": {\"apiVersion\": \"%s%s%s\"", kind->group,
                    *kind->group ? "/" : "", to->informer->version);
    cdns_json_add_field(body, "kind", kind->name);
    cdns_json_add_field(body, "namespace", to->namespace);
    cdns_json_add_field(body, "name", to->name);
    cdns_json_add_field(body, "uid", to->object->uid);
    cdns_buf_add_char(body, '}');
}

/* Opens an object with the members that are new each time that the state begins. */
static void add_message_and_time(cdns_buf *body, const char *message, cdns_arena *arena)
{
    size_t length = strnlen(message, MAX_MESSAGE_BYTES);
    while (length && (message[length] & 0xc0) == 0x80)
        length--;
    char stamp[32] = "";
    struct tm parts;
    time_t now = time(NULL);
    if (gmtime_r(&now, &parts))
        (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    cdns_buf_add_char(body, '{');
    cdns_json_add_field(
        body, "message",
        cdns_arena_printf(arena, "%.*s%s", (int)length, message, message[length] ? "..." : ""));
    cdns_json_add_field(body, "firstTimestamp", stamp);
    cdns_json_add_field(body, "lastTimestamp", stamp);
}

/* The name follows from the state, so a second replica or a restart makes no second Event. */
static clouddns_status queue_event(cdns_cluster *cluster, const object_reference *to,
                                   const cdns_event *event, cdns_arena *arena, clouddns_error **err)
{
    char digest[NAME_DIGEST_LENGTH + 1];
    const char *identity = cdns_arena_printf(arena, "%s %s %s %s", event->source, to->object->uid,
                                             event->reason, event->state);
    if (arena->failed)
        return cdns_no_memory(err);
    cdns_digest(identity, strlen(identity), NAME_DIGEST_LENGTH, digest);
    const char *namespace = to->namespace ? to->namespace : "default";
    cdns_buf url = {0};
    cdns_buf_printf(&url, "%s/api/v1/namespaces/", cluster->api.client.server);
    cdns_url_add_encoded(&url, namespace);
    cdns_buf_printf(&url, "/events/clouddns.%s", digest);

    cdns_buf body = {0};
    add_message_and_time(&body, event->message, arena);
    const char *patch = cdns_arena_printf(arena, "%s}", cdns_buf_text(&body));
    cdns_buf_printf(&body,
                    ", \"apiVersion\": \"v1\", \"kind\": \"Event\", \"count\": 1, \"source\": "
                    "{\"component\": \"clouddns\"}, \"metadata\": {\"name\": \"clouddns.%s\"}",
                    digest);
    cdns_json_add_field(&body, "type", event->is_warning ? "Warning" : "Normal");
    cdns_json_add_field(&body, "reason", event->reason);
    add_involved_object(&body, to);
    cdns_buf_add_char(&body, '}');
    cdns_api_write write = {url.data, &events, namespace, body.data, event->is_news ? patch : NULL};
    clouddns_status status = url.failed || body.failed || arena->failed
                                 ? cdns_no_memory(err)
                                 : cdns_api_queue_add(&cluster->writes, &write, err);
    cdns_buf_free(&url);
    cdns_buf_free(&body);
    return status;
}

clouddns_status cdns_cluster_add_event(cdns_cluster *cluster, const cdns_event *event,
                                       clouddns_error **err)
{
    CDNS_EACH (const cdns_informer, informer, &cluster->informers) {
        const char *key = cdns_after(cdns_after(event->source, informer->kind->key), "/");
        const cdns_object *object = key ? cdns_table_get(&informer->objects, key) : NULL;
        if (!object || !object->selected || !informer->kind->add_names || !informer->version)
            continue;
        cdns_arena arena = {0};
        object_reference to = refer_to(informer, object, &arena);
        clouddns_status status = queue_event(cluster, &to, event, &arena, err);
        cdns_arena_free(&arena);
        return status;
    }
    return CLOUDDNS_OK;
}

/* With the uid, the patch cannot reach a newer object of the same name. */
static clouddns_status queue_generation(cdns_cluster *cluster, const cdns_informer *informer,
                                        const cdns_object *object, clouddns_error **err)
{
    cdns_arena arena = {0};
    object_reference to = refer_to(informer, object, &arena);
    cdns_buf url = {0};
    cdns_api_add_group_url(&cluster->api, informer->kind, informer->version, &url);
    cdns_buf_add(&url, "/namespaces/");
    cdns_url_add_encoded(&url, to.namespace ? to.namespace : "");
    cdns_buf_printf(&url, "/%s/", informer->resource);
    cdns_url_add_encoded(&url, to.name);
    cdns_buf_add(&url, "/status");
    cdns_buf body = {0};
    cdns_buf_add(&body, "{\"metadata\": {");
    cdns_json_add_field(&body, "uid", object->uid);
    cdns_buf_printf(&body, "}, \"status\": {\"observedGeneration\": %" PRIu64 "}}",
                    object->generation);
    cdns_api_write write = {url.data, &statuses, to.namespace, .patch = body.data};
    clouddns_status status = url.failed || body.failed || arena.failed
                                 ? cdns_no_memory(err)
                                 : cdns_api_queue_add(&cluster->writes, &write, err);
    cdns_buf_free(&url);
    cdns_buf_free(&body);
    cdns_arena_free(&arena);
    return status;
}

clouddns_status cdns_cluster_add_generations(cdns_cluster *cluster, clouddns_error **err)
{
    CDNS_EACH (const cdns_informer, informer, &cluster->informers) {
        if (informer->kind->id != CDNS_KIND_DNS_ENDPOINT ||
            informer->state != CDNS_INFORMER_CURRENT ||
            informer->state_at_last_read != CDNS_INFORMER_CURRENT || informer->changes.overflowed)
            continue;
        const cdns_object *object;
        for (size_t at = 0; (object = cdns_table_next(&informer->objects, &at));)
            if (object->selected && object->generation != object->observed_generation &&
                !cdns_table_get(&informer->changes.indexes, object->index))
                CDNS_TRY(queue_generation(cluster, informer, object, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_cluster_flush_writes(cdns_cluster *cluster, const clouddns_context *context,
                                          clouddns_error **err)
{
    cdns_api_queue *queue = &cluster->writes;
    uint64_t end = cdns_now() + cluster->api.timeout_ms;
    while (cluster->api.http && cdns_api_queue_is_busy(queue) && cdns_now() < end) {
        CDNS_TRY(cdns_http_poll(cluster->api.http, context, CDNS_POLL_MS, err));
        CDNS_TRY(cdns_api_queue_step(queue, context, err));
    }
    if (queue->by_url.count)
        cdns_log(context, CLOUDDNS_LEVEL_WARNING, "%zu Events or status updates were not written",
                 queue->by_url.count);
    return CLOUDDNS_OK;
}
