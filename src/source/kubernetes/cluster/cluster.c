#include "source/kubernetes/cluster/cluster.h"

#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/endpoints.h"
#include "source/kubernetes/cluster/cluster_state.h"

enum {
    DEFAULT_TIMEOUT_MS = 30000,
    MAX_UNWATCHED_MS = 5000,
    CATCH_UP_MS = 250,
};

static void stop_watches(void *self)
{
    cdns_cluster *cluster = self;
    cdns_api_queue_interrupt(&cluster->writes);
    CDNS_EACH (cdns_informer, informer, &cluster->informers)
        cdns_informer_stop_watch(informer);
}

clouddns_status cdns_cluster_new(const cdns_source_options *options,
                                 const cdns_dependencies *dependencies, const char *const *settings,
                                 cdns_cluster **out, clouddns_error **err)
{
    static const char *const keys[] = {"kubeconfig",      "context", "server",
                                       "service_account", "timeout", NULL};
    uint64_t timeout = 0;
    CDNS_TRY(cdns_settings_check(settings, keys, "cluster", err));
    CDNS_TRY(cdns_settings_duration(settings, "timeout", &timeout, err));
    cdns_cluster *cluster = calloc(1, sizeof *cluster);
    if (!cluster)
        return cdns_no_memory(err);
    cluster->api = (cdns_api){.timeout_ms = timeout ? timeout : DEFAULT_TIMEOUT_MS,
                              .stop_watches = stop_watches,
                              .self = cluster};
    cluster->writes.api = &cluster->api;
    cluster->options = options;
    cluster->id.done =
        options->cluster_id || options->mate; /* mate's markers have no room for it */
    cluster->id.is_optional = options->external_dns;
    cluster->dependencies = dependencies;
    clouddns_status status = cdns_client_config_find(&cluster->api.client, settings, err);
    if (status == CLOUDDNS_OK)
        *out = cluster;
    else
        cdns_cluster_free(cluster);
    return status;
}

static bool supplies(const cdns_informer *informer, cdns_kind_id kind, const char *namespace)
{
    return informer->kind->id == kind &&
           (!informer->namespace || cdns_equal(informer->namespace, namespace));
}

static clouddns_status obtain_informer(cdns_cluster *cluster, cdns_kind_id kind,
                                       const char *namespace, bool permanent, clouddns_error **err)
{
    CDNS_EACH (cdns_informer, informer, &cluster->informers) {
        if (supplies(informer, kind, namespace)) {
            informer->permanent |= permanent;
            return CLOUDDNS_OK;
        }
    }
    cdns_informer *informer = malloc(sizeof *informer);
    if (!informer)
        return cdns_no_memory(err);
    *informer = (cdns_informer){.api = &cluster->api,
                                .options = cluster->options,
                                .dependencies = cluster->dependencies,
                                .kind = cluster->options->kinds[kind],
                                .namespace = namespace ? strdup(namespace) : NULL,
                                .permanent = permanent};
    if ((informer->namespace || !namespace) && cdns_list_push(&cluster->informers, informer))
        return CLOUDDNS_OK; /* NOLINT(clang-analyzer-unix.Malloc): the list holds it. */
    cdns_informer_free(informer);
    return cdns_no_memory(err);
}

static clouddns_status obtain_source_informers(cdns_cluster *cluster, clouddns_error **err)
{
    for (cdns_kind_id kind = 0; kind < CDNS_KINDS; kind++) {
        const cdns_list *namespaces =
            cdns_kinds[kind]->cluster_wide ? &(cdns_list){0} : &cluster->options->namespaces;
        for (size_t i = 0; cluster->options->reads[kind] && (i == 0 || i < namespaces->count); i++)
            CDNS_TRY(obtain_informer(cluster, kind, cdns_list_at(namespaces, i), true, err));
    }
    return CLOUDDNS_OK;
}

/* A server that cannot be reached is waited for once, not once for each kind. */
static clouddns_status list_due_informers(cdns_cluster *cluster, const clouddns_context *context,
                                          clouddns_error **err)
{
    const clouddns_error *outage = NULL;
    CDNS_EACH (cdns_informer, informer, &cluster->informers) {
        if (informer->listed ||
            (informer->state != CDNS_INFORMER_CURRENT && cdns_now() < informer->retry_at))
            continue;
        if (outage) {
            clouddns_error *cause = NULL;
            clouddns_status status =
                clouddns_error_set(&cause, CLOUDDNS_ERR_RETRY, clouddns_error_message(outage));
            CDNS_TRY(cdns_informer_fail(informer, status, cause, err));
            continue;
        }
        CDNS_TRY(cdns_informer_list(informer, context, err));
        if (!informer->listed && informer->state == CDNS_INFORMER_FAILING &&
            cluster->api.unreachable)
            outage = informer->failure;
    }
    return CLOUDDNS_OK;
}

