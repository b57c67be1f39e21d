"""What a conversion's pods may use: its own wishes, the administrator's defaults, and the ceiling."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from kubernetes.utils.quantity import parse_quantity

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.lifecycle import Resources
from pagebinder_operator.config import Config
from pagebinder_operator.resources.base import Json

_DEFAULT_MEMORY = "2Gi"


def _amounts(values: Json) -> dict[str, Decimal]:
    return {name: parse_quantity(value) for name, value in values.items()}


@dataclass(frozen=True)
class Size:
    requests: dict[str, Decimal]
    limits: dict[str, Decimal]
    most_memory: Decimal

    @classmethod
    def of(cls, resources: Resources | None, config: Config) -> Self:
        wishes = resources.model_dump(exclude_none=True) if resources else {}
        ceiling = _amounts(config.renderer_ceiling)
        own_requests, own_limits = _amounts(wishes.get("requests", {})), _amounts(wishes.get("limits", {}))
        for part, amounts in (("requests", own_requests), ("limits", own_limits)):
            for name, amount in amounts.items():
                field = f"spec.resources.{part}.{name}"
                if amount <= 0:
                    raise ConversionError(Reason.INVALID_SPEC, f"{field} must be more than 0")
                if amount > ceiling.get(name, amount):
                    message = (
                        f"{field} is above the ceiling of {config.renderer_ceiling[name]}: "
                        f"lower it, or raise the chart value renderer.ceiling.{name}"
                    )
                    raise ConversionError(Reason.INVALID_SPEC, message)
                if amount > own_limits.get(name, amount):
                    raise ConversionError(Reason.INVALID_SPEC, f"{field} is above its limit")

        # A default gives way where it would contradict a wish or the ceiling.
        defaults = _amounts({"memory": _DEFAULT_MEMORY} | config.renderer_resources.get("limits", {}))
        limits = ceiling | {
            name: max(min(amount, ceiling.get(name, amount)), own_requests.get(name, Decimal()))
            for name, amount in defaults.items()
        }
        limits |= own_limits
        requests = {
            name: min(amount, limits.get(name, amount))
            for name, amount in _amounts(config.renderer_resources.get("requests", {})).items()
        }
        return cls(requests | own_requests, limits, ceiling.get("memory", limits["memory"]))

    @property
    def cores(self) -> int:
        return math.ceil(self.limits.get("cpu") or self.requests.get("cpu") or 1)

    def memory(self, overruns: int) -> int:
        """The limit, doubled for each time that the step ran out."""
        return int(min(self.limits["memory"] * 2**overruns, self.most_memory))

    def as_json(self, overruns: int) -> Json:
        requests, limits = dict(self.requests), self.limits | {"memory": Decimal(self.memory(overruns))}
        if overruns:
            # It has shown that it needs this much, so a node must have it free.
            requests["memory"] = max(requests.get("memory", Decimal()), Decimal(self.memory(overruns - 1)))
        return {
            part: {name: f"{amount:f}" for name, amount in amounts.items()}
            for part, amounts in (("requests", requests), ("limits", limits))
        }
