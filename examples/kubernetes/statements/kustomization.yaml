# kubectl apply -k examples/kubernetes/statements
# The schedule reads exports/<date>.csv from the namespace's folder in the bucket. movements.csv is such a file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [schedule.yaml]
configMapGenerator:
  - name: statement
    files: [index.html, style.css, logo.svg]
configurations: [references.yaml]
