# Tells Kustomize where a conversion names its ConfigMap.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - {kind: PdfConversion, path: spec/source/configMapRef/name}
