/** @file
 * The planner alone, on records that the caller supplies: no I/O and no clock.
 */
#ifndef CLOUDDNS_PLANNER_H
#define CLOUDDNS_PLANNER_H

#include <clouddns/endpoint.h>
#include <clouddns/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A planner that works on zones and records held in memory. One thread uses it at a time. */
typedef struct clouddns_planner clouddns_planner;

/**
 * Creates a planner with no zones.
 * @param owner (borrowed) As for clouddns_sync_new().
 * @param settings (settings) (nullable)
 * @keys clouddns_sync_new
 * @param out (out) (owned clouddns_planner_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_planner_new(const char *owner, const char *const *settings,
                                                  clouddns_planner **out, clouddns_error **err);

/**
 * Adds an empty zone to the planner.
 * @param planner (borrowed)
 * @param id (borrowed)
 * @param name (borrowed)
 * @param visibility Public unless it is private.
 * @param settings (settings) (nullable) The capabilities of the zone's provider.
 * @keys clouddns_provider_new
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_planner_add_zone(clouddns_planner *planner, const char *id,
                                                       const char *name,
                                                       clouddns_visibility visibility,
                                                       const char *const *settings,
                                                       clouddns_error **err);

/**
 * Copies record sets, ownership markers included, into a zone of the planner. A large zone can be
 * added in several calls.
 * @param planner (borrowed)
 * @param zone_id (borrowed)
 * @param records (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_planner_add_records(clouddns_planner *planner,
                                                          const char *zone_id,
                                                          const clouddns_records *records,
                                                          clouddns_error **err);

/**
 * Plans a full sync of the planner's zones. References cannot be looked up here, and are reported
 * as `lookup-failed`.
 * @param planner (borrowed)
 * @param endpoints (borrowed)
 * @param out (out) (owned clouddns_plan_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_planner_plan(clouddns_planner *planner,
                                                   const clouddns_endpoints *endpoints,
                                                   clouddns_plan **out, clouddns_error **err);

/**
 * Frees a planner.
 * @param planner (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_planner_free(clouddns_planner *planner);

#ifdef __cplusplus
}
#endif

#endif