static clouddns_status poll_watches(cdns_cluster *cluster, const clouddns_context *context,
                                    uint64_t milliseconds, bool *changed, clouddns_error **err)
{
    CDNS_TRY(cluster->api.http ? cdns_http_poll(cluster->api.http, context, milliseconds, err)
                               : cdns_sleep(context, milliseconds, err));
    CDNS_EACH (cdns_informer, informer, &cluster->informers) {
        CDNS_TRY(cdns_informer_check_watch(informer, err));
        *changed |= informer->changed;
        informer->changed = false;
    }
    return CLOUDDNS_OK;
}

/* Any request also runs the watches, so a check may bring the need for another. */
static clouddns_status check_crds(cdns_cluster *cluster, const clouddns_context *context,
                                  clouddns_error **err)
{
    for (bool checked = true; checked;) {
        checked = false;
        CDNS_EACH (cdns_informer, informer, &cluster->informers) {
            if (informer->lost_objects && informer->state == CDNS_INFORMER_CURRENT) {
                CDNS_TRY(cdns_informer_check_crd(informer, context, err));
                checked = true;
            }
        }
    }
    return CLOUDDNS_OK;
}

static bool any_is_failing(const cdns_cluster *cluster)
{
    CDNS_EACH (const cdns_informer, informer, &cluster->informers)
        if (informer->state == CDNS_INFORMER_FAILING)
            return true;
    return false;
}

clouddns_status cdns_cluster_refresh(cdns_cluster *cluster, const clouddns_context *context,
                                     bool nodes, clouddns_error **err)
{
    CDNS_TRY(nodes ? obtain_informer(cluster, CDNS_KIND_NODE, NULL, true, err)
                   : obtain_source_informers(cluster, err));
    bool changed = cluster->watching;
    for (uint64_t end = cdns_now() + CATCH_UP_MS; changed && cdns_now() < end;) {
        changed = false;
        CDNS_TRY(poll_watches(cluster, context, 0, &changed, err));
    }
    CDNS_EACH (cdns_informer, informer, &cluster->informers) {
        bool aged = informer->state == CDNS_INFORMER_CURRENT && !informer->throttled_since &&
                    cdns_now() - informer->current_at > MAX_UNWATCHED_MS;
        if (aged || !cluster->watching) {
            informer->listed = false;
            informer->retry_at = 0;
        }
    }
    CDNS_TRY(list_due_informers(cluster, context, err));
    if (!nodes && !(cluster->api.unreachable && any_is_failing(cluster)))
        CDNS_TRY(cdns_cluster_id_read(&cluster->id, &cluster->api, context, err));
    return check_crds(cluster, context, err);
}

static bool is_needed(const cdns_cluster *cluster, const cdns_informer *informer)
{
    const cdns_table *namespaces = &cluster->dependencies->namespaces[informer->kind->id];
    return informer->permanent ||
           (informer->namespace ? cdns_table_get(namespaces, informer->namespace) != NULL
                                : namespaces->count > 0);
}

clouddns_status cdns_cluster_list_dependencies(cdns_cluster *cluster,
                                               const clouddns_context *context, bool *grew,
                                               clouddns_error **err)
{
    size_t before = cluster->informers.count;
    for (cdns_kind_id kind = 0; kind < CDNS_KINDS; kind++) {
        const cdns_table *namespaces = &cluster->dependencies->namespaces[kind];
        const char *const *namespace;
        for (size_t at = 0; (namespace = cdns_table_next(namespaces, &at));)
            CDNS_TRY(obtain_informer(cluster, kind, **namespace ? *namespace : NULL, false, err));
    }
    *grew = cluster->informers.count > before;
    if (*grew) {
        CDNS_TRY(list_due_informers(cluster, context, err));
        return check_crds(cluster, context, err);
    }
    size_t kept = 0;
    CDNS_EACH (cdns_informer, informer, &cluster->informers) {
        if (is_needed(cluster, informer))
            cluster->informers.items[kept++] = informer;
        else
            cdns_informer_free(informer);
    }
    cdns_list_truncate(&cluster->informers, kept);
    return CLOUDDNS_OK;
}

