#include "net/dns.h"

#include <arpa/inet.h>
#include <ldns/ldns.h>
#include <stdio.h>
#include <string.h>

#include "base/buf.h"
#include "base/os.h"
#include "base/text.h"
#include "net/dns_socket.h"

enum {
    TIMEOUT_MS = 2000,
    UDP_SIZE = 1232,
};

bool cdns_dns_server_parse(const char *text, unsigned default_port, cdns_dns_server *out)
{
    const char *end = strchr(text, ':');
    if (*text == '[') {
        end = strchr(++text, ']');
        if (!end)
            return false;
    } else if (end != strrchr(text, ':')) {
        end = NULL; /* a bare IPv6 address */
    }
    size_t length = end ? (size_t)(end - text) : strlen(text);
    const char *rest = end ? end + (*end == ']') : "";
    uint64_t port = default_port;
    char host[INET6_ADDRSTRLEN];
    if (length >= sizeof host ||
        (*rest && (*rest != ':' || !cdns_parse_uint(rest + 1, UINT16_MAX, &port))) || !port)
        return false;
    snprintf(host, sizeof host, "%.*s", (int)length, text);
    struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = v4.sin_port};
    bool is_v4 = inet_pton(AF_INET, host, &v4.sin_addr) == 1;
    if (!is_v4 && inet_pton(AF_INET6, host, &v6.sin6_addr) != 1)
        return false;
    *out = (cdns_dns_server){.length = is_v4 ? sizeof v4 : sizeof v6};
    memcpy(&out->address, is_v4 ? (void *)&v4 : (void *)&v6, out->length);
    snprintf(out->text, sizeof out->text, is_v4 ? "%s:%u" : "[%s]:%u", host, (unsigned)port);
    return true;
}

void cdns_dns_parse_resolv_conf(const char *text, cdns_arena *arena, cdns_list *servers)
{
    for (; *(text += strspn(text, " \t\r\n")); text += strcspn(text, "\n")) {
        const char *rest = cdns_after(text, "nameserver");
        if (!rest)
            continue;
        rest += strspn(rest, " \t");
        char address[INET6_ADDRSTRLEN + 8];
        snprintf(address, sizeof address, "%.*s", (int)strcspn(rest, " \t\r\n#;"), rest);
        cdns_dns_server server;
        if (cdns_dns_server_parse(address, LDNS_PORT, &server))
            cdns_list_push(servers, cdns_arena_copy(arena, &server, sizeof server));
    }
}

typedef struct {
    const clouddns_context *context;
    const cdns_dns_server *server;
    ldns_pkt *question;
    uint8_t *packet; /* CDNS_DNS_MAX_MESSAGE_SIZE bytes */
} exchange;

static bool matches_question(const ldns_pkt *reply, const ldns_pkt *question)
{
    const ldns_rr *asked = ldns_rr_list_rr(ldns_pkt_question(question), 0);
    const ldns_rr *echoed = ldns_rr_list_rr(ldns_pkt_question(reply), 0);
    if (!ldns_pkt_qr(reply) || ldns_pkt_id(reply) != ldns_pkt_id(question))
        return false;
    if (!echoed)
        return ldns_pkt_get_rcode(reply) != LDNS_RCODE_NOERROR || ldns_pkt_tc(reply);
    return ldns_rr_get_type(echoed) == ldns_rr_get_type(asked) &&
           ldns_dname_compare(ldns_rr_owner(echoed), ldns_rr_owner(asked)) == 0;
}

static clouddns_status send_and_receive(exchange *query, cdns_dns_socket *socket, ldns_pkt **reply,
                                        clouddns_error **err)
{
    uint8_t *wire = NULL;
    size_t length = 0;
    if (ldns_pkt2wire(&wire, query->question, &length) != LDNS_STATUS_OK)
        return cdns_no_memory(err);
    clouddns_status status = cdns_dns_socket_send(socket, wire, length, err);
    free(wire);
    while (!status && (!*reply || !matches_question(*reply, query->question))) {
        ldns_pkt_free(*reply);
        status = cdns_dns_socket_receive(socket, query->packet, &length, err);
        if (status || ldns_wire2pkt(reply, query->packet, length) != LDNS_STATUS_OK)
            *reply = NULL;
    }
    return status;
}

static clouddns_status query_over(exchange *query, int kind, ldns_pkt **reply, clouddns_error **err)
{
    const cdns_dns_server *server = query->server;
    cdns_dns_socket socket = {query->context, server->text, cdns_now() + TIMEOUT_MS};
    clouddns_status status = cdns_dns_socket_open(
        &socket, (const struct sockaddr *)&server->address, server->length, kind, err);
    if (!status)
        status = send_and_receive(query, &socket, reply, err);
    cdns_dns_socket_close(&socket);
    return status;
}

static const char *text_of(const ldns_rdf *field, cdns_arena *arena)
{
    char *text = ldns_rdf2str(field);
    size_t length = text ? strlen(text) : 0;
    for (size_t i = 0; i < length; i++)
        text[i] = cdns_lower(text[i]);
    const char *kept =
        text ? cdns_arena_strndup(arena, text, length - (length && text[length - 1] == '.')) : NULL;
    free(text);
    return kept;
}

