{{- if .Values.minio.enabled }}
{{- $name := printf "%s-minio" (include "pagebinder.name" .) }}
{{- $component := list . "minio" }}
{{- $secret := include "pagebinder.storageSecret" . | quote }}
# A StatefulSet's claim, and so the PDFs, outlive an uninstall.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "pagebinder.labels" $component | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  # Otherwise a pod that cannot start, as with a wrong image, would block its own replacement.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "pagebinder.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "pagebinder.selector" $component | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        {{- /* OpenShift gives each namespace its own numbers, and refuses any others. */}}
        {{- if not (.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        {{- end }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      {{- with include "pagebinder.placement" (list dict .Values.image.pullSecrets) | fromJson }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
        - name: minio
          image: {{ include "pagebinder.minioImage" . | quote }}
          {{- if not .Values.minio.image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- end }}
          args: [server, /data]
          env:
            - name: MINIO_ROOT_USER
              valueFrom: {secretKeyRef: {name: {{ $secret }}, key: AWS_ACCESS_KEY_ID}}
            - name: MINIO_ROOT_PASSWORD
              valueFrom: {secretKeyRef: {name: {{ $secret }}, key: AWS_SECRET_ACCESS_KEY}}
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: HOME, value: /tmp}
          ports:
            - {name: s3, containerPort: 9000}
          startupProbe:
            httpGet: {path: /minio/health/cluster, port: s3}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          resources: {{- toYaml .Values.minio.resources | nindent 12 }}
          securityContext: {{- include "pagebinder.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.minio.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ .Values.minio.size }}}}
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
    - {name: s3, port: 9000, targetPort: s3}
{{- end }}
