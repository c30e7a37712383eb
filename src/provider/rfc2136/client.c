#include "provider/rfc2136/client.h"

#include <inttypes.h>
#include <netdb.h>
#include <time.h>

#include "base/file.h"
#include "base/os.h"
#include "base/settings.h"
#include "base/text.h"
#include "net/dns_socket.h"
#include "provider/rfc2136/tsig.h"

enum {
    DEFAULT_TIMEOUT_MS = 10000,
    MAX_TRIES = 5,
    MAX_KEY_FILE_SIZE = 1 << 20
};

clouddns_status cdns_name_server_parse(const char *key, const char *text, uint64_t default_port,
                                       cdns_arena *arena, cdns_list *into, clouddns_error **err)
{
    bool bracketed = *text == '[';
    const char *host = text + bracketed;
    bool bare_ipv6 = !bracketed && strchr(text, ':') != strrchr(text, ':');
    size_t length = strcspn(host, bracketed ? "]" : bare_ipv6 ? "" : ":");
    const char *rest = host + length + (bracketed && host[length]);
    uint64_t port = default_port;
    cdns_name_server server = {cdns_arena_strndup(arena, host, length)};
    if (!server.host)
        return cdns_no_memory(err);
    if (!length || !cdns_is_made_of(server.host, ".-_:%") || (bracketed && !host[length]) ||
        (*rest && !cdns_parse_uint(cdns_after(rest, ":"), UINT16_MAX, &port)) || !port)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "rfc2136: `%s` is \"%s\"; use HOST, HOST:PORT or [ADDRESS]:PORT", key,
                         text);
    server.port = cdns_arena_printf(arena, "%" PRIu64, port);
    server.text = cdns_arena_printf(
        arena, strchr(server.host, ':') ? "[%s]:%" PRIu64 : "%s:%" PRIu64, server.host, port);
    return cdns_list_add(
        into, arena->failed ? NULL : cdns_arena_copy(arena, &server, sizeof server), err);
}

static clouddns_status read_key_file(cdns_rfc2136_client *self, clouddns_error **err)
{
    cdns_buf text = {0};
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_file_read_text(self->key_file, MAX_KEY_FILE_SIZE, &text, &cause);
    if (!status) {
        status = cdns_tsig_key_parse(cdns_buf_text(&text), self->key_name, &self->key, &cause);
        cdns_error_prefix(&cause, "%s", self->key_file);
    }
    if (status && !cdns_status_is_fatal(status)) {
        status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "rfc2136: `key_file`: %s",
                           clouddns_error_message(cause));
    }
    self->key_expires_at = status ? 0 : UINT64_MAX;
    cdns_buf_wipe(&text);
    return cdns_error_pass(err, status, cause);
}

static clouddns_status fetch_key(cdns_rfc2136_client *self, clouddns_context *context,
                                 clouddns_error **err)
{
    clouddns_credentials given = {0};
    clouddns_status status = cdns_host_credentials_fetch(self->opening->host, context, &given, err);
    if (!status) {
        clouddns_error *cause = NULL;
        status = cdns_tsig_key_parse(given.tsig_key ? given.tsig_key : "", self->key_name,
                                     &self->key, &cause);
        cdns_error_prefix(&cause, "rfc2136: the credential `tsig_key`");
        cdns_error_pass(err, status, cause);
    }
    uint64_t expiry = given.expires_in_ms ? cdns_now() + given.expires_in_ms : UINT64_MAX;
    self->key_expires_at = status ? 0 : expiry;
    cdns_credentials_clear(&given);
    return status;
}

/* With `reload`, as after a refusal, a key that was rotated is picked up. */
static clouddns_status copy_key(cdns_rfc2136_client *self, clouddns_context *context, bool reload,
                                cdns_tsig_key *out, clouddns_error **err)
{
    CDNS_TRY(cdns_lock_acquire(&self->lock, context, err));
    clouddns_status status = CLOUDDNS_OK;
    if (reload || cdns_now() >= self->key_expires_at)
        status = self->key_file ? read_key_file(self, err) : fetch_key(self, context, err);
    *out = self->key;
    cdns_lock_release(&self->lock);
    return status;
}

static clouddns_status configure_key(cdns_rfc2136_client *self, clouddns_error **err)
{
    const char *const *settings = self->opening->settings;
    CDNS_TRY(cdns_settings_bool(settings, "unsigned", &self->is_unsigned, err));
    self->key_file = cdns_settings_get(settings, "key_file");
    int sources = self->is_unsigned + (self->key_file != NULL) + (self->opening->host != NULL);
    if (sources != 1)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "rfc2136: %s",
                         sources ? "use only one of `key_file`, `unsigned` and a credentials "
                                   "callback"
                                 : "set `key_file` to a file with the TSIG key, as `tsig-keygen` "
                                   "or `keymgr -t` prints it");
    const char *key_name = cdns_settings_get(settings, "key_name");
    char name[CDNS_NAME_SIZE];
    if (key_name && cdns_name_from_zone(key_name, name))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "rfc2136: `key_name` is not a DNS name");
    if (key_name && !(self->key_name = cdns_arena_strdup(&self->arena, name)))
        return cdns_no_memory(err);
    return self->key_file ? read_key_file(self, err) : CLOUDDNS_OK;
}