static const char *zone_text_of(const ldns_rr *record, cdns_arena *arena)
{
    cdns_buf joined = {0};
    for (size_t i = 0; i < ldns_rr_rd_count(record); i++) {
        char *field = ldns_rdf2str(ldns_rr_rdf(record, i));
        cdns_buf_printf(&joined, "%s%s", i ? " " : "", field ? field : "");
        free(field);
    }
    const char *kept = joined.failed ? NULL : cdns_arena_strdup(arena, cdns_buf_text(&joined));
    cdns_buf_free(&joined);
    return kept;
}

cdns_dns_type cdns_dns_type_named(const char *name)
{
    return (cdns_dns_type)ldns_get_rr_type_by_name(name);
}

static clouddns_status read_records(const ldns_pkt *reply, cdns_dns_type asked, cdns_arena *arena,
                                    cdns_dns_response *out, clouddns_error **err)
{
    const ldns_rr_list *sections[] = {ldns_pkt_answer(reply), ldns_pkt_authority(reply),
                                      ldns_pkt_additional(reply)};
    size_t capacity = 1;
    for (size_t i = 0; i < CDNS_COUNT(sections); i++)
        capacity += ldns_rr_list_rr_count(sections[i]);
    cdns_dns_record *records = cdns_arena_alloc(arena, capacity * sizeof *records);
    if (!records)
        return cdns_no_memory(err);
    *out = (cdns_dns_response){ldns_pkt_get_rcode(reply) == LDNS_RCODE_NXDOMAIN, ldns_pkt_aa(reply),
                               records};
    for (size_t i = 0; i < CDNS_COUNT(sections); i++) {
        for (size_t k = 0; k < ldns_rr_list_rr_count(sections[i]); k++) {
            const ldns_rr *record = ldns_rr_list_rr(sections[i], k);
            int type = (int)ldns_rr_get_type(record);
            if (!ldns_rr_rd_count(record) ||
                (type != (int)asked && type != CDNS_DNS_A && type != CDNS_DNS_AAAA &&
                 type != CDNS_DNS_NS && type != CDNS_DNS_CNAME))
                continue;
            cdns_dns_record parsed = {text_of(ldns_rr_owner(record), arena), (cdns_dns_type)type,
                                      text_of(ldns_rr_rdf(record, 0), arena), i == 0,
                                      zone_text_of(record, arena)};
            if (!parsed.name || !parsed.data || !parsed.zone_text)
                return cdns_no_memory(err);
            records[out->count++] = parsed;
        }
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_dns_query(const clouddns_context *context, const cdns_dns_server *server,
                               const char *name, cdns_dns_type type, bool recursive,
                               cdns_arena *arena, cdns_dns_response *out, clouddns_error **err)
{
    *out = (cdns_dns_response){0};
    uint16_t id;
    CDNS_TRY(cdns_random(&id, sizeof id, err));
    exchange query = {
        .context = context, .server = server, .packet = malloc(CDNS_DNS_MAX_MESSAGE_SIZE)};
    if (!query.packet ||
        ldns_pkt_query_new_frm_str(&query.question, *name ? name : ".", (ldns_rr_type)type,
                                   LDNS_RR_CLASS_IN, recursive ? LDNS_RD : 0) != LDNS_STATUS_OK) {
        free(query.packet);
        return cdns_no_memory(err);
    }
    ldns_pkt_set_id(query.question, id);
    ldns_pkt_set_edns_udp_size(query.question, UDP_SIZE);
    ldns_pkt *reply = NULL;
    clouddns_status status = query_over(&query, SOCK_DGRAM, &reply, err);
    if (!status && ldns_pkt_tc(reply)) {
        ldns_pkt_free(reply);
        reply = NULL;
        status = query_over(&query, SOCK_STREAM, &reply, err);
    }
    ldns_pkt_rcode code = status ? LDNS_RCODE_NOERROR : ldns_pkt_get_rcode(reply);
    if (code != LDNS_RCODE_NOERROR && code != LDNS_RCODE_NXDOMAIN)
        status = cdns_fail(err, CLOUDDNS_ERR_RETRY, "%s %s for %s", server->text,
                           code == LDNS_RCODE_REFUSED ? "refuses to answer" : "fails", name);
    if (!status)
        status = read_records(reply, type, arena, out, err);
    ldns_pkt_free(reply);
    ldns_pkt_free(query.question);
    free(query.packet);
    return status;
}

clouddns_status cdns_dns_resolve(const clouddns_context *context, const cdns_list *resolvers,
                                 const char *name, cdns_dns_type type, cdns_arena *arena,
                                 cdns_dns_response *out, clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_ERR_RETRY;
    for (size_t i = 0; status == CLOUDDNS_ERR_RETRY && i < resolvers->count; i++) {
        clouddns_error *cause = NULL;
        status = cdns_dns_query(context, resolvers->items[i], name, type, true, arena, out, &cause);
        bool last = status != CLOUDDNS_ERR_RETRY || i + 1 == resolvers->count;
        cdns_error_pass(last ? err : NULL, status, cause);
    }
    return status;
}
