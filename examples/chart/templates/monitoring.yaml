apiVersion: v1
kind: Service
metadata:
  {{- include "clouddns.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  # A pod that is not ready has the metrics that matter most.
  publishNotReadyAddresses: true
  selector: {{ include "clouddns.labels" . }}
  ports:
    - {name: metrics, port: 7979, targetPort: metrics}
{{- if include "clouddns.monitored" . }}
{{- $labels := merge (include "clouddns.labels" . | fromJson) .Values.monitoring.labels }}
{{- $metadata := dict "name" .Release.Name "namespace" .Release.Namespace "labels" $labels }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{ toJson $metadata }}
spec:
  selector:
    matchLabels: {{ include "clouddns.labels" . }}
  endpoints:
    - {port: metrics, path: /metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ toJson $metadata }}
spec:
  {{- .Files.Get "alerts.yaml" | replace "NAMESPACE" .Release.Namespace | replace "RELEASE" .Release.Name | nindent 2 }}
{{- end }}
