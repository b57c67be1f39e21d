"""Derives a conversion's conditions from the rest of its status."""

from datetime import datetime

from pagebinder.contract.errors import Problem
from pagebinder_operator.notify.webhook import DELIVERED
from pagebinder_operator.resources.base import Condition
from pagebinder_operator.resources.conditions import Holds, State, condition, for_kstatus
from pagebinder_operator.resources.conversion import ConversionStatus, Notification

# Expired stays Ready, or a GitOps health check would wait for ever.
_FINAL_STATES: dict[str | None, State] = {"Succeeded": "Ready", "Expired": "Ready", "Failed": "Stalled"}
_SUMMARIES: dict[str | None, str] = {
    "Queued": "waiting for its turn (chart value limits.concurrentConversions)",
    "Planning": "fetching the document and choosing the cuts",
    "Merging": "joining the chunks",
    "Expired": "the PDF was removed after spec.output.expireAfter; change spec.revision to convert again",
}


def derive(status: ConversionStatus, obstacle: Problem | None, now: datetime) -> list[Condition]:
    """Ready, Reconciling and Stalled, and Notified if there is a call to make."""
    state = _FINAL_STATES.get(status.phase, "Reconciling")
    if status.error:
        why = status.error
    elif obstacle and state == "Reconciling":
        why = obstacle
    else:
        why = Problem(reason=str(status.phase), message=_summary(status))
    conditions = for_kstatus(status, state, why, now)
    if call := status.notification:
        why = Problem(reason=call.reason, message=call.message)
        conditions.append(condition(status, "Notified", _is_notified(call), why, now))
    return conditions


def _is_notified(call: Notification) -> Holds:
    if call.reason == DELIVERED:
        return "True"
    return "False" if call.tries else "Unknown"


def _summary(status: ConversionStatus) -> str:
    if status.phase == "Succeeded" and (result := status.result):
        pages = f"{result.pages} page{'' if result.pages == 1 else 's'}"
        pages += f" of {status.records.done} records" if status.records else ""
        return f"{pages} stored as {result.key} in the bucket {result.bucket}"
    details = status.progress.in_words() if status.progress else []
    if status.phase == "Rendering" and status.chunks:
        details.insert(0, f"{status.chunks.done} of {status.chunks.total} chunks rendered")
    return ", ".join(details) or _SUMMARIES.get(status.phase, "")
