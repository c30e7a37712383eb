/* Applying a batch to a parsed file. */
#ifndef CDNS_PROVIDER_ZONEFILE_EDIT_H
#define CDNS_PROVIDER_ZONEFILE_EDIT_H

#include "provider/zonefile/master.h"

/* Checks a batch, and marks it in `master`. New sets that replace none are added to `appended`. */
clouddns_status cdns_master_edit(cdns_master *master, const clouddns_context *context,
                                 clouddns_batch *batch, cdns_list *appended, clouddns_error **err);

#endif
