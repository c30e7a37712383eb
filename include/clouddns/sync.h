/** @file
 * Syncing the records of providers to a desired state.
 */
#ifndef CLOUDDNS_SYNC_H
#define CLOUDDNS_SYNC_H

#include <clouddns/endpoint.h>
#include <clouddns/plan.h>
#include <clouddns/provider.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The object that keeps one owner's records equal to a desired state. It caches the zones between
 * calls. Any thread may use it. The changes of calls that run together are sent in common batches,
 * and the failure, deadline or cancel of one call does not affect the others. (shared)
 */
typedef struct clouddns_sync clouddns_sync;

/**
 * Creates a sync object. It makes no request yet.
 * @param provider (retained)
 * @param owner (borrowed) 1 to 63 of `A-Za-z0-9._-`. One id stands for one complete desired state.
 * With the registry of external-dns or mate, up to 200, and `:/@+` too.
 * @param settings (settings) (nullable)
 * @key zone (strings) (narrowing) Use only the zones with these names or ids.
 * @key zone_type (string) Use only "public" or "private" zones.
 * @key zone_tag (strings) (narrowing) Use only zones with all these tags, each KEY or KEY=VALUE.
 * @key domain (strings) (narrowing) Touch only names at or below these.
 * @key exclude_domain (strings) Touch no name at or below these.
 * @key regex_domain_filter (string) Touch only names that this regular expression matches.
 * @key regex_domain_exclusion (string) Touch no name that this regular expression matches.
 * @key domains_select_zones (bool) Use only zones whose own names pass the four filters above.
 * @key managed_record_types (strings) (narrowing) Write and remove only records of these types.
 * @key exclude_record_types (strings) Neither write nor remove records of these types.
 * @key external_dns (bool) Merge and compare records by external-dns's rules, and by default manage
 * only A, AAAA and CNAME. Give the source this setting too.
 * @key policy (string) "sync" (the default), "upsert-only" or "create-only".
 * @key max_delete (string) How many names of a zone may be removed at once: "N" or "N%".
 * @key allow_mass_delete (bool) Ignore that limit.
 * @key delete_window (duration) Count earlier removals toward the limit for this long; default 10
 * minutes.
 * @key alias_ipv6 (string) Whether an alias also gets an AAAA alias: "auto" (the default), "always"
 * or "never".
 * @key registry (string) Whose markers to use: "clouddns" (the default), "external-dns", "mate" or
 * "none".
 * @key types (strings) More types that the registry "none" owns, besides A, AAAA and CNAME. The
 * registry "external-dns" needs it for HTTPS, SVCB, TLSA, SSHFP, DS, NAPTR and DNAME.
 * @key own_geoproximity (bool) Let a registry other than "clouddns" own geoproximity sets.
 * @key adopt (strings) Take wanted names over from "external-dns:ID", "mate:GROUP", "owner:ID" or
 * "unowned".
 * @key join (strings) The record types of unmarked sets to which a shared endpoint may add values.
 * @key cluster_id (string) Any text that no other cluster has, such as the UID of `kube-system`. A
 * record that another cluster wrote with the same owner id is then never removed. A source that
 * reads a cluster provides its own id.
 * @key txt_prefix (string) external-dns's prefix of marker names.
 * @key txt_suffix (string) external-dns's suffix of marker names.
 * @key txt_wildcard_replacement (string) What external-dns puts for "*" in marker names.
 * @key txt_aes_key (string) The key of external-dns's encrypted markers, to adopt from them.
 * @key interval (duration) How long the list of zones and lookups are trusted; default 60 seconds.
 * @key audit (duration) The time in which all records are read again; default one hour.
 * @key no_auto_lookup (bool) Open no built-in lookup for a reference such as `elb://`; use only the
 * providers that were given. Set it in unit tests, so that they never reach a cloud.
 * @key wait (bool) After writing, wait until the provider calls the change done.
 * @key workers (int) Make requests on up to this many threads, so that a slow zone delays no other.
 * The default is 0: no thread is started.
 * @param out (out) (owned clouddns_sync_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_new(clouddns_provider *provider, const char *owner,
                                               const char *const *settings, clouddns_sync **out,
                                               clouddns_error **err);

/**
 * Adds another provider of zones, of lookups, or of both. Blocks while another call plans.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param provider (retained)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_add_provider(clouddns_sync *sync,
                                                        clouddns_context *context,
                                                        clouddns_provider *provider,
                                                        clouddns_error **err);

/**
 * Returns the changes that clouddns_sync_apply() would make, and writes nothing. Blocks.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param endpoints (borrowed)
 * @param out (out) (owned clouddns_plan_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_plan(clouddns_sync *sync, clouddns_context *context,
                                                const clouddns_endpoints *endpoints,
                                                clouddns_plan **out, clouddns_error **err);

/**
 * Writes the desired state to the zones, and removes the owner's other records. Blocks. The failure
 * of one name or zone does not fail the call: see clouddns_plan_has_errors().
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param endpoints (borrowed)
 * @param out (out) (owned clouddns_plan_free) (partial) Also set on a failure after writing began.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_apply(clouddns_sync *sync, clouddns_context *context,
                                                 const clouddns_endpoints *endpoints,
                                                 clouddns_plan **out, clouddns_error **err);

/**
 * Returns the changes that clouddns_sync_apply_source() would make, and writes nothing. Blocks.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param source (borrowed)
 * @param endpoints (borrowed) (nullable)
 * @param out (out) (owned clouddns_plan_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_plan_source(clouddns_sync *sync,
                                                       clouddns_context *context,
                                                       const char *source,
                                                       const clouddns_endpoints *endpoints,
                                                       clouddns_plan **out, clouddns_error **err);

/**
 * Creates, updates and deletes only the records of one source. Blocks.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param source (borrowed) KIND/NAMESPACE/NAME or KIND/NAME.
 * @param endpoints (borrowed) (nullable) All that it wants; NULL once it is gone. They name this
 * source, or none.
 * @param out (out) (owned clouddns_plan_free) (partial) Also set on a failure after writing began.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_apply_source(clouddns_sync *sync,
                                                        clouddns_context *context,
                                                        const char *source,
                                                        const clouddns_endpoints *endpoints,
                                                        clouddns_plan **out, clouddns_error **err);

/**
 * Deletes a zone that this owner created, and that holds nothing but its SOA and NS. Blocks. Any
 * other zone is refused with ::CLOUDDNS_ERR_REJECTED. A zone that is gone already is a success.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param zone (borrowed) Its name or its id.
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_sync_delete_zone(clouddns_sync *sync,
                                                       clouddns_context *context, const char *zone,
                                                       clouddns_error **err);

/**
 * Looks for outside changes now: it lists the zones, and advances the audit by one interval.
 * Blocks. The other calls do this by themselves once the interval has passed.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_refresh(clouddns_sync *sync, clouddns_context *context,
                                                   clouddns_error **err);

/**
 * Describes one DNS name: its sources, its zone, its owner, its live records, and what a sync would
 * do. Blocks.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param endpoints (borrowed) (nullable) With NULL, it describes only the zones, the live records
 * and their owners.
 * @param name (borrowed)
 * @param format Text or JSON.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_explain(clouddns_sync *sync, clouddns_context *context,
                                                   const clouddns_endpoints *endpoints,
                                                   const char *name, clouddns_format format,
                                                   char **out, clouddns_error **err);

/**
 * Lists each owner in the zones in scope, with its records, holds and clusters. Blocks. If a zone
 * or a source cannot be read, the call fails, and the result still lists the rest.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param endpoints (borrowed) (nullable) With these it also lists orphans: the records of this sync
 * object's owner that are not wanted, and that a sync keeps.
 * @param owner (borrowed) (nullable) The only owner to show. Without one, all are shown.
 * @param format Text or JSON.
 * @param out (out) (owned clouddns_string_free) (partial)
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_sync_list_owners(clouddns_sync *sync,
                                                       clouddns_context *context,
                                                       const clouddns_endpoints *endpoints,
                                                       const char *owner, clouddns_format format,
                                                       char **out, clouddns_error **err);

/**
 * Exports the zones in scope as an endpoint file, without ownership markers, apex SOA and apex NS.
 * Blocks.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param format Text is YAML.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_export(clouddns_sync *sync, clouddns_context *context,
                                                  clouddns_format format, char **out,
                                                  clouddns_error **err);

/**
 * Frees a sync object that no call is using.
 * @param sync (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_sync_free(clouddns_sync *sync);

#ifdef __cplusplus
}
#endif

#endif
