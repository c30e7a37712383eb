apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: vanitynames.dns.example.com
spec:
  group: dns.example.com
  scope: Namespaced
  names: {kind: VanityName, plural: vanitynames}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [host, loadBalancer, zone, network]
              properties:
                host: {type: string, description: "Such as api.corp.example."}
                loadBalancer: {type: string, description: "Such as elb://us-east-1/api."}
                network: {type: string, description: "Such as us-east-1/vpc-0a1b2c."}
                zone:
                  type: string
                  description: "Such as corp.example."
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: the zone cannot be changed}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
