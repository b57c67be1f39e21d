# One image for the operator and for the pods that it starts.
# On a network that inspects TLS, build with: --secret id=ca,src=BUNDLE.pem
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BASE_IMAGE} AS system
# No recommended packages: they would bring Ghostscript, which an EPS image could make run code.
# Not fonts-noto-core: it would replace the default Latin fonts, and so change every document's pages.
# Layers keep whole seconds only, so the font folders get such a time before fontconfig records it.
# Otherwise every pod would scan all the fonts again.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        ca-certificates tini tzdata python3 python3-venv \
        libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 \
        chromium-headless-shell libatomic1 \
        fontconfig fonts-liberation fonts-dejavu-core fonts-dejavu-extra fonts-noto-cjk fonts-noto-color-emoji \
        fonts-crosextra-carlito fonts-crosextra-caladea fonts-sil-scheherazade fonts-sil-ezra fonts-tlwg-loma-ttf \
        fonts-lohit-deva fonts-lohit-beng-bengali fonts-lohit-gujr fonts-lohit-guru fonts-lohit-knda \
        fonts-lohit-mlym fonts-lohit-orya fonts-lohit-taml fonts-lohit-telu fonts-lklug-sinhala \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && find /usr/share/fonts /usr/local/share/fonts -type d -exec touch --date=2020-01-01 {} + \
    && fc-cache --force --system-only \
    && useradd --uid 65532 --no-create-home --home-dir /tmp --no-log-init pagebinder

# Everything is compiled now, because the root file system is read-only when it runs. Python does that, since
# uv's --compile-bytecode can hang under QEMU (astral-sh/uv#6105), where images for other processors are built.
FROM system AS dependencies
WORKDIR /src
COPY pyproject.toml uv.lock ./
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca SSL_CERT_FILE=/run/secrets/ca; fi \
    && python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir "uv>=0.14,<0.15" \
    && UV_PROJECT_ENVIRONMENT=/opt/pagebinder /opt/uv/bin/uv sync --frozen --no-dev --no-install-project \
        --no-cache --python /usr/bin/python3 \
    && python3 -m compileall -q /opt/pagebinder/lib

FROM dependencies AS project
COPY . ./
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export SSL_CERT_FILE=/run/secrets/ca; fi \
    && /opt/uv/bin/uv pip install --no-deps --no-cache --python /opt/pagebinder/bin/python --prefix /project . \
    && python3 -m compileall -q -s /project -p /opt/pagebinder /project/lib

FROM system
COPY --from=dependencies /opt/pagebinder /opt/pagebinder
COPY --from=project /project /opt/pagebinder
ENV PATH=/opt/pagebinder/bin:$PATH HOME=/tmp LANG=C.UTF-8
WORKDIR /tmp
USER 65532:65532
# tini reaps the processes that Chromium orphans.
ENTRYPOINT ["tini", "--"]
CMD ["python", "-m", "pagebinder_operator"]
