/* Writing an edited zone file back as text. */
#ifndef CDNS_PROVIDER_ZONEFILE_WRITE_H
#define CDNS_PROVIDER_ZONEFILE_WRITE_H

#include "base/buf.h"
#include "provider/zonefile/master.h"

/* Writes the edited text, with a higher serial. All else keeps its bytes and its meaning. */
clouddns_status cdns_master_write(const cdns_master *master, const clouddns_context *context,
                                  const cdns_list *appended, cdns_buf *out, clouddns_error **err);

#endif
