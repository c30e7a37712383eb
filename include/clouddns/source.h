/** @file
 * Reading a desired state from endpoint files and Kubernetes objects.
 */
#ifndef CLOUDDNS_SOURCE_H
#define CLOUDDNS_SOURCE_H

#include <clouddns/context.h>
#include <clouddns/endpoint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A set of inputs that can be read again and again. */
typedef struct clouddns_source clouddns_source;

/**
 * Make a source with no inputs yet.
 * @param settings (settings) (nullable)
 * @key fqdn_template (string) Names objects that have no name of their own.
 * @param out (out) (owned clouddns_source_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_new(const char *const *settings, clouddns_source **out,
                                                 clouddns_error **err);

/**
 * Add a file, a folder of files, or "-" for standard input.
 * @param source (borrowed)
 * @param path (borrowed) Opened at each read.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_add_path(clouddns_source *source, const char *path,
                                                      clouddns_error **err);

/**
 * Add a document that is already in memory.
 * @param source (borrowed)
 * @param name (borrowed) Stands for the file name in messages; ".jsonl" selects JSON Lines.
 * @param text (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_add_text(clouddns_source *source, const char *name,
                                                      const char *text, clouddns_error **err);

/**
 * Read every input. Blocks. An unreadable one fails the call with ::CLOUDDNS_ERR_INPUT.
 * @param source (borrowed)
 * @param context (borrowed) (nullable)
 * @param out (out) (owned clouddns_endpoints_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_read(clouddns_source *source,
                                                  clouddns_context *context,
                                                  clouddns_endpoints **out, clouddns_error **err);

/**
 * Free a source.
 * @param source (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_source_free(clouddns_source *source);

#ifdef __cplusplus
}
#endif

#endif
