/* Private to this folder. Plans one object alone, where the plan of all leaves its state open. */
#ifndef CDNS_CONTROLLER_OBJECT_CHECK_H
#define CDNS_CONTROLLER_OBJECT_CHECK_H

#include <clouddns/sync.h>

/* Whether the zones lack something that one source wants at a name. `first` is the first endpoint
 * at that name. It is true also if that cannot be checked, unless the registry records no sources.
 */
bool cdns_object_lacks_records(clouddns_sync *sync, clouddns_context *context, const char *source,
                               const clouddns_endpoint *first);

#endif
