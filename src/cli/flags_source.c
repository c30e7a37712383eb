#include "flags.h"

const cli_group cli_source_flags = {
    "Input", "source",
    CLI_FLAGS({"file", "FILE", NULL,
               "Endpoints or Kubernetes objects: a file, a folder, or - for standard input.",
               .letter = 'f', .repeats = true},
              {"fqdn-template", "TEMPLATE", "fqdn_template",
               "Names objects that have no name of their own, such as "
               "{{.Name}}.{{.Namespace}}.example.com."},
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
        {"source", "KIND", "source",
         "Read only service, ingress, httproute, grpcroute or crd. This flag alone keeps the "
         "records of what it leaves out.",
         .repeats = true})};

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

clouddns_status cli_open_source(cli *call, clouddns_source **out)
{
    *out = NULL;
    const char *const *paths = cli_values(&call->args, "file");
    const char *const *cluster = cli_settings(&call->args, "cluster");
    bool live = *cluster || cli_switch(&call->args, "kubernetes");
    if (!*paths && !live) {
        cli_usage_error(call->args.command, "-f FILE is missing, or --kubernetes");
        return CLOUDDNS_ERR_INVALID;
    }
    const char *const *given = cli_settings(&call->args, "source");
    const char **settings = cli_alloc(&call->args, (call->args.count + 2) * sizeof *settings);
    size_t count = 0;
    for (; given[count]; count++)
        settings[count] = given[count];
    settings[count] = call->source_setting;
    clouddns_status status = clouddns_source_new(settings, out, &call->error);
    for (; status == CLOUDDNS_OK && *paths; paths++)
        status = clouddns_source_add_path(*out, *paths, &call->error);
    if (status == CLOUDDNS_OK && live)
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
