/* The HTTP listener of `run`: /healthz, /readyz and /metrics, served from a thread of its own. */
#ifndef CLI_LISTENER_H
#define CLI_LISTENER_H

#include <clouddns/clouddns.h>

/* Set the first two, which must outlive the listener, and zero the rest. */
typedef struct {
    const clouddns_controller *controller;
    clouddns_provider *const *providers; /* ended by NULL */
    struct MHD_Daemon *daemon;
} cli_listener;

/* `address` is ADDRESS:PORT; with no ADDRESS it listens on all. */
clouddns_status cli_listener_start(cli_listener *listener, const char *address,
                                   clouddns_error **err);
void cli_listener_stop(cli_listener *listener);

#endif
