/* Private to this folder. Recognizes the zone dumps of other tools, to say so in the error. */
#ifndef CDNS_SOURCE_FILES_FOREIGN_FORMAT_H
#define CDNS_SOURCE_FILES_FOREIGN_FORMAT_H

#include "source/document/value.h"

/* What the document is, such as "an octoDNS zone file". NULL if it is none that we know. */
const char *cdns_foreign_format(const cdns_value *root);

#endif
