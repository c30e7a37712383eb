/* Building requests and parsing responses. */
#ifndef CDNS_PROVIDER_RFC2136_MESSAGE_H
#define CDNS_PROVIDER_RFC2136_MESSAGE_H

#include "provider/rfc2136/rr.h"

/* A request with one question, which in an update names the zone. NULL if memory ran out. */
ldns_pkt *cdns_request_new(ldns_pkt_opcode opcode, const char *zone, ldns_rr_type type);

/* Completes a record and moves it into the request. False, with the record freed, if it is NULL or
 * memory ran out. */
bool cdns_request_add(ldns_pkt *request, ldns_pkt_section section, const char *name,
                      ldns_rr_class class, uint32_t ttl, ldns_rr *record);

/* The header, and the records that matter here. The signature is checked on the bytes themselves,
 * so this keeps its position, which the packets of ldns do not. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint16_t id;
    ldns_pkt_opcode opcode;
    ldns_pkt_rcode rcode;
    bool authoritative;
    ldns_rr_list *answers;
    ldns_rr *tsig;      /* NULL if it is not signed */
    size_t tsig_offset; /* the size, if it is not signed */
} cdns_response;

/* `bytes` must outlive the response. Clear it also after a failure. */
clouddns_status cdns_response_parse(const uint8_t *bytes, size_t size, cdns_response *out,
                                    clouddns_error **err);
void cdns_response_clear(cdns_response *response);

/* Such as "REFUSED". */
const char *cdns_rcode_name(ldns_pkt_rcode rcode);

/* False if the record is not a complete SOA. */
bool cdns_soa_serial(const ldns_rr *record, uint32_t *serial);

#endif
