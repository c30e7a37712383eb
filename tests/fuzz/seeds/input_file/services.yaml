in.yaml
fqdn_template={{.Name}}.{{.Namespace}}.example.com
label_filter=!skip

kind: List
apiVersion: v1
items:
- kind: Service
  apiVersion: v1
  metadata: {name: a, namespace: shop, annotations: {external-dns.kubernetes.io/ttl: 1m}}
  spec: {type: LoadBalancer, type: LoadBalancer}
  status: {loadBalancer: {ingress: [{ip: 192.0.2.1}, {hostname: lb.example.net}]}}
- kind: Service
  apiVersion: v1
  metadata: {name: db, annotations: {external-dns.kubernetes.io/hostname: db.example.com}}
  spec: {clusterIP: None}
- kind: EndpointSlice
  apiVersion: discovery.k8s.io/v1
  metadata: {name: db-1, labels: {kubernetes.io/service-name: db}}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.2], hostname: db-0, nodeName: one, conditions: {ready: true}}]
- kind: Service
  apiVersion: v1
  metadata: {name: port, annotations: {zalando.org/dnsname: port.example.com}}
  spec: {type: NodePort}
- kind: Node
  apiVersion: v1
  metadata: {name: one}
  spec: {providerID: "gce://p/us-east1-b/one"}
  status:
    addresses: [{type: ExternalIP, address: 192.0.2.3}]
    conditions: [{type: Ready, status: "True"}]
