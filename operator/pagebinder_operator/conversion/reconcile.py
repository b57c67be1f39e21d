"""One pass over one conversion: gather, decide, act, write the status once, and clean up."""

from datetime import datetime

from pagebinder_operator.conversion import cleanup
from pagebinder_operator.conversion.act import act, remove_expired
from pagebinder_operator.conversion.decisions import conditions, expiry
from pagebinder_operator.conversion.decisions.conclusion import conclude
from pagebinder_operator.conversion.decisions.decision import Decision
from pagebinder_operator.conversion.decisions.facts import Effects
from pagebinder_operator.conversion.decisions.progress import decide
from pagebinder_operator.conversion.decisions.runs import choose_run
from pagebinder_operator.conversion.gather import gather
from pagebinder_operator.conversion.status import write_status
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.notify.notifier import Notifier
from pagebinder_operator.resources.base import Json, Key
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime import reporting
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.runtime.view import UnreadableError, read_conversion


async def reconcile(context: Context, notifier: Notifier, key: Key) -> datetime | None:
    """Brings a conversion up to date. Returns when to come back, if nothing happens before."""
    needs_job = False
    try:
        body = await context.kube.get(CONVERSIONS, *key)
        try:
            conversion = read_conversion(body) if body else None
        except UnreadableError as error:
            assert body
            await _leave_alone(context, body, error)
            return None
        if conversion is None or conversion.deleted_at:
            return await _let_go(context, notifier, key, conversion)
        await cleanup.add_finalizer(context, conversion)

        decision = await _advance(context, conversion)
        needs_job = decision.needs_job
        expiry_wake = await _expire(context, conversion)
        notifier.record(conversion)
        conversion.status.conditions = conditions.derive(
            conversion.status, decision.obstacle, context.clock.now()
        )

        await write_status(context, conversion, awaits_upload=decision.awaits_upload)
        context.turns.recorded(key)

        # A call is made only once the status says that it is owed. Jobs are the evidence of what was
        # done, so they go only once the status holds it.
        call_wake = notifier.call_if_due(conversion)
        ttl_wake = await cleanup.tidy(context, conversion, decision.needed_steps, decision.used_chunks)
        return min(filter(None, (*decision.wake_times, expiry_wake, call_wake, ttl_wake)), default=None)
    finally:
        if not needs_job:
            context.turns.needs_no_job(key)


async def _advance(context: Context, conversion: Conversion) -> Decision:
    """Takes the conversion's run as far as it can go now, and returns the last decision about it."""
    config, clock = context.config, context.clock
    # What there is to gather depends on the run, so that is settled first.
    decision = choose_run(conversion, config.image, f"{config.namespace}/{config.name}", clock.now())
    await _apply(context, conversion, decision)
    if conversion.finished:
        return decision

    facts = await gather(context, conversion)
    decision = decide(conversion, facts, clock.now())
    effects = await _apply(context, conversion, decision)

    # Only a run that is planning gives way, and the question takes a look at every conversion.
    is_wanted = conversion.status.phase == "Planning" and context.turns.is_owed_to_another(
        conversion.namespace
    )
    decision = conclude(conversion, decision, effects, clock.now(), turn_is_wanted=is_wanted)
    await _apply(context, conversion, decision)
    return decision


async def _apply(context: Context, conversion: Conversion, decision: Decision) -> Effects:
    """Takes the decision's status as the one to be written, and carries out its actions."""
    conversion.status = decision.status
    return await act(context, conversion, decision.actions)


async def _expire(context: Context, conversion: Conversion) -> datetime | None:
    """Removes the PDF if its time has come. Returns when to look again."""
    now = context.clock.now()
    decision = expiry.decide(conversion, now)
    conversion.status = decision.status
    if decision.remove:
        removed = await remove_expired(context, conversion, decision.remove)
        decision = expiry.conclude(conversion, now, removed=removed)
        conversion.status = decision.status
    return decision.wake_time


async def _leave_alone(context: Context, body: Json, error: UnreadableError) -> None:
    """Says that a conversion cannot be read. Whatever was done to it could undo a later release's work."""
    context.view.put(CONVERSIONS, body)
    conversion = Conversion(body | {"status": {}})
    context.turns.recorded(conversion.key)
    message = f"this release cannot read it, and leaves it alone: {error}"
    await reporting.event(context, conversion, "Unreadable", message, normal=False)


async def _let_go(
    context: Context, notifier: Notifier, key: Key, conversion: Conversion | None
) -> datetime | None:
    """Forgets a conversion that is gone, or cleans up after one that is being deleted."""
    notifier.forget(key)
    context.turns.recorded(key)
    if conversion:
        return await cleanup.finalize(context, conversion)
    if known := context.view.conversions.get(key):
        context.view.drop(CONVERSIONS, key, known.uid)
    return None
