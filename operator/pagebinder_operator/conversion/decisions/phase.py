"""The one place where a conversion's phase is set."""

from pagebinder.contract.status import Phase
from pagebinder_operator.jobs.task import Stage
from pagebinder_operator.resources.conversion import RUNNING, ConversionStatus

_PHASE_OF_STAGE: dict[Stage, Phase] = {"plan": "Planning", "render": "Rendering", "merge": "Merging"}


def set_phase(status: ConversionStatus, stage: Stage | None = None) -> None:
    """Derives the phase from the rest of the status and, where it is known, the stage that is at work."""
    if status.error:
        status.phase = "Failed"
    elif status.completion_time:
        status.phase = "Succeeded" if status.published else "Expired"
    elif not status.start_time:
        status.phase = "Queued"
    elif stage:
        status.phase = _PHASE_OF_STAGE[stage]
    elif status.phase not in RUNNING:
        status.phase = "Planning"
    if status.phase not in RUNNING:
        status.progress = None
