{{- $name := include "pagebinder.name" . }}
{{- $component := list . "operator" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "pagebinder.labels" $component | nindent 4 }}
spec:
  # Pods that overlap in a rollout take turns through a Lease.
  replicas: 1
  selector:
    matchLabels: {{- include "pagebinder.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "pagebinder.labels" $component | fromYaml) .Values.operator.podLabels | toYaml | nindent 8 }}
      annotations: {{- merge (dict "pagebinder.dev/ca-bundle" (sha256sum .Values.network.caBundle)) .Values.operator.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- with include "pagebinder.placement" (list .Values.operator .Values.image.pullSecrets) | fromJson }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "pagebinder.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - name: PAGEBINDER_POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            {{- range $variable, $value := include "pagebinder.settings" . | fromYaml }}
            {{- if $value }}
            - name: PAGEBINDER_{{ $variable }}
              value: {{ $value | replace "$(" "$$(" | quote }}
            {{- end }}
            {{- end }}
            {{- if .Values.network.caBundle }}
            - name: PAGEBINDER_CA_BUNDLE
              value: /etc/pagebinder/ca.pem
            {{- end }}
            {{- with .Values.network.proxy.existingSecret }}
            {{- if $.Values.network.proxy.url }}{{ fail "set either network.proxy.url or network.proxy.existingSecret, not both" }}{{ end }}
            - name: PAGEBINDER_PROXY
              valueFrom: {secretKeyRef: {name: {{ quote . }}, key: url}}
            {{- end }}
            {{- if not .Values.storage.workloadIdentity }}
            {{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
            - name: {{ . }}
              valueFrom: {secretKeyRef: {name: {{ include "pagebinder.storageSecret" $ | quote }}, key: {{ . }}}}
            {{- end }}
            {{- end }}
            {{- with .Values.operator.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: relay, containerPort: 8081}
          {{- include "pagebinder.health" . | nindent 10 }}
          resources: {{- toYaml .Values.operator.resources | nindent 12 }}
          securityContext: {{- include "pagebinder.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.network.caBundle }}
            - {name: ca-bundle, mountPath: /etc/pagebinder, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if .Values.network.caBundle }}
        - {name: ca-bundle, configMap: {name: {{ $name }}-ca-bundle}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "pagebinder.labels" $component | nindent 4 }}
spec:
  selector: {{- include "pagebinder.selector" $component | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: relay, port: 8081, targetPort: relay}
{{- with .Values.network.caBundle }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-ca-bundle
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "pagebinder.labels" $component | nindent 4 }}
data:
  ca.pem: {{ quote . }}
{{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "pagebinder.labels" $component | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "pagebinder.selector" $component | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    # The API server's proxy comes from no pod. Each request must prove its right.
    - ports: [{port: 8081}]
    - ports: [{port: 8080}]
      {{- with .Values.networkPolicy.metricsPeers }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
{{- if .Values.metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (include "pagebinder.labels" $component | fromYaml) .Values.metrics.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "pagebinder.selector" $component | nindent 6 }}
  endpoints:
    - {port: http, path: /metrics}
{{- end }}
