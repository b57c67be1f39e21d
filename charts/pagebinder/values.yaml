# The operator and the renderer pods run the same image.
image:
  repository: pagebinder
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace. Renderer pods have their own, below.
  pullSecrets: []

storage:
  # The URL of any S3 store, such as https://s3.eu-central-1.amazonaws.com. Not needed with minio.enabled.
  endpoint: ""
  # The same store as the receivers of `notify` reach it, for their download links. Default: the endpoint.
  publicEndpoint: ""
  # How long such a link lasts.
  linkSeconds: 3600
  # Created if it is missing.
  bucket: pagebinder
  region: us-east-1
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. The chart never makes up a password.
  existingSecret: ""
  # Use the service account's cloud identity in place of that Secret. See serviceAccount.annotations.
  workloadIdentity: false
  # Where that identity is exchanged for keys, if not at AWS.
  stsEndpoint: ""
  # How often to look for scratch objects whose resource is gone.
  sweepSeconds: 600

# A store for a trial. Upstream no longer maintains MinIO, and its last releases have known security faults:
# for real use, set storage.endpoint. Its root user and password are those in storage.existingSecret.
minio:
  enabled: false
  # Default: the operator's image with -minio after its repository, as Dockerfile.minio builds it.
  image: ""
  size: 10Gi
  # Default: the cluster's default class.
  storageClass: ""
  resources:
    requests: {cpu: 50m, memory: 256Mi}
    limits: {memory: 1Gi}

# The namespaces to serve. Empty: all, with a ClusterRoleBinding.
watchNamespaces: []

# Documents may reach public addresses only. An entry is {host or cidr, ports, namespaces}; the last two
# are optional. For example: {host: wiki.docs.svc.cluster.local, ports: [80], namespaces: [team-a]}
network:
  allow: []
  deny: []
  # PEM certificates to trust as well as the public authorities: --set-file network.caBundle=ca.pem
  caBundle: ""
  # An outbound proxy for documents, users' own stores and `notify`.
  proxy:
    url: ""
    # For a URL that holds a password: a Secret with the key `url`.
    existingSecret: ""
    # Host names and CIDRs that are reached without it.
    except: []

limits:
  # The rest are Queued. Namespaces take turns.
  concurrentConversions: 10
  # Unset: one namespace may use all of them while no other is waiting.
  conversionsPerNamespace: null
  # With this many waiting, the HTTP API answers 503 QueueFull.
  queuedConversions: 1000
  concurrentJobs: 32
  # Of one document, after decompression.
  sourceBytes: 256Mi
  assetBytes: 1Gi
  assetFiles: 20000
  redirects: 10
  nesting: 256
  # Of one book: the pages that follow may lead to.
  followedPages: 2000
  # The processor time in which a template must be filled, once.
  templateSeconds: 60
  # Chromium is restarted after laying out this many windows, before its leaks add up.
  windowsPerBrowser: 50

# The pods that plan, render and merge. They run in the conversion's namespace, so any Secret or volume
# named here must exist there.
renderer:
  # For a conversion that sets no spec.resources.
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {cpu: 2, memory: 2Gi}
  # The most that spec.resources, or a further try after running out of memory, may ask for.
  ceiling: {cpu: 8, memory: 8Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # A sandboxing runtime, such as gVisor, for documents that you do not trust.
  runtimeClassName: ""
  pullSecrets: []
  podLabels: {}
  podAnnotations: {}
  # Volumes with more fonts, such as {configMap: {name: fonts}} or {image: {reference: example.com/fonts:1}}.
  extraFonts: []

networkPolicy:
  # Closes the operator and every renderer pod to incoming connections, and lets render and merge pods
  # reach only DNS, the store and what sidecarEgress lists.
  enabled: true
  # NetworkPolicy peers for the store. Default: the trial MinIO's pod, else any address on the endpoint's port.
  storagePeers: []
  # Default: the endpoint's port. Behind a Service, this must be the port of the store's pods.
  storagePorts: []
  # NetworkPolicy egress rules for the sidecars of those pods. These reach Istio's and Linkerd's control planes.
  sidecarEgress:
    - to:
        - namespaceSelector:
            matchExpressions:
              - {key: kubernetes.io/metadata.name, operator: In, values: [istio-system, aks-istio-system]}
          podSelector: {matchLabels: {app: istiod}}
      ports: [{protocol: TCP, port: 15012}]
    - to:
        - namespaceSelector: {matchLabels: {linkerd.io/is-control-plane: "true"}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: linkerd}}
      # Identity, destination, policy, and the port of the control plane's own proxies.
      ports:
        - {protocol: TCP, port: 8080}
        - {protocol: TCP, port: 8086}
        - {protocol: TCP, port: 8090}
        - {protocol: TCP, port: 4143}
  # Who may read /metrics. Default: anyone.
  metricsPeers: []
  # Who may call the HTTP API. Default: anyone.
  apiPeers: []

metrics:
  serviceMonitor:
    enabled: false
    labels: {}

crds:
  # They are upgraded with the release, and stay when it is uninstalled.
  install: true

rbac:
  # Let the built-in view role read conversions and schedules, and edit and admin write them.
  aggregate: true
  # Who may reach the operator with `kubectl pdf`. Each PDF also takes a right to its conversion.
  # Add your people's groups. On GKE, system:authenticated is every Google account, and may be refused.
  pluginGroups: ["system:serviceaccounts"]

serviceAccount:
  annotations: {}

# The HTTP API, for applications that do not speak Kubernetes. Its Service is <release>-api, on port 80.
api:
  enabled: false
  replicas: 1
  # A job and its PDF are removed this long after it ended, unless its spec says otherwise.
  jobTtlSeconds: 3600
  # The largest request. Two such are decoded at a time, so raise the memory limit with it.
  bodyBytes: 64Mi
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}

operator:
  logLevel: INFO
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}
  # More variables, as on a container.
  env: []
