/** @file
 * Waiting until a name resolves to its target.
 */
#ifndef CLOUDDNS_WAITER_H
#define CLOUDDNS_WAITER_H

#include <clouddns/provider.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The object that queries DNS repeatedly until one name resolves to its targets. It writes nothing.
 */
typedef struct clouddns_waiter clouddns_waiter;

/**
 * Creates a waiter. It sends no query yet.
 * @param name (borrowed) The name to watch.
 * @param targets (strings) Host names, addresses, or references such as `elb://REGION/NAME`. With
 * `type`, values of that type as an endpoint has them.
 * @param settings (settings) (nullable)
 * @key type (string) Wait until the record set of this type, such as TXT, has all the targets. It
 * may have more. CNAMEs are followed. NS and DS are asked of the parent zone's servers.
 * @key no_auto_lookup (bool) Open no built-in lookup for a reference; use only the added providers.
 * @key resolver (string) ADDRESS[:PORT] to ask, in place of the zone's authoritative servers.
 * @key bootstrap (strings) ADDRESS[:PORT] of the resolvers that find those servers, and a target's
 * addresses; default `resolver`, else those in /etc/resolv.conf.
 * @key server_port (int) The port of the authoritative servers; default 53.
 * @key interval (duration) The pause between rounds; default 2s.
 * @param out (out) (owned clouddns_waiter_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_waiter_new(const char *name, const char *const *targets,
                                                 const char *const *settings, clouddns_waiter **out,
                                                 clouddns_error **err);

/**
 * Adds a provider that looks up references, or whose settings the built-in lookup uses.
 * @param waiter (borrowed)
 * @param provider (retained)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_waiter_add_provider(clouddns_waiter *waiter,
                                                          clouddns_provider *provider,
                                                          clouddns_error **err);

/**
 * Waits until every name server that answers returns all the targets, by CNAME or by address. If
 * the context ends first, the error gives the last answer. Blocks.
 * @param waiter (borrowed)
 * @param context (borrowed) (nullable) Without a deadline it may wait for ever.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_waiter_run(clouddns_waiter *waiter, clouddns_context *context,
                                                 clouddns_error **err);

/**
 * Formats the result as text or JSON: whether the name resolved, and the last answer.
 * @param waiter (borrowed)
 * @param format Text or JSON.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_waiter_render(const clouddns_waiter *waiter,
                                                    clouddns_format format, char **out,
                                                    clouddns_error **err);

/**
 * Frees a waiter.
 * @param waiter (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_waiter_free(clouddns_waiter *waiter);

#ifdef __cplusplus
}
#endif

#endif
