{{- $config := .Values.config }}
{{- $table := .Files.Get "sources.yaml" | fromYaml }}
{{- $read := list }}
{{- range .Values.sources }}
  {{- if not (hasKey $table .) }}
    {{- fail (printf "unknown source %q; use %s" . (keys $table | sortAlpha | join ", ")) }}
  {{- end }}
  {{- $read = concat $read (get $table .) }}
{{- end }}
{{- /* NodePort and headless Services take their targets from these. */}}
{{- $types := get $config "service-type-filter" | default "NodePort" | toString }}
{{- if and (has "service" .Values.sources) (regexMatch "NodePort|ClusterIP" $types) }}
  {{- $read = concat $read (list "nodes" "pods" "endpointslices.discovery.k8s.io") }}
{{- end }}
{{- if get $config "ingress-service" }}
  {{- $read = append $read "services" }}
{{- end }}
{{- if get $config "gateway-listener-sets" }}
  {{- $read = append $read "listenersets.gateway.networking.k8s.io" }}
{{- end }}
{{- if get $config "traefik-enable-legacy" }}
  {{- range get $table "traefik-proxy" }}
    {{- $read = append $read (replace "traefik.io" "traefik.containo.us" .) }}
  {{- end }}
{{- end }}

{{- /* The rules for the whole cluster, and those that can be limited to namespaces. */}}
{{- $wide := .Values.extraRules }}
{{- $narrow := list }}
{{- if not (get $config "cluster-id") }}
  {{- $wide = append $wide (dict "apiGroups" (list "") "resources" (list "namespaces")
      "resourceNames" (list "kube-system") "verbs" (list "get")) }}
{{- end }}
{{- range $read | uniq | sortAlpha }}
  {{- $parts := splitList "." . }}
  {{- $rule := dict "apiGroups" (list (rest $parts | join ".")) "resources" (list (first $parts))
      "verbs" (list "list" "watch") }}
  {{- if has . (list "nodes" "namespaces") }}
    {{- $wide = append $wide $rule }}
  {{- else }}
    {{- $narrow = append $narrow $rule }}
  {{- end }}
{{- end }}
{{- if .Values.events }}
  {{- $rule := dict "apiGroups" (list "") "resources" (list "events") "verbs" (list "create" "patch") }}
  {{- /* The Events of Nodes go to the namespace "default". */}}
  {{- if has "node" .Values.sources }}
    {{- $wide = append $wide $rule }}
  {{- else }}
    {{- $narrow = append $narrow $rule }}
  {{- end }}
{{- end }}
{{- if include "clouddns.writesStatus" . }}
  {{- $narrow = append $narrow (dict "apiGroups" (list "externaldns.k8s.io")
      "resources" (list "dnsendpoints/status") "verbs" (list "patch")) }}
{{- end }}

{{- $annotations := deepCopy .Values.serviceAccount.annotations }}
{{- with .Values.serviceAccount.awsRoleArn }}
  {{- $_ := set $annotations "eks.amazonaws.com/role-arn" . }}
{{- end }}
{{- with .Values.serviceAccount.googleServiceAccount }}
  {{- $_ := set $annotations "iam.gke.io/gcp-service-account" . }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "clouddns.metadata" . | nindent 2 }}
  annotations: {{ toJson $annotations }}

{{- /* The empty namespace stands for the whole cluster. */}}
{{- range $namespace := prepend (uniq .Values.namespaces) "" }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
{{- $name := printf "%s:%s" $.Release.Namespace $.Release.Name }}
{{- $metadata := dict "name" $name "labels" (include "clouddns.labels" $ | fromJson) }}
{{- $rules := $narrow }}
{{- if $namespace }}
  {{- $_ := set $metadata "namespace" $namespace }}
{{- else }}
  {{- $rules = empty $.Values.namespaces | ternary (concat $wide $narrow) $wide }}
{{- end }}
{{- if $rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{ toJson $metadata }}
rules:
  {{- range $rules }}
  - {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ toJson $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ $.Release.Name | quote }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
{{- end }}
