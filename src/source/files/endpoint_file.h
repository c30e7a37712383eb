/* The endpoint file's keys. Only their shapes are checked here; the model checks the values. */
#ifndef CDNS_SOURCE_FILES_ENDPOINT_FILE_H
#define CDNS_SOURCE_FILES_ENDPOINT_FILE_H

#include <clouddns/endpoint.h>

#include "base/list.h"
#include "source/document/document.h"

/* Set the first three; zero the rest. */
typedef struct {
    const char *name;
    bool terraform;
    clouddns_endpoints *endpoints;
    size_t
        unfinished_line; /* the line of the latest endpoint, if it is unfinished and unbracketed */
    cdns_arena scratch;
    bool reads_targets; /* the entry is an endpoint, and not a zone */
    cdns_list targets;
    cdns_list settings;
    const char *error;
} cdns_endpoint_file;

clouddns_status cdns_endpoint_file_entry(cdns_endpoint_file *file, const cdns_value *entry,
                                         clouddns_error **err);

/* Takes the top of a document, with the entries that were not yet given one by one. */
clouddns_status cdns_endpoint_file_document(cdns_endpoint_file *file, const cdns_value *root,
                                            clouddns_error **err);
void cdns_endpoint_file_free(cdns_endpoint_file *file);

#endif
