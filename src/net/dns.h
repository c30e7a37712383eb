/* Sending DNS queries. */
#ifndef CDNS_NET_DNS_H
#define CDNS_NET_DNS_H

#include <sys/socket.h>

#include "base/arena.h"
#include "base/context.h"
#include "base/list.h"

typedef struct {
    struct sockaddr_storage address;
    socklen_t length;
    char text[80]; /* as ADDRESS:PORT */
} cdns_dns_server;

/* Takes ADDRESS, ADDRESS:PORT or [ADDRESS]:PORT; never a host name. */
bool cdns_dns_server_parse(const char *text, unsigned default_port, cdns_dns_server *out);

/* Adds the name servers in the text of a resolv.conf to a list of cdns_dns_server. */
void cdns_dns_parse_resolv_conf(const char *text, cdns_arena *arena, cdns_list *servers);

/* The number of a record type. Those without a constant come from cdns_dns_type_named(). */
typedef enum {
    CDNS_DNS_A = 1,
    CDNS_DNS_NS = 2,
    CDNS_DNS_CNAME = 5,
    CDNS_DNS_AAAA = 28,
} cdns_dns_type;

/* 0 for an unknown type. */
cdns_dns_type cdns_dns_type_named(const char *name);

/* Names are in lower case, with no final dot. */
typedef struct {
    const char *name;
    cdns_dns_type type;
    const char *data;      /* the first field */
    bool in_answer;        /* else in the authority or additional section */
    const char *zone_text; /* all fields, in zone-file syntax */
} cdns_dns_record;

typedef struct {
    bool no_such_name;
    bool authoritative;
    const cdns_dns_record *records; /* those of the four types above, and of the type asked for */
    size_t count;
} cdns_dns_response;

/* Sends one query over UDP, and again over TCP if the response is truncated. A timeout (two
 * seconds), REFUSED or SERVFAIL is CLOUDDNS_ERR_RETRY. The response lives in `arena`. */
clouddns_status cdns_dns_query(const clouddns_context *context, const cdns_dns_server *server,
                               const char *name, cdns_dns_type type, bool recursive,
                               cdns_arena *arena, cdns_dns_response *out, clouddns_error **err);

/* Sends a recursive query to each resolver in turn, until one responds. */
clouddns_status cdns_dns_resolve(const clouddns_context *context, const cdns_list *resolvers,
                                 const char *name, cdns_dns_type type, cdns_arena *arena,
                                 cdns_dns_response *out, clouddns_error **err);

/* Adds to `servers` those that are authoritative for a name, each with this port. It avoids
 * querying the resolvers for the name itself, because they would cache an NXDOMAIN. */
clouddns_status cdns_dns_find_authorities(const clouddns_context *context,
                                          const cdns_list *resolvers, const char *name,
                                          unsigned port, cdns_arena *arena, cdns_list *servers,
                                          clouddns_error **err);

#endif
