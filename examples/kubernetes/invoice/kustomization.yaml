# kubectl apply -k examples/kubernetes/invoice
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [conversion.yaml]
configMapGenerator:
  - name: invoice
    files: [index.html, invoice.xml, totals.jinja, invoice.yaml, style.css, logo.svg]
configurations: [references.yaml]
