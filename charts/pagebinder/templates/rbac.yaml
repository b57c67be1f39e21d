{{- $name := include "pagebinder.name" . }}
{{- $clusterName := include "pagebinder.clusterName" . }}
{{- $labels := include "pagebinder.labels" (list . "operator") }}
{{- $subject := dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace | toJson }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
---
# It holds wherever it is bound: in the whole cluster, or in each of watchNamespaces.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}
  labels: {{- $labels | nindent 4 }}
rules:
  # create is for a schedule's runs, patch for the finalizer, delete for ttlSecondsAfterFinished.
  - {apiGroups: [pagebinder.dev], resources: [pdfconversions], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [pagebinder.dev], resources: [pdfschedules], verbs: [get, list, watch]}
  - {apiGroups: [pagebinder.dev], resources: [pdfconversions/status, pdfschedules/status], verbs: [update]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, delete]}
  # Only a pod tells that it ran out of memory or cannot start.
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get]}
  # It reads those that a conversion names, and creates one with each Job's signed URLs.
  - {apiGroups: [""], resources: [secrets], verbs: [get, create]}
  # It starts only the Jobs that fit, with no more memory than a pod may have.
  - {apiGroups: [""], resources: [resourcequotas, limitranges], verbs: [list, watch]}
  # Only an Event tells that a policy refused a pod.
  - {apiGroups: [""], resources: [events], verbs: [list, create]}
  {{- if .Values.networkPolicy.enabled }}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create]}
  {{- end }}
  {{- $cleanUpRole := include "pagebinder.cleanUpRole" . | quote }}
  {{- if .Values.watchNamespaces }}
  # To bind the role below. Kubernetes lets no one bind rights that they do not have.
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], resourceNames: [{{ $cleanUpRole }}], verbs: [patch, delete]}
  {{- end }}
{{- include "pagebinder.bindings" (list . "operator" $clusterName $name) }}
{{- if .Values.watchNamespaces }}
---
# The bindings above go when their namespace is deleted, before its conversions' finalizers are removed. So the
# operator binds this role while a namespace has conversions, and keeps that binding with a finalizer.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $cleanUpRole }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [pagebinder.dev], resources: [pdfconversions], verbs: [get, list, watch, patch]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], resourceNames: [{{ $cleanUpRole }}], verbs: [patch, delete]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-lease
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-lease
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-lease}
subjects: [{{ $subject }}]
{{- with .Values.rbac.pluginGroups }}
---
# The way by which `kubectl pdf` reaches the operator. It opens no PDF: each takes a pass of its own.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-relay
  namespace: {{ $.Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [services/proxy], resourceNames: ["{{ $name }}:relay"], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-relay
  namespace: {{ $.Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-relay}
subjects:
  {{- range . }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
  {{- end }}
{{- end }}
{{- if .Values.rbac.aggregate }}
{{- range $role, $verbs := dict "view" "get, list, watch" "edit" "create, update, patch, delete, deletecollection" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}:{{ $role }}
  labels: {{- $labels | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - {apiGroups: [pagebinder.dev], resources: [pdfconversions, pdfschedules], verbs: [{{ $verbs }}]}
{{- end }}
{{- end }}
