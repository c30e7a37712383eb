#include <stdio.h>
#include <string.h>

#include "flags.h"

const cli_group cli_source_flags = {
    "Input", "source",
    CLI_FLAGS({"file", "FILE", NULL,
               "Endpoints or Kubernetes objects: a file, a folder, or - for standard input.",
               .letter = 'f', .repeats = true},
              {"fqdn-template", "TEMPLATE", "fqdn_template",
               "Names objects that have no name of their own, such as "
               "{{.Name}}.{{.Namespace}}.example.com.",
               .repeats = true},
              {"ingress-service", "NAMESPACE/NAME", "ingress_service",
               "Publish Ingress hosts at this Service's load balancer."},
              {"annotation-prefix", "PREFIX", "annotation_prefix",
               "Read annotations under this prefix instead of external-dns's."},
              {"publish-internal-services", NULL, "publish_internal_services",
               "Publish the cluster addresses of ClusterIP Services."},
              {"publish-node-ports", NULL, "publish_node_ports",
               "Let the template name NodePort Services too."},
              {"cluster-id", "ID", "cluster_id",
               "Identifies this cluster in markers; default the UID of the namespace kube-system."},
              {"as-mate", NULL, "mate", "Read only what mate read of each object."})};

const cli_group cli_filter_flags = {
    "Narrowing (removes the owner's records for other objects)", "source",
    CLI_FLAGS(
        {"namespace", "NAME", "namespace", "Take only objects in this namespace.", .repeats = true},
        {"label-filter", "SELECTOR", "label_filter",
         "Take only objects whose labels match, such as team=shop,tier!=test.", .repeats = true},
        {"annotation-filter", "SELECTOR", "annotation_filter",
         "Take only objects whose annotations match.", .repeats = true},
        {"ingress-class", "CLASS", "ingress_class", "Take only Ingresses of this class.",
         .repeats = true},
        {"service-type-filter", "TYPE", "service_type_filter",
         "Take only Services of these types, such as LoadBalancer.", .repeats = true},
        {"gateway-name", "NAME", "gateway_name", "Use only Gateways with this name."},
        {"gateway-namespace", "NAME", "gateway_namespace", "Use only Gateways in this namespace."},
        {"gateway-label-filter", "SELECTOR", "gateway_label_filter",
         "Use only Gateways whose labels match.", .repeats = true},
        {"ignore-non-host-network-pods", NULL, "ignore_non_host_network_pods",
         "Ignore the annotations of Pods that are not on the host's network."},
        {"ignore-hostname-annotation", NULL, "ignore_hostname_annotation",
         "Take no names from the hostname annotations."},
        {"ignore-ingress-rules-spec", NULL, "ignore_ingress_rules_spec",
         "Take no names from an Ingress's rules."},
        {"ignore-ingress-tls-spec", NULL, "ignore_ingress_tls_spec",
         "Take no names from an Ingress's TLS hosts."},
        {"target-net-filter", "NETWORK", "target_net_filter",
         "Publish only addresses in these networks, and no host names.", .repeats = true},
        {"exclude-target-net", "NETWORK", "exclude_target_net",
         "Publish no addresses in these networks.", .repeats = true},
        {"source", "KIND", "source",
         "Read only this kind, named as in external-dns. The default is service, ingress, "
         "gateway-httproute, gateway-grpcroute and crd. This flag alone keeps the records of what "
         "it leaves out.",
         .repeats = true})};

const cli_group cli_object_flags = {
    "Names, targets and types of objects (as in external-dns)", "source",
    CLI_FLAGS(
        {"gateway-listener-sets", NULL, "gateway_listener_sets",
         "Follow routes whose parent is a ListenerSet."},
        {"traefik-enable-legacy", NULL, "traefik_enable_legacy",
         "Read Traefik's old API group traefik.containo.us too."},
        {"traefik-disable-new", NULL, "traefik_disable_new",
         "Do not read Traefik's API group traefik.io."},
        {"openshift-router-name", "NAME", "openshift_router_name",
         "Point OpenShift Routes at this router; default the first that admits them."},
        {"crd-source-apiversion", "GROUP/VERSION", "crd_source_apiversion",
         "The API version of the source crd, if it is not that of external-dns."},
        {"crd-source-kind", "KIND", "crd_source_kind",
         "The kind of the source crd, if it is not DNSEndpoint."},
        {"combine-fqdn-annotation", NULL, "combine_fqdn_annotation",
         "Add the templates' names to an object's own names."},
        {"target-template", "TEMPLATE", "target_template",
         "The targets for the template's names, for Traefik's objects.", .repeats = true},
        {"fqdn-target-template", "TEMPLATE", "fqdn_target_template",
         "Gives NAME:TARGET pairs for Services, Nodes, Pods and Traefik's objects.",
         .repeats = true},
        {"pod-source-domain", "DOMAIN", "pod_source_domain", "Publish each Pod as NAME.DOMAIN."},
        {"compatibility", "TOOL", "compatibility",
         "Also read the annotations of mate, molecule or kops-dns-controller."},
        {"default-targets", "TARGET", "default_targets",
         "The targets of DNSEndpoint entries that have none.", .repeats = true},
        {"force-default-targets", NULL, "force_default_targets",
         "Use the default targets in place of all others."},
        {"publish-host-ip", NULL, "publish_host_ip",
         "Point headless Services at the addresses of their Pods' Nodes."},
        {"always-publish-not-ready-addresses", NULL, "always_publish_not_ready_addresses",
         "Publish the Pods of headless Services even if they are not ready."},
        {"expose-internal-ipv6", NULL, "expose_internal_ipv6",
         "Publish a Node's internal IPv6 addresses with its external ones."},
        {"exclude-unschedulable", NULL, "exclude_unschedulable",
         "Leave out cordoned Nodes; default true."},
        {"nat64-networks", "NETWORK", "nat64_networks",
         "Add an A record for each IPv6 address in these /96 prefixes.", .repeats = true},
        {"resolve-service-load-balancer-hostname", NULL, "resolve_service_load_balancer_hostname",
         "Publish the addresses of a Service's load balancer, and not its host name."},
        {"hostname-resolver", "ADDRESS[:PORT]", "hostname_resolver",
         "The DNS server that resolves those host names; default that of /etc/resolv.conf."},
        {"create-ptr", NULL, "create_ptr", "Add a PTR record for each address of an object."},
        {"min-ttl", "DURATION", "default_ttl",
         "The TTL of objects that give none; default 300 seconds."},
        {"lowest-ttl", "DURATION", "lowest_ttl",
         "Raise lower TTLs of objects to this, and use it for those that give none."},
        {"ignore-routing-annotations", NULL, "ignore_routing_annotations",
         "Ignore set identifiers, and the annotations and properties that are meant for AWS."},
        {"prefer-alias", NULL, "prefer_alias",
         "Treat each object without the annotation alias as if it were true."},
        {"aws-prefer-cname", NULL, "aws_prefer_cname",
         "Point objects at load balancers with CNAMEs, and not with aliases."},
        {"aws-evaluate-target-health", NULL, "aws_evaluate_target_health",
         "Whether the aliases of objects follow their target's health; default true."})};

