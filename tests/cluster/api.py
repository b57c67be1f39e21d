"""The API server as the tests see it: plain JSON calls, and a record of all that watches have shown."""

import json
import ssl
import threading
import time
from collections import defaultdict

import httpx
from kubernetes import client, config

from pagebinder_operator.kube.kinds import Kind

NAMESPACES = Kind("v1", "namespaces")
SERVICE_ACCOUNTS = Kind("v1", "serviceaccounts")
ROLES = Kind("rbac.authorization.k8s.io/v1", "roles")
ROLE_BINDINGS = Kind("rbac.authorization.k8s.io/v1", "rolebindings")
QUOTAS = Kind("v1", "resourcequotas")
DEPLOYMENTS = Kind("apps/v1", "deployments")
STATEFUL_SETS = Kind("apps/v1", "statefulsets")

# Generous, because a loaded machine must not fail a test. Nothing waits this long when all is well.
PATIENCE = 420


class RefusedError(Exception):
    pass


def eventually(condition, what, patience=PATIENCE, every=0.5):
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what() if callable(what) else what}"
        time.sleep(every)
    return value


class Api:
    def __init__(self, kubeconfig):
        settings = client.Configuration()
        config.load_kube_config(str(kubeconfig), client_configuration=settings)
        context = ssl.create_default_context(cafile=settings.ssl_ca_cert)
        if settings.cert_file:
            context.load_cert_chain(settings.cert_file, settings.key_file)
        headers = {entry["key"]: entry["value"] for entry in settings.auth_settings().values()}
        self.http = httpx.Client(
            base_url=settings.host, verify=context, headers=headers, timeout=120, trust_env=False
        )

    def call(self, method, path, body=None, **options):
        response = self.http.request(method, path, json=body, **options)
        if response.is_error:
            raise RefusedError(f"{response.status_code} {response.text}")
        return response

    def get(self, kind, namespace, name):
        response = self.http.get(kind.path(namespace, name))
        return None if response.status_code == 404 else response.raise_for_status().json()

    def list(self, kind, namespace=None, **selectors):
        return self.call("GET", kind.path(namespace), params=selectors).json()["items"]

    def create(self, kind, namespace, name, metadata=None, **fields):
        body = {"metadata": {"name": name, **(metadata or {})}, **fields}
        if ours := {"pdfconversions": "PdfConversion", "pdfschedules": "PdfSchedule"}.get(kind.plural):
            body |= {"apiVersion": kind.api_version, "kind": ours}
        return self.call("POST", kind.path(namespace), body).json()

    def patch(self, kind, namespace, name, patch, form="merge"):
        headers = {"Content-Type": f"application/{form}-patch+json"}
        return self.call("PATCH", kind.path(namespace, name), patch, headers=headers).json()

    def delete(self, kind, namespace, name, **options):
        self.call("DELETE", kind.path(namespace, name), {"propagationPolicy": "Background", **options})

    def logs(self, namespace, pod):
        return self.http.get(f"/api/v1/namespaces/{namespace}/pods/{pod}/log").text


class Record:
    """Every version of every object of one kind. Waiting on it costs the API server nothing."""

    def __init__(self, api, kind, **selectors):
        self.events = []
        self._versions = defaultdict(list)
        self._present = {}
        self._stopped = False
        threading.Thread(target=self._watch, args=(api, kind, selectors), daemon=True).start()

    def stop(self):
        self._stopped = True

    def present(self, namespace=None):
        return [one for (where, _), one in list(self._present.items()) if namespace in (None, where)]

    def versions(self, namespace):
        return list(self._versions[namespace])

    def ever(self, namespace):
        """The last version of each, in the order of creation."""
        return list({one["metadata"]["uid"]: one for one in self.versions(namespace)}.values())

    def _watch(self, api, kind, selectors):
        query = {"watch": "true", **selectors}
        while not self._stopped:
            try:
                with api.http.stream("GET", kind.path(None), params=query, timeout=None) as response:
                    for line in response.iter_lines():
                        event = json.loads(line)
                        if event.get("type") not in ("ADDED", "MODIFIED", "DELETED"):
                            query.pop("resourceVersion", None)
                            break
                        query["resourceVersion"] = event["object"]["metadata"]["resourceVersion"]
                        self._note(event["type"], event["object"])
            except httpx.TransportError:
                pass
            time.sleep(0.5)

    def _note(self, change, body):
        metadata = body["metadata"]
        metadata.pop("managedFields", None)
        self.events.append((time.monotonic(), change, body))
        self._versions[metadata["namespace"]].append(body)
        self._present[metadata["namespace"], metadata["uid"]] = body
        if change == "DELETED":
            del self._present[metadata["namespace"], metadata["uid"]]
