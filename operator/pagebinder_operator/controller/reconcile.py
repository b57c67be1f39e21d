"""One pass over one conversion: read it, act on what exists, write its status once, tidy up."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.spec.base import seconds
from pagebinder_operator import names
from pagebinder_operator.controller import cleanup, conditions, reporting
from pagebinder_operator.controller.context import Context
from pagebinder_operator.controller.launch import Launcher
from pagebinder_operator.controller.notifier import Notifier
from pagebinder_operator.controller.outputs import Outputs
from pagebinder_operator.controller.progress import Advance, Progress
from pagebinder_operator.controller.references import References
from pagebinder_operator.controller.sizing import Size
from pagebinder_operator.controller.view import Key, Summary
from pagebinder_operator.kube import CONVERSIONS, ApiError
from pagebinder_operator.resource import RUNNING, Conversion, ConversionStatus, Run, after, stamp
from pagebinder_operator.transfer import MissingObjectError

log = logging.getLogger(__name__)

# Nothing announces that a Secret has arrived or a store is back, so look again: soon at first.
SHORTEST_WAIT, LONGEST_WAIT = 2, 15
# How long a conversion that cannot start its first pod keeps its turn from another namespace.
STUCK_SECONDS = 10


async def reconcile(context: Context, notifier: Notifier, key: Key) -> datetime | None:
    """Returns when to come back, if nothing happens before."""
    progress = Progress()
    try:
        return await _reconcile(context, notifier, key, progress)
    finally:
        if not progress.needs_job:
            context.turns.needs_no_job(key)


async def _reconcile(context: Context, notifier: Notifier, key: Key, progress: Progress) -> datetime | None:
    body = await context.kube.get(CONVERSIONS, *key)
    if body is None:
        notifier.forget(key)
        context.turns.recorded(key)
        if known := context.view.conversions.get(key):
            context.view.drop(CONVERSIONS, key, known.uid)
        return None
    conversion = Conversion(body)
    if conversion.deleted_at:
        notifier.forget(key)
        context.turns.recorded(key)
        return await cleanup.finalize(context, conversion)
    await cleanup.hold(context, conversion)

    if _needs_new_run(conversion, context.config.image):
        await _begin_run(context, conversion)
    conversion.status.observed_generation = conversion.generation
    conversion.status.relay = f"{context.config.namespace}/{context.config.name}"
    if not conversion.finished:
        await _work(context, conversion, progress)
    progress.wake_times += await cleanup.expire(context, conversion)
    notifier.record(conversion)
    conversion.status.conditions = conditions.derive(conversion.status, progress.hindrance, datetime.now(UTC))

    # Jobs are the evidence of what was done, so they go only once the status holds it.
    await reporting.write(context, conversion)
    context.turns.recorded(key)
    progress.wake_times += notifier.call_if_due(conversion)
    progress.wake_times += await cleanup.tidy(context, conversion, progress.steps, progress.chunks)
    return min(progress.wake_times, default=None)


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


async def _begin_run(context: Context, conversion: Conversion) -> Run:
    old = conversion.status
    run = Run(
        # Not random: an operator that is killed before it has written this must find the same Jobs again.
        id=names.digest(conversion.uid, conversion.generation, old.run and old.run.id),
        content=conversion.content_hash,
        tuning=conversion.tuning_hash,
        queue_time=stamp(datetime.now(UTC)) if old.run else conversion.metadata["creationTimestamp"],
    )
    # The last good PDF stays until the new one replaces it.
    conversion.status = ConversionStatus(
        phase="Queued",
        run=run,
        observed_generation=conversion.generation,
        conditions=old.conditions,
        result=old.result,
        published=old.published,
    )
    if old.run:
        with suppress(ConversionError):
            await asyncio.to_thread(context.scratch.remove_runs, conversion, but=run.id)
            await cleanup.remove_diagnostics(context, conversion)
    return run


async def _work(context: Context, conversion: Conversion, progress: Progress) -> None:
    status = conversion.status
    assert status.run
    status.run.tuning = conversion.tuning_hash
    try:
        size = Size.of(conversion.spec.resources, context.config)
        if status.start_time or await _admit(context, conversion, status.run):
            await Advance(Launcher(context, conversion, status.run, size, _deadline(conversion)), progress)()
    except MissingObjectError as error:
        log.warning("starting over, because the run's own data is gone: %s", error.message)
        spent = _spent(status)
        (await _begin_run(context, conversion)).spent_seconds = spent
        return
    except ConversionError as error:
        if not error.transient:
            _fail(status, error.reason, error.message)
            return
        _wait(conversion, progress, Problem(error.reason, error.message))
    except ApiError as error:
        if not error.is_rejection:
            raise
        _wait(conversion, progress, Problem(reason="JobRefused", message=f"the API server refused: {error}"))
        progress.is_stuck = True

    if not conversion.finished and (status.start_time or status.run.waiting_since):
        progress.wake_times.append(deadline := _deadline(conversion))
        if datetime.now(UTC) >= deadline:
            _time_out(conversion, progress)
        elif progress.is_stuck and status.phase == "Planning":
            _give_way(context, conversion, progress)


def _give_way(context: Context, conversion: Conversion, progress: Progress) -> None:
    """Otherwise a namespace with a full quota could sit on every turn until `timeout`."""
    status, now = conversion.status, datetime.now(UTC)
    assert status.run and status.start_time
    if now >= after(status.start_time, STUCK_SECONDS) and context.turns.is_owed_to_another(
        conversion.namespace
    ):
        status.run.spent_seconds = _spent(status)
        status.phase, status.start_time = "Queued", None
        progress.steps, progress.hindrance = [], None
    else:
        progress.wake_times.append(now + timedelta(seconds=STUCK_SECONDS))


def _spent(status: ConversionStatus) -> int:
    assert status.run and status.start_time
    running = datetime.now(UTC) - datetime.fromisoformat(status.start_time)
    return status.run.spent_seconds + int(running.total_seconds())


async def _admit(context: Context, conversion: Conversion, run: Run) -> bool:
    """A conversion that waits for something of its user's takes no turn from the others."""
    now = stamp(datetime.now(UTC))
    try:
        await References(context, conversion).check()
        if (output := conversion.output.s3) and output.endpoint:
            await Outputs(context, conversion).check(output)
    except (ConversionError, ApiError):
        run.waiting_since = run.waiting_since or now
        raise
    run.waiting_since = None
    if not context.turns.admit(Summary.of(conversion)):
        return False
    conversion.status.phase, conversion.status.start_time = "Planning", now
    run.image = context.config.image
    return True