const cli_group cli_record_flags = {
    "Rules for records", "source sync",
    CLI_FLAGS({"as-external-dns", NULL, "external_dns",
               "Read objects by external-dns's rules, and write the records that it would."},
              {"managed-record-types", "TYPE", "managed_record_types",
               "Write and remove only records of these types; the others are kept.",
               .repeats = true},
              {"exclude-record-types", "TYPE", "exclude_record_types",
               "Neither write nor remove records of these types.", .repeats = true})};

const cli_group cli_cluster_flags = {
    "Cluster", "cluster",
    CLI_FLAGS({"kubernetes", NULL, NULL,
               "Read a live cluster: the one of KUBECONFIG, else the one that this runs in, else "
               "that of ~/.kube/config. The flags below imply it."},
              {"kubeconfig", "FILE", "kubeconfig", "Use this kubeconfig."},
              {"kubernetes-context", "NAME", "context", "Use this context of the kubeconfig."},
              {"kubernetes-server", "URL", "server",
               "Use this API server, such as the one that \"kubectl proxy\" prints."},
              {"kubernetes-service-account", "FOLDER", "service_account",
               "Where the token and ca.crt of a pod are mounted, if not in the usual place."},
              {"kubernetes-timeout", "DURATION", "timeout",
               "How long one request may take; default 30s."})};

/* As in external-dns, a template that is given several times is joined with commas. */
static const char *join_templates(cli_args *args, const char *earlier, const char *setting)
{
    size_t key_length = strcspn(setting, "=") + 1;
    const char *suffix = strstr(setting, "_template=");
    if (strncmp(earlier, setting, key_length) != 0 || !suffix || suffix >= setting + key_length)
        return NULL;
    size_t size = strlen(earlier) + strlen(setting) + 1;
    char *joined = cli_alloc(args, size);
    (void)snprintf(joined, size, "%s,%s", earlier, setting + key_length);
    return joined;
}

static bool has_cluster(cli *call)
{
    return *cli_settings(&call->args, "cluster") || cli_switch(&call->args, "kubernetes");
}

bool cli_has_input(cli *call)
{
    return cli_value(&call->args, "file") || has_cluster(call);
}

clouddns_status cli_open_source(cli *call, clouddns_source **out)
{
    *out = NULL;
    const char *const *paths = cli_values(&call->args, "file");
    const char *const *cluster = cli_settings(&call->args, "cluster");
    if (!cli_has_input(call)) {
        cli_usage_error(call->args.command, "-f FILE is missing, or --kubernetes");
        return CLOUDDNS_ERR_INVALID;
    }
    const char *const *given = cli_settings(&call->args, "source");
    const char **settings = cli_alloc(&call->args, (call->args.count + 2) * sizeof *settings);
    size_t count = 0;
    for (; given[count]; count++) {
        const char *joined = NULL;
        for (size_t i = count; !joined && i-- > 0;)
            joined = join_templates(&call->args, settings[i], given[count]);
        settings[count] = joined ? joined : given[count];
    }
    settings[count] = call->source_setting;
    clouddns_status status = clouddns_source_new(settings, out, &call->error);
    for (; status == CLOUDDNS_OK && *paths; paths++)
        status = clouddns_source_add_path(*out, *paths, &call->error);
    if (status == CLOUDDNS_OK && has_cluster(call))
        status = clouddns_source_add_cluster(*out, cluster, &call->error);
    if (status != CLOUDDNS_OK) {
        clouddns_source_free(*out);
        *out = NULL;
    }
    return status;
}

clouddns_status cli_read_endpoints(cli *call, clouddns_endpoints **out)
{
    *out = NULL;
    clouddns_source *source;
    clouddns_status status = cli_open_source(call, &source);
    if (status == CLOUDDNS_OK)
        status = clouddns_source_read(source, call->context, out, &call->error);
    clouddns_source_free(source);
    return status;
}
