#include "provider/rfc2136/message.h"

enum {
    SOA_FIELDS = 7,
    SOA_SERIAL = 2,
    TSIG_FIELDS = 7
};

bool cdns_request_add(ldns_pkt *request, ldns_pkt_section section, const char *name,
                      ldns_rr_class class, uint32_t ttl, ldns_rr *record)
{
    ldns_rdf *owner = record ? cdns_rr_name_field(name) : NULL;
    if (owner) {
        ldns_rdf_deep_free(ldns_rr_owner(record));
        ldns_rr_set_owner(record, owner);
        ldns_rr_set_class(record, class);
        ldns_rr_set_ttl(record, ttl);
    }
    if (owner && ldns_pkt_push_rr(request, section, record))
        return true;
    ldns_rr_free(record);
    return false;
}

ldns_pkt *cdns_request_new(ldns_pkt_opcode opcode, const char *zone, ldns_rr_type type)
{
    ldns_pkt *request = ldns_pkt_new();
    ldns_rr *question = request ? ldns_rr_new() : NULL;
    if (question) {
        ldns_rr_set_type(question, type);
        ldns_pkt_set_opcode(request, opcode);
    }
    if (cdns_request_add(request, LDNS_SECTION_QUESTION, zone, LDNS_RR_CLASS_IN, 0, question))
        return request;
    ldns_pkt_free(request);
    return NULL;
}

static clouddns_status malformed(clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the response is not a valid DNS message");
}

static clouddns_status parse_section(cdns_response *out, ldns_pkt_section section, size_t count,
                                     size_t *position, clouddns_error **err)
{
    for (size_t i = 0; i < count; i++) {
        ldns_rr *record = NULL;
        size_t start = *position;
        /* Nothing may follow the signature. */
        if (out->tsig ||
            ldns_wire2rr(&record, out->bytes, out->size, position, section) != LDNS_STATUS_OK)
            return malformed(err);
        if (section == LDNS_SECTION_ADDITIONAL && ldns_rr_get_type(record) == LDNS_RR_TYPE_TSIG) {
            out->tsig = record;
            out->tsig_offset = start;
        } else if (section != LDNS_SECTION_ANSWER) {
            ldns_rr_free(record);
        } else if (!ldns_rr_list_push_rr(out->answers, record)) {
            ldns_rr_free(record);
            return cdns_no_memory(err);
        }
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_response_parse(const uint8_t *bytes, size_t size, cdns_response *out,
                                    clouddns_error **err)
{
    *out = (cdns_response){bytes, size, .tsig_offset = size};
    if (size < LDNS_HEADER_SIZE || !LDNS_QR_WIRE(bytes) || LDNS_TC_WIRE(bytes))
        return malformed(err);
    out->id = LDNS_ID_WIRE(bytes);
    out->opcode = LDNS_OPCODE_WIRE(bytes);
    out->rcode = LDNS_RCODE_WIRE(bytes);
    out->authoritative = LDNS_AA_WIRE(bytes) != 0;
    out->answers = ldns_rr_list_new();
    if (!out->answers)
        return cdns_no_memory(err);
    size_t position = LDNS_HEADER_SIZE;
    CDNS_TRY(parse_section(out, LDNS_SECTION_QUESTION, LDNS_QDCOUNT(bytes), &position, err));
    CDNS_TRY(parse_section(out, LDNS_SECTION_ANSWER, LDNS_ANCOUNT(bytes), &position, err));
    CDNS_TRY(parse_section(out, LDNS_SECTION_AUTHORITY, LDNS_NSCOUNT(bytes), &position, err));
    CDNS_TRY(parse_section(out, LDNS_SECTION_ADDITIONAL, LDNS_ARCOUNT(bytes), &position, err));
    if (position != size || (out->tsig && ldns_rr_rd_count(out->tsig) != TSIG_FIELDS))
        return malformed(err);
    return CLOUDDNS_OK;
}

void cdns_response_clear(cdns_response *response)
{
    ldns_rr_list_deep_free(response->answers);
    ldns_rr_free(response->tsig);
    *response = (cdns_response){0};
}

const char *cdns_rcode_name(ldns_pkt_rcode rcode)
{
    static const char *const names[] = {"NOERROR", "FORMERR", "SERVFAIL", "NXDOMAIN",
                                        "NOTIMP",  "REFUSED", "YXDOMAIN", "YXRRSET",
                                        "NXRRSET", "NOTAUTH", "NOTZONE"};
    return (size_t)rcode < CDNS_COUNT(names) ? names[rcode] : "an unknown error";
}

bool cdns_soa_serial(const ldns_rr *record, uint32_t *serial)
{
    if (!record || ldns_rr_get_type(record) != LDNS_RR_TYPE_SOA ||
        ldns_rr_rd_count(record) != SOA_FIELDS)
        return false;
    *serial = ldns_rdf2native_int32(ldns_rr_rdf(record, SOA_SERIAL));
    return true;
}
