endpoints:
  - {name: www.example.com, targets: [192.0.2.10], ttl: 60}
  - {name: www.example.com, type: HTTPS, targets: ["1 . alpn=h2,h3 port=443"]}
  - {name: pool.example.com, targets: [192.0.2.22, 192.0.2.23], shared: true}
  - {name: printer._ipp._tcp.example.com, type: TXT, targets: [{strings: [txtvers=1, rp=print]}]}
  - {name: new.example.com, targets: [192.0.2.13]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: blue, namespace: default}
spec: {rules: [{host: shop.example.com}]}
status: {loadBalancer: {ingress: [{ip: 203.0.113.7}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: green, namespace: default}
spec: {rules: [{host: shop.example.com}]}
status: {loadBalancer: {ingress: [{ip: 203.0.113.9}]}}
