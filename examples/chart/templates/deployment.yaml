apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "clouddns.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "clouddns.config" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "clouddns.metadata" . | nindent 2 }}
spec:
  # Each write is a compare-and-swap, so all replicas work, and there is no leader.
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{ include "clouddns.labels" . }}
  template:
    metadata:
      labels: {{ include "clouddns.labels" . }}
      annotations:
        # A change to either of these needs new pods.
        checksum/config: {{ include "clouddns.config" . | sha256sum | quote }}
        checksum/service-account: {{ toJson .Values.serviceAccount | sha256sum | quote }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ include "clouddns.labels" . }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      containers:
        - name: clouddns
          image: {{ required "set the value image; examples/kubernetes/build-image.sh builds one" .Values.image | quote }}
          args:
            - run
            - --listen=:7979
            {{- if not (hasKey .Values.config "log-format") }}
            - --log-format=json
            {{- end }}
            {{- if .Values.events }}
            - --emit-events
            {{- end }}
            {{- if include "clouddns.writesStatus" . }}
            - --write-status
            {{- end }}
            {{- if .Values.undoClaim }}
            - --undo-folder=/var/lib/clouddns
            {{- end }}
            {{- if .Values.dryRun }}
            - --dry-run
            {{- end }}
          env:
            - {name: CLOUDDNS_CONFIG, value: /etc/clouddns/config.yaml}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 7979}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/clouddns, readOnly: true}
            {{- if .Values.undoClaim }}
            - {name: undo, mountPath: /var/lib/clouddns}
            {{- end }}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ .Release.Name | quote }}}}
        {{- with .Values.undoClaim }}
        - {name: undo, persistentVolumeClaim: {claimName: {{ . | quote }}}}
        {{- end }}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
