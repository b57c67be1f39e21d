# Tells Kustomize where a schedule names its ConfigMap.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - {kind: PdfSchedule, path: spec/template/spec/source/configMapRef/name}
