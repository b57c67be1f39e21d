"""When a conversion begins a new run, and how long a run may take."""

from datetime import datetime

from pagebinder.contract.spec.base import seconds
from pagebinder.contract.status import stamp
from pagebinder_operator.conversion.decisions.decision import Decision, DiscardEarlierRuns
from pagebinder_operator.conversion.decisions.phase import set_phase
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import after
from pagebinder_operator.resources.conversion import RUNNING, Conversion, ConversionStatus, Run


def choose_run(conversion: Conversion, image: str, relay: str, now: datetime) -> Decision:
    """Keeps the present run or begins a new one, and makes the status speak of the present spec."""
    if _needs_new_run(conversion, image):
        decision = new_run(conversion, now)
    else:
        decision = Decision(conversion.status.model_copy(deep=True))
    status = decision.status
    status.observed_generation = conversion.generation
    status.relay = relay
    if status.run and not status.finished:
        status.run.tuning = conversion.tuning_hash
    return decision


def _needs_new_run(conversion: Conversion, image: str) -> bool:
    status = conversion.status
    if status.run is None:
        return True
    if status.phase in RUNNING and status.run.image != image:
        # One release's plan is not for another to merge.
        return True
    if status.observed_generation == conversion.generation:
        return False
    retuned = status.phase == "Failed" and status.run.tuning != conversion.tuning_hash
    return retuned or status.run.content != conversion.content_hash


def new_run(conversion: Conversion, now: datetime, spent_seconds: int = 0) -> Decision:
    """Puts a new run in the queue, in place of the present one."""
    old = conversion.status
    run = Run(
        # Not random: an operator that is killed before it has written this must find the same Jobs again.
        id=names.digest(conversion.uid, conversion.generation, old.run.id if old.run else None),
        content=conversion.content_hash,
        tuning=conversion.tuning_hash,
        queue_time=stamp(now) if old.run else conversion.metadata["creationTimestamp"],
        spent_seconds=spent_seconds,
    )
    # The last good PDF stays until the new one replaces it.
    status = ConversionStatus(
        run=run,
        observed_generation=conversion.generation,
        conditions=old.conditions,
        result=old.result,
        published=old.published,
    )
    set_phase(status)
    return Decision(status, [DiscardEarlierRuns()] if old.run else [])


def deadline(status: ConversionStatus, timeout: str) -> datetime:
    """When the time is up for a run that has started, or that waits for a dependency."""
    assert status.run
    since = status.start_time or status.run.waiting_since
    assert since
    return after(since, seconds(timeout) - status.run.spent_seconds)


def spent_seconds(status: ConversionStatus, now: datetime) -> int:
    """How much of its timeout a run that has started has used."""
    assert status.run and status.start_time
    running = now - datetime.fromisoformat(status.start_time)
    return status.run.spent_seconds + int(running.total_seconds())
