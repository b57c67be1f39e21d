{{- define "pagebinder.name" -}}
{{- contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{/* Cluster-wide objects carry the namespace too, so that two releases of one name can exist. */}}
{{- define "pagebinder.clusterName" -}}
{{- printf "%s:%s" (include "pagebinder.name" .) .Release.Namespace -}}
{{- end -}}

{{- define "pagebinder.cleanUpRole" -}}
{{ include "pagebinder.clusterName" . }}:clean-up
{{- end -}}

{{/* Takes (list . COMPONENT). */}}
{{- define "pagebinder.selector" -}}
app.kubernetes.io/name: {{ (first .).Chart.Name }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "pagebinder.labels" -}}
{{ include "pagebinder.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{- define "pagebinder.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}

{{- define "pagebinder.minioImage" -}}
{{- .Values.minio.image | default (printf "%s-minio:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion)) -}}
{{- end -}}

{{- define "pagebinder.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end -}}

{{- define "pagebinder.health" -}}
startupProbe:
  httpGet: {path: /health, port: http}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 600
livenessProbe:
  httpGet: {path: /health, port: http}
  periodSeconds: 20
  timeoutSeconds: 10
{{- end -}}

{{/* Binds a ClusterRole wherever the release serves. Takes (list . COMPONENT ROLE SERVICE-ACCOUNT). */}}
{{- define "pagebinder.bindings" -}}
{{- $root := first . }}
{{- $labels := include "pagebinder.labels" (slice . 0 2) }}
{{- $clusterName := index . 2 }}
{{- $subject := dict "kind" "ServiceAccount" "name" (last .) "namespace" $root.Release.Namespace | toJson }}
{{- range $root.Values.watchNamespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ empty . | ternary "ClusterRoleBinding" "RoleBinding" }}
metadata:
  name: {{ $clusterName }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $clusterName }}}
subjects: [{{ $subject }}]
{{- end }}
{{- end -}}

{{- define "pagebinder.storageEndpoint" -}}
{{- if and .Values.minio.enabled .Values.storage.endpoint -}}
{{- fail "set either storage.endpoint or minio.enabled, not both" -}}
{{- else if .Values.minio.enabled -}}
http://{{ include "pagebinder.name" . }}-minio.{{ .Release.Namespace }}.svc:9000
{{- else -}}
{{- required "set storage.endpoint to the URL of an S3 store, or minio.enabled=true for a trial" .Values.storage.endpoint -}}
{{- end -}}
{{- end -}}

{{- define "pagebinder.storageSecret" -}}
{{- required "set storage.existingSecret to a Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY" .Values.storage.existingSecret -}}
{{- end -}}

{{/* Where pods may be placed, as JSON. Takes (list VALUES PULL-SECRET-NAMES). */}}
{{- define "pagebinder.placement" -}}
{{- $pod := dict -}}
{{- range $field, $value := pick (first .) "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName" -}}
{{- if $value }}{{ $_ := set $pod $field $value }}{{ end -}}
{{- end -}}
{{- range last . -}}
{{- $_ := set $pod "imagePullSecrets" (append (get $pod "imagePullSecrets" | default list) (dict "name" .)) -}}
{{- end -}}
{{- toJson $pod -}}
{{- end -}}

{{/* What render and merge pods may reach, as JSON. */}}
{{- define "pagebinder.rendererEgress" -}}
{{- $endpoint := urlParse (include "pagebinder.storageEndpoint" .) -}}
{{- $port := regexFind ":[0-9]+$" $endpoint.host | trimPrefix ":" | default (eq $endpoint.scheme "https" | ternary 443 80) -}}
{{- $numbers := list $port -}}
{{- if not .Values.minio.enabled -}}
{{- /* A policy sees the port behind a Service, and MinIO's usually listens on 9000. */ -}}
{{- $numbers = append $numbers 9000 -}}
{{- end -}}
{{- $ports := list -}}
{{- range .Values.networkPolicy.storagePorts | default $numbers -}}
{{- $ports = append $ports (dict "protocol" "TCP" "port" (int .)) | uniq -}}
{{- end -}}
{{- $store := dict "ports" $ports -}}
{{- if .Values.networkPolicy.storagePeers -}}
{{- $_ := set $store "to" .Values.networkPolicy.storagePeers -}}
{{- else if .Values.minio.enabled -}}
{{- $namespace := dict "matchLabels" (dict "kubernetes.io/metadata.name" .Release.Namespace) -}}
{{- $pod := dict "matchLabels" (include "pagebinder.selector" (list . "minio") | fromYaml) -}}
{{- $_ := set $store "to" (list (dict "namespaceSelector" $namespace "podSelector" $pod)) -}}
{{- end -}}
{{- if $store.to -}}
{{- /* Meshes tunnel to a pod through these, Istio's and Linkerd's. Open to any address, they would lead anywhere. */ -}}
{{- $_ := set $store "ports" (concat $ports (list (dict "protocol" "TCP" "port" 15008) (dict "protocol" "TCP" "port" 4143))) -}}
{{- end -}}
{{- $dns := list -}}
{{- range $protocol := list "UDP" "TCP" }}{{ range $number := list 53 5353 -}}
{{- $dns = append $dns (dict "protocol" $protocol "port" $number) -}}
{{- end }}{{ end -}}
{{- toJson (concat (list $store (dict "ports" $dns)) (.Values.networkPolicy.sidecarEgress | default list)) -}}
{{- end -}}

{{/* The PAGEBINDER_* variables, without their prefix. */}}
{{- define "pagebinder.settings" -}}
{{- $renderer := .Values.renderer -}}
{{- $pod := include "pagebinder.placement" (list $renderer $renderer.pullSecrets) | fromJson -}}
{{- $volumes := list -}}
{{- $mounts := list -}}
{{- range $index, $volume := $renderer.extraFonts -}}
{{- $name := printf "fonts-%d" $index -}}
{{- $volumes = append $volumes (merge (dict "name" $name) $volume) -}}
{{- $mounts = append $mounts (dict "name" $name "mountPath" (printf "/usr/local/share/fonts/%s" $name) "readOnly" true) -}}
{{- end -}}
{{- $_ := set $pod "volumes" $volumes -}}
NAME: {{ include "pagebinder.name" . | quote }}
NAMESPACE: {{ .Release.Namespace | quote }}
WATCH_NAMESPACES: {{ toJson .Values.watchNamespaces | quote }}
{{- if .Values.watchNamespaces }}
CLEAN_UP_ROLE: {{ include "pagebinder.cleanUpRole" . | quote }}
{{- end }}
LOG_LEVEL: {{ .Values.operator.logLevel | quote }}
STORAGE_ENDPOINT: {{ include "pagebinder.storageEndpoint" . | quote }}
STORAGE_PUBLIC_ENDPOINT: {{ .Values.storage.publicEndpoint | quote }}
LINK_SECONDS: {{ toJson .Values.storage.linkSeconds | quote }}
STORAGE_BUCKET: {{ .Values.storage.bucket | quote }}
STORAGE_REGION: {{ .Values.storage.region | quote }}
STORAGE_WORKLOAD_IDENTITY: {{ .Values.storage.workloadIdentity | quote }}
STORAGE_STS_ENDPOINT: {{ .Values.storage.stsEndpoint | quote }}
SWEEP_SECONDS: {{ toJson .Values.storage.sweepSeconds | quote }}
NETWORK_ALLOW: {{ toJson .Values.network.allow | quote }}
NETWORK_DENY: {{ toJson .Values.network.deny | quote }}
PROXY: {{ .Values.network.proxy.url | quote }}
NO_PROXY: {{ join "," .Values.network.proxy.except | quote }}
{{- range $variable, $value := dict "CONCURRENT_CONVERSIONS" "concurrentConversions" "CONVERSIONS_PER_NAMESPACE" "conversionsPerNamespace" "CONCURRENT_JOBS" "concurrentJobs" "MAX_SOURCE_BYTES" "sourceBytes" "MAX_ASSET_BYTES" "assetBytes" "MAX_ASSET_FILES" "assetFiles" "MAX_REDIRECTS" "redirects" "MAX_NESTING" "nesting" "MAX_TEMPLATE_SECONDS" "templateSeconds" "MAX_FOLLOWED_PAGES" "followedPages" "WINDOWS_PER_BROWSER" "windowsPerBrowser" }}
{{- with get $.Values.limits $value }}
{{- /* As JSON, because `quote` would write a large number with an exponent. */}}
{{ $variable }}: {{ toJson . | trimAll "\"" | quote }}
{{- end }}
{{- end }}
IMAGE: {{ include "pagebinder.image" . | quote }}
RENDERER_RESOURCES: {{ toJson $renderer.resources | quote }}
RENDERER_CEILING: {{ toJson $renderer.ceiling | quote }}
RENDERER_METADATA: {{ dict "labels" $renderer.podLabels "annotations" $renderer.podAnnotations | toJson | quote }}
RENDERER_POD: {{ toJson $pod | quote }}
RENDERER_CONTAINER: {{ dict "imagePullPolicy" .Values.image.pullPolicy "volumeMounts" $mounts | toJson | quote }}
{{- if .Values.networkPolicy.enabled }}
RENDERER_EGRESS: {{ include "pagebinder.rendererEgress" . | quote }}
{{- end }}
{{- end -}}
