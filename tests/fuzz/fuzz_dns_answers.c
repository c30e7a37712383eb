/* What a name server answers to the rfc2136 provider: messages as TCP carries them, each after its
 * length. This file stands in for src/net/dns_socket.c, so no socket is opened. */
#include <string.h>

#include "fuzz.h"
#include "net/dns_socket.h"
#include "provider/rfc2136/tsig.h"

static const uint8_t *next;
static size_t left;
static uint8_t request_id[2];

clouddns_status cdns_dns_socket_open(cdns_dns_socket *self, const struct sockaddr *address,
                                     socklen_t length, int kind, clouddns_error **err)
{
    (void)self, (void)address, (void)length, (void)kind, (void)err;
    return CLOUDDNS_OK;
}

clouddns_status cdns_dns_socket_send(cdns_dns_socket *self, const uint8_t *message, size_t length,
                                     clouddns_error **err)
{
    (void)self, (void)length, (void)err;
    memcpy(request_id, message, sizeof request_id);
    return CLOUDDNS_OK;
}

/* No input can have a valid signature, but the check must survive any. */
static void verify(const uint8_t *message, size_t length)
{
    static const cdns_tsig_key key = {"key", "hmac-sha256", "SHA256", "secret", 6};
    cdns_tsig tsig = {&key};
    cdns_response response;
    if (!cdns_response_parse(message, length, &response, NULL))
        REQUIRE(cdns_tsig_verify(&tsig, &response, 0, NULL) != CLOUDDNS_OK);
    cdns_response_clear(&response);
    cdns_tsig_clear(&tsig);
}

clouddns_status cdns_dns_socket_receive(cdns_dns_socket *self, uint8_t *message, size_t *length,
                                        clouddns_error **err)
{
    (void)self;
    *length = left >= 2 ? (size_t)next[0] << 8 | next[1] : 0;
    if (*length < sizeof request_id || *length > left - 2)
        return cdns_fail(err, CLOUDDNS_ERR_IO, "the input has no more messages");
    memcpy(message, next + 2, *length);
    memcpy(message, request_id, sizeof request_id);
    next += 2 + *length;
    left -= 2 + *length;
    verify(message, *length);
    return CLOUDDNS_OK;
}

void cdns_dns_socket_close(cdns_dns_socket *self)
{
    (void)self;
}

void fuzz_one(char *text, size_t length)
{
    next = (const uint8_t *)text;
    left = length;
    fuzz_sync_once("rfc2136:server=127.0.0.1,secondary=127.0.0.1,zone=example.com,unsigned=true",
                   STRINGS("wait=true"), "to.example.net");
}
