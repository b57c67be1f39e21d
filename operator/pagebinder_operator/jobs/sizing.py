"""What a conversion's pods may use: its wishes, the administrator's defaults, and the namespace's rules."""

import math
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal
from typing import Self

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.lifecycle import Resources
from pagebinder_operator.config import Config
from pagebinder_operator.jobs.quotas import Bound, Rules, amounts
from pagebinder_operator.resources.base import Json

_DEFAULT_MEMORY = "2Gi"
# A request that is worked out from a ratio is rounded up to these.
_MILLICORE, _BYTE = Decimal("0.001"), Decimal(1)


@dataclass(frozen=True)
class Size:
    requests: dict[str, Decimal]
    limits: dict[str, Decimal]
    most_memory: Bound
    rules: Rules

    @classmethod
    def of(cls, resources: Resources | None, config: Config, rules: Rules | None = None) -> Self:
        rules = rules or Rules()
        wishes = resources.model_dump(exclude_none=True) if resources else {}
        own_requests, own_limits = amounts(wishes.get("requests", {})), amounts(wishes.get("limits", {}))
        _check_wishes(own_requests, own_limits, config)

        # A default gives way where it would contradict a wish, the ceiling or the namespace's rules.
        ceiling = amounts(config.renderer_ceiling)
        defaults = ceiling | amounts(
            {"memory": _DEFAULT_MEMORY} | config.renderer_resources.get("limits", {})
        )
        limits = {
            name: max(
                _allowed(min(amount, ceiling.get(name, amount)), f"limits.{name}", rules),
                own_requests.get(name, Decimal()),
            )
            for name, amount in defaults.items()
        }
        limits |= own_limits
        requests = {
            name: _allowed(min(amount, limits.get(name, amount)), f"requests.{name}", rules)
            for name, amount in amounts(config.renderer_resources.get("requests", {})).items()
        }
        most = Bound(ceiling.get("memory", limits["memory"]), "the chart value renderer.ceiling.memory")
        if (bound := rules.most("limits.memory")) and bound.amount < most.amount:
            most = Bound(max(bound.amount, limits["memory"]), f"the memory of {bound.source}")
        return cls(requests | own_requests, limits, most, rules)

    @property
    def cores(self) -> int:
        return math.ceil(self.limits.get("cpu") or self.requests.get("cpu") or 1)

    def memory(self, overruns: int) -> int:
        """The limit, doubled for each time that the step ran out."""
        return int(min(self.limits["memory"] * 2**overruns, self.most_memory.amount))

    def memory_request(self, overruns: int, evictions: int) -> int:
        """What the step has shown that it needs, doubled for each time that its node ran short."""
        first = self.requests.get("memory", self.limits["memory"])
        shown = max(first, self.memory(overruns - 1)) if overruns else first
        raised = Decimal(min(shown * 2**evictions, self.memory(overruns)))
        return int(max(first, _allowed(raised, "requests.memory", self.rules)))

    def as_json(self, overruns: int, evictions: int = 0) -> Json:
        requests, limits = dict(self.requests), self.limits | {"memory": Decimal(self.memory(overruns))}
        if overruns or evictions:
            requests["memory"] = Decimal(self.memory_request(overruns, evictions))
        for name, limit in limits.items():
            least = self.rules.least_request(name, limit)
            if least > requests.get(name, limit):
                requests[name] = min(least.quantize(_MILLICORE if name == "cpu" else _BYTE, ROUND_UP), limit)
        return {
            part: {name: f"{amount:f}" for name, amount in values.items()}
            for part, values in (("requests", requests), ("limits", limits))
        }


def _allowed(amount: Decimal, resource: str, rules: Rules) -> Decimal:
    bound = rules.most(resource)
    return min(amount, bound.amount) if bound else amount


def _check_wishes(requests: dict[str, Decimal], limits: dict[str, Decimal], config: Config) -> None:
    """Raises InvalidSpec for an amount that no pod may have."""
    ceiling = amounts(config.renderer_ceiling)
    for part, values in (("requests", requests), ("limits", limits)):
        for name, amount in values.items():
            field = f"spec.resources.{part}.{name}"
            if amount <= 0:
                raise ConversionError(Reason.INVALID_SPEC, f"{field} must be more than 0")
            if amount > ceiling.get(name, amount):
                message = (
                    f"{field} is above the ceiling of {config.renderer_ceiling[name]}: "
                    f"lower it, or raise the chart value renderer.ceiling.{name}"
                )
                raise ConversionError(Reason.INVALID_SPEC, message)
            if amount > limits.get(name, amount):
                raise ConversionError(Reason.INVALID_SPEC, f"{field} is above its limit")
