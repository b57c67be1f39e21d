"""Says how a run stands once a decision's actions were tried: succeeded, failed, waiting or queued again."""

import logging
from datetime import datetime, timedelta

from pagebinder.contract.errors import Problem, Reason
from pagebinder.contract.status import Result, stamp
from pagebinder_operator.conversion.decisions.decision import Decision, Log
from pagebinder_operator.conversion.decisions.facts import Cause, Effects, Setback
from pagebinder_operator.conversion.decisions.phase import set_phase
from pagebinder_operator.conversion.decisions.runs import deadline, new_run, spent_seconds
from pagebinder_operator.resources import conditions
from pagebinder_operator.resources.base import after
from pagebinder_operator.resources.conversion import RUNNING, Conversion, ConversionStatus, Published

# Nothing announces that a Secret has arrived or a store is back, so look again: soon at first, and
# then after an eighth of the time waited so far.
SHORTEST_WAIT, LONGEST_WAIT = 2, 15
WAIT_SHARE = 1 / 8
# How long a conversion that cannot start its first pod keeps its turn from another namespace.
STUCK_SECONDS = 10


def conclude(
    conversion: Conversion, tried: Decision, effects: Effects, now: datetime, *, turn_is_wanted: bool
) -> Decision:
    """Makes the final decision from the one that was tried and its effects.

    `conversion` has the status of `tried`. `turn_is_wanted` says that another namespace waits for a turn.
    """
    status = tried.status.model_copy(deep=True)
    assert status.run
    decision = Decision(status, needed_steps=tried.needed_steps)
    if effects.diagnostics:
        status.diagnostics = effects.diagnostics

    setback = effects.setback or tried.setback
    if setback and setback.cause == Cause.DATA_GONE:
        return _start_over(conversion, tried, setback.problem, now)
    if setback and setback.cause == Cause.FINAL:
        _fail(status, setback.problem, now)
    elif setback:
        _wait(decision, setback, now)
    elif effects.published:
        status.error = tried.error
        _record_result(status, conversion, effects.published, now)
        decision.used_chunks = tried.used_chunks
    else:
        decision.obstacle = tried.obstacle
        decision.is_stuck = tried.is_stuck
        decision.needs_job = effects.needs_job
        decision.wake_times += tried.wake_times

    if not status.finished and (status.start_time or status.run.waiting_since):
        end = deadline(status, conversion.spec.timeout)
        decision.wake_times.append(end)
        if now >= end:
            _time_out(decision, conversion.spec.timeout, now)
        elif decision.is_stuck and status.phase == "Planning":
            _give_way(decision, turn_is_wanted, now)
    return decision


def _start_over(conversion: Conversion, tried: Decision, problem: Problem, now: datetime) -> Decision:
    decision = new_run(conversion, now, spent_seconds(tried.status, now))
    message = f"starting over, because the run's own data is gone: {problem.message}"
    decision.actions.insert(0, Log(message, logging.WARNING))
    decision.needed_steps = tried.needed_steps
    return decision


def _record_result(status: ConversionStatus, conversion: Conversion, result: Result, now: datetime) -> None:
    status.result = result
    status.completion_time = stamp(now)
    status.published = Published(
        s3=conversion.output.s3, deliver=conversion.delivery, time=status.completion_time
    )
    set_phase(status)


def _fail(status: ConversionStatus, problem: Problem, now: datetime) -> None:
    status.error = problem
    status.completion_time = stamp(now)
    set_phase(status)


def _wait(decision: Decision, setback: Setback, now: datetime) -> None:
    status = decision.status
    assert status.run
    waited = now - datetime.fromisoformat(status.start_time or status.run.queue_time)
    pause = min(max(waited.total_seconds() * WAIT_SHARE, SHORTEST_WAIT), LONGEST_WAIT)
    decision.wake_times.append(now + timedelta(seconds=pause))
    decision.obstacle = setback.problem
    decision.awaits_upload = setback.cause == Cause.UPLOAD_AWAITED
    decision.is_stuck = setback.cause == Cause.REFUSED


def _time_out(decision: Decision, timeout: str, now: datetime) -> None:
    """Fails the run, with what it was last waiting for as the cause."""
    status, cause = decision.status, decision.obstacle
    ready = conditions.ready(status)
    if not cause and ready and ready.reason not in ("Queued", *RUNNING):
        cause = Problem(reason=ready.reason, message=ready.message)
    if cause and cause.reason in (Reason.REFERENCE_NOT_FOUND, Reason.STORAGE_UNAVAILABLE):
        problem = Problem(cause.reason, f"{cause.message}, and spec.timeout ({timeout}) has passed")
    else:
        detail = cause.message if cause else f"it was still {str(status.phase).lower()}"
        problem = Problem(Reason.DEADLINE_EXCEEDED, f"not finished within spec.timeout ({timeout}): {detail}")
    _fail(status, problem, now)
    decision.needs_job = False
    decision.awaits_upload = False


def _give_way(decision: Decision, turn_is_wanted: bool, now: datetime) -> None:
    """Sends a run that cannot start its first pod back to the queue, if another namespace waits.

    Otherwise a namespace with a full quota could sit on every turn until `timeout`.
    """
    status = decision.status
    assert status.run and status.start_time
    if turn_is_wanted and now >= after(status.start_time, STUCK_SECONDS):
        status.run.spent_seconds = spent_seconds(status, now)
        status.start_time = None
        set_phase(status)
        decision.needed_steps = []
        decision.obstacle = None
    else:
        decision.wake_times.append(now + timedelta(seconds=STUCK_SECONDS))
