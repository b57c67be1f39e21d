apiVersion: pagebinder.dev/v1alpha1
kind: PdfConversion
metadata:
  name: handbook
spec:
  source:
    configMapRef: {name: handbook, key: index.html}
  toc: {}
  pageNumbers: true
  failOn: [All]
  output:
    s3: {path: handbook.pdf}
