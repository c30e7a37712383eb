/** @file
 * Waiting until a name resolves to its target.
 */
#ifndef CLOUDDNS_WAITER_H
#define CLOUDDNS_WAITER_H

#include <clouddns/provider.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Asks DNS about one name, again and again. It writes nothing. */
typedef struct clouddns_waiter clouddns_waiter;

/**
 * Make a waiter. Nothing is contacted yet.
 * @param name (borrowed) The name to watch.
 * @param targets (strings) Host names, addresses, or references such as `elb://REGION/NAME`.
 * @param settings (settings) (nullable)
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
 * Have this provider look up references, or lend its settings to the built-in that does.
 * @param waiter (borrowed)
 * @param provider (retained)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_waiter_add_provider(clouddns_waiter *waiter,
                                                          clouddns_provider *provider,
                                                          clouddns_error **err);

/**
 * Wait until every server that answers gives all the targets, by CNAME or by address. When the
 * context ends first, the error says what was last seen. Blocks.
 * @param waiter (borrowed)
 * @param context (borrowed) (nullable) Without a deadline it may wait for ever.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_waiter_run(clouddns_waiter *waiter, clouddns_context *context,
                                                 clouddns_error **err);

/**
 * Write out whether the name resolved, and what was last seen.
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
 * Free a waiter.
 * @param waiter (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_waiter_free(clouddns_waiter *waiter);

#ifdef __cplusplus
}
#endif

#endif
