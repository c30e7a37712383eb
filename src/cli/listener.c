#include "listener.h"

#if CLI_WITH_METRICS

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_CONNECTIONS = 64,
    IDLE_SECONDS = 10,
};

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned code, const char *text)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/plain; version=0.0.4; charset=utf-8");
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result reply_metrics(const cli_listener *listener,
                                     struct MHD_Connection *connection)
{
    uint64_t requests = 0;
    uint64_t throttles = 0;
    for (clouddns_provider *const *provider = listener->providers; *provider; provider++) {
        requests += clouddns_provider_requests(*provider);
        throttles += clouddns_provider_throttles(*provider);
    }
    char *metrics;
    char *text;
    if (clouddns_controller_render_metrics(listener->controller, &metrics, NULL) != CLOUDDNS_OK)
        return MHD_NO;
    int length = asprintf(&text,
                          "%s# HELP clouddns_requests_total Requests sent to providers.\n"
                          "# TYPE clouddns_requests_total counter\n"
                          "clouddns_requests_total %" PRIu64 "\n"
                          "# HELP clouddns_throttles_total Requests that providers throttled.\n"
                          "# TYPE clouddns_throttles_total counter\n"
                          "clouddns_throttles_total %" PRIu64 "\n",
                          metrics, requests, throttles);
    clouddns_string_free(metrics);
    if (length < 0)
        return MHD_NO;
    enum MHD_Result result = reply(connection, MHD_HTTP_OK, text);
    free(text);
    return result;
}

static enum MHD_Result answer(void *self, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state)
{
    (void)version;
    (void)upload;
    (void)upload_size;
    (void)state;
    const cli_listener *listener = self;
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return reply(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "use GET\n");
    if (strcmp(path, "/metrics") == 0)
        return reply_metrics(listener, connection);
    if (strcmp(path, "/readyz") == 0 && !clouddns_controller_is_ready(listener->controller))
        return reply(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "not ready\n");
    const char *stuck = clouddns_controller_stuck_reason(listener->controller);
    if (strcmp(path, "/healthz") == 0 && stuck)
        return reply(connection, MHD_HTTP_SERVICE_UNAVAILABLE, stuck);
    if (strcmp(path, "/readyz") == 0 || strcmp(path, "/healthz") == 0)
        return reply(connection, MHD_HTTP_OK, "ok\n");
    return reply(connection, MHD_HTTP_NOT_FOUND, "try /healthz, /readyz or /metrics\n");
}

static int listen_on(const struct addrinfo *address)
{
    int descriptor = socket(address->ai_family, address->ai_socktype, 0);
    if (descriptor < 0)
        return -1;
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->ai_family == AF_INET6)
        setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(descriptor, SOMAXCONN) == 0)
        return descriptor;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

/* False for what is not ADDRESS:PORT. Else *descriptor is a socket, or -1 with errno set. */
static bool try_address(const char *host, const char *port, int *descriptor)
{
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                                   .ai_socktype = SOCK_STREAM};
    struct addrinfo *address;
    if (!*port || strtoul(port, NULL, 10) > UINT16_MAX ||
        getaddrinfo(strcmp(host, "localhost") == 0 ? "127.0.0.1" : host, port, &hints, &address) !=
            0)
        return false;
    *descriptor = listen_on(address);
    freeaddrinfo(address);
    return true;
}

static bool open_socket(const char *address, int *descriptor)
{
    const char *colon = strrchr(address, ':');
    if (colon == address)
        return (try_address("::", colon + 1, descriptor) && *descriptor >= 0) ||
               try_address("0.0.0.0", colon + 1, descriptor);
    if (!colon)
        return false;
    int bracket = *address == '[' && colon[-1] == ']';
    char host[128];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracket, address + bracket);
    return try_address(host, colon + 1, descriptor);
}

clouddns_status cli_listener_start(cli_listener *listener, const char *address,
                                   clouddns_error **err)
{
    int descriptor;
    if (!open_socket(address, &descriptor))
        return clouddns_error_set(err, CLOUDDNS_ERR_INVALID,
                                  "--listen takes ADDRESS:PORT, such as 127.0.0.1:7979 or :7979");
    if (descriptor >= 0)
        listener->daemon = MHD_start_daemon(
            MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer, listener, MHD_OPTION_LISTEN_SOCKET,
            descriptor, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (listener->daemon)
        return CLOUDDNS_OK;
    char message[256];
    snprintf(message, sizeof message, "cannot listen on %s: %s", address, strerror(errno));
    return clouddns_error_set(err, CLOUDDNS_ERR_IO, message);
}

void cli_listener_stop(cli_listener *listener)
{
    if (listener->daemon)
        MHD_stop_daemon(listener->daemon);
    listener->daemon = NULL;
}

#else

clouddns_status cli_listener_start(cli_listener *listener, const char *address,
                                   clouddns_error **err)
{
    (void)listener;
    (void)address;
    return clouddns_error_set(err, CLOUDDNS_ERR_UNSUPPORTED,
                              "--listen needs a build with libmicrohttpd");
}

void cli_listener_stop(cli_listener *listener)
{
    (void)listener;
}

#endif
