#include "source/kubernetes/network.h"

#include <arpa/inet.h>

#include "base/text.h"

bool cdns_ip_parse(const char *text, cdns_ip *out)
{
    *out = (cdns_ip){.size = strchr(text, ':') ? 16 : 4};
    return inet_pton(out->size == 4 ? AF_INET : AF_INET6, text, out->bytes) == 1;
}

bool cdns_network_parse(const char *text, cdns_network *out)
{
    char address[INET6_ADDRSTRLEN] = "";
    size_t length = strcspn(text, "/");
    uint64_t bits;
    if (!text[length] || length >= sizeof address)
        return false;
    memcpy(address, text, length);
    if (!cdns_ip_parse(address, &out->address) ||
        !cdns_parse_uint(text + length + 1, out->address.size * 8, &bits))
        return false;
    out->prefix_length = (size_t)bits;
    return true;
}

static bool contains(const cdns_network *network, const cdns_ip *address)
{
    size_t whole = network->prefix_length / 8;
    size_t rest = network->prefix_length % 8;
    return address->size == network->address.size &&
           memcmp(address->bytes, network->address.bytes, whole) == 0 &&
           (!rest || (address->bytes[whole] ^ network->address.bytes[whole]) >> (8 - rest) == 0);
}

bool cdns_networks_contain(const cdns_list *networks, const cdns_ip *address)
{
    CDNS_EACH (const cdns_network, network, networks)
        if (contains(network, address))
            return true;
    return false;
}
