/* Private to this folder. Writes to the API server that nothing waits for, sent one at a time. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_API_QUEUE_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_API_QUEUE_H

#include "base/table.h"
#include "source/kubernetes/cluster/api.h"

typedef struct {
    const char *what;      /* for messages, such as "Events" */
    const char *rbac_rule; /* that allows it */
} cdns_write_kind;

/* It creates an object, patches one, or patches it if the create finds it there already. */
typedef struct {
    const char *url; /* of the object. A later write to it replaces one that still waits */
    const cdns_write_kind *kind;
    const char *namespace;
    const char *create; /* the whole object; may be NULL */
    const char *patch;  /* a JSON merge patch; may be NULL */
} cdns_api_write;

/* Set `api`, and zero the rest. */
typedef struct {
    cdns_api *api;
    cdns_list waiting;
    cdns_table by_url;
    struct cdns_queued_write *running;
    cdns_request request;
    uint64_t next_at;
    cdns_arena arena;
    cdns_table failures; /* by kind and namespace */
    size_t dropped;      /* for lack of room, since that was last logged */
} cdns_api_queue;

/* Copies the write. */
clouddns_status cdns_api_queue_add(cdns_api_queue *queue, const cdns_api_write *write,
                                   clouddns_error **err);

/* Takes the last response, and starts the next request that is due. cdns_http_poll() runs it. */
clouddns_status cdns_api_queue_step(cdns_api_queue *queue, const clouddns_context *context,
                                    clouddns_error **err);

/* Whether a write is running, or waits for no more than its turn. */
bool cdns_api_queue_is_busy(const cdns_api_queue *queue);

/* Aborts the running request. The next step sends it again. */
void cdns_api_queue_interrupt(cdns_api_queue *queue);
void cdns_api_queue_free(cdns_api_queue *queue);

#endif
