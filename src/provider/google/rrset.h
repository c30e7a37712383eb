/* Cloud DNS record sets to and from ours. A routing policy's items are records of their own. */
#ifndef CDNS_PROVIDER_GOOGLE_RRSET_H
#define CDNS_PROVIDER_GOOGLE_RRSET_H

#include <clouddns/record.h>

#include "base/json.h"
#include "base/list.h"

/* Adds the sets of a list's `rrsets`. An invalid one is CLOUDDNS_ERR_PROTOCOL. */
clouddns_status cdns_rrsets_read(const json_t *page, clouddns_records *into, clouddns_error **err);

/* Adds `"key": [...]` to an object, and to `names` the name of each entry written. A record that
 * Cloud DNS cannot hold is CLOUDDNS_ERR_REJECTED, and its name is then the last. */
clouddns_status cdns_rrsets_write(cdns_buf *out, const char *key, const clouddns_records *records,
                                  cdns_list *names, clouddns_error **err);

#endif
