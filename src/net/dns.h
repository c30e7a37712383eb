/* Asking DNS servers. */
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
bool cdns_dns_server_parse(const char *text, unsigned usual_port, cdns_dns_server *out);

/* Adds the name servers in the text of a resolv.conf to a list of cdns_dns_server. */
void cdns_dns_parse_resolv_conf(const char *text, cdns_arena *arena, cdns_list *servers);

typedef enum {
    CDNS_DNS_A = 1,
    CDNS_DNS_NS = 2,
    CDNS_DNS_CNAME = 5,
    CDNS_DNS_AAAA = 28,
} cdns_dns_type;

/* Names are in lower case, with no final dot. */
typedef struct {
    const char *name;
    cdns_dns_type type;
    const char *data;
    bool in_answer; /* else in the authority or additional section */
} cdns_dns_record;

typedef struct {
    bool no_such_name;
    bool authoritative;
    const cdns_dns_record *records; /* those of the four types above */
    size_t count;
} cdns_dns_response;

/* Asks once over UDP, and over TCP if the answer is cut. Silence for two seconds, a refusal or a
 * server's failure is CLOUDDNS_ERR_RETRY. The answer lives in `arena`. */
clouddns_status cdns_dns_query(const clouddns_context *context, const cdns_dns_server *server,
                               const char *name, cdns_dns_type type, bool recursive,
                               cdns_arena *arena, cdns_dns_response *out, clouddns_error **err);

/* The same, of the first of several resolvers that answers. */
clouddns_status cdns_dns_resolve(const clouddns_context *context, const cdns_list *resolvers,
                                 const char *name, cdns_dns_type type, cdns_arena *arena,
                                 cdns_dns_response *out, clouddns_error **err);

/* Adds to `servers` those that are authoritative for a name, each with this port. The resolvers are
 * not asked about the name itself if that can be helped: they would remember a "no such name". */
clouddns_status cdns_dns_find_authorities(const clouddns_context *context,
                                          const cdns_list *resolvers, const char *name,
                                          unsigned port, cdns_arena *arena, cdns_list *servers,
                                          clouddns_error **err);

#endif
