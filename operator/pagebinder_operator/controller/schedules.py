"""One pass over one schedule: start the tick that is due, write the status, and thin out the history."""

from datetime import UTC, datetime, timedelta

from pagebinder.contract.errors import ConversionError, Problem
from pagebinder_operator.controller import conditions, reporting
from pagebinder_operator.controller.context import Context
from pagebinder_operator.controller.view import Key, Summary
from pagebinder_operator.kube import CONVERSIONS, SCHEDULES, ApiError
from pagebinder_operator.resource import stamp
from pagebinder_operator.schedule import Schedule, ScheduleSpec, ScheduleStatus

RETRY = timedelta(seconds=15)


async def reconcile_schedule(context: Context, key: Key) -> datetime | None:
    """Returns when to come back, if nothing happens before."""
    body = await context.kube.get(SCHEDULES, *key)
    if body is None:
        context.view.drop(SCHEDULES, key, context.view.schedules.get(key, ""))
        return None
    schedule, now = Schedule(body), datetime.now(UTC)
    if schedule.deleted_at:
        return None
    status = schedule.status
    status.observed_generation = schedule.generation
    try:
        wake = await _follow(context, schedule, now)
        true, why = "Ready", _summary(schedule)
    except ConversionError as error:
        wake = status.next_schedule_time = None
        true, why = "Stalled", Problem(error.reason, error.message)
    except ApiError as error:
        if not error.is_rejection:
            raise
        wake = now + RETRY
        true, why = "Reconciling", Problem(reason="RunRefused", message=f"the API server refused: {error}")

    runs = context.view.runs(schedule.namespace, schedule.uid)
    status.active = [run.key[1] for run in unfinished(runs)]
    successes = (run.completion_time for run in runs if run.phase in ("Succeeded", "Expired"))
    status.last_successful_time = max(filter(None, (status.last_successful_time, *successes)), default=None)
    was = conditions.ready(status)
    status.conditions = conditions.for_kstatus(status, true, why, now)
    if status != ScheduleStatus.model_validate(body["status"]):
        written = status.model_dump(mode="json", exclude_none=True)
        await reporting.replace_status(context, SCHEDULES, schedule, written)
    if true != "Ready" and (not was or was.reason != why.reason):
        await reporting.event(context, schedule, why.reason, why.message, normal=False)
    # Only now: until the status holds a tick, its run is all that says it was made.
    for run in surplus(runs, schedule.spec) if true != "Stalled" else ():
        await context.kube.delete(CONVERSIONS, *run.key, uid=run.uid)
    return wake


async def _follow(context: Context, schedule: Schedule, now: datetime) -> datetime | None:
    """Of the ticks that were missed, only the latest is made up for, as on a CronJob."""
    spec, status, ticks = schedule.spec, schedule.status, schedule.ticks
    if spec.suspend:
        status.next_schedule_time = None
        return None
    since = datetime.fromisoformat(status.last_schedule_time or schedule.metadata["creationTimestamp"])
    if tick := ticks.latest(since, now):
        await _start(context, schedule, tick, now)
    following = next(ticks.after(max(since, now)))
    status.next_schedule_time = stamp(following)
    return following


async def _start(context: Context, schedule: Schedule, tick: datetime, now: datetime) -> None:
    spec, status, name = schedule.spec, schedule.status, schedule.run_name(tick)
    runs = context.view.runs(schedule.namespace, schedule.uid)
    # It exists if the operator was stopped between making it and writing the status.
    if not any(run.key[1] == name for run in runs):
        deadline = spec.starting_deadline_seconds
        if deadline is not None and int((now - tick).total_seconds()) > deadline:
            if status.next_schedule_time and status.next_schedule_time <= stamp(tick):
                message = f"the tick at {stamp(tick)} did not start within spec.startingDeadlineSeconds"
                await reporting.event(context, schedule, "TickMissed", message, normal=False)
            return
        if spec.concurrency_policy == "Forbid" and unfinished(runs):
            return
        for run in unfinished(runs) if spec.concurrency_policy == "Replace" else ():
            await context.kube.delete(CONVERSIONS, *run.key, uid=run.uid)
        if body := await context.kube.create(CONVERSIONS, schedule.namespace, schedule.run(tick)):
            context.view.put(CONVERSIONS, body)
            await reporting.event(context, schedule, "RunStarted", f"made the conversion {name}", normal=True)
    status.last_schedule_time = stamp(tick)


def unfinished(runs: list[Summary]) -> list[Summary]:
    return [run for run in runs if not run.has_verdict and not run.deleting]


def surplus(runs: list[Summary], spec: ScheduleSpec) -> list[Summary]:
    """Those past the history limits, but for any that has yet to notify or to remove its PDF."""
    newest_first = [run for run in reversed(runs) if run.has_verdict and not run.deleting]
    failed = [run for run in newest_first if run.phase == "Failed"]
    succeeded = [run for run in newest_first if run.phase != "Failed"]
    old = failed[spec.failed_history_limit :] + succeeded[spec.successful_history_limit :]
    return [run for run in old if run.settled and not run.must_expire]


def _summary(schedule: Schedule) -> Problem:
    if schedule.spec.suspend:
        return Problem(reason="Suspended", message="no runs start while spec.suspend is set")
    return Problem(reason="Scheduled", message=f"the next tick is at {schedule.status.next_schedule_time}")
