/* Keeps the replica of a zone current, with the serial, IXFR and AXFR. */
#ifndef CDNS_PROVIDER_RFC2136_TRANSFER_H
#define CDNS_PROVIDER_RFC2136_TRANSFER_H

#include "provider/rfc2136/client.h"
#include "provider/rfc2136/replica.h"

typedef struct {
    const char *name;
    cdns_rfc2136_client *client;
    uint64_t full_transfer_ms;
    atomic_bool updated; /* we have sent an update that the replica may lack */
    cdns_lock lock;      /* for all below */
    cdns_replica replica;
    const cdns_name_server *origin; /* where the replica came from; NULL if it is not valid */
    uint32_t serial;
    bool is_signed;
    bool found_changes;      /* in the last `read_changes` */
    uint64_t transferred_at; /* the last AXFR */
    uint64_t current_until;  /* until then, a read does not ask the server again */
} cdns_rfc2136_zone;

/* Brings the replica up to date. The caller holds the lock. */
clouddns_status cdns_rfc2136_refresh(cdns_rfc2136_zone *zone, clouddns_context *context,
                                     clouddns_error **err);

/* The same, for a caller whose findings make the library read names. Those reads then cost no
 * further query. */
clouddns_status cdns_rfc2136_refresh_for_reads(cdns_rfc2136_zone *zone, clouddns_context *context,
                                               clouddns_error **err);

/* Asks for the serial. With `secondary` NULL, it asks the primary server. */
clouddns_status cdns_rfc2136_query_serial(const cdns_rfc2136_zone *zone, clouddns_context *context,
                                          const cdns_name_server *secondary, uint32_t *serial,
                                          clouddns_error **err);

/* Whether serial `a` is later than `b`, as in RFC 1982. */
static inline bool cdns_serial_is_later(uint32_t a, uint32_t b)
{
    return a != b && a - b < UINT32_C(1) << 31;
}

#endif
