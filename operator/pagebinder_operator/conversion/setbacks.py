"""Turns the errors of gathering and acting into plain values for a decision."""

from pagebinder.contract.errors import ConversionError, Problem
from pagebinder_operator.conversion.decisions.facts import Cause, Setback
from pagebinder_operator.data.dependencies import UploadAwaitedError
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.store.transfer import MissingObjectError


def setback_of(error: ConversionError | ApiError) -> Setback:
    """Classifies an error. One that says nothing about the conversion is raised, to repeat the reconcile."""
    if isinstance(error, ApiError):
        if not error.is_rejection:
            raise error
        return Setback(Cause.REFUSED, Problem("JobRefused", f"the API server refused: {error}"))
    if isinstance(error, MissingObjectError):
        cause = Cause.DATA_GONE
    elif isinstance(error, UploadAwaitedError):
        cause = Cause.UPLOAD_AWAITED
    elif error.transient:
        cause = Cause.TRANSIENT
    else:
        cause = Cause.FINAL
    return Setback(cause, Problem(error.reason, error.message))
