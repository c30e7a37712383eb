/* IP networks such as 10.0.0.0/8, for choosing and mapping targets. */
#ifndef CDNS_SOURCE_KUBERNETES_NETWORK_H
#define CDNS_SOURCE_KUBERNETES_NETWORK_H

#include "base/list.h"

typedef struct {
    unsigned char bytes[16];
    size_t size; /* 4 or 16 */
} cdns_ip;

typedef struct {
    cdns_ip address;
    size_t prefix_length;
} cdns_network;

bool cdns_ip_parse(const char *text, cdns_ip *out);
bool cdns_network_parse(const char *text, cdns_network *out);

/* Whether one of a list of cdns_network holds the address. */
bool cdns_networks_contain(const cdns_list *networks, const cdns_ip *address);

#endif
