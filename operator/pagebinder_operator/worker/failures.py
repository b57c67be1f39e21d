"""Turns whatever ends a pod's step into the report that the operator gets."""

import logging

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder_operator.jobs.task import Failure

log = logging.getLogger(__name__)


class StepError(Exception):
    """Ends a step with a report that is already made."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


def failure_of(error: Exception) -> Failure:
    if isinstance(error, StepError):
        return error.failure
    if isinstance(error, ConversionError):
        return Failure(reason=error.reason, message=error.message, transient=error.transient)
    if isinstance(error, MemoryError):
        return Failure(reason=Reason.OUT_OF_MEMORY, message="the renderer ran out of memory")
    log.error("the renderer crashed", exc_info=error)
    message = f"the renderer crashed: {type(error).__name__}: {error}"
    return Failure(reason=Reason.RENDER_FAILED, message=message, transient=True)
