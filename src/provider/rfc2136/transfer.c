#include "provider/rfc2136/transfer.h"

#include "base/text.h"

enum {
    CURRENT_FOR_MS = 1000,
    BIND_SIGNING_STATE = 65534
};

/* A server that never ends a transfer must not use up all memory. */
#define MAX_TRANSFER_BYTES (UINT64_C(2) << 30)

typedef struct {
    const cdns_rfc2136_zone *zone;
    bool asked_for_changes;
    enum {
        AT_START,
        AFTER_FIRST_SOA,
        IN_WHOLE_ZONE,
        IN_REMOVALS,
        IN_ADDITIONS,
        AT_END
    } stage;
    bool is_whole;
    bool has_signatures;
    uint32_t serial;      /* of the version that the transfer leads to */
    uint32_t step_serial; /* of the version that the current step of an IXFR leads to */
    cdns_arena arena;
    cdns_list changes; /* of cdns_rr_change */
    cdns_buf value;
} transfer;

static clouddns_status fail_by_rcode(const char *what, const char *zone, ldns_pkt_rcode rcode,
                                     clouddns_error **err)
{
    const char *name = cdns_rcode_name(rcode);
    if (rcode == LDNS_RCODE_REFUSED || rcode == LDNS_RCODE_NOTAUTH)
        return cdns_fail(err, CLOUDDNS_ERR_DENIED,
                         "the server refuses %s of %s (%s); check that it has this zone, and "
                         "allows us to transfer it",
                         what, zone, name);
    return cdns_fail(err, rcode == LDNS_RCODE_SERVFAIL ? CLOUDDNS_ERR_RETRY : CLOUDDNS_ERR_PROTOCOL,
                     "the server answers %s of %s with %s", what, zone, name);
}

/* The server maintains these itself. They may stand beside a CNAME, and they change all the time.
 */
static bool is_dnssec_type(unsigned type)
{
    return type == LDNS_RR_TYPE_RRSIG || type == LDNS_RR_TYPE_NSEC || type == LDNS_RR_TYPE_NSEC3 ||
           type == LDNS_RR_TYPE_NSEC3PARAM || type == LDNS_RR_TYPE_DNSKEY ||
           type == LDNS_RR_TYPE_CDS || type == LDNS_RR_TYPE_CDNSKEY || type == BIND_SIGNING_STATE;
}

static clouddns_status add_change(transfer *self, const ldns_rr *record, clouddns_error **err)
{
    self->has_signatures |= ldns_rr_get_type(record) == LDNS_RR_TYPE_RRSIG;
    if (is_dnssec_type(ldns_rr_get_type(record)))
        return CLOUDDNS_OK;
    char name[CDNS_NAME_SIZE];
    CDNS_TRY(cdns_rr_to_text(record, name, &self->value, err));
    if (!cdns_name_within(name, self->zone->name))
        return CLOUDDNS_OK;
    if (self->arena.used > MAX_TRANSFER_BYTES)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the transfer of %s is larger than 2 GiB",
                         self->zone->name);
    cdns_rr_change change = {cdns_arena_strdup(&self->arena, name),
                             cdns_arena_strdup(&self->arena, cdns_buf_text(&self->value)),
                             ldns_rr_ttl(record), (uint16_t)ldns_rr_get_type(record),
                             self->stage == IN_REMOVALS};
    return cdns_list_add(
        &self->changes,
        self->arena.failed ? NULL : cdns_arena_copy(&self->arena, &change, sizeof change), err);
}

static clouddns_status malformed(const transfer *self, clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                     "the SOA records in the transfer of %s are missing or out of order",
                     self->zone->name);
}

/* Both kinds of transfer start and end with the new SOA. In between, an IXFR has a step for each
 * version: the old SOA, the removals, the new SOA and the additions. */
