# These three are required.
image: "" # what examples/kubernetes/build-image.sh built, such as registry.example.com/clouddns:1.1
provider: "" # such as route53, or google:project=my-project; a list for several
owner: "" # no other cluster or release may use this id

# Only names at or below these are touched. Empty means all.
domains: []
# The kinds that ask for names, as for --source. The RBAC rules follow from them.
sources: [service, ingress]
# Empty means all. The owner's records for objects in other namespaces are removed.
namespaces: []
# Any other flag of "clouddns run", such as {policy: upsert-only, zone-type: public}.
config: {}
# Log what would change, and write nothing. Commands that you run in a pod still write.
dryRun: false

# Create Events on objects, and set status.observedGeneration of DNSEndpoints.
events: true
status: true

# A PersistentVolumeClaim in which a plan is kept that undoes each cycle. All replicas mount it.
undoClaim: ""

serviceAccount:
  awsRoleArn: "" # for IRSA; EKS Pod Identity needs no annotation
  googleServiceAccount: "" # the address of one, for GKE's Workload Identity
  annotations: {}
# More rules for the ClusterRole.
extraRules: []

monitoring:
  # A ServiceMonitor and alert rules, if the cluster has the Prometheus Operator.
  enabled: true
  # The labels by which your Prometheus selects them, such as {release: kube-prometheus-stack}.
  labels: {}

replicas: 2
resources:
  requests: {cpu: 10m, memory: 32Mi}
  limits: {memory: 256Mi}
env: []
imagePullSecrets: []
nodeSelector: {}
tolerations: []
volumes: []
volumeMounts: []
