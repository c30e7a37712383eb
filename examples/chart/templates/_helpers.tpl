{{- define "clouddns.labels" -}}
{"app.kubernetes.io/name": "clouddns", "app.kubernetes.io/instance": {{ .Release.Name | quote }}}
{{- end }}

{{- define "clouddns.metadata" -}}
name: {{ .Release.Name }}
namespace: {{ .Release.Namespace }}
labels: {{ include "clouddns.labels" . }}
{{- end }}

{{/* The file of --config. Commands that are run in a pod read it too, so they need no flags. */}}
{{- define "clouddns.config" -}}
{{- $config := dict "kubernetes" true "source" .Values.sources }}
{{- $_ := set $config "provider" (required "set the value provider, such as route53" .Values.provider) }}
{{- $_ := set $config "owner" (required "set the value owner to an id that no other cluster uses" .Values.owner) }}
{{- with .Values.domains }}{{ $_ := set $config "domain" . }}{{ end }}
{{- with .Values.namespaces }}{{ $_ := set $config "namespace" . }}{{ end }}
{{- $values := dict "provider" "provider" "owner" "owner" "domain" "domains" "source" "sources"
    "namespace" "namespaces" "dry-run" "dryRun" "emit-events" "events" "write-status" "status" }}
{{- range $key, $value := .Values.config }}
  {{- if hasKey $values $key }}
    {{- fail (printf "use the value %s instead of config.%s" (get $values $key) $key) }}
  {{- end }}
  {{- $_ := set $config $key $value }}
{{- end }}
{{- toYaml $config }}
{{- end }}

{{/* "true" if the ServiceMonitor and the alerts are installed. */}}
{{- define "clouddns.monitored" -}}
{{- if and .Values.monitoring.enabled (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1") }}true{{ end }}
{{- end }}

{{- define "clouddns.writesStatus" -}}
{{- if and .Values.status (has "crd" .Values.sources) }}true{{ end }}
{{- end }}
