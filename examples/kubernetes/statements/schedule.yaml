apiVersion: pagebinder.dev/v1alpha1
kind: PdfSchedule
metadata:
  name: statements
spec:
  schedule: "0 3 1 * *"
  template:
    spec:
      source:
        configMapRef: {name: statement}
      data:
        s3: {path: "exports/{date}.csv"}
      each:
        groupBy: account
        fileName: "{{ record.account }}.pdf"
      footer: {right: "Page {page} of {pages}"}
      output:
        s3: {path: "statements/{date}/"}
