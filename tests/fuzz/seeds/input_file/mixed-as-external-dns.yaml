in.yaml
external_dns=true
source=service
source=pod
source=traefik-proxy
source=istio-virtualservice
managed_record_types=A,AAAA,SRV,PTR
create_ptr=true
nat64_networks=64:ff9b::/96

kind: List
items:
- {kind: Node, metadata: {name: n}, status: {addresses: [{type: ExternalIP, address: "64:ff9b::c000:201"}]}}
- {kind: Pod, metadata: {name: p, annotations: {external-dns.kubernetes.io/hostname: a.example.com}},
   spec: {nodeName: n}, status: {phase: Running}}
- {kind: Service, metadata: {name: a, annotations: {external-dns.kubernetes.io/hostname: a.example.com}},
   spec: {type: NodePort, externalTrafficPolicy: Local, ports: [{nodePort: 30000}]}}
- {kind: Service, metadata: {name: b, annotations: {external-dns.kubernetes.io/hostname: a.example.com}},
   spec: {type: LoadBalancer, selector: {istio: edge}, externalIPs: [192.0.2.2]}}
- {apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: g},
   spec: {selector: {istio: edge}, servers: [{hosts: ["./*.example.com"]}]}}
- {kind: VirtualService, metadata: {name: v}, spec: {hosts: [a.example.com], gateways: [default/g]}}
- {kind: IngressRoute, metadata: {name: t, annotations: {external-dns.kubernetes.io/target: 192.0.2.3}},
   spec: {routes: [{match: "Host(`a.example.com`, `t.example.com`)"}]}}
