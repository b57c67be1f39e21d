"""Conversions, Jobs and facts for the tables of decisions. Times are in seconds from the start."""

from datetime import datetime, timedelta

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import Result
from pagebinder.contract.steps import Outcome
from pagebinder_operator.conversion.decisions.facts import Facts, Setback, StepJob
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.states import AttemptState
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.view import Child
from tests.operator.builders import TIME, attempt, body, config

RUN, IMAGE = "0123abcd", "pagebinder:test"
A, B, C = (letter * 32 for letter in "abc")
PDF = Result(pages=2, bytes=4, sha256="0" * 64)


def at(seconds):
    return datetime.fromisoformat(TIME) + timedelta(seconds=seconds)


def conversion(phase="Planning", run=None, status=None, **spec):
    spec = {"timeout": "10m"} | spec
    made = Conversion(body(**spec))
    record = {
        "id": RUN,
        "content": made.content_hash,
        "tuning": made.tuning_hash,
        "image": IMAGE,
        "queueTime": TIME,
    }
    fields = {"phase": phase, "observedGeneration": 1, "run": record | (run or {})}
    if phase != "Queued":
        fields["startTime"] = TIME
    if made.status.model_copy(update={"phase": phase}).finished:
        fields["completionTime"] = TIME
    if phase == "Succeeded":
        fields |= {"result": PDF.model_dump(), "published": {"time": TIME}}
    if phase == "Failed":
        fields["error"] = {"reason": "SourceEmpty", "message": "it is empty"}
    return Conversion(body(status=fields | (status or {}), **spec))


def job(step, state=None, *, deleting=False, **changes):
    one = attempt(**{"step": step, "tuning": "present"} | changes)
    return Child(one.job_name, step, one, state or AttemptState(started=True), at(0), deleting, version=1)


def outcome(*chunks, result=None):
    return Outcome(engine="WeasyPrint", chunks=list(chunks), result=result)


def facts(*jobs, rules=None, **fields):
    latest = [one if isinstance(one, StepJob) else StepJob(one) for one in jobs]
    by_step = {one.job.attempt.step: one for one in latest}
    return Facts(
        at(0), IMAGE, size=Size.of(None, config(), rules), pod_tuning="present", jobs=by_step, **fields
    )


def setback(cause, reason="StorageUnavailable"):
    return Setback(cause, Problem(reason, "why"))
