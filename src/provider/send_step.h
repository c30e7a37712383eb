/* Private to this folder. Sending one step, and finding the items that the provider rejects. */
#ifndef CDNS_PROVIDER_SEND_STEP_H
#define CDNS_PROVIDER_SEND_STEP_H

#include "loadbalancer/steps.h"
#include "provider/provider.h"

/* Sets the step's result. A rejection is no failure of this call: it becomes one of `problems`. */
clouddns_status cdns_send_step(clouddns_provider *provider, const clouddns_context *context,
                               clouddns_step *step, cdns_problems *problems, clouddns_error **err);

#endif
