/* Sending and receiving DNS messages. ldns has such calls too, but they cannot be cancelled. */
#ifndef CDNS_NET_DNS_SOCKET_H
#define CDNS_NET_DNS_SOCKET_H

#include <sys/socket.h>

#include "base/context.h"

enum {
    CDNS_DNS_MAX_MESSAGE_SIZE = 65535
};

/* Set the first three members, and zero the rest. A broken connection and a timeout are both
 * CLOUDDNS_ERR_RETRY. */
typedef struct {
    const clouddns_context *context;
    const char *peer;  /* for messages */
    uint64_t deadline; /* on the monotonic clock; it may be moved between calls */
    int descriptor;
    bool is_open;
    bool is_stream;
    bool timed_out;
} cdns_dns_socket;

/* Starts to connect, with SOCK_DGRAM or SOCK_STREAM. A refusal may show only when sending. */
clouddns_status cdns_dns_socket_open(cdns_dns_socket *self, const struct sockaddr *address,
                                     socklen_t length, int kind, clouddns_error **err);

/* After a failure, the server has not received the whole message. */
clouddns_status cdns_dns_socket_send(cdns_dns_socket *self, const uint8_t *message, size_t length,
                                     clouddns_error **err);

/* `message` must hold CDNS_DNS_MAX_MESSAGE_SIZE bytes. */
clouddns_status cdns_dns_socket_receive(cdns_dns_socket *self, uint8_t *message, size_t *length,
                                        clouddns_error **err);

void cdns_dns_socket_close(cdns_dns_socket *self);

#endif