clouddns_status cdns_rfc2136_client_init(cdns_rfc2136_client *self, const cdns_opening *opening,
                                         clouddns_error **err)
{
    self->opening = opening;
    self->timeout_ms = DEFAULT_TIMEOUT_MS;
    CDNS_TRY(cdns_settings_duration(opening->settings, "timeout", &self->timeout_ms, err));
    if (!self->timeout_ms)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "rfc2136: `timeout` must be above 0");
    const char *server;
    for (size_t i = 0; (server = cdns_settings_nth(opening->settings, "server", i)); i++)
        CDNS_TRY(
            cdns_name_server_parse("server", server, LDNS_PORT, &self->arena, &self->servers, err));
    if (!self->servers.count)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "rfc2136: set `server` to the primary name server, as HOST or HOST:PORT");
    CDNS_TRY(cdns_lock_init(&self->lock, err));
    self->has_lock = true;
    return configure_key(self, err);
}

void cdns_rfc2136_client_clear(cdns_rfc2136_client *self)
{
    if (self->has_lock)
        cdns_lock_destroy(&self->lock);
    cdns_tsig_key_wipe(&self->key);
    cdns_list_free(&self->servers);
    cdns_arena_free(&self->arena);
}

/* One try of an exchange, with one server. */
typedef struct {
    cdns_rfc2136_client *client;
    cdns_exchange *exchange;
    cdns_dns_socket socket;
    cdns_tsig tsig; /* without a key if the request is not signed */
    cdns_buf message;
    bool sent;
} attempt;

static clouddns_status encode_request(attempt *self, clouddns_error **err)
{
    uint16_t id;
    CDNS_TRY(cdns_random(&id, sizeof id, err));
    ldns_pkt_set_id(self->exchange->request, id);
    uint8_t *wire = NULL;
    size_t size = 0;
    if (ldns_pkt2wire(&wire, self->exchange->request, &size) != LDNS_STATUS_OK)
        return cdns_no_memory(err);
    cdns_buf_add_bytes(&self->message, wire, size);
    free(wire);
    CDNS_TRY(cdns_buf_check(&self->message, err));
    if (self->tsig.key)
        CDNS_TRY(cdns_tsig_sign(&self->tsig, &self->message, (uint64_t)time(NULL), err));
    if (self->message.length > CDNS_DNS_MAX_MESSAGE_SIZE)
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                         "the update has %zu bytes, and a DNS message holds at most 65,535",
                         self->message.length);
    return CLOUDDNS_OK;
}

/* Tries each address of the server. */
static clouddns_status send_request(attempt *self, clouddns_error **err)
{
    const cdns_name_server *server = self->exchange->server;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses = NULL;
    CDNS_TRY(clouddns_context_check(self->socket.context, err));
    int failure = getaddrinfo(server->host, server->port, &hints, &addresses);
    if (failure)
        return cdns_fail(err, CLOUDDNS_ERR_RETRY, "cannot resolve %s: %s", server->host,
                         gai_strerror(failure));
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_ERR_RETRY;
    for (const struct addrinfo *at = addresses; at && status == CLOUDDNS_ERR_RETRY;
         at = at->ai_next) {
        cdns_error_clear(&cause);
        cdns_dns_socket_close(&self->socket);
        self->socket.deadline = cdns_now() + self->client->timeout_ms;
        status =
            cdns_dns_socket_open(&self->socket, at->ai_addr, at->ai_addrlen, SOCK_STREAM, &cause);
        if (!status)
            status = cdns_dns_socket_send(&self->socket, (const uint8_t *)self->message.data,
                                          self->message.length, &cause);
    }
    freeaddrinfo(addresses);
    self->sent = !status;
    return cdns_error_pass(err, status, cause);
}

static clouddns_status take_response(attempt *self, const cdns_response *response, size_t index,
                                     bool *more, clouddns_error **err)
{
    const cdns_exchange *exchange = self->exchange;
    if (response->id != ldns_pkt_id(exchange->request) ||
        response->opcode != ldns_pkt_get_opcode(exchange->request))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the response belongs to another request");
    if (self->tsig.key)
        CDNS_TRY(cdns_tsig_verify(&self->tsig, response, (uint64_t)time(NULL), err));
    CDNS_TRY(exchange->take(exchange->self, response, index, more, err));
    if (!*more && self->tsig.unsigned_count)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the end of the transfer is not signed");
    return CLOUDDNS_OK;
}

