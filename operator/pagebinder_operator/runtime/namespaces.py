"""What is remembered of each namespace: its ResourceQuotas and LimitRanges, and what it adds to pods."""

from pagebinder_operator.config import Config
from pagebinder_operator.jobs.quotas import Rules, Usage
from pagebinder_operator.kube.kinds import Kind
from pagebinder_operator.resources.base import Json

QUOTAS = Kind("v1", "resourcequotas")
LIMIT_RANGES = Kind("v1", "limitranges")


class Namespaces:
    def __init__(self) -> None:
        # By kind, namespace and name.
        self._objects: dict[Kind, dict[str, dict[str, Json]]] = {QUOTAS: {}, LIMIT_RANGES: {}}
        self._sidecars: dict[str, Usage] = {}

    def put(self, kind: Kind, body: Json) -> None:
        metadata = body["metadata"]
        kept = body | {"metadata": {"name": metadata["name"]}}
        self._objects[kind].setdefault(metadata["namespace"], {})[metadata["name"]] = kept

    def drop(self, kind: Kind, body: Json) -> None:
        namespace = body["metadata"]["namespace"]
        siblings = self._objects[kind].get(namespace, {})
        siblings.pop(body["metadata"]["name"], None)
        if not siblings:
            self._objects[kind].pop(namespace, None)

    def replace(self, kind: Kind, scope: str | None, bodies: list[Json]) -> None:
        """Takes a list for all that there is of a kind in one namespace, or with None in the cluster."""
        for namespace in [scope] if scope else list(self._objects[kind]):
            self._objects[kind].pop(namespace, None)
        for body in bodies:
            self.put(kind, body)

    def note_sidecars(self, namespace: str, usage: Usage) -> None:
        if usage:
            self._sidecars[namespace] = usage
        else:
            self._sidecars.pop(namespace, None)

    def rules(self, namespace: str, config: Config) -> Rules:
        return Rules(
            quotas=list(self._objects[QUOTAS].get(namespace, {}).values()),
            limit_ranges=list(self._objects[LIMIT_RANGES].get(namespace, {}).values()),
            priority_class=config.renderer_pod.get("priorityClassName", ""),
            has_network_policies=bool(config.renderer_egress),
            sidecars=self._sidecars.get(namespace, {}),
        )