clouddns_status cdns_cluster_fill_catalog(cdns_cluster *cluster, cdns_catalog *catalog,
                                          clouddns_error **err)
{
    CDNS_EACH (cdns_informer, informer, &cluster->informers) {
        CDNS_TRY(cdns_informer_fill_catalog(informer, catalog, err));
        cdns_informer_clear_changes(informer);
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_cluster_fill_changed(cdns_cluster *cluster, cdns_catalog *catalog,
                                          cdns_list *sources, bool *enough, clouddns_error **err)
{
    return cdns_informers_fill_changed(&cluster->informers, cluster->options, catalog, sources,
                                       enough, err);
}

static void add_failure(const cdns_informer *informer, cdns_buf *out)
{
    const cdns_kind *kind = informer->kind;
    cdns_buf_printf(out, "cannot read %s%s%s: %s", kind->resource,
                    informer->namespace ? " in the namespace " : "",
                    informer->namespace ? informer->namespace : "",
                    clouddns_error_message(informer->failure));
    if (clouddns_error_status(informer->failure) == CLOUDDNS_ERR_DENIED)
        cdns_buf_printf(out,
                        "; add the RBAC rule {apiGroups: [\"%s\"], resources: [%s], verbs: [list, "
                        "watch]}",
                        kind->group, kind->resource);
}

clouddns_status cdns_cluster_report(const cdns_cluster *cluster, clouddns_endpoints *endpoints,
                                    clouddns_error **err)
{
    bool unread[CDNS_KINDS] = {false};
    CDNS_EACH (const cdns_informer, informer, &cluster->informers) {
        unread[informer->kind->id] |= informer->state != CDNS_INFORMER_CURRENT;
        if (informer->state != CDNS_INFORMER_FAILING)
            continue;
        cdns_buf message = {0};
        add_failure(informer, &message);
        clouddns_status status = cdns_buf_check(&message, err);
        if (status == CLOUDDNS_OK)
            status = cdns_endpoints_fail_kind(endpoints, informer->kind->key, message.data, err);
        cdns_buf_free(&message);
        CDNS_TRY(status);
        cdns_problems_set_cause(&endpoints->problems, clouddns_error_status(informer->failure));
    }
    for (cdns_kind_id kind = 0; kind < CDNS_KINDS; kind++)
        if (cluster->options->reads[kind] && !unread[kind])
            CDNS_TRY(clouddns_endpoints_cover_kind(endpoints, cdns_kinds[kind]->key, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_cluster_get_id(const cdns_cluster *cluster, clouddns_endpoints *endpoints,
                                    const char **id, clouddns_error **err)
{
    *id = cluster->id.done ? cluster->id.uid.data : NULL;
    if (cluster->id.done || endpoints->incomplete)
        return CLOUDDNS_OK;
    return cdns_endpoints_fail_kind(
        endpoints, cdns_kinds[CDNS_KIND_NAMESPACE]->key,
        cluster->id.failure ? clouddns_error_message(cluster->id.failure) : NULL, err);
}

clouddns_status cdns_cluster_check_nodes(const cdns_cluster *cluster, clouddns_error **err)
{
    CDNS_EACH (const cdns_informer, informer, &cluster->informers) {
        if (informer->kind->id != CDNS_KIND_NODE || informer->state == CDNS_INFORMER_CURRENT)
            continue;
        clouddns_status status = clouddns_error_status(informer->failure);
        if (status == CLOUDDNS_OK || status == CLOUDDNS_ERR_INPUT)
            status = CLOUDDNS_ERR_PROTOCOL;
        cdns_buf message = {0};
        add_failure(informer, &message);
        cdns_error_format(err, status, "%s", cdns_buf_text(&message));
        cdns_buf_free(&message);
        return status;
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_cluster_watch(cdns_cluster *cluster, const clouddns_context *context,
                                   uint64_t milliseconds, bool *changed, clouddns_error **err)
{
    cluster->watching = true;
    CDNS_TRY(list_due_informers(cluster, context, err));
    if (cluster->id.failure && cdns_now() >= cluster->id.retry_at) {
        CDNS_TRY(cdns_cluster_id_read(&cluster->id, &cluster->api, context, err));
        *changed |= cluster->id.done;
    }
    CDNS_EACH (cdns_informer, informer, &cluster->informers)
        if (informer->listed && !informer->watching && cdns_now() >= informer->retry_at)
            CDNS_TRY(cdns_informer_watch(informer, context, err));
    CDNS_TRY(cdns_api_queue_step(&cluster->writes, context, err));
    return poll_watches(cluster, context, milliseconds, changed, err);
}

bool cdns_cluster_is_stalled(const cdns_cluster *cluster)
{
    CDNS_EACH (const cdns_informer, informer, &cluster->informers)
        if (informer->state == CDNS_INFORMER_FAILING &&
            clouddns_error_status(informer->failure) == CLOUDDNS_ERR_RETRY)
            return true;
    return false;
}

void cdns_cluster_free(cdns_cluster *cluster)
{
    if (!cluster)
        return;
    CDNS_EACH (cdns_informer, informer, &cluster->informers)
        cdns_informer_free(informer);
    cdns_list_free(&cluster->informers);
    cdns_api_queue_free(&cluster->writes);
    cdns_cluster_id_free(&cluster->id);
    cdns_api_free(&cluster->api);
    free(cluster);
}
