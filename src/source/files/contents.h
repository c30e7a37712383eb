/* Reads each document of an input as an endpoint file or as Kubernetes objects. */
#ifndef CDNS_SOURCE_FILES_CONTENTS_H
#define CDNS_SOURCE_FILES_CONTENTS_H

#include "source/files/endpoint_file.h"
#include "source/kubernetes/object.h"

/* What the files of one read hold. Set the first three; zero the rest. */
typedef struct {
    const cdns_source_options *options;
    const clouddns_context *context;
    clouddns_endpoints *endpoints;
    cdns_list objects[CDNS_KINDS];
    cdns_arena names;
    const char *empty_list_file; /* where a List that might have held Nodes has no items */
    size_t empty_list_line;
    bool nodes_only;    /* set it if each file must hold a Node */
    bool defines_names; /* some document gives names, or says that there are none */
    bool has_kustomization;
    const char *skipped_source; /* that would read one of the objects */
    cdns_list other_kinds;      /* the names of the kinds that give no names */

    /* The input that is being read. */
    cdns_endpoint_file file;
    size_t documents;
    bool lists_nodes; /* it has a Node, or an empty List */
} cdns_contents;

bool cdns_is_json_lines(const char *name);

/* Takes a whole input, as UTF-8. */
clouddns_status cdns_contents_read(cdns_contents *contents, const char *name, const char *text,
                                   size_t length, clouddns_error **err);

/* The same in steps, for JSON Lines. */
clouddns_status cdns_contents_begin(cdns_contents *contents, const char *name,
                                    clouddns_error **err);
clouddns_status cdns_contents_read_line(cdns_contents *contents, const char *text, size_t length,
                                        size_t line, clouddns_error **err);
clouddns_status cdns_contents_end(const cdns_contents *contents, clouddns_error **err);

/* Fails if the files hold only kinds that give no names. That must not read as "remove all". */
clouddns_status cdns_contents_check_defines_names(const cdns_contents *contents,
                                                  clouddns_error **err);

/* Does not free the endpoints. */
void cdns_contents_free(cdns_contents *contents);

#endif