static clouddns_status receive_responses(attempt *self, clouddns_error **err)
{
    uint8_t *bytes = malloc(CDNS_DNS_MAX_MESSAGE_SIZE);
    clouddns_status status = bytes ? CLOUDDNS_OK : cdns_no_memory(err);
    bool more = true;
    for (size_t index = 0; !status && more; index++) {
        size_t size = 0;
        self->socket.deadline = cdns_now() + self->client->timeout_ms;
        status = cdns_dns_socket_receive(&self->socket, bytes, &size, err);
        if (status)
            break;
        cdns_response response;
        clouddns_error *cause = NULL;
        more = false;
        status = cdns_response_parse(bytes, size, &response, &cause);
        if (!status)
            status = take_response(self, &response, index, &more, &cause);
        cdns_response_clear(&response);
        cdns_error_prefix(&cause, "%s", self->socket.peer);
        cdns_error_pass(err, status, cause);
    }
    free(bytes);
    return status;
}

/* Sets *slow if the failure took as long as the timeout. */
static clouddns_status try_server(cdns_rfc2136_client *client, const clouddns_context *context,
                                  cdns_exchange *exchange, const cdns_tsig_key *key, bool *slow,
                                  clouddns_error **err)
{
    attempt self = {client, exchange, {context, exchange->server->text}, {key}};
    clouddns_error *cause = NULL;
    clouddns_status status = encode_request(&self, &cause);
    if (!status)
        status = send_request(&self, &cause);
    client->opening->traffic->requests += self.sent;
    if (!status)
        status = receive_responses(&self, &cause);
    if (status == CLOUDDNS_ERR_RETRY && self.sent &&
        ldns_pkt_get_opcode(exchange->request) == LDNS_PACKET_UPDATE)
        status = cdns_fail(err, CLOUDDNS_ERR_UNKNOWN, "the response to an update was lost: %s",
                           clouddns_error_message(cause));
    *slow |= self.socket.timed_out;
    cdns_dns_socket_close(&self.socket);
    cdns_tsig_clear(&self.tsig);
    cdns_buf_free(&self.message);
    return cdns_error_pass(err, status, cause);
}

static clouddns_status try_servers(cdns_rfc2136_client *self, const clouddns_context *context,
                                   cdns_exchange *exchange, const cdns_tsig_key *key,
                                   clouddns_error **err)
{
    cdns_backoff backoff = {.max_tries = MAX_TRIES, .first_ms = 100};
    clouddns_error *cause = NULL;
    clouddns_status status;
    bool slow = false;
    do {
        size_t first = self->current;
        status = CLOUDDNS_ERR_RETRY;
        for (size_t i = 0; status == CLOUDDNS_ERR_RETRY && i < self->servers.count; i++) {
            size_t index = (first + i) % self->servers.count;
            cdns_error_clear(&cause);
            exchange->server = self->servers.items[index];
            status = try_server(self, context, exchange, key, &slow, &cause);
            if (status != CLOUDDNS_ERR_RETRY)
                self->current = index;
        }
    } while (!slow && cdns_retry(context, &backoff, &status, &cause));
    return cdns_error_pass(err, status, cause);
}

static clouddns_status exchange_signed(cdns_rfc2136_client *self, clouddns_context *context,
                                       cdns_exchange *exchange, clouddns_error **err)
{
    cdns_tsig_key key = {0};
    cdns_tsig_key newer = {0};
    clouddns_error *cause = NULL;
    clouddns_status status = copy_key(self, context, false, &key, err);
    if (!status)
        status = try_servers(self, context, exchange, &key, &cause);
    if (cause && (status == CLOUDDNS_ERR_CREDENTIALS || status == CLOUDDNS_ERR_DENIED) &&
        !copy_key(self, context, true, &newer, NULL) && !cdns_tsig_keys_equal(&key, &newer)) {
        cdns_error_clear(&cause);
        status = try_servers(self, context, exchange, &newer, &cause);
    }
    cdns_tsig_key_wipe(&key);
    cdns_tsig_key_wipe(&newer);
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_rfc2136_exchange(cdns_rfc2136_client *self, clouddns_context *context,
                                      cdns_exchange *exchange, clouddns_error **err)
{
    if (!exchange->request)
        return cdns_no_memory(err);
    clouddns_status status;
    bool slow = false;
    exchange->server = exchange->secondary;
    if (exchange->secondary)
        status = try_server(self, context, exchange, NULL, &slow, err);
    else if (self->is_unsigned)
        status = try_servers(self, context, exchange, NULL, err);
    else
        status = exchange_signed(self, context, exchange, err);
    ldns_pkt_free(exchange->request);
    exchange->request = NULL;
    return status;
}
