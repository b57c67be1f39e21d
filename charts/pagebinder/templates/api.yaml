{{- if .Values.api.enabled }}
{{- $name := printf "%s-api" (include "pagebinder.name" .) }}
{{- $clusterName := printf "%s:api" (include "pagebinder.clusterName" .) }}
{{- $component := list . "api" }}
{{- $labels := include "pagebinder.labels" $component }}
{{- $settings := include "pagebinder.settings" . | fromYaml }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ .Values.api.replicas }}
  selector:
    matchLabels: {{- include "pagebinder.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $labels) .Values.api.podLabels | toYaml | nindent 8 }}
      {{- with .Values.api.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- with include "pagebinder.placement" (list .Values.api .Values.image.pullSecrets) | fromJson }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
        - name: api
          image: {{ include "pagebinder.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [python, -m, pagebinder_operator.api]
          env:
            {{- range list "NAME" "NAMESPACE" "WATCH_NAMESPACES" "LOG_LEVEL" "CONCURRENT_CONVERSIONS" "MAX_SOURCE_BYTES" }}
            - {name: PAGEBINDER_{{ . }}, value: {{ get $settings . | quote }}}
            {{- end }}
            {{- range $variable, $value := dict "QUEUED_CONVERSIONS" .Values.limits.queuedConversions "API_JOB_TTL_SECONDS" .Values.api.jobTtlSeconds "API_BODY_BYTES" .Values.api.bodyBytes }}
            {{- with $value }}
            - {name: PAGEBINDER_{{ $variable }}, value: {{ toJson . | trimAll "\"" | quote }}}
            {{- end }}
            {{- end }}
          {{- include "pagebinder.health" . | nindent 10 }}
          ports:
            - {name: http, containerPort: 8080}
          resources: {{- toYaml .Values.api.resources | nindent 12 }}
          securityContext: {{- include "pagebinder.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- include "pagebinder.selector" $component | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
---
# To count the queue. All else is done with the caller's token.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [pagebinder.dev], resources: [pdfconversions], verbs: [list, watch]}
{{- include "pagebinder.bindings" (list . "api" $clusterName $name) }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "pagebinder.selector" $component | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8080}]
      {{- with .Values.networkPolicy.apiPeers }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
{{- end }}
