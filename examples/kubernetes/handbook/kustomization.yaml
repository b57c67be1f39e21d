# kubectl apply -k examples/kubernetes/handbook
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [conversion.yaml]
# The ConfigMap's name ends in a hash of the files, so editing one edits the conversion, which runs again.
configMapGenerator:
  - name: handbook
    files: [index.html, style.css, logo.svg]
configurations: [references.yaml]
