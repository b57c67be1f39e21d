"""Reads and sets conditions, as kstatus understands them."""

from datetime import datetime
from typing import Literal

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import stamp
from pagebinder_operator.resources.base import Condition
from pagebinder_operator.resources.conversion import ConversionStatus
from pagebinder_operator.resources.schedule import ScheduleStatus

MAX_MESSAGE = 4000


AnyStatus = ConversionStatus | ScheduleStatus


Holds = Literal["True", "False", "Unknown"]
# The one of kstatus's three conditions that is true.
State = Literal["Ready", "Reconciling", "Stalled"]


def ready(status: AnyStatus) -> Condition | None:
    return next((one for one in status.conditions if one.type == "Ready"), None)


def for_kstatus(status: AnyStatus, state: State, why: Problem, now: datetime) -> list[Condition]:
    """The three conditions of kstatus, with `state` true and the others false."""
    return [
        condition(status, kind, "True" if kind == state else "False", why, now)
        for kind in ("Ready", "Reconciling", "Stalled")
    ]


def condition(status: AnyStatus, kind: str, holds: Holds, why: Problem, now: datetime) -> Condition:
    """Makes a condition, which keeps its transition time unless it flips."""
    unchanged = next((one for one in status.conditions if (one.type, one.status) == (kind, holds)), None)
    return Condition(
        type=kind,
        status=holds,
        reason=why.reason,
        message=why.message[:MAX_MESSAGE],
        last_transition_time=unchanged.last_transition_time if unchanged else stamp(now),
        observed_generation=status.observed_generation,
    )
