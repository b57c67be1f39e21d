"""Derives Ready, Reconciling and Stalled from the rest of the status, as kstatus reads them. No I/O."""

from datetime import datetime

from pagebinder.status import Problem
from pagebinder_operator.resource import Condition, ConversionStatus, stamp

MAX_MESSAGE = 4000


def ready(status: ConversionStatus) -> Condition | None:
    return next((condition for condition in status.conditions if condition.type == "Ready"), None)


def derive(status: ConversionStatus, hindrance: Problem | None, now: datetime) -> list[Condition]:
    # Expired stays Ready, or a GitOps health check would wait for ever.
    true = {"Succeeded": "Ready", "Expired": "Ready", "Failed": "Stalled"}.get(
        status.phase or "", "Reconciling"
    )
    cause = status.error or (hindrance if true == "Reconciling" else None)
    before = {(condition.type, condition.status): condition for condition in status.conditions}
    conditions = []
    for kind in ("Ready", "Reconciling", "Stalled"):
        condition = Condition(
            type=kind,
            status="True" if kind == true else "False",
            reason=cause.reason if cause else str(status.phase),
            message=(cause.message if cause else _summary(status))[:MAX_MESSAGE],
            last_transition_time=stamp(now),
            observed_generation=status.observed_generation,
        )
        if unchanged := before.get((kind, condition.status)):
            condition.last_transition_time = unchanged.last_transition_time
        conditions.append(condition)
    return conditions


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
