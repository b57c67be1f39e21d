name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      PAGEBINDER_TEST_KUBECONFIG: ${{ github.workspace }}/build/kind.yaml
      PAGEBINDER_TEST_IMAGE: pagebinder:dev
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The tests fetch veraPDF with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Start a cluster that has the image
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends libjs-chart.js
          mkdir -p build
          kind create cluster --kubeconfig "$PAGEBINDER_TEST_KUBECONFIG" --wait 5m
          docker build --tag "$PAGEBINDER_TEST_IMAGE" .
          docker build --file Dockerfile.minio --tag pagebinder-minio:dev .
          kind load docker-image "$PAGEBINDER_TEST_IMAGE" pagebinder-minio:dev
      - run: make test

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          enable-cache: false
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Check that the tag, the package and the chart agree
        run: |
          version=${GITHUB_REF_NAME#v}
          test "$(uv version --short)" = "$version"
          test "$(yq .version charts/pagebinder/Chart.yaml)" = "$version"
          test "$(yq .appVersion charts/pagebinder/Chart.yaml)" = "$version"
          {
            echo "VERSION=$version"
            echo "REGISTRY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
          } >>"$GITHUB_ENV"
      - name: Build the wheel, and a chart that names the image
        run: |
          uv build --out-dir dist
          yq --inplace '.image.repository = strenv(REGISTRY) + "/pagebinder"' charts/pagebinder/values.yaml
          helm package charts/pagebinder --destination dist
      # Helm uses Docker's login too.
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Publish the image
        run: >-
          docker buildx build --push --platform linux/amd64,linux/arm64
          --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          --tag "$REGISTRY/pagebinder:$VERSION" .
      - name: Publish the trial's store
        run: >-
          docker buildx build --push --platform linux/amd64,linux/arm64 --file Dockerfile.minio
          --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          --tag "$REGISTRY/pagebinder-minio:$VERSION" .
      - name: Publish the chart
        run: helm push "dist/pagebinder-$VERSION.tgz" "oci://$REGISTRY/charts"
      - name: Publish the wheel
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file CHANGELOG.md