static clouddns_status take_soa(transfer *self, const ldns_rr *record, uint32_t serial,
                                clouddns_error **err)
{
    switch (self->stage) {
    case AT_START:
        self->serial = serial;
        self->stage = AFTER_FIRST_SOA;
        return add_change(self, record, err);
    case AFTER_FIRST_SOA:
        if (!self->asked_for_changes || serial != self->zone->serial)
            return malformed(self, err);
        cdns_list_truncate(&self->changes, 0);
        self->stage = IN_REMOVALS;
        return add_change(self, record, err);
    case IN_REMOVALS:
        self->step_serial = serial;
        self->stage = IN_ADDITIONS;
        return add_change(self, record, err);
    case IN_ADDITIONS:
        if (serial != self->step_serial)
            return malformed(self, err);
        self->stage = serial == self->serial ? AT_END : IN_REMOVALS;
        return self->stage == AT_END ? CLOUDDNS_OK : add_change(self, record, err);
    case IN_WHOLE_ZONE:
        self->stage = AT_END;
        return serial == self->serial ? CLOUDDNS_OK : malformed(self, err);
    case AT_END:
        break;
    }
    return malformed(self, err);
}

static clouddns_status take_record(transfer *self, const ldns_rr *record, clouddns_error **err)
{
    uint32_t serial;
    if (cdns_soa_serial(record, &serial))
        return take_soa(self, record, serial, err);
    if (self->stage == AT_START || self->stage == AT_END)
        return malformed(self, err);
    if (self->stage == AFTER_FIRST_SOA) {
        self->stage = IN_WHOLE_ZONE;
        self->is_whole = true;
    }
    return add_change(self, record, err);
}

static clouddns_status take_transfer(void *closure, const cdns_response *response, size_t index,
                                     bool *more, clouddns_error **err)
{
    transfer *self = closure;
    if (index == 0) {
        self->stage = AT_START;
        self->is_whole = false;
        cdns_list_truncate(&self->changes, 0);
        cdns_arena_reset(&self->arena);
    }
    if (response->rcode != LDNS_RCODE_NOERROR)
        return fail_by_rcode("a transfer", self->zone->name, response->rcode, err);
    if (!ldns_rr_list_rr_count(response->answers))
        return malformed(self, err);
    for (size_t i = 0; i < ldns_rr_list_rr_count(response->answers); i++)
        CDNS_TRY(take_record(self, ldns_rr_list_rr(response->answers, i), err));
    /* A server that has nothing newer sends its SOA alone. */
    if (self->asked_for_changes && self->stage == AFTER_FIRST_SOA &&
        !cdns_serial_is_later(self->serial, self->zone->serial)) {
        cdns_list_truncate(&self->changes, 0);
        return self->serial == self->zone->serial
                   ? CLOUDDNS_OK
                   : cdns_fail(err, CLOUDDNS_ERR_STALE, "the serial has gone back");
    }
    *more = self->stage != AT_END;
    return CLOUDDNS_OK;
}

static ldns_pkt *make_ixfr_request(const cdns_rfc2136_zone *zone)
{
    char text[64];
    (void)snprintf(text, sizeof text, ". 0 IN SOA . . %u 0 0 0 0", (unsigned)zone->serial);
    ldns_pkt *request = cdns_request_new(LDNS_PACKET_QUERY, zone->name, LDNS_RR_TYPE_IXFR);
    ldns_rr *soa = NULL;
    if (request && ldns_rr_new_frm_str(&soa, text, 0, NULL, NULL) == LDNS_STATUS_OK &&
        cdns_request_add(request, LDNS_SECTION_AUTHORITY, zone->name, LDNS_RR_CLASS_IN, 0, soa))
        return request;
    ldns_pkt_free(request);
    return NULL;
}

