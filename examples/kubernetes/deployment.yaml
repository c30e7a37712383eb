# Set the image, the provider, the owner and the domain, and give the service account access to
# the cloud (IRSA, EKS Pod Identity or Workload Identity).
apiVersion: apps/v1
kind: Deployment
metadata:
  name: clouddns
  namespace: clouddns
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: clouddns}
  template:
    metadata:
      labels: {app.kubernetes.io/name: clouddns}
    spec:
      serviceAccountName: clouddns
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: clouddns
          image: registry.example.com/clouddns:latest
          args:
            - run
            - --kubernetes
            - --provider=route53
            - --owner=my-cluster # no other cluster may use this id
            - --domain=example.com
            - --listen=:7979
            - --log-format=json
          ports:
            - {name: metrics, containerPort: 7979}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
