# kubectl apply -k examples/kubernetes/annual-report
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [conversion.yaml]
configMapGenerator:
  - name: annual-report
    files: [cover.html, preface.md, review.md, chart.html, appendix.md, audit.pdf, logo.svg]
configurations: [references.yaml]
