/* Signed requests to name servers. Each has its own TCP connection, so any thread may send one. */
#ifndef CDNS_PROVIDER_RFC2136_CLIENT_H
#define CDNS_PROVIDER_RFC2136_CLIENT_H

#include "base/list.h"
#include "base/lock.h"
#include "provider/builtin.h"
#include "provider/rfc2136/key.h"
#include "provider/rfc2136/message.h"

typedef struct {
    const char *host; /* a name or an address */
    const char *port;
    const char *text; /* both, for messages */
} cdns_name_server;

/* Takes HOST, HOST:PORT or [ADDRESS]:PORT. `key` names the setting, for the error. */
clouddns_status cdns_name_server_parse(const char *key, const char *text, uint64_t default_port,
                                       cdns_arena *arena, cdns_list *into, clouddns_error **err);

/* A zeroed client may be cleared. */
typedef struct {
    const cdns_opening *opening;
    cdns_arena arena;
    cdns_list servers;     /* of cdns_name_server */
    atomic_size_t current; /* the server that last accepted a request */
    uint64_t timeout_ms;
    bool is_unsigned;
    const char *key_file;
    const char *key_name;
    bool has_lock;
    cdns_lock lock; /* for the two below */
    cdns_tsig_key key;
    uint64_t key_expires_at; /* 0 if the key must be loaded */
} cdns_rfc2136_client;

#define CDNS_RFC2136_CLIENT_KEYS "server", "key_file", "key_name", "unsigned", "timeout"

clouddns_status cdns_rfc2136_client_init(cdns_rfc2136_client *self, const cdns_opening *opening,
                                         clouddns_error **err);
void cdns_rfc2136_client_clear(cdns_rfc2136_client *self);

typedef struct {
    ldns_pkt *request; /* consumed; NULL stands for memory having run out */

    /* Gets each response, and sets *more if another must follow. What it gets may be trusted only
     * after the whole exchange has succeeded. `index` is 0 again when a request is repeated. */
    clouddns_status (*take)(void *self, const cdns_response *response, size_t index, bool *more,
                            clouddns_error **err);
    void *self;

    /* Optional. Asks this server once, with no signature, instead of the client's servers. */
    const cdns_name_server *secondary;

    const cdns_name_server *server; /* set to the server that is being asked */
} cdns_exchange;

/* Tries the servers in turn, and a few times. An update is never sent twice: if its response is
 * lost, the result is CLOUDDNS_ERR_UNKNOWN. One that is too large is CLOUDDNS_ERR_REJECTED. */
clouddns_status cdns_rfc2136_exchange(cdns_rfc2136_client *self, clouddns_context *context,
                                      cdns_exchange *exchange, clouddns_error **err);

#endif
