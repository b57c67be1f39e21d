apiVersion: pagebinder.dev/v1alpha1
kind: PdfConversion
metadata:
  name: invoice
spec:
  source:
    configMapRef: {name: invoice}
  data: {url: invoice.yaml}
  pdf:
    variant: PDF/A-3a+PDF/UA-1
    facturX: {url: invoice.xml}
  failOn: [All]
