/** @file
 * Keeping one instance group in each zone of a cluster, attached to backend services.
 */
#ifndef CLOUDDNS_GROUPS_H
#define CLOUDDNS_GROUPS_H

#include <clouddns/provider.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The desired instance groups of a cluster, and its nodes. One thread uses it at a time. */
typedef struct clouddns_groups clouddns_groups;

/**
 * Creates a desired state for instance groups, with no nodes yet.
 * @param name (borrowed) The name of the group in each zone, such as "k8s-ig".
 * @param settings (settings) (nullable)
 * @key named_port (strings) NAME:PORT. A group's ports of other names stay.
 * @key backend_service (strings) NAME for a global service, REGION/NAME for a regional one.
 * @key subnet (string) Leave out the nodes whose label names another subnet.
 * @key max_delete (string) N or N%: hold back the removal of more members than that.
 * @key allow_mass_delete (bool) Remove any number of members.
 * @param out (out) (owned clouddns_groups_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_groups_new(const char *name, const char *const *settings,
                                                 clouddns_groups **out, clouddns_error **err);

/**
 * Replaces the list of nodes with Kubernetes Nodes. After a failure the list is empty, and an empty
 * list removes no member.
 * @param groups (borrowed) (replaced)
 * @param json (borrowed) As `kubectl get nodes -o json` prints them.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_groups_set_nodes(clouddns_groups *groups, const char *json,
                                                       clouddns_error **err);

/**
 * Replaces the list of nodes with Compute Engine instances. After a failure the list is empty, and
 * an empty list removes no member.
 * @param groups (borrowed) (replaced)
 * @param instances (strings) (nullable) Each is ZONE/NAME, gce://PROJECT/ZONE/NAME or a link.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_groups_set_instances(clouddns_groups *groups,
                                                           const char *const *instances,
                                                           clouddns_error **err);

/**
 * Plans the steps from a description that the caller supplies. It does no I/O.
 * @param groups (borrowed)
 * @param existing (borrowed) With the parts that `doc/providers.md` lists.
 * @param out (out) (owned clouddns_steps_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_groups_diff(const clouddns_groups *groups,
                                                  const clouddns_backends *existing,
                                                  clouddns_steps **out, clouddns_error **err);

/**
 * Reads the existing instance groups, and plans the steps. It changes nothing. Blocks.
 * @param groups (borrowed)
 * @param context (borrowed) (nullable)
 * @param provider (borrowed) Such as `gce`.
 * @param out (out) (owned clouddns_steps_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_groups_plan(clouddns_groups *groups,
                                                  clouddns_context *context,
                                                  clouddns_provider *provider, clouddns_steps **out,
                                                  clouddns_error **err);

/**
 * Plans the steps for the instance groups, and applies them. The mass-delete limit also counts what
 * earlier calls removed in the last ten minutes. Blocks.
 * @param groups (borrowed)
 * @param context (borrowed) (nullable)
 * @param provider (borrowed) Such as `gce`.
 * @param out (out) (owned clouddns_steps_free) (partial) The steps, with their results.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_groups_apply(clouddns_groups *groups,
                                                   clouddns_context *context,
                                                   clouddns_provider *provider,
                                                   clouddns_steps **out, clouddns_error **err);

/**
 * Frees a desired state for instance groups.
 * @param groups (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_groups_free(clouddns_groups *groups);

#ifdef __cplusplus
}
#endif

#endif
