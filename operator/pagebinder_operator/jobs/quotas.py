"""What a namespace's ResourceQuotas and LimitRanges allow a renderer pod."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from kubernetes.utils.quantity import parse_quantity

from pagebinder_operator.resources.base import Json

# Amounts by the names that a quota has for them, such as `pods` or `limits.memory`.
Usage = dict[str, Decimal]

_OBJECTS_OF_A_JOB = ("pods", "count/pods", "count/jobs.batch", "secrets", "count/secrets")
_NETWORK_POLICIES = "count/networkpolicies.networking.k8s.io"
# A quota may leave `requests.` out before these.
_REQUESTS = ("cpu", "memory", "ephemeral-storage")
# The scopes that every renderer pod is in: it has resources, and its deadline is its Job's.
_OUR_SCOPES = ("NotTerminating", "NotBestEffort")


def amounts(values: Json) -> dict[str, Decimal]:
    return {name: parse_quantity(value) for name, value in values.items()}


def usage_of(resources: Json) -> Usage:
    """What a container with these `resources` takes of a quota."""
    return {
        f"{part}.{name}": amount
        for part in ("requests", "limits")
        for name, amount in amounts(resources.get(part, {})).items()
    }


def total(*usages: Usage) -> Usage:
    names = {name for usage in usages for name in usage}
    return {name: sum((usage.get(name, Decimal()) for usage in usages), Decimal()) for name in names}


class Bound(NamedTuple):
    amount: Decimal
    # What sets it, such as "the LimitRange small".
    source: str


class Shortage(NamedTuple):
    """Why a quota has no room for a Job."""

    quota: str
    resource: str
    # The Job would not fit even if nothing else ran.
    is_lasting: bool


class _Allowance(NamedTuple):
    """One line of a quota."""

    quota: str
    resource: str
    hard: Decimal
    used: Decimal


@dataclass(frozen=True)
class Rules:
    """A namespace's ResourceQuotas and LimitRanges, and what else decides whether a pod passes them."""

    quotas: list[Json] = field(default_factory=list)
    limit_ranges: list[Json] = field(default_factory=list)
    priority_class: str = ""
    has_network_policies: bool = False
    # What the namespace adds to each pod, as seen on the latest one.
    sidecars: Usage = field(default_factory=dict)

    def most(self, resource: str) -> Bound | None:
        """The largest amount, of `limits.memory` say, that the renderer's container could ever get."""
        name, added = resource.partition(".")[2], self.sidecars.get(resource, Decimal())
        bounds = [
            Bound(one.hard - added, f"the ResourceQuota {one.quota}")
            for one in self._allowances()
            if one.resource == resource
        ]
        for source, limit in self._limits():
            if most := amounts(limit.get("max", {})).get(name):
                bounds.append(Bound(most - added if limit["type"] == "Pod" else most, source))
        return min((bound for bound in bounds if bound.amount > 0), default=None)

    def least_request(self, name: str, limit: Decimal) -> Decimal:
        """The smallest request that the LimitRanges take beside this limit."""
        least = Decimal()
        for _, one in self._limits():
            least = max(least, amounts(one.get("min", {})).get(name, least))
            if ratio := amounts(one.get("maxLimitRequestRatio", {})).get(name):
                least = max(least, limit / ratio)
        return least

    def shortage(self, resources: list[Json]) -> Shortage | None:
        """What keeps the last of these containers' Jobs out, if all are added to what runs now."""
        objects = [*_OBJECTS_OF_A_JOB, *([_NETWORK_POLICIES] if self.has_network_policies else [])]
        counts = dict.fromkeys(objects, Decimal(1))
        jobs = [total(usage_of(one), self.sidecars, counts) for one in resources]
        together = total(*jobs)
        shortages = [
            Shortage(one.quota, one.resource, is_lasting=jobs[-1][one.resource] > one.hard)
            for one in self._allowances()
            if one.resource in jobs[-1] and one.used + together[one.resource] > one.hard
        ]
        return max(shortages, key=lambda one: one.is_lasting, default=None)

    def _limits(self) -> list[tuple[str, Json]]:
        return [
            (f"the LimitRange {one['metadata']['name']}", limit)
            for one in self.limit_ranges
            for limit in one["spec"].get("limits") or []
            if limit["type"] in ("Container", "Pod")
        ]

    def _allowances(self) -> list[_Allowance]:
        found = []
        for quota in filter(self._covers_our_pods, self.quotas):
            # The API server goes by the status too.
            status = quota.get("status", {})
            used = amounts(status.get("used", {}))
            for name, hard in amounts(status.get("hard", {})).items():
                resource = f"requests.{name}" if name in _REQUESTS else name
                found.append(_Allowance(quota["metadata"]["name"], resource, hard, used.get(name, Decimal())))
        return found

    def _covers_our_pods(self, quota: Json) -> bool:
        spec = quota.get("spec", {})
        scopes = [{"scopeName": name, "operator": "Exists"} for name in spec.get("scopes", [])]
        return all(map(self._is_in, scopes + spec.get("scopeSelector", {}).get("matchExpressions", [])))

    def _is_in(self, scope: Json) -> bool:
        operator: str = scope["operator"]
        if scope["scopeName"] != "PriorityClass":
            return scope["scopeName"] in _OUR_SCOPES
        if operator in ("In", "NotIn"):
            return (self.priority_class in scope.get("values", [])) == (operator == "In")
        return bool(self.priority_class) == (operator == "Exists")
