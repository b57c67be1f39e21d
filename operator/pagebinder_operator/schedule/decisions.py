"""What a schedule does next: pure functions of the schedule, its runs and the time."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.status import stamp
from pagebinder_operator.resources import conditions
from pagebinder_operator.resources.conditions import State
from pagebinder_operator.resources.schedule import Schedule, ScheduleSpec, ScheduleStatus
from pagebinder_operator.runtime.view import Summary

RETRY = timedelta(seconds=15)
# The reasons while `Replace` has cancelled the last run, and the last two or more.
ONE_REPLACED, ALL_REPLACED = "RunReplaced", "RunsNeverFinish"


@dataclass(frozen=True)
class StartRun:
    tick: datetime


@dataclass(frozen=True)
class DeleteRun:
    run: Summary


@dataclass(frozen=True)
class PostWarning:
    problem: Problem


Action = StartRun | DeleteRun | PostWarning


@dataclass
class Decision:
    status: ScheduleStatus
    state: State
    why: Problem
    actions: list[Action] = field(default_factory=list)
    wake_time: datetime | None = None


def decide(schedule: Schedule, runs: list[Summary], now: datetime) -> Decision:
    """Chooses the tick to start. Of those that were missed only the latest counts, as on a CronJob."""
    status = schedule.status.model_copy(update={"next_schedule_time": None})
    try:
        spec, ticks = schedule.spec, schedule.ticks
    except ConversionError as error:
        return Decision(status, "Stalled", Problem(error.reason, error.message))
    if spec.suspend:
        return Decision(status, "Ready", Problem("Suspended", "no runs start while spec.suspend is set"))

    since = datetime.fromisoformat(status.last_schedule_time or schedule.metadata["creationTimestamp"])
    following = next(ticks.after(max(since, now)))
    status.next_schedule_time = stamp(following)
    why = Problem("Scheduled", f"the next tick is at {status.next_schedule_time}")
    decision = Decision(status, "Ready", why, wake_time=following)
    if reason := _replacements_so_far(schedule, runs):
        _report_replacement(decision, reason)
    if tick := ticks.latest(since, now):
        _decide_tick(decision, schedule, runs, tick, now)
    return decision


def _decide_tick(
    decision: Decision, schedule: Schedule, runs: list[Summary], tick: datetime, now: datetime
) -> None:
    spec, name = schedule.spec, schedule.run_name(tick)
    # It exists if the operator was stopped between making it and writing the status.
    if not any(run.key.name == name for run in runs):
        deadline = spec.starting_deadline_seconds
        if deadline is not None and int((now - tick).total_seconds()) > deadline:
            # Only the first reconcile after the tick still finds it announced.
            announced = schedule.status.next_schedule_time
            if announced and announced <= stamp(tick):
                message = f"the tick at {stamp(tick)} did not start within spec.startingDeadlineSeconds"
                decision.actions.append(PostWarning(Problem("TickMissed", message)))
            return
        if spec.concurrency_policy == "Forbid" and _unfinished(runs):
            return
        replaced = _unfinished(runs) if spec.concurrency_policy == "Replace" else []
        decision.actions += [*map(DeleteRun, replaced), StartRun(tick)]
        if replaced:
            _report_replacement(
                decision, ALL_REPLACED if _replacements_so_far(schedule, runs) else ONE_REPLACED
            )
    decision.status.last_schedule_time = stamp(tick)


def _replacements_so_far(schedule: Schedule, runs: list[Summary]) -> str | None:
    """The reason that says so, if the latest tick's run replaced another and has not finished either."""
    was, last = conditions.ready(schedule.status), schedule.status.last_schedule_time
    if schedule.spec.concurrency_policy != "Replace" or not (was and last):
        return None
    latest = schedule.run_name(datetime.fromisoformat(last))
    is_unfinished = any(run.key.name == latest for run in _unfinished(runs))
    return was.reason if is_unfinished and was.reason in (ONE_REPLACED, ALL_REPLACED) else None


def _report_replacement(decision: Decision, reason: str) -> None:
    if reason == ONE_REPLACED:
        decision.why = Problem(reason, "the last run had not finished by the next tick, and was cancelled")
        return
    message = (
        "run after run is cancelled by the next tick, so no PDF is made: "
        "make spec.schedule less frequent, or set spec.concurrencyPolicy to Forbid"
    )
    decision.state, decision.why = "Stalled", Problem(reason, message)


def refused(schedule: Schedule, refusal: str, now: datetime) -> Decision:
    """Replaces a decision whose actions the API server turned down. The tick stays due."""
    why = Problem("RunRefused", f"the API server refused: {refusal}")
    return Decision(schedule.status, "Reconciling", why, wake_time=now + RETRY)


def conclude(schedule: Schedule, tried: Decision, runs: list[Summary], now: datetime) -> Decision:
    """Completes the status from the runs as they are after acting.

    Its actions are for after the status is written: until that holds a tick, the tick's run is all that
    says it was made.
    """
    status = tried.status.model_copy()
    status.observed_generation = schedule.generation
    status.active = [run.key.name for run in _unfinished(runs)]
    successes = (run.completion_time for run in runs if run.phase in ("Succeeded", "Expired"))
    status.last_successful_time = max(filter(None, (status.last_successful_time, *successes)), default=None)
    was = conditions.ready(status)
    status.conditions = conditions.for_kstatus(status, tried.state, tried.why, now)

    actions: list[Action] = []
    is_bad_news = tried.state != "Ready" or tried.why.reason == ONE_REPLACED
    if is_bad_news and (not was or was.reason != tried.why.reason):
        actions.append(PostWarning(tried.why))
    if tried.why.reason != Reason.INVALID_SPEC:
        actions += [DeleteRun(run) for run in surplus(runs, schedule.spec)]
    return Decision(status, tried.state, tried.why, actions, tried.wake_time)


def surplus(runs: list[Summary], spec: ScheduleSpec) -> list[Summary]:
    """The runs past the history limits, but for any that has yet to notify or to remove its PDF."""
    newest_first = [run for run in reversed(runs) if run.has_verdict and not run.deleting]
    failed = [run for run in newest_first if run.phase == "Failed"]
    succeeded = [run for run in newest_first if run.phase != "Failed"]
    old = failed[spec.failed_history_limit :] + succeeded[spec.successful_history_limit :]
    return [run for run in old if run.settled and not run.must_expire]


def _unfinished(runs: list[Summary]) -> list[Summary]:
    return [run for run in runs if not run.has_verdict and not run.deleting]
