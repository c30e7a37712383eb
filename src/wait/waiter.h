/* Waiting for a name to resolve. */
#ifndef CDNS_WAIT_WAITER_H
#define CDNS_WAIT_WAITER_H

#include <clouddns/waiter.h>

#include "base/buf.h"
#include "model/record_type.h"
#include "net/dns.h"

struct clouddns_waiter {
    cdns_arena arena;
    const char *name;
    cdns_type type;    /* CDNS_OTHER if none was given */
    cdns_list targets; /* canonical values of `type`; or hosts, addresses and references */
    bool no_auto_lookup;
    cdns_list providers; /* retained */
    cdns_list resolver;  /* none or one cdns_dns_server */
    cdns_list bootstrap;
    uint64_t server_port;
    uint64_t interval_ms;

    bool resolved;
    cdns_buf seen;
};

#endif
