#!/bin/bash
# The first process of the local cluster's node. hack/cluster starts it in new PID and mount
# namespaces, with HOME set to an empty folder for its state.
set -euo pipefail
cd "$HOME"

NODE=10.88.0.1
PODS=10.88.0.0/24
SERVICES=10.96.0.0/24

daemon() { "$@" >"log/$1" 2>&1 & }

unified_cgroups() { [[ $(stat --file-system --format %T /sys/fs/cgroup) == cgroup2fs ]]; }

enter_cgroup() {
  mkdir -p "$1"
  echo "$1" >>cgroups
  if ! unified_cgroups && [[ -e $1/cpuset.cpus ]]; then
    cat "$1/../cpuset.cpus" >"$1/cpuset.cpus"
    cat "$1/../cpuset.mems" >"$1/cpuset.mems"
  fi
  # The default would weigh the whole cluster like one of the host's processes.
  if [[ -e $1/cpu.shares ]]; then echo 4096 >"$1/cpu.shares"; fi
  echo 0 >"$1/cgroup.procs"
}

# Runs while the host's network is still in reach.
on_host() {
  if unified_cgroups; then
    enter_cgroup /sys/fs/cgroup/pagebinder-cluster
  else
    while IFS=: read -r _ controllers path; do
      [[ -n $controllers ]] || continue
      hierarchy=/sys/fs/cgroup/${controllers#name=}
      # A container may see its own cgroup as the root.
      [[ -d $hierarchy$path ]] || path=
      enter_cgroup "$hierarchy$path/pagebinder-cluster"
    done <<<"$(cat /proc/self/cgroup)"
  fi
  socat TCP-LISTEN:0,bind=127.0.0.1,fork,nodelay,backlog=128 UNIX-CONNECT:api.sock 2>log/publish &
  until PORT=$(ss -Hltnp | awk -v owner="pid=$!," 'index($0, owner) {sub(/.*:/, "", $4); print $4}') &&
    [[ -n $PORT ]]; do sleep 0.1; done
  PORT=$PORT exec unshare --net --uts --cgroup "$0" inside
}

mount_cgroups() {
  local unified=false
  unified_cgroups && unified=true
  mount -t sysfs sysfs /sys
  if $unified; then
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    # A cgroup that hands controllers down may hold no process itself.
    mkdir /sys/fs/cgroup/daemons
    for pid in $(</sys/fs/cgroup/cgroup.procs); do
      echo "$pid" >/sys/fs/cgroup/daemons/cgroup.procs 2>/dev/null || true
    done
    sed 's/[^ ]\+/+&/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
    return
  fi
  mount -t tmpfs tmpfs /sys/fs/cgroup
  for controllers in $(cut -d: -f2 /proc/self/cgroup); do
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -t cgroup -o "${controllers/name=/none,name=}" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done
}

# Gives a file other content, in this mount namespace alone.
overlay() {
  local copy
  copy=$(mktemp overlay.XXXX)
  cat >"$copy"
  chmod 644 "$copy"
  mount --bind "$copy" "$1"
}

isolate() {
  hostname node
  mount --make-rshared /
  echo "nameserver $NODE" | overlay /etc/resolv.conf
  for folder in /run /var/lib/cni /var/lib/kubelet /var/log/pods /var/log/containers; do
    mkdir -p "$folder" "root$folder"
    mount --bind "root$folder" "$folder"
  done
  mount -t tmpfs tmpfs /run
  mount_cgroups
  # The kubelet insists on these settings, which are the host's and not ours to change.
  echo 1 | overlay /proc/sys/vm/overcommit_memory
  echo 0 | overlay /proc/sys/vm/panic_on_oom
  echo 10 | overlay /proc/sys/kernel/panic
  echo 1 | overlay /proc/sys/kernel/panic_on_oops
  echo 1000000 | overlay /proc/sys/kernel/keys/root_maxkeys
  echo 25000000 | overlay /proc/sys/kernel/keys/root_maxbytes
  # Built for x86-64, it also insists on a clock speed.
  grep -q 'cpu MHz' /proc/cpuinfo || { cat /proc/cpuinfo && printf 'cpu MHz\t\t: 2000.0\n'; } | overlay /proc/cpuinfo

  ip link set lo up
  ip link add pods type bridge
  # A bridge with no address of its own changes it as pods come and go.
  ip link set pods address 02:00:0a:58:00:01 up
  ip address add $NODE/24 dev pods
  ip route add $SERVICES dev pods
}

kubeconfig() {
  cat <<END
apiVersion: v1
kind: Config
current-context: pagebinder
contexts: [{name: pagebinder, context: {cluster: pagebinder, user: admin}}]
clusters: [{name: pagebinder, cluster: {server: "https://$1", certificate-authority: "$HOME/api.crt"}}]
users: [{name: admin, user: {token: "$TOKEN"}}]
END
}

configure() {
  TOKEN=$(openssl rand -hex 24)
  echo "$TOKEN,admin,admin,system:masters" >tokens.csv
  # Elliptic keys: RSA is slow under emulation.
  openssl ecparam -name prime256v1 -genkey -noout -out accounts.key
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 30 -subj /CN=kubernetes \
    -addext "subjectAltName=IP:127.0.0.1,IP:$NODE,IP:${SERVICES%.*}.1,DNS:kubernetes.default.svc" \
    -keyout api.key -out api.crt 2>/dev/null
  kubeconfig "127.0.0.1:$PORT" >kubeconfig
  kubeconfig "$NODE:6443" >node.kubeconfig

  mkdir cni
  cat >cni/pods.conflist <<END
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "pods", "isGateway": true,
  "ipam": {"type": "host-local", "subnet": "$PODS", "routes": [{"dst": "0.0.0.0/0"}]}
}]}
END
  cat >containerd.toml <<END
