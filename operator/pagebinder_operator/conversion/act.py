"""Carries out a decision's actions, and reports what came of them."""

import asyncio
import logging
from contextlib import suppress
from typing import assert_never

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.status import Result
from pagebinder_operator.conversion import cleanup
from pagebinder_operator.conversion.decisions.decision import (
    Action,
    CreateCompanions,
    DeleteJob,
    DiscardChunks,
    DiscardEarlierRuns,
    KeepDiagnostics,
    Log,
    Publish,
    RenewLinks,
    StartJobs,
    Warn,
)
from pagebinder_operator.conversion.decisions.facts import Effects
from pagebinder_operator.conversion.launch import Launcher
from pagebinder_operator.conversion.publishing import shown_in_status
from pagebinder_operator.conversion.setbacks import setback_of
from pagebinder_operator.data.outputs import Outputs, diagnostics_key
from pagebinder_operator.jobs import task
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import JOBS
from pagebinder_operator.resources.conversion import Conversion, Diagnostics, Published, Run
from pagebinder_operator.runtime import reporting
from pagebinder_operator.runtime.context import Context

log = logging.getLogger(__name__)


async def act(context: Context, conversion: Conversion, actions: list[Action]) -> Effects:
    """Takes the actions in order, up to the first that fails."""
    run, effects = conversion.status.run, Effects()
    assert run
    try:
        for action in actions:
            match action:
                case DiscardEarlierRuns():
                    await _discard_earlier_runs(context, conversion, run)
                case StartJobs():
                    all_started = await _start_jobs(context, conversion, action)
                    effects.needs_job = not all_started
                case CreateCompanions(job):
                    await Launcher(context, conversion).create_companions(job.attempt, job.uid)
                case RenewLinks(job, merged):
                    await asyncio.to_thread(Launcher(context, conversion).renew_links, job.attempt, merged)
                    context.view.links_renewed[job.uid] = context.clock.now()
                case DeleteJob(job):
                    await context.kube.delete(JOBS, conversion.namespace, job.name, uid=job.uid)
                    context.view.drop(JOBS, conversion.key, job.uid)
                case DiscardChunks(chunks):
                    await _discard_chunks(context, conversion, chunks)
                case KeepDiagnostics(attempt):
                    effects.diagnostics = await _keep_diagnostics(context, conversion, attempt)
                case Publish(result):
                    effects.published = await _publish(context, conversion, run, result)
                case Warn(problem):
                    await reporting.event(context, conversion, problem.reason, problem.message, normal=False)
                case Log(message, level):
                    log.log(level, "%s", message)
                case _:
                    assert_never(action)
    except (ConversionError, ApiError) as error:
        effects.setback = setback_of(error)
    return effects


async def remove_expired(context: Context, conversion: Conversion, pdf: Published) -> bool:
    """Removes an expired PDF, or posts an Event that says why not. Returns whether it is gone."""
    try:
        await Outputs(context, conversion).remove(pdf.s3, pdf.deliver)
    except ConversionError as error:
        message = f"the expired PDF cannot be removed yet: {error.message}"
        await reporting.event(context, conversion, error.reason, message, normal=False)
        return False
    return True


async def _discard_earlier_runs(context: Context, conversion: Conversion, run: Run) -> None:
    with suppress(ConversionError):
        await asyncio.to_thread(context.scratch.remove_runs, conversion, but=run.id)
        await cleanup.remove_diagnostics(context, conversion)


async def _discard_chunks(context: Context, conversion: Conversion, chunks: set[str]) -> None:
    await asyncio.to_thread(context.scratch.discard_chunks, conversion, chunks)
    message = f"stored chunks were damaged or gone, and are rendered again: {', '.join(sorted(chunks))}"
    await reporting.event(context, conversion, "ChunkDamaged", message, normal=False)


async def _start_jobs(context: Context, conversion: Conversion, action: StartJobs) -> bool:
    """Starts the attempts side by side. Returns whether the limit on Jobs had room for all."""
    launcher = Launcher(context, conversion)

    async def start(attempt: Attempt) -> bool:
        if not context.turns.claim_job(conversion.key):
            return False
        try:
            is_new = await launcher.start(attempt, action.chunks)
        finally:
            context.turns.job_started(conversion.key)
        if is_new and (news := action.news.get(attempt.step)):
            await reporting.event(context, conversion, news.reason, news.message, normal=False)
        return True

    # All must have ended before an error is raised, or the next reconcile would overlap them.
    results = await asyncio.gather(*map(start, action.attempts), return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return all(results)


async def _keep_diagnostics(context: Context, conversion: Conversion, attempt: Attempt) -> Diagnostics | None:
    source = context.scratch.key(conversion, attempt.run, attempt.folder, task.DIAGNOSTICS)
    key = diagnostics_key(conversion)
    try:
        await asyncio.to_thread(context.store.copy, source, key)
    except ConversionError:
        return None
    return Diagnostics(bucket=context.store.name, key=key)


async def _publish(context: Context, conversion: Conversion, run: Run, result: Result) -> Result:
    outputs = Outputs(context, conversion)
    earlier, earlier_result = conversion.status.published, conversion.status.result
    source = context.scratch.key(conversion, run.id, run.steps[-1], task.RESULT)
    async with shown_in_status(context, conversion, result.bytes) as passage:
        result = await outputs.publish(conversion.output.s3, source, result, passage)
    # Two spellings of a location may name one object, which now holds the new PDF.
    moved = earlier_result and (earlier_result.bucket, earlier_result.key) != (result.bucket, result.key)
    if earlier and moved and not outputs.is_retained(earlier.s3):
        try:
            await outputs.remove(earlier.s3, earlier.deliver)
        except ConversionError as error:
            message = f"the earlier PDF was left where it is: {error.message}"
            await reporting.event(context, conversion, error.reason, message, normal=False)
    return result
