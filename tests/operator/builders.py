"""Small objects for the operator's decisions, which need no API server."""

from pagebinder_operator.config import Config
from pagebinder_operator.jobs.attempts import Attempt

TIME = "2027-01-04T10:00:00Z"


def config(**changes):
    settings = {
        "namespace": "system",
        "pod_name": "operator-1",
        "storage_endpoint": "http://127.0.0.1:9",
        "storage_bucket": "pdfs",
        "image": "pagebinder:test",
        "renderer_resources": {
            "requests": {"cpu": "500m", "memory": "512Mi"},
            "limits": {"cpu": 2, "memory": "2Gi"},
        },
        "renderer_ceiling": {"cpu": 8, "memory": "8Gi"},
    }
    return Config(**settings | changes)


def body(name="report", namespace="team", status=None, version=1, created=TIME, **spec):
    metadata = {"name": name, "namespace": namespace, "uid": f"{namespace}-{name}", "generation": 1}
    return {
        "metadata": metadata | {"resourceVersion": str(version), "creationTimestamp": created},
        "spec": {"source": {"html": "<p>x"}} | spec,
        "status": status or {"observedGeneration": -1},
    }


def attempt(**changes):
    fields = {
        "conversion": "report",
        "uid": "team-report",
        "run": "0123abcd",
        "stage": "render",
        "step": "a" * 32,
    }
    return Attempt(**fields | changes)


def quota(hard, used=None, **spec):
    metadata = {"name": "tight", "namespace": "team"}
    return {"metadata": metadata, "spec": spec, "status": {"hard": hard, "used": used or {}}}


def limit_range(kind="Container", **limit):
    return {"metadata": {"name": "small", "namespace": "team"}, "spec": {"limits": [{"type": kind, **limit}]}}
