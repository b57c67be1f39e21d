"""Derives the conditions from the rest of the status, as kstatus reads them. No I/O."""

from datetime import datetime
from typing import Literal

from pagebinder.contract.errors import Problem
from pagebinder_operator.controller.webhook import DELIVERED
from pagebinder_operator.resource import Condition, ConversionStatus, stamp
from pagebinder_operator.schedule import ScheduleStatus

MAX_MESSAGE = 4000

AnyStatus = ConversionStatus | ScheduleStatus
Holds = Literal["True", "False", "Unknown"]


def ready(status: AnyStatus) -> Condition | None:
    return next((condition for condition in status.conditions if condition.type == "Ready"), None)


def derive(status: ConversionStatus, hindrance: Problem | None, now: datetime) -> list[Condition]:
    # Expired stays Ready, or a GitOps health check would wait for ever.
    true = {"Succeeded": "Ready", "Expired": "Ready", "Failed": "Stalled"}.get(
        status.phase or "", "Reconciling"
    )
    cause = status.error or (hindrance if true == "Reconciling" else None)
    why = cause or Problem(reason=str(status.phase), message=_summary(status))
    conditions = for_kstatus(status, true, why, now)
    if call := status.notification:
        holds: Holds = "True" if call.reason == DELIVERED else "False" if call.tries else "Unknown"
        why = Problem(reason=call.reason, message=call.message)
        conditions.append(_condition(status, "Notified", holds, why, now))
    return conditions


def for_kstatus(status: AnyStatus, true: str, why: Problem, now: datetime) -> list[Condition]:
    return [
        _condition(status, kind, "True" if kind == true else "False", why, now)
        for kind in ("Ready", "Reconciling", "Stalled")
    ]


def _condition(status: AnyStatus, kind: str, holds: Holds, why: Problem, now: datetime) -> Condition:
    unchanged = next((one for one in status.conditions if (one.type, one.status) == (kind, holds)), None)
    return Condition(
        type=kind,
        status=holds,
        reason=why.reason,
        message=why.message[:MAX_MESSAGE],
        last_transition_time=unchanged.last_transition_time if unchanged else stamp(now),
        observed_generation=status.observed_generation,
    )


def _summary(status: ConversionStatus) -> str:
    if status.phase == "Succeeded" and (result := status.result):
        pages = f"{result.pages} page{'' if result.pages == 1 else 's'}"
        return f"{pages} stored as {result.key} in the bucket {result.bucket}"
    if status.phase == "Rendering" and status.chunks:
        return f"{status.chunks.done} of {status.chunks.total} chunks rendered"
    return {
        "Queued": "waiting for its turn (chart value limits.concurrentConversions)",
        "Planning": "fetching the document and choosing the cuts",
        "Merging": "joining the chunks",
        "Expired": "the PDF was removed after spec.output.expireAfter; change spec.revision to convert again",
    }.get(status.phase or "", "")