def _deadline(conversion: Conversion) -> datetime:
    status = conversion.status
    assert status.run
    since = status.start_time or status.run.waiting_since
    assert since
    return after(since, seconds(conversion.spec.timeout) - status.run.spent_seconds)


def _wait(conversion: Conversion, progress: Progress, problem: Problem) -> None:
    status, now = conversion.status, datetime.now(UTC)
    assert status.run
    waited = (now - datetime.fromisoformat(status.start_time or status.run.queue_time)).total_seconds()
    progress.hindrance = problem
    progress.wake_times.append(now + timedelta(seconds=min(max(waited / 8, SHORTEST_WAIT), LONGEST_WAIT)))


def _time_out(conversion: Conversion, progress: Progress) -> None:
    status, timeout = conversion.status, conversion.spec.timeout
    cause: Problem | None = progress.hindrance
    if not cause and (ready := conditions.ready(status)) and ready.reason not in ("Queued", *RUNNING):
        cause = Problem(reason=ready.reason, message=ready.message)
    if cause and cause.reason in (Reason.REFERENCE_NOT_FOUND, Reason.STORAGE_UNAVAILABLE):
        _fail(status, Reason(cause.reason), f"{cause.message}, and spec.timeout ({timeout}) has passed")
    else:
        detail = cause.message if cause else f"it was still {str(status.phase).lower()}"
        _fail(status, Reason.DEADLINE_EXCEEDED, f"not finished within spec.timeout ({timeout}): {detail}")
    progress.needs_job = False


def _fail(status: ConversionStatus, reason: Reason, message: str) -> None:
    status.phase, status.error = "Failed", Problem(reason, message)
    status.completion_time = stamp(datetime.now(UTC))
