#include "net/dns_socket.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/os.h"

static clouddns_status fail_with(cdns_dns_socket *self, int number, clouddns_error **err)
{
    char reason[CDNS_ERRNO_SIZE];
    self->timed_out = number == ETIMEDOUT;
    return cdns_fail(err, CLOUDDNS_ERR_RETRY, "%s does not answer (%s)", self->peer,
                     cdns_errno_text(number, reason));
}

clouddns_status cdns_dns_socket_open(cdns_dns_socket *self, const struct sockaddr *address,
                                     socklen_t length, int kind, clouddns_error **err)
{
    self->descriptor = cdns_socket(address->sa_family, kind);
    self->is_open = self->descriptor >= 0;
    self->is_stream = kind == SOCK_STREAM;
    if (!self->is_open || (connect(self->descriptor, address, length) && errno != EINPROGRESS))
        return fail_with(self, errno, err);
    return CLOUDDNS_OK;
}

/* Sends or receives *length bytes; over UDP, one datagram, whose length it then gives. */
static clouddns_status transfer(cdns_dns_socket *self, bool sending, uint8_t *bytes, size_t *length,
                                clouddns_error **err)
{
    for (size_t moved = 0; moved < *length;) {
        CDNS_TRY(clouddns_context_check(self->context, err));
        if (cdns_now() > self->deadline)
            return fail_with(self, ETIMEDOUT, err);
        struct pollfd watched = {.fd = self->descriptor, .events = sending ? POLLOUT : POLLIN};
        if (poll(&watched, 1, CDNS_POLL_MS) <= 0)
            continue;
        ssize_t count = sending ? cdns_send(self->descriptor, bytes + moved, *length - moved)
                                : recv(self->descriptor, bytes + moved, *length - moved, 0);
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (count <= 0)
            return fail_with(self, count ? errno : ECONNRESET, err);
        moved += (size_t)count;
        if (!self->is_stream)
            *length = moved;
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_dns_socket_send(cdns_dns_socket *self, const uint8_t *message, size_t length,
                                     clouddns_error **err)
{
    /* One write, because a second would wait for the acknowledgement of the first. */
    const uint8_t prefix[] = {(uint8_t)(length >> 8), (uint8_t)length};
    cdns_buf framed = {0};
    cdns_buf_add_bytes(&framed, prefix, self->is_stream ? sizeof prefix : 0);
    cdns_buf_add_bytes(&framed, message, length);
    size_t size = framed.length;
    clouddns_status status = framed.failed
                                 ? cdns_no_memory(err)
                                 : transfer(self, true, (uint8_t *)framed.data, &size, err);
    cdns_buf_free(&framed);
    return status;
}

clouddns_status cdns_dns_socket_receive(cdns_dns_socket *self, uint8_t *message, size_t *length,
                                        clouddns_error **err)
{
    uint8_t prefix[2] = {0};
    size_t prefix_size = self->is_stream ? sizeof prefix : 0;
    CDNS_TRY(transfer(self, false, prefix, &prefix_size, err));
    *length = self->is_stream ? (size_t)prefix[0] << 8 | prefix[1] : CDNS_DNS_MAX_MESSAGE_SIZE;
    return transfer(self, false, message, length, err);
}

void cdns_dns_socket_close(cdns_dns_socket *self)
{
    if (self->is_open)
        close(self->descriptor);
    self->is_open = false;
}
