apiVersion: pagebinder.dev/v1alpha1
kind: PdfConversion
metadata:
  name: hello
spec:
  source:
    html: <h1>Hello</h1><p>This page was made in a cluster.
  pageNumbers: true
  output:
    s3: {path: hello.pdf}
