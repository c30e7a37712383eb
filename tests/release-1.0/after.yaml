endpoints:
  - {name: example.com, type: MX, targets: ["10 mail.example.com"]}
  - {name: example.com, type: TXT, targets: ['v=spf1 "quoted" -all']}
  - {name: example.com, type: CAA, targets: ['0 issue "ca.example.net"']}
  - {name: www.example.com, targets: [192.0.2.20, "2001:db8::10"], ttl: 60}
  - {name: "*.apps.example.com", targets: [192.0.2.30]}
  - {name: bücher.example.com, targets: [192.0.2.11]}
  - {name: _sip._tcp.example.com, type: SRV, targets: ["1 2 5060 sip.example.net"]}
  - {name: child.example.com, type: NS, targets: [ns.example.net]}
  - {name: ptr.example.com, type: PTR, targets: [www.example.com]}
  - {name: new.example.com, targets: [192.0.2.12]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, namespace: default}
spec: {rules: [{host: shop.example.com}]}
status: {loadBalancer: {ingress: [{ip: 203.0.113.8}]}}
