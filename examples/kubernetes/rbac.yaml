# All that "clouddns run --kubernetes" reads. It writes nothing to the cluster.
apiVersion: v1
kind: Namespace
metadata:
  name: clouddns
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: clouddns
  namespace: clouddns
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: clouddns
rules:
  # Its UID tells two clusters with one owner id apart. --cluster-id can replace this rule.
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
  # A rule may go once --source leaves its kinds out.
  - {apiGroups: [""], resources: [services], verbs: [list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [list, watch]}
  - {apiGroups: [externaldns.k8s.io], resources: [dnsendpoints], verbs: [list, watch]}
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes, gateways]
    verbs: [list, watch]
  # These are read only while a NodePort or headless Service has a name,
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
  # and this while a route's listener picks namespaces by their labels.
  - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: clouddns
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: clouddns}
subjects:
  - {kind: ServiceAccount, name: clouddns, namespace: clouddns}
