/* One path or text of a source: a file, a folder, a pipe or memory. */
#ifndef CDNS_SOURCE_FILES_INPUT_H
#define CDNS_SOURCE_FILES_INPUT_H

#include "source/files/contents.h"

enum {
    CDNS_MAX_FILE_BYTES = 256 << 20,
    CDNS_MAX_LINE_BYTES = 4 << 20, /* JSON Lines in a file have no other limit */
};

typedef struct {
    const char *path;
    bool in_memory;   /* `text` holds all of it: it came as text, or from a pipe */
    bool pipe_failed; /* a pipe that failed part of the way */
    cdns_buf text;
} cdns_input;

/* Anything wrong with the input is CLOUDDNS_ERR_INPUT. */
clouddns_status cdns_input_read(cdns_input *input, cdns_contents *contents, clouddns_error **err);

/* Adds a text that changes whenever the input's files do. */
void cdns_input_add_fingerprint(const cdns_input *input, cdns_buf *out);

#endif
