"""The kinds of object that are read or written, and their paths at the API server."""

from dataclasses import dataclass

from pagebinder_operator.resources import names


@dataclass(frozen=True)
class Kind:
    api_version: str
    plural: str

    def path(self, namespace: str | None, name: str = "") -> str:
        root = f"/apis/{self.api_version}" if "/" in self.api_version else f"/api/{self.api_version}"
        scope = f"/namespaces/{namespace}" if namespace else ""
        return f"{root}{scope}/{self.plural}/{name}".rstrip("/")


CONVERSIONS = Kind(names.API_VERSION, "pdfconversions")
SCHEDULES = Kind(names.API_VERSION, "pdfschedules")
JOBS = Kind("batch/v1", "jobs")
PODS = Kind("v1", "pods")
SERVICES = Kind("v1", "services")
SECRETS = Kind("v1", "secrets")
CONFIG_MAPS = Kind("v1", "configmaps")
EVENTS = Kind("v1", "events")
LEASES = Kind("coordination.k8s.io/v1", "leases")
NETWORK_POLICIES = Kind("networking.k8s.io/v1", "networkpolicies")