static clouddns_status run_transfer(cdns_rfc2136_zone *zone, clouddns_context *context,
                                    bool only_changes, clouddns_error **err)
{
    transfer self = {zone, only_changes};
    cdns_exchange exchange = {
        only_changes ? make_ixfr_request(zone)
                     : cdns_request_new(LDNS_PACKET_QUERY, zone->name, LDNS_RR_TYPE_AXFR),
        take_transfer, &self};
    clouddns_status status = cdns_rfc2136_exchange(zone->client, context, &exchange, err);
    if (!status && !self.is_whole && exchange.server != zone->origin)
        status = cdns_fail(err, CLOUDDNS_ERR_STALE, "another server has answered");
    if (!status) {
        status = cdns_replica_apply(&zone->replica, &self.changes, self.is_whole, err);
        zone->origin = status ? NULL : exchange.server;
        zone->serial = self.serial;
        zone->is_signed = self.has_signatures || (zone->is_signed && !self.is_whole);
        zone->transferred_at = self.is_whole ? cdns_now() : zone->transferred_at;
        cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "%s of %s: %zu records, serial %u",
                 self.is_whole ? "AXFR" : "IXFR", zone->name, self.changes.count,
                 (unsigned)self.serial);
    }
    cdns_buf_free(&self.value);
    cdns_list_free(&self.changes);
    cdns_arena_free(&self.arena);
    return status;
}

typedef struct {
    const char *zone;
    uint32_t serial;
} serial_query;

static clouddns_status take_serial(void *closure, const cdns_response *response, size_t index,
                                   bool *more, clouddns_error **err)
{
    (void)index;
    *more = false;
    serial_query *self = closure;
    if (response->rcode != LDNS_RCODE_NOERROR)
        return fail_by_rcode("a query for the SOA", self->zone, response->rcode, err);
    if (!response->authoritative ||
        !cdns_soa_serial(ldns_rr_list_rr(response->answers, 0), &self->serial))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the server is not authoritative for %s",
                         self->zone);
    return CLOUDDNS_OK;
}

clouddns_status cdns_rfc2136_query_serial(const cdns_rfc2136_zone *zone, clouddns_context *context,
                                          const cdns_name_server *secondary, uint32_t *serial,
                                          clouddns_error **err)
{
    serial_query query = {zone->name};
    cdns_exchange exchange = {cdns_request_new(LDNS_PACKET_QUERY, zone->name, LDNS_RR_TYPE_SOA),
                              take_serial, &query, secondary};
    clouddns_status status = cdns_rfc2136_exchange(zone->client, context, &exchange, err);
    *serial = query.serial;
    return status;
}

/* The serial is asked for first, because a server without IXFR would send the whole zone. */
static clouddns_status fetch_changes(cdns_rfc2136_zone *zone, clouddns_context *context,
                                     bool expected, clouddns_error **err)
{
    uint32_t serial = 0;
    if (!expected)
        CDNS_TRY(cdns_rfc2136_query_serial(zone, context, NULL, &serial, err));
    if (!expected && serial == zone->serial)
        return CLOUDDNS_OK;
    return run_transfer(zone, context, true, err);
}

clouddns_status cdns_rfc2136_refresh(cdns_rfc2136_zone *zone, clouddns_context *context,
                                     clouddns_error **err)
{
    bool updated = atomic_exchange(&zone->updated, false);
    zone->current_until = 0;
    /* Only a full transfer shows an edit that left the serial as it was. */
    if (zone->origin && cdns_now() - zone->transferred_at < zone->full_transfer_ms) {
        clouddns_error *cause = NULL;
        clouddns_status status = fetch_changes(zone, context, updated, &cause);
        if (status != CLOUDDNS_ERR_STALE && status != CLOUDDNS_ERR_PROTOCOL &&
            status != CLOUDDNS_ERR_DENIED)
            return cdns_error_pass(err, status, cause);
        cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "no IXFR of %s: %s", zone->name,
                 clouddns_error_message(cause));
        clouddns_error_free(cause);
    }
    return run_transfer(zone, context, false, err);
}

clouddns_status cdns_rfc2136_refresh_for_reads(cdns_rfc2136_zone *zone, clouddns_context *context,
                                               clouddns_error **err)
{
    CDNS_TRY(cdns_rfc2136_refresh(zone, context, err));
    zone->current_until = cdns_now() + CURRENT_FOR_MS;
    return CLOUDDNS_OK;
}
