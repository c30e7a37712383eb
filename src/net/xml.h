/* Reading XML as a stream of elements, and writing its text. Namespaces are ignored. */
#ifndef CDNS_NET_XML_H
#define CDNS_NET_XML_H

#include "base/buf.h"

enum {
    CDNS_XML_MAX_DEPTH = 32
};

/* Called at the end of each element below the root, with its path from the root, such as
 * "Error/Code", and its text, which is "" for one that has children. */
typedef clouddns_status cdns_xml_fn(void *self, const char *path, const char *text,
                                    clouddns_error **err);

/* Another root than `root` (NULL takes any), a DTD, a truncated document or deeper nesting is
 * CLOUDDNS_ERR_PROTOCOL. The callback may already have run by then. `on_element` may be NULL. */
clouddns_status cdns_xml_parse(const char *bytes, size_t length, const char *root,
                               cdns_xml_fn *on_element, void *self, clouddns_error **err);

/* Adds `<name>text</name>`, escaped; nothing for a NULL text. */
void cdns_xml_add(cdns_buf *out, const char *name, const char *text);

#endif
