/** @file
 * Reading a desired state from endpoint files, Kubernetes objects and a live cluster.
 */
#ifndef CLOUDDNS_SOURCE_H
#define CLOUDDNS_SOURCE_H

#include <clouddns/context.h>
#include <clouddns/endpoint.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A set of inputs, such as files and a cluster, that can be read repeatedly. One thread uses it at
 * a time.
 */
typedef struct clouddns_source clouddns_source;

/**
 * Creates a source with no inputs yet. Narrowing the objects by namespace, filter or class removes
 * the records that this owner has for the others.
 * @param settings (settings) (nullable)
 * @key fqdn_template (string) Names objects that have no name of their own.
 * @key source (strings) Read only these kinds, named as in external-dns: by default "service",
 * "ingress", "gateway-httproute", "gateway-grpcroute" and "crd". The records of the others are
 * kept.
 * @key namespace (strings) Take only objects in these namespaces.
 * @key label_filter (strings) Take only objects whose labels match all these selectors.
 * @key annotation_filter (strings) Take only objects whose annotations match all these selectors.
 * @key ingress_class (strings) Take only Ingresses of these classes.
 * @key ingress_service (string) Publish Ingress hosts at the load balancer of this Service, given
 * as NAMESPACE/NAME.
 * @key annotation_prefix (string) Read annotations under this prefix instead of external-dns's.
 * @key publish_internal_services (bool) Publish the cluster addresses of ClusterIP Services.
 * @key publish_node_ports (bool) Let the template name NodePort Services too.
 * @key service_type_filter (strings) (narrowing) Take only Services of these types, such as
 * LoadBalancer.
 * @key gateway_name (string) Use only Gateways with this name.
 * @key gateway_namespace (string) Use only Gateways in this namespace.
 * @key gateway_label_filter (strings) (narrowing) Use only Gateways whose labels match.
 * @key ignore_non_host_network_pods (bool) Ignore the annotations of Pods that are not on the
 * host's network.
 * @key ignore_hostname_annotation (bool) Take no names from the hostname annotations.
 * @key ignore_ingress_rules_spec (bool) Take no names from an Ingress's rules.
 * @key ignore_ingress_tls_spec (bool) Take no names from an Ingress's TLS hosts.
 * @key target_net_filter (strings) (narrowing) Publish only addresses in these networks, and no
 * host names.
 * @key exclude_target_net (strings) Publish no addresses in these networks.
 * @key gateway_listener_sets (bool) Follow routes whose parent is a ListenerSet.
 * @key traefik_enable_legacy (bool) Read Traefik's old API group traefik.containo.us too.
 * @key traefik_disable_new (bool) Do not read Traefik's API group traefik.io.
 * @key openshift_router_name (string) Point OpenShift Routes at this router; default the first that
 * admits them.
 * @key crd_source_apiversion (string) The API version of the source crd, if it is not that of
 * external-dns.
 * @key crd_source_kind (string) The kind of the source crd, if it is not DNSEndpoint.
 * @key combine_fqdn_annotation (bool) Add the templates' names to an object's own names.
 * @key target_template (string) The targets for the template's names, for Traefik's objects.
 * @key fqdn_target_template (string) Gives NAME:TARGET pairs for Services, Nodes, Pods and
 * Traefik's objects.
 * @key pod_source_domain (string) Publish each Pod as NAME.DOMAIN.
 * @key compatibility (string) Also read the annotations of mate, molecule or kops-dns-controller.
 * @key default_targets (strings) The targets of DNSEndpoint entries that have none.
 * @key force_default_targets (bool) Use the default targets in place of all others.
 * @key publish_host_ip (bool) Point headless Services at the addresses of their Pods' Nodes.
 * @key always_publish_not_ready_addresses (bool) Publish the Pods of headless Services even if they
 * are not ready.
 * @key expose_internal_ipv6 (bool) Publish a Node's internal IPv6 addresses with its external ones.
 * @key exclude_unschedulable (bool) (explicit) Leave out cordoned Nodes; default true.
 * @key nat64_networks (strings) Add an A record for each IPv6 address in these /96 prefixes.
 * @key resolve_service_load_balancer_hostname (bool) Publish the addresses of a Service's load
 * balancer, and not its host name.
 * @key hostname_resolver (string) The DNS server that resolves those host names; default that of
 * /etc/resolv.conf.
 * @key managed_record_types (strings) (narrowing) As for the sync object. Here it decides whether
 * objects may give PTR and SRV records.
 * @key exclude_record_types (strings) As for the sync object.
 * @key create_ptr (bool) Add a PTR record for each address of an object.
 * @key default_ttl (duration) The TTL of objects that give none; default 300 seconds.
 * @key lowest_ttl (duration) Raise lower TTLs of objects to this, and use it for those that give
 * none.
 * @key ignore_routing_annotations (bool) Ignore set identifiers, and the annotations and properties
 * that are meant for AWS.
 * @key prefer_alias (bool) Treat each object without the annotation `alias` as if it were true.
 * @key aws_prefer_cname (bool) Point objects at load balancers with CNAMEs, and not with aliases.
 * @key aws_evaluate_target_health (bool) (explicit) Whether the aliases of objects follow their
 * target's health; default true.
 * @key external_dns (bool) Read objects by external-dns's rules. Give the sync object this setting
 * too.
 * @key cluster_id (string) Identifies this cluster in markers, so that two clusters with one owner
 * id do not remove each other's records. By default, the UID of the namespace kube-system.
 * @key mate (bool) Read objects as mate does: its annotation, the template and Ingress rules alone.
 * @key terraform (bool) Allow `{terraform: REFERENCE}` as a target or a network.
 * @param out (out) (owned clouddns_source_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_new(const char *const *settings, clouddns_source **out,
                                                 clouddns_error **err);

/**
 * Adds a file, a folder of files, or "-" for standard input to the source.
 * @param source (borrowed)
 * @param path (borrowed) Opened at each read; a pipe is read once, and remembered.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_add_path(clouddns_source *source, const char *path,
                                                      clouddns_error **err);

/**
 * Adds a document that is already in memory to the source.
 * @param source (borrowed)
 * @param name (borrowed) Stands for the file name in messages; ".jsonl" selects JSON Lines.
 * @param text (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_add_text(clouddns_source *source, const char *name,
                                                      const char *text, clouddns_error **err);

/**
 * Adds a Kubernetes cluster; a source takes one. It makes no request yet. Without settings it is
 * the cluster that KUBECONFIG names, else the one that this process runs in, else the one in
 * ~/.kube/config.
 * @param source (borrowed)
 * @param settings (settings) (nullable)
 * @key kubeconfig (string) The path of a kubeconfig file.
 * @key context (string) A context of the kubeconfig other than its current one.
 * @key server (string) The API server's URL. Alone, it gets no credentials, as suits `kubectl
 * proxy`.
 * @key service_account (string) The folder with the `token` and `ca.crt` of a process in a cluster.
 * @key timeout (duration) How long a request may take; default 30 seconds.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_add_cluster(clouddns_source *source,
                                                         const char *const *settings,
                                                         clouddns_error **err);

/**
 * Reads every input, and returns the desired state. Blocks. An unreadable file fails the call with
 * ::CLOUDDNS_ERR_INPUT. A kind that cannot be read from the cluster is marked as failed in the
 * result, which then removes nothing. The call also fails if the files together hold only kinds
 * that give no DNS names, such as Deployments.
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
 * Waits until an input may have changed since the last read, or the context ends. Blocks. A burst
 * of changes counts as one change, and so does an input that was never read.
 * @param source (borrowed)
 * @param context (borrowed) (nullable)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_wait(clouddns_source *source,
                                                  clouddns_context *context, clouddns_error **err);

/**
 * Reads the Nodes of every input, as one JSON List sorted by name. Blocks. Each has its name,
 * labels, `providerID`, `unschedulable`, taints, addresses and conditions. The call fails if the
 * list would be incomplete, for a file that holds no Node, and for an empty List beside other
 * Nodes.
 * @param source (borrowed)
 * @param context (borrowed) (nullable)
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_read_nodes(clouddns_source *source,
                                                        clouddns_context *context, char **out,
                                                        clouddns_error **err);

/**
 * Waits until the Nodes can be read and differ from the last result of
 * clouddns_source_read_nodes(), or the context ends. Blocks.
 * @param source (borrowed)
 * @param context (borrowed) (nullable)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_source_wait_nodes(clouddns_source *source,
                                                        clouddns_context *context,
                                                        clouddns_error **err);

/**
 * Frees a source.
 * @param source (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_source_free(clouddns_source *source);

#ifdef __cplusplus
}
#endif

#endif
