/* Counts a provider's requests, for any thread to read. */
#ifndef CDNS_NET_TRAFFIC_H
#define CDNS_NET_TRAFFIC_H

#include <stdint.h>

typedef struct {
    _Atomic uint64_t requests;
    _Atomic uint64_t throttles;
} cdns_traffic;

#endif
