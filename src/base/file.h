/* Reading text files as people save them. */
#ifndef CDNS_BASE_FILE_H
#define CDNS_BASE_FILE_H

#include "base/buf.h"
#include "base/context.h"

/* Replaces `out` with a file's bytes. A missing file is CLOUDDNS_ERR_NOT_FOUND; any other failure,
 * or more than `limit` bytes, is CLOUDDNS_ERR_INPUT. */
clouddns_status cdns_file_read(const char *path, size_t limit, cdns_buf *out, clouddns_error **err);
clouddns_status cdns_file_read_descriptor(const clouddns_context *context, int descriptor,
                                          const char *name, size_t limit, cdns_buf *out,
                                          clouddns_error **err);

/* Adds the next piece. A pipe may stay silent for ever, so the wait obeys the context. */
clouddns_status cdns_file_read_more(const clouddns_context *context, int descriptor,
                                    const char *name, cdns_buf *out, bool *ended,
                                    clouddns_error **err);

/* Drops a byte order mark and turns UTF-16 into UTF-8, in place. A NUL is CLOUDDNS_ERR_INPUT. */
clouddns_status cdns_text_decode(cdns_buf *text, const char *name, clouddns_error **err);

/* Both of the above. */
clouddns_status cdns_file_read_text(const char *path, size_t limit, cdns_buf *out,
                                    clouddns_error **err);

#endif
