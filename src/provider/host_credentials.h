/* Holding the host's credentials callback. builtin.h has the part that providers use. */
#ifndef CDNS_PROVIDER_HOST_CREDENTIALS_H
#define CDNS_PROVIDER_HOST_CREDENTIALS_H

#include "provider/builtin.h"

/* Takes `self`, also on failure. */
clouddns_status cdns_host_credentials_new(const clouddns_credentials_ops *ops, void *self,
                                          cdns_host_credentials **out, clouddns_error **err);

/* Both take NULL. */
cdns_host_credentials *cdns_host_credentials_retain(cdns_host_credentials *host);
void cdns_host_credentials_release(cdns_host_credentials *host);

#endif