version = 2
root = "$HOME/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:dev"
disable_apparmor = true
restrict_oom_score_adj = true
cni = {bin_dir = "$TOOLS/debian/usr/lib/cni", conf_dir = "$HOME/cni"}
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $NODE
tlsCertFile: $HOME/api.crt
tlsPrivateKeyFile: $HOME/api.key
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
clusterDomain: cluster.local
clusterDNS: [$NODE]
resolvConf: ""
failSwapOn: false
oomScoreAdj: 0
featureGates: {KubeletInUserNamespace: true}
# There is no registry to pull an image from again, and the disk is the host's.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
END
  cat >Corefile <<END
.:53 {
  bind $NODE
  kubernetes cluster.local {
    kubeconfig $HOME/node.kubeconfig
  }
}
END
  # Nothing provisions volumes here, so claims bind to these.
  for number in 1 2 3 4; do
    mkdir -p -m 777 "volume$number"
    cat <<END
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume$number}
spec: {capacity: {storage: 100Gi}, accessModes: [ReadWriteOnce], hostPath: {path: "$HOME/volume$number"}}
END
  done >volumes.yaml
}

inside() {
  isolate
  configure
  # Collecting garbage less often spares the emulated programs much of their time.
  export GOGC=400
  daemon socat UNIX-LISTEN:api.sock,fork,backlog=128 TCP:$NODE:6443,nodelay
  daemon containerd --config containerd.toml
  # On tmpfs, so that a busy disk does not stall the API.
  ETCD_UNSUPPORTED_ARCH=arm64 daemon etcd --data-dir /run/etcd
  # Debian's etcd predates what SizeBasedListCostEstimate asks of it.
  daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 --feature-gates SizeBasedListCostEstimate=false \
    --advertise-address $NODE --service-cluster-ip-range $SERVICES --kubelet-preferred-address-types InternalIP \
    --tls-cert-file api.crt --tls-private-key-file api.key --token-auth-file tokens.csv --authorization-mode RBAC \
    --enable-admission-plugins OwnerReferencesPermissionEnforcement --enable-priority-and-fairness=false \
    --service-account-issuer https://kubernetes.default.svc \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key
  until curl --silent --fail --cacert api.crt --oauth2-bearer "$TOKEN" https://$NODE:6443/readyz; do sleep 1; done

  local client=(--kubeconfig node.kubeconfig) single=(--leader-elect=false --secure-port 0)
  daemon kube-controller-manager "${client[@]}" "${single[@]}" --node-monitor-grace-period 10m \
    --service-account-private-key-file accounts.key --root-ca-file api.crt
  daemon kube-scheduler "${client[@]}" "${single[@]}"
  daemon kubelet "${client[@]}" --config kubelet.yaml --node-ip $NODE
  daemon kube-proxy "${client[@]}" --masquerade-all --oom-score-adj 0 --conntrack-max-per-core 0 \
    --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0
  daemon coredns -conf Corefile
  touch started
  wait
}

"${1:-on_host}"
