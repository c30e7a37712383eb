# As "kubectl get ingress shop -o yaml" prints it.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: default
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: shop, port: {number: 80}}
status:
  loadBalancer:
    ingress:
      - ip: 203.0.113.7
