"""One pass over one schedule: start the tick that is due, write the status once, and thin out the history."""

from datetime import datetime
from typing import assert_never

from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import CONVERSIONS, SCHEDULES
from pagebinder_operator.resources.base import Key
from pagebinder_operator.resources.schedule import Schedule
from pagebinder_operator.runtime import reporting
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.schedule.decisions import (
    Action,
    DeleteRun,
    PostWarning,
    StartRun,
    conclude,
    decide,
    refused,
)


async def reconcile_schedule(context: Context, key: Key) -> datetime | None:
    """Brings a schedule up to date. Returns when to come back, if nothing happens before."""
    body = await context.kube.get(SCHEDULES, *key)
    if body is None:
        context.view.drop(SCHEDULES, key, context.view.schedules.get(key, ""))
        return None
    schedule, now = Schedule(body), context.clock.now()
    if schedule.deleted_at:
        return None

    decision = decide(schedule, context.view.runs(schedule.namespace, schedule.uid), now)
    try:
        await _act(context, schedule, decision.actions)
    except ApiError as error:
        if not error.is_rejection:
            raise
        decision = refused(schedule, str(error), now)

    decision = conclude(schedule, decision, context.view.runs(schedule.namespace, schedule.uid), now)
    if decision.status != schedule.status:
        written = decision.status.model_dump(mode="json", exclude_none=True)
        await reporting.replace_status(context, SCHEDULES, schedule, written)
    await _act(context, schedule, decision.actions)
    return decision.wake_time


async def _act(context: Context, schedule: Schedule, actions: list[Action]) -> None:
    for action in actions:
        match action:
            case StartRun(tick):
                if body := await context.kube.create(CONVERSIONS, schedule.namespace, schedule.run(tick)):
                    context.view.put(CONVERSIONS, body)
                    message = f"made the conversion {schedule.run_name(tick)}"
                    await reporting.event(context, schedule, "RunStarted", message, normal=True)
            case DeleteRun(run):
                await context.kube.delete(CONVERSIONS, *run.key, uid=run.uid)
            case PostWarning(problem):
                await reporting.event(context, schedule, problem.reason, problem.message, normal=False)
            case _:
                assert_never(action)
