# A page with scripts, behind a token, stored in a bucket of your own.
apiVersion: v1
kind: Secret
metadata:
  name: portal
  labels: {pagebinder.dev/allow: "true"}
  annotations: {pagebinder.dev/origins: "https://portal.example.com"}
stringData:
  Authorization: Bearer YOUR-TOKEN
---
apiVersion: v1
kind: Secret
metadata:
  name: archive
  labels: {pagebinder.dev/allow: "true"}
  annotations: {pagebinder.dev/origins: "https://s3.example.com"}
stringData:
  AWS_ACCESS_KEY_ID: YOUR-KEY
  AWS_SECRET_ACCESS_KEY: YOUR-SECRET
---
apiVersion: pagebinder.dev/v1alpha1
kind: PdfConversion
metadata:
  name: dashboard
spec:
  source:
    url: https://portal.example.com/dashboard
    headersSecretRef: {name: portal}
    expectSelector: main.report
  browser:
    waitForExpression: window.chartsDrawn === true
  page: {orientation: Landscape}
  failOn: [All]
  output:
    s3:
      endpoint: https://s3.example.com
      bucket: archive
      key: dashboards/latest.pdf
      secretRef: {name: archive}
    expireAfter: 720h
