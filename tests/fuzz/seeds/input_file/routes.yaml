in.yaml

kind: Ingress
apiVersion: networking.k8s.io/v1
metadata:
  name: web
  annotations:
    external-dns.kubernetes.io/set-identifier: blue
    external-dns.kubernetes.io/aws-weight: "9"
spec: {rules: [{host: web.example.com}], tls: [{hosts: [web.example.com]}]}
status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}
---
kind: Gateway
apiVersion: gateway.networking.k8s.io/v1
metadata: {name: edge}
spec:
  listeners:
  - name: web
    port: 80
    protocol: HTTP
    hostname: "*.example.com"
    allowedRoutes:
      namespaces:
        from: Selector
        selector: {matchExpressions: [{key: open, operator: In, values: ["yes"]}]}
status: {addresses: [{value: 192.0.2.2}]}
---
{kind: Namespace, apiVersion: v1, metadata: {name: default, labels: {open: "yes"}}}
---
kind: HTTPRoute
apiVersion: gateway.networking.k8s.io/v1
metadata: {name: one}
spec: {hostnames: [one.example.com], parentRefs: [&edge {name: edge}]}
status: {parents: [{parentRef: *edge, conditions: [{type: Accepted, status: "True"}]}]}
---
kind: DNSEndpoint
apiVersion: externaldns.k8s.io/v1alpha1
metadata: {name: text}
spec: {endpoints: [{dnsName: t.example.com, recordType: TXT, recordTTL: 60, targets: ['"a" "b"']}]}
