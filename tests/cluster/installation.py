"""The chart installed with its trial MinIO, and beside it a web server for documents."""

import json
import os
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
from base64 import b64encode
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

import httpx
import urllib3
from minio import Minio

from pagebinder_operator.kube.kinds import (
    CONFIG_MAPS,
    CONVERSIONS,
    JOBS,
    LEASES,
    PODS,
    SECRETS,
    SERVICES,
    Kind,
)
from pagebinder_operator.resources import names
from tests.cluster.api import (
    DEPLOYMENTS,
    NAMESPACES,
    PATIENCE,
    ROLE_BINDINGS,
    SERVICE_ACCOUNTS,
    Api,
    Record,
    RefusedError,
    eventually,
)
from tests.cluster.machine import ROOT, SCRIPT, run

SYSTEM = "pagebinder-test"
BUCKET = "pdfs"
SITE_HOST = f"site.{SYSTEM}.svc"
SITE = f"http://{SITE_HOST}"
STORE = f"http://pagebinder-minio.{SYSTEM}.svc:9000"
OPERATOR = "app.kubernetes.io/component=operator"
TEST_LABEL = "pagebinder.dev/test"
HOLD_LABEL = "pagebinder.dev/test-hold"
SIDECAR_LABEL = "pagebinder.dev/test-sidecar"
WEBHOOKS = Kind("admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations")
POLICIES = Kind("admissionregistration.k8s.io/v1", "validatingadmissionpolicies")
BINDINGS = Kind("admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings")
_POD_CREATION = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}


