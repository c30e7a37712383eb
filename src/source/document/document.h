/* Reading YAML and JSON from memory. Bad input is CLOUDDNS_ERR_INPUT, as "NAME:LINE: cause". */
#ifndef CDNS_SOURCE_DOCUMENT_DOCUMENT_H
#define CDNS_SOURCE_DOCUMENT_DOCUMENT_H

#include "base/arena.h"
#include "base/context.h"
#include "source/document/value.h"

enum {
    CDNS_MAX_NESTING = 200,
    CDNS_MAX_HELD_BYTES = 64 << 20, /* of one document's tree, less the items that were taken */
    CDNS_ALIAS_ALLOWANCE = 16 << 20,
    CDNS_ALIAS_FACTOR = 20, /* aliases may add the allowance, and this many times the text */
};

/* Values are valid during the callback only. */
typedef struct {
    const char *name; /* of the input, for messages */
    const clouddns_context *context;
    /* Optional. Receives each item of a list that stands under `key` at the top of a document, so
     * that a long list needs no tree. `head` holds what came before the list. */
    clouddns_status (*item)(void *self, const cdns_value *head, const char *key,
                            const cdns_value *item, bool *taken, clouddns_error **err);
    /* Gets each document that is not empty. */
    clouddns_status (*document)(void *self, const cdns_value *root, clouddns_error **err);
    void *self;
    bool secret; /* the text holds credentials: overwrite its copies, and quote none of it */
} cdns_visitor;

#define cdns_bad_input(err, name, line, format, ...)                                               \
    cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s:%zu: " format, name, (size_t)(line), __VA_ARGS__)

/* Ignores case, as Windows does. */
bool cdns_has_extension(const char *name, const char *extension);

/* Reads JSON if the text is that, or the name ends in .json; else YAML. */
clouddns_status cdns_document_read(const cdns_visitor *visitor, const char *text, size_t length,
                                   clouddns_error **err);

/* Reads any number of JSON values, of which the first starts on `line`. */
clouddns_status cdns_document_read_json(const cdns_visitor *visitor, const char *text,
                                        size_t length, size_t line, clouddns_error **err);

/* Makes a tree in `arena` of a text that holds one document, YAML or JSON. *out is NULL if the
 * text is empty. No error quotes the text, which may be a kubeconfig. */
clouddns_status cdns_document_parse(const char *name, const char *text, cdns_arena *arena,
                                    const cdns_value **out, clouddns_error **err);

#endif
