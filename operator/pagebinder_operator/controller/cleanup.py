"""What goes, and when: Jobs and scratch after a run, the PDF at expiry, everything with the resource."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.location import Location
from pagebinder_operator import names, task
from pagebinder_operator.controller import reporting
from pagebinder_operator.controller.context import Context
from pagebinder_operator.controller.outputs import Outputs, chosen_path
from pagebinder_operator.kube import CONVERSIONS, JOBS, SCHEDULES
from pagebinder_operator.resource import Conversion, stamp

log = logging.getLogger(__name__)

RETRY = timedelta(seconds=15)
# A pod on a lost node never ends. Whatever it uploads later is left to the sweep.
PODS_END_WITHIN = timedelta(seconds=30)
# A user's store that stays away must not keep a resource, and with it a namespace, for ever.
FOREIGN_STORE_PATIENCE = timedelta(minutes=10)


async def hold(context: Context, conversion: Conversion) -> None:
    """Adds the finalizer, before anything is made that would need it."""
    finalizers = conversion.metadata.get("finalizers", [])
    if names.FINALIZER not in finalizers:
        await _set_finalizers(context, conversion, [*finalizers, names.FINALIZER])


async def expire(context: Context, conversion: Conversion) -> list[datetime]:
    """Returns when to look again."""
    status, expires, now = conversion.status, conversion.expires_at, datetime.now(UTC)
    if not status.published:
        return []
    status.expiry_time = stamp(expires) if expires else None
    if expires is None or now < expires:
        return [expires] if expires else []
    try:
        await Outputs(context, conversion).remove(status.published.s3)
    except ConversionError as error:
        message = f"the expired PDF cannot be removed yet: {error.message}"
        await reporting.event(context, conversion, error.reason, message, normal=False)
        return [now + max(RETRY, min((now - expires) / 4, 40 * RETRY))]
    status.result = status.published = None
    if status.phase == "Succeeded":
        status.phase = "Expired"
    return []


async def tidy(
    context: Context, conversion: Conversion, steps: list[str] | None, chunks: set[str] | None
) -> list[datetime]:
    """`steps` are those that still need their Jobs, `chunks` those to keep. None: unknown, so all."""
    status = conversion.status
    run = status.run.id if status.run and not conversion.finished else None
    await _delete_jobs(context, conversion, run, steps)
    if not conversion.finished:
        return []
    ends = conversion.ttl_ends_at
    if ends and ends <= datetime.now(UTC):
        # An edit that has just raised the time to live makes this fail, as it should.
        version = conversion.body["metadata"]["resourceVersion"]
        if conversion.body["metadata"]["generation"] == conversion.generation:
            await context.kube.delete(
                CONVERSIONS, conversion.namespace, conversion.name, resourceVersion=version
            )
        return []
    if status.start_time:
        await asyncio.to_thread(context.scratch.remove_runs, conversion)
    if (not conversion.keeps_cache or chunks is not None) and not _is_cache_in_use(context, conversion):
        keep = chunks if conversion.keeps_cache and chunks else ()
        await asyncio.to_thread(context.scratch.remove_chunks, conversion, but=keep)
    return [ends] if ends else []


def _is_cache_in_use(context: Context, conversion: Conversion) -> bool:
    """By another run of its schedule: one that is at work or, if this one has expired, one that has not."""
    return any(
        not other.has_verdict or (other.phase == "Succeeded" and not conversion.keeps_cache)
        for other in context.view.runs(conversion.namespace, conversion.cache_owner)
        if other.uid != conversion.uid and not other.deleting
    )


async def finalize(context: Context, conversion: Conversion) -> datetime | None:
    """Returns when to look again."""
    assert conversion.deleted_at
    context.view.put(CONVERSIONS, conversion.body)
    finalizers = conversion.metadata.get("finalizers", [])
    if names.FINALIZER not in finalizers:
        return None
    await _delete_jobs(context, conversion, None, None)
    pods = context.view.pods((conversion.namespace, conversion.name))
    patience = conversion.deleted_at + PODS_END_WITHIN
    if any(not pod.verdict.end for pod in pods) and datetime.now(UTC) < patience:
        return patience

    status = conversion.status
    try:
        await _remove_pdfs(context, conversion, conversion.deleted_at)
        await remove_diagnostics(context, conversion)
        await asyncio.to_thread(context.scratch.remove_runs, conversion)
        await asyncio.to_thread(context.scratch.remove_uploads, conversion)
        if conversion.cache_owner not in context.view.known(SCHEDULES):
            await asyncio.to_thread(context.scratch.remove_chunks, conversion)
    except ConversionError as error:
        # The sweep finds scratch later, so only what it would not find is worth waiting for.
        has_pdf = status.published and not Outputs(context, conversion).is_retained(status.published.s3)
        if has_pdf or status.diagnostics:
            raise
        log.warning("its scratch objects are left to the sweep: %s", error.message)
    await _set_finalizers(context, conversion, [name for name in finalizers if name != names.FINALIZER])
    log.info("cleaned up")
    return None


async def remove_diagnostics(context: Context, conversion: Conversion) -> None:
    key = f"{conversion.namespace}/{chosen_path(conversion, task.DIAGNOSTICS)}"
    await asyncio.to_thread(context.store.remove_all, [key])


async def _remove_pdfs(context: Context, conversion: Conversion, since: datetime) -> None:
    outputs, status = Outputs(context, conversion), conversion.status
    locations: list[Location | None] = [status.published.s3] if status.published else []
    if not conversion.finished and conversion.output.s3 not in locations:
        # It may have been published a moment before the operator was stopped.
        locations.append(conversion.output.s3)
    for location in locations:
        if outputs.is_retained(location):
            continue
        try:
            await outputs.remove(location)
        except ConversionError as error:
            foreign = location and location.endpoint
            patient = not foreign or datetime.now(UTC) < since + FOREIGN_STORE_PATIENCE
            if error.reason == Reason.STORAGE_UNAVAILABLE and patient:
                raise
            message = f"the PDF was left where it is: {error.message}"
            await reporting.event(context, conversion, error.reason, message, normal=False)


async def _delete_jobs(
    context: Context, conversion: Conversion, run: str | None, steps: list[str] | None
) -> None:
    key = (conversion.namespace, conversion.name)
    for job, _ in context.view.jobs(key):
        needed = job.attempt.run == run and (steps is None or job.attempt.step in steps)
        if not needed and not job.deleting:
            await context.kube.delete(JOBS, conversion.namespace, job.name, uid=job.uid)
            context.view.drop(JOBS, key, job.uid)


async def _set_finalizers(context: Context, conversion: Conversion, finalizers: list[str]) -> None:
    patch = {
        "metadata": {"resourceVersion": conversion.metadata["resourceVersion"], "finalizers": finalizers}
    }
    conversion.body = await context.kube.patch(CONVERSIONS, conversion.namespace, conversion.name, patch)
