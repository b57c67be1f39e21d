"""A stand-in for the API server on loopback, with just enough to hold conversions."""

import json
import socket
from contextlib import asynccontextmanager

from kubernetes.aio.client import ApiClient

from pagebinder_operator.kube.client import Kube, direct_configuration
from tests.operator.builders import TIME
from tests.support.server import Reply, Server


def as_reply(body, status=200):
    return Reply(json.dumps(body), status, {"Content-Type": "application/json"})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class ApiServer(Server):
    """It allows everything, and gives each new conversion in the namespace `team` the status `status`."""

    def __init__(self, prefix="", **options):
        super().__init__(**options)
        handler = self._http.RequestHandlerClass
        self._http.RequestHandlerClass = type("Handler", (handler,), {"do_PATCH": handler.do_GET})
        self.status = {"observedGeneration": -1}
        self.conversions = {}
        self._path = f"{prefix}/apis/pagebinder.dev/v1alpha1/namespaces/team/pdfconversions"
        self.routes = {
            f"{prefix}/version": as_reply({}),
            "/apis/authentication.k8s.io/v1/selfsubjectreviews": as_reply(
                {"status": {"userInfo": {"username": "system:serviceaccount:team:app"}}}
            ),
            "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews": as_reply({"status": {"allowed": True}}),
            self._path: lambda request: as_reply(self.add(json.loads(request.body))),
        }

    def add(self, body):
        name = body["metadata"]["name"]
        known = {"namespace": "team", "uid": name, "generation": 1, "creationTimestamp": TIME}
        self.conversions[name] = {"status": self.status} | body | {"metadata": known | body["metadata"]}
        self.routes[f"{self._path}/{name}"] = lambda request: self._answer(name, request)
        return self.conversions[name]

    def _answer(self, name, request):
        if name not in self.conversions:
            return as_reply({"message": "not found"}, 404)
        if request.method == "PATCH":
            metadata = self.conversions[name]["metadata"]
            merged = metadata.get("annotations", {}) | json.loads(request.body)["metadata"]["annotations"]
            metadata["annotations"] = {key: value for key, value in merged.items() if value is not None}
        return as_reply(self.conversions.pop(name) if request.method == "DELETE" else self.conversions[name])

    def configuration(self):
        configuration = direct_configuration()
        configuration.host = self.origin
        configuration.api_key["BearerToken"] = "bearer the-pods-token"
        return configuration

    @asynccontextmanager
    async def kube(self):
        async with ApiClient(self.configuration()) as client:
            yield Kube(client)
