"""Removes Jobs and scratch objects after a run, and everything else with the resource."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder_operator.conversion.decisions.leftovers import chunks_to_keep, unneeded_jobs
from pagebinder_operator.data.outputs import Outputs, diagnostics_key
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, SCHEDULES
from pagebinder_operator.resources import names
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime import reporting
from pagebinder_operator.runtime.context import Context

log = logging.getLogger(__name__)

# A pod on a lost node never ends. Whatever it uploads later is left to the sweep.
PODS_END_WITHIN = timedelta(seconds=30)
# A user's store that stays away must not keep a resource, and with it a namespace, for ever.
FOREIGN_STORE_PATIENCE = timedelta(minutes=10)


async def add_finalizer(context: Context, conversion: Conversion) -> None:
    """Adds the finalizer, before anything is made that would need it."""
    finalizers = conversion.metadata.get("finalizers", [])
    if names.FINALIZER not in finalizers:
        await _set_finalizers(context, conversion, [*finalizers, names.FINALIZER])


async def tidy(
    context: Context, conversion: Conversion, needed_steps: list[str] | None, used_chunks: set[str] | None
) -> datetime | None:
    """Removes what the written status has made useless. Returns when the time to live ends."""
    await _delete_jobs(context, conversion, needed_steps)
    if not conversion.finished:
        return None
    ends = conversion.ttl_ends_at
    if ends and ends <= context.clock.now():
        # An edit that has just raised the time to live makes this fail, as it should.
        version = conversion.body["metadata"]["resourceVersion"]
        if conversion.body["metadata"]["generation"] == conversion.generation:
            await context.kube.delete(CONVERSIONS, *conversion.key, resourceVersion=version)
        return None
    if conversion.status.start_time:
        await asyncio.to_thread(context.scratch.remove_runs, conversion)
    sharers = context.view.runs(conversion.namespace, conversion.cache_owner)
    if (keep := chunks_to_keep(conversion, used_chunks, sharers)) is not None:
        await asyncio.to_thread(context.scratch.remove_chunks, conversion, but=keep)
    return ends


async def finalize(context: Context, conversion: Conversion) -> datetime | None:
    """Removes what a deleted conversion leaves, and then its finalizer. Returns when to look again."""
    assert conversion.deleted_at
    context.view.put(CONVERSIONS, conversion.body)
    finalizers = conversion.metadata.get("finalizers", [])
    if names.FINALIZER not in finalizers:
        return None
    with _unless_forbidden("its Jobs are left to the garbage collector"):
        await _delete_jobs(context, conversion, [])
    pods = context.view.pods(conversion.key)
    patience = conversion.deleted_at + PODS_END_WITHIN
    if any(not pod.state.end for pod in pods) and context.clock.now() < patience:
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
    await asyncio.to_thread(context.store.remove_all, [diagnostics_key(conversion)])


@contextmanager
def _unless_forbidden(consequence: str) -> Iterator[None]:
    """Passes over a refusal. A listed namespace that is being deleted has closed its Jobs and Secrets."""
    try:
        yield
    except ApiError as error:
        if not error.is_forbidden:
            raise
        log.warning("%s: %s", consequence, error)


async def _remove_pdfs(context: Context, conversion: Conversion, since: datetime) -> None:
    outputs, status = Outputs(context, conversion), conversion.status
    places = [(status.published.s3, status.published.deliver)] if status.published else []
    # It may have been published a moment before the operator was stopped, and a batch's files in part.
    may_have_written = not conversion.finished or conversion.delivery == "Files"
    if may_have_written and (conversion.output.s3, conversion.delivery) not in places:
        places.append((conversion.output.s3, conversion.delivery))
    for location, delivery in places:
        if outputs.is_retained(location):
            continue
        try:
            with _unless_forbidden("the PDF was left where it is"):
                await outputs.remove(location, delivery)
        except ConversionError as error:
            foreign = location and location.endpoint
            patient = not foreign or context.clock.now() < since + FOREIGN_STORE_PATIENCE
            if error.reason == Reason.STORAGE_UNAVAILABLE and patient:
                raise
            message = f"the PDF was left where it is: {error.message}"
            await reporting.event(context, conversion, error.reason, message, normal=False)


async def _delete_jobs(context: Context, conversion: Conversion, needed_steps: list[str] | None) -> None:
    for job in unneeded_jobs(conversion, context.view.jobs(conversion.key), needed_steps):
        await context.kube.delete(JOBS, conversion.namespace, job.name, uid=job.uid)
        context.view.drop(JOBS, conversion.key, job.uid)


async def _set_finalizers(context: Context, conversion: Conversion, finalizers: list[str]) -> None:
    patch = {
        "metadata": {"resourceVersion": conversion.metadata["resourceVersion"], "finalizers": finalizers}
    }
    conversion.body = await context.kube.patch(CONVERSIONS, conversion.namespace, conversion.name, patch)