def restricted_pod(container, **fields):
    limits = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    return {
        "containers": [container | {"securityContext": limits}],
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        **fields,
    }


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Installation:
    def __init__(self, machine, folder):
        self.machine = machine
        self.api = Api(machine.kubeconfig)
        self.folder = folder
        self.keys = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16)}
        self.token = secrets.token_hex(16)
        self.values = {}
        self._tunnels = []
        self._store_port = _free_port()
        self._records = []

    def install(self, **values):
        # A copy, so that it goes on matching the image if the checkout is edited meanwhile.
        shutil.copytree(ROOT / "charts/pagebinder", self.folder / "chart")
        self.add_namespace(SYSTEM)
        self.api.create(SECRETS, SYSTEM, "storage", stringData=self.keys)
        self._start_site()
        self._add_hold_policy()
        self._add_sidecar_injector()
        repository, _, tag = self.machine.image.rpartition(":")
        minio = {"image": self.machine.minio_image} if self.machine.minio_image else {}
        self.values = {
            "image": {"repository": repository, "tag": tag, "pullPolicy": "Never"},
            "storage": {
                "bucket": BUCKET,
                "existingSecret": "storage",
                "publicEndpoint": f"http://127.0.0.1:{self._store_port}",
            },
            "api": {"enabled": True},
            "minio": {"enabled": True, **minio},
            "network": {
                "allow": [
                    {"host": SITE_HOST, "ports": [80, 443]},
                    {"host": f"pagebinder-minio.{SYSTEM}.svc", "namespaces": ["own-bucket"]},
                ],
                "deny": [{"host": SITE_HOST, "namespaces": ["fenced-in"]}],
                "caBundle": (self.folder / "site.crt").read_text(),
            },
            "limits": {"concurrentConversions": 50, "concurrentJobs": 50, "sourceBytes": "2Mi"},
            "renderer": {
                # Four or five pods at a time on two cores.
                "resources": {"requests": {"cpu": "350m", "memory": "128Mi"}, "limits": {"memory": "1Gi"}},
                "ceiling": {"cpu": 1000, "memory": "1Gi"},
            },
        }
        self.upgrade(**values)
        self.conversions = Record(self.api, CONVERSIONS)
        self.jobs = Record(self.api, JOBS, labelSelector=names.STAGE_LABEL)
        self.pods = Record(self.api, PODS, labelSelector=names.STAGE_LABEL)
        self._records = [self.conversions, self.jobs, self.pods]
        self._reach_store()
        self.scratch = (
            f"_pagebinder/pagebinder-{self.api.get(LEASES, SYSTEM, 'pagebinder')['metadata']['uid'][:8]}"
        )
        eventually(lambda: self.minio.bucket_exists(BUCKET), "the operator to make the bucket")

    def upgrade(self, **values):
        """Each value replaces that whole section of the earlier ones."""
        self.values |= values
        file = self.folder / "values.json"
        file.write_text(json.dumps(self.values))
        self.helm("upgrade", "--install", "pagebinder", self.folder / "chart", "--values", file, "--wait")
        self.operator_pods(1)

    def helm(self, *arguments):
        return self.machine.run("helm", "--namespace", SYSTEM, *arguments)

    def _remove(self):
        """Leaves a cluster that was lent to the tests as it was, but for the CRDs."""
        for space in self.api.list(NAMESPACES, labelSelector=TEST_LABEL):
            name = space["metadata"]["name"]
            self.api.delete(NAMESPACES, None, name)
            for kind in (CONVERSIONS, ROLE_BINDINGS):
                with suppress(RefusedError):
                    for held in self.api.list(kind, name):
                        self.api.patch(
                            kind, name, held["metadata"]["name"], {"metadata": {"finalizers": None}}
                        )
            if name == SYSTEM:
                self.helm("uninstall", "pagebinder", "--ignore-not-found")
        for kind in (BINDINGS, POLICIES, WEBHOOKS):
            with suppress(RefusedError):
                self.api.delete(kind, None, SYSTEM)

    def close(self):
        for record in self._records:
            record.stop()
        for tunnel in self._tunnels:
            os.killpg(tunnel.pid, signal.SIGKILL)
            tunnel.wait()
        if not self.machine.is_local:
            self._remove()

    def add_namespace(self, name):
        labels = {TEST_LABEL: "true", "pod-security.kubernetes.io/enforce": "restricted"}
        self.api.create(NAMESPACES, None, name, {"labels": labels})
        eventually(lambda: self.api.get(SERVICE_ACCOUNTS, name, "default"), "a service account")

    def serve(self, path, content, status=200):
        """Returns the document's URL inside the cluster."""
        proxy = f"{SERVICES.path(SYSTEM, 'site')}:http/proxy{path}"
        eventually(
            lambda: self.api.http.put(proxy, params={"status": status}, content=content).is_success,
            "the site",
        )
        return SITE + path

    def operator_pods(self, count):
        """Waits until there are just so many, all ready."""

        def settled():
            pods = self.api.list(PODS, SYSTEM, labelSelector=OPERATOR)
            ready = [
                pod
                for pod in pods
                if "deletionTimestamp" not in pod["metadata"]
                and any(status["ready"] for status in pod["status"].get("containerStatuses", []))
            ]
            return len(pods) == len(ready) == count and [ready]

        return eventually(settled, f"{count} operator pods")[0]

    def scale_operator(self, count):
        self.api.patch(DEPLOYMENTS, SYSTEM, "pagebinder", {"spec": {"replicas": count}})
        return self.operator_pods(count)

    def operator_log(self):
        pods = self.api.list(PODS, SYSTEM, labelSelector=OPERATOR)
        return "".join(self.api.logs(SYSTEM, pod["metadata"]["name"]) for pod in pods)

    def ask_operator(self, path):
        return self.api.call("GET", f"{SERVICES.path(SYSTEM, 'pagebinder')}:http/proxy{path}")

    @contextmanager
    def cut_off(self, pod, port):
        """On the local node, refuses a pod's connections to one of the node's ports."""
        rule = ["INPUT", "-s", pod["status"]["podIP"], "-p", "tcp", "--dport", port]
        rule += ["-j", "REJECT", "--reject-with", "tcp-reset"]
        run(SCRIPT, "run", "iptables", "--wait", "--insert", *rule)
        try:
            yield
        finally:
            run(SCRIPT, "run", "iptables", "--wait", "--delete", *rule)

    def keys_below(self, prefix, bucket=BUCKET):
        return [entry.object_name for entry in self.minio.list_objects(bucket, prefix, recursive=True)]

    def read(self, key, bucket=BUCKET):
        return self.minio.get_object(bucket, key).read()

    def write(self, key, content, bucket=BUCKET, **options):
        self.minio.put_object(bucket, key, BytesIO(content), len(content), **options)

    def received(self, path):
        """What was posted to that path of the site."""
        return self.api.call("GET", f"{SERVICES.path(SYSTEM, 'site')}:http/proxy{path}?received=1").json()

    def http_api(self):
        """A client with a tunnel of its own, because the API server's proxy would drop its token."""
        port = _free_port()
        self._open_tunnel("pagebinder-api", port, 80)
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False)

        def is_up():
            with suppress(httpx.TransportError):
                return client.get("/health").is_success

        eventually(is_up, "the HTTP API")
        return client

    def _open_tunnel(self, service, port, target):
        forward = f"kubectl -n {SYSTEM} port-forward --address 127.0.0.1 svc/{service} {port}:{target}"
        if self.machine.is_local:
            # Spares three programs, which may be emulated, the work of passing on every byte.
            address = self.api.get(SERVICES, SYSTEM, service)["spec"]["clusterIP"]
            forward = f"{shlex.quote(str(SCRIPT))} forward {port} {address}:{target}"
        # kubectl gives up whenever the pod is replaced.
        tunnel = subprocess.Popen(
            ["sh", "-c", f"while kill -0 $PPID; do {forward}; sleep 1; done"],
            env=self.machine.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._tunnels.append(tunnel)

    def _reach_store(self):
        self._open_tunnel("pagebinder-minio", self._store_port, 9000)
        retries = urllib3.Retry(
            60, backoff_factor=0.2, backoff_max=2, status_forcelist=[503], allowed_methods=None
        )
        self.minio = Minio(
            f"127.0.0.1:{self._store_port}",
            access_key=self.keys["AWS_ACCESS_KEY_ID"],
            secret_key=self.keys["AWS_SECRET_ACCESS_KEY"],
            secure=False,
            region="us-east-1",
            http_client=urllib3.PoolManager(maxsize=32, timeout=60, retries=retries),
        )

    def _start_site(self):
        key, certificate = self.folder / "site.key", self.folder / "site.crt"
        run(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=site"),
            *("-addext", f"subjectAltName=DNS:{SITE_HOST}", "-keyout", key, "-out", certificate),
        )
        files = (key, certificate, Path(__file__).with_name("web_server.py"))
        self.api.create(CONFIG_MAPS, SYSTEM, "site", data={file.name: file.read_text() for file in files})
        container = {
            "name": "site",
            "image": self.machine.image,
            "imagePullPolicy": "Never",
            "args": ["python", "/site/web_server.py"],
            "env": [{"name": "TOKEN", "value": self.token}],
            "resources": {"requests": {"cpu": "50m"}},
            "volumeMounts": [{"name": "site", "mountPath": "/site"}],
        }
        pod = restricted_pod(container, volumes=[{"name": "site", "configMap": {"name": "site"}}])
        self.api.create(PODS, SYSTEM, "site", {"labels": {"app": "site"}}, spec=pod)
        ports = [
            {"name": "http", "port": 80, "targetPort": 8080},
            {"name": "tls", "port": 443, "targetPort": 8443},
        ]
        self.api.create(SERVICES, SYSTEM, "site", spec={"selector": {"app": "site"}, "ports": ports})

    def _add_sidecar_injector(self):
        """Has the site add a sidecar to each pod of a namespace with the label, as a mesh does."""
        webhook = {
            "name": "sidecar.pagebinder.dev",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "clientConfig": {
                "service": {"namespace": SYSTEM, "name": "site", "path": "/inject"},
                "caBundle": b64encode((self.folder / "site.crt").read_bytes()).decode(),
            },
            "namespaceSelector": {"matchExpressions": [{"key": SIDECAR_LABEL, "operator": "Exists"}]},
            "rules": [_POD_CREATION],
        }
        self.api.create(WEBHOOKS, None, SYSTEM, webhooks=[webhook])

    def _add_hold_policy(self):
        """Refuses the pods of the stage that a namespace's label names, so a test can stop a run there."""
        held = {"matchExpressions": [{"key": HOLD_LABEL, "operator": "Exists"}]}
        stage = f"object.metadata.labels['{names.STAGE_LABEL}']"
        expression = f"{stage} != namespaceObject.metadata.labels['{HOLD_LABEL}']"
        policy = {
            "matchConstraints": {"resourceRules": [_POD_CREATION], "namespaceSelector": held},
            "validations": [{"expression": expression, "message": "held by the test"}],
        }
        self.api.create(POLICIES, None, SYSTEM, spec=policy)
        self.api.create(BINDINGS, None, SYSTEM, spec={"policyName": SYSTEM, "validationActions": ["Deny"]})
