# Tells Kustomize where a conversion names ConfigMaps and Secrets.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - {kind: PdfConversion, path: spec/source/configMapRef/name}
  - kind: Secret
    fieldSpecs:
      - {kind: PdfConversion, path: spec/source/headersSecretRef/name}
      - {kind: PdfConversion, path: spec/source/s3/secretRef/name}
      - {kind: PdfConversion, path: spec/output/s3/secretRef/name}
