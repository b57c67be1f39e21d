# shellcheck shell=bash disable=SC2154
# The programs and images of the local cluster. Sourced by hack/cluster.

CONDA_PACKAGES=(kubernetes-{server,node,client}=1.34 kubernetes-helm coredns)
# Unpacked, not installed: installing would start services, and could displace Docker's containerd.
UNPACKED_PACKAGES=(etcd-server containerd runc containernetworking-plugins busybox-static)
INSTALLED_PACKAGES=(buildah conntrack curl debian-archive-keyring iproute2 iptables libjs-chart.js mmdebstrap
  openssl procps socat)
BASE_IMAGE=localhost/debian:bookworm

export BUILDAH_ISOLATION=chroot

tools_installed() { [[ -e $tools/installed ]]; }

has_image() { buildah inspect --type image "$1" >/dev/null 2>&1; }

install() {
  check
  tools_installed && return
  rm -rf "$tools"
  mkdir -p "$tools"/{bin,debs,debian}
  local emulator=() conda
  if [[ $(uname -m) != x86_64 ]]; then
    # Not every conda-forge mirror has these programs for other processors, and they emulate well.
    UNPACKED_PACKAGES+=(qemu-user-static libc6-amd64-cross)
    emulator=("$tools/debian/usr/bin/qemu-x86_64-static" -L "$tools/debian/usr/x86_64-linux-gnu")
  fi
  micromamba create --quiet --yes --prefix "$tools/conda" --platform linux-64 \
    --override-channels --channel conda-forge "${CONDA_PACKAGES[@]}" >/dev/null &
  conda=$!
  local apt=(apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update
  DEBIAN_FRONTEND=noninteractive "${apt[@]}" install --no-install-recommends "${INSTALLED_PACKAGES[@]}" >/dev/null
  (cd "$tools/debs" && "${apt[@]}" -o APT::Sandbox::User=root download "${UNPACKED_PACKAGES[@]}")
  for deb in "$tools"/debs/*.deb; do dpkg --extract "$deb" "$tools/debian"; done
  rm -r "$tools/debs"
  wait "$conda"

  for program in etcd containerd containerd-shim-runc-v2 ctr runc busybox; do
    ln -s "$(find "$tools/debian" -path "*bin/$program" -type f -print -quit)" "$tools/bin/$program"
  done
  for program in kube-{apiserver,controller-manager,scheduler,proxy} kubelet kubectl helm coredns; do
    printf '#!/bin/bash\nexec %s "$@"\n' "$(printf '%q ' "${emulator[@]}" "$tools/conda/bin/$program")" \
      >"$tools/bin/$program"
    chmod +x "$tools/bin/$program"
  done
  pause_image
  touch "$tools/installed"
}

pause_image() {
  local container
  container=$(buildah from scratch)
  buildah copy --quiet "$container" "$(realpath "$tools/bin/busybox")" /busybox
  buildah config --user 65535 --entrypoint '["/busybox", "sleep", "inf"]' "$container"
  buildah commit --quiet --rm "$container" localhost/pause:dev >/dev/null
}

base_image() {
  local container
  container=$(buildah from scratch)
  mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io bookworm "$tools/debian.tar"
  buildah add --quiet "$container" "$tools/debian.tar" /
  buildah commit --quiet --rm "$container" "$BASE_IMAGE" >/dev/null
  rm "$tools/debian.tar"
}

build_image() {
  buildah build --layers --pull-never --build-arg BASE_IMAGE="$BASE_IMAGE" \
    ${SSL_CERT_FILE:+--secret "id=ca,src=$SSL_CERT_FILE"} --file "$hack/../$1" --tag "$2" "$hack/.."
}

images() {
  install
  has_image "$BASE_IMAGE" || base_image
  build_image Dockerfile.minio localhost/pagebinder-minio:dev
  build_image Dockerfile localhost/pagebinder:dev
}
