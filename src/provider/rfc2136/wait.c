#include "provider/rfc2136/wait.h"

enum {
    MAX_WAIT_MS = 10 * 60 * 1000,
    FIRST_PAUSE_MS = 50,
    MAX_PAUSE_MS = 2000
};

/* An address in the zone itself is preferred, because no resolver may know the zone yet. */
static clouddns_status list_name_servers(const cdns_rfc2136_zone *zone, uint64_t port,
                                         cdns_arena *arena, cdns_list *into, clouddns_error **err)
{
    const cdns_replica *replica = &zone->replica;
    const cdns_replica_rr *ns = cdns_replica_find(replica, zone->name, LDNS_RR_TYPE_NS);
    for (; ns && ns->type == LDNS_RR_TYPE_NS; ns = ns->next) {
        char host[CDNS_NAME_SIZE];
        const cdns_replica_rr *address = NULL;
        if (!cdns_name_from_zone(ns->value, host) &&
            !(address = cdns_replica_find(replica, host, LDNS_RR_TYPE_A)))
            address = cdns_replica_find(replica, host, LDNS_RR_TYPE_AAAA);
        CDNS_TRY(
            cdns_name_server_parse("NS", (address ? address : ns)->value, port, arena, into, err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status wait_for_server(const cdns_rfc2136_zone *zone, clouddns_context *context,
                                       const cdns_name_server *server, uint32_t wanted,
                                       clouddns_error **err)
{
    for (uint64_t pause_ms = FIRST_PAUSE_MS;; pause_ms *= 2) {
        uint32_t serial = 0;
        clouddns_error *cause = NULL;
        clouddns_status status = cdns_rfc2136_query_serial(zone, context, server, &serial, &cause);
        if (!status && !cdns_serial_is_later(wanted, serial))
            return CLOUDDNS_OK;
        cdns_error_format(&cause, CLOUDDNS_ERR_RETRY, "it has the serial %u", (unsigned)serial);
        pause_ms = pause_ms < MAX_PAUSE_MS ? pause_ms : MAX_PAUSE_MS;
        if (!cdns_status_is_fatal(status))
            status = cdns_sleep(context, pause_ms, NULL);
        if (status)
            cdns_error_format(err, status, "%s does not yet serve the serial %u of %s: %s",
                              server->text, (unsigned)wanted, zone->name,
                              clouddns_error_message(cause));
        clouddns_error_free(cause);
        CDNS_TRY(status);
    }
}

clouddns_status cdns_rfc2136_wait(cdns_rfc2136_zone *zone, clouddns_context *context,
                                  const cdns_list *secondaries, uint64_t port, clouddns_error **err)
{
    clouddns_context limited;
    cdns_context_child(&limited, context);
    clouddns_context_set_timeout(&limited, MAX_WAIT_MS);
    cdns_arena arena = {0};
    cdns_list listed = {0};
    CDNS_TRY(cdns_lock_acquire(&zone->lock, &limited, err));
    clouddns_status status = cdns_rfc2136_refresh(zone, &limited, err);
    uint32_t serial = zone->serial;
    if (!status && !secondaries->count)
        status = list_name_servers(zone, port, &arena, &listed, err);
    cdns_lock_release(&zone->lock);
    CDNS_EACH (const cdns_name_server, server, secondaries->count ? secondaries : &listed)
        if (!status)
            status = wait_for_server(zone, &limited, server, serial, err);
    cdns_list_free(&listed);
    cdns_arena_free(&arena);
    return status;
}
