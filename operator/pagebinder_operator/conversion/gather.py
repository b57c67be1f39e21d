"""Reads all that the decisions about an unfinished conversion need.

Two things are taken here as well as read, since what there is to read depends on them: a turn in the queue,
and the chunks that pods have finished. Both are safe to repeat.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace

from pagebinder.contract.errors import ConversionError
from pagebinder_operator.conversion.decisions.facts import Admission, Facts, StepJob
from pagebinder_operator.conversion.decisions.steps import POD_EXPECTED_WITHIN
from pagebinder_operator.conversion.setbacks import setback_of
from pagebinder_operator.data.dependencies import Dependencies
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.jobs.manifests import pod_tuning
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.states import End
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import EVENTS
from pagebinder_operator.resources.conversion import Conversion, Run
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.runtime.namespaces import QUOTAS
from pagebinder_operator.runtime.view import Child, Summary


async def gather(context: Context, conversion: Conversion) -> Facts:
    run = conversion.status.run
    assert run
    facts = Facts(time=context.clock.now(), image=context.config.image)
    try:
        _work_out_size(context, conversion, facts)
        if not conversion.status.start_time:
            await _ask_for_turn(context, conversion, facts)
            if facts.admission != Admission.GRANTED:
                return facts
        facts.jobs = _latest_jobs(context, conversion, run)
        await _read_outcomes(context, conversion, run, facts)
        await _collect_chunks(context, conversion, run, facts)
        await asyncio.to_thread(_read_progress, context, conversion, run, facts)
        await _read_refusals(context, conversion, facts)
        # Last, so that other conversions have no time to take the same room.
        await _read_room(context, conversion, facts)
        facts.others_need_jobs = context.turns.others_need_jobs(conversion.key)
    except (ConversionError, ApiError) as error:
        facts.setback = setback_of(error)
    return facts


def _work_out_size(context: Context, conversion: Conversion, facts: Facts) -> None:
    rules = context.view.namespaces.rules(conversion.namespace, context.config)
    facts.size = Size.of(conversion.spec.resources, context.config, rules)
    facts.pod_tuning = pod_tuning(facts.size, context.config)


async def _read_room(context: Context, conversion: Conversion, facts: Facts) -> None:
    """Reads the namespace's quotas afresh, if it has any, and counts the pods that they do not show yet."""
    view, turns, namespace = context.view, context.turns, conversion.namespace
    if not view.namespaces.rules(namespace, context.config).quotas:
        return
    # A pod that appears during the call may be missing from its answer.
    before = turns.awaited_pods(conversion.key, context.clock.now())
    with suppress(ApiError):
        view.namespaces.replace(
            QUOTAS, namespace, [one async for one in context.kube.each(QUOTAS, namespace)]
        )
    _work_out_size(context, conversion, facts)
    facts.awaited_pods = max(before, turns.awaited_pods(conversion.key, context.clock.now()))
    facts.has_leaving_pod = any(
        pod.deleting or pod.state.end == End.DONE for pod in view.pods(conversion.key)
    )


async def _ask_for_turn(context: Context, conversion: Conversion, facts: Facts) -> None:
    """Takes a turn if one is free, but none from the others while something of its user's is missing."""
    try:
        await Dependencies(context, conversion).check()
        if (output := conversion.output.s3) and output.endpoint:
            await Outputs(context, conversion).check(output)
    except (ConversionError, ApiError):
        facts.admission = Admission.DEPENDENCY_MISSING
        raise
    asking = replace(Summary.of(conversion), waits_for_dependency=False)
    facts.admission = Admission.GRANTED if context.turns.admit(asking) else Admission.NO_TURN


def _latest_jobs(context: Context, conversion: Conversion, run: Run) -> dict[str, StepJob]:
    view, keys_may_end = context.view, context.config.storage_workload_identity
    folders_of_pods = {pod.attempt.folder for pod in view.pods(conversion.key)}
    return {
        job.attempt.step: StepJob(
            job,
            has_pod=job.attempt.folder in folders_of_pods,
            has_companions=job.uid in view.with_companions,
            last_room=view.last_on_a_node(job.attempt, context.clock.now()) if job.state.stuck else None,
            signed=view.links_renewed.get(job.uid, job.created) if keys_may_end else None,
        )
        for job in sorted(view.jobs(conversion.key), key=lambda job: job.attempt.number)
        if job.attempt.run == run.id and not job.deleting
    }


async def _read_outcomes(context: Context, conversion: Conversion, run: Run, facts: Facts) -> None:
    if latest := facts.jobs.get(str(len(run.steps))):
        facts.new_folder = latest.finished_folder
    folders = [*run.steps, facts.new_folder] if facts.new_folder else run.steps
    facts.outcomes = [
        await asyncio.to_thread(context.scratch.outcome, conversion, run.id, folder) for folder in folders
    ]


async def _collect_chunks(context: Context, conversion: Conversion, run: Run, facts: Facts) -> None:
    """Lists the chunks in the store, and copies there those whose Jobs have just finished."""
    if not facts.ordered_chunks:
        return
    facts.rendered = await asyncio.to_thread(context.scratch.chunks, conversion)
    for chunk in facts.outcomes[-1].chunks:
        latest = facts.jobs.get(chunk)
        if chunk not in facts.rendered and latest and (folder := latest.finished_folder):
            await asyncio.to_thread(context.scratch.keep_chunk, conversion, run.id, folder, chunk)
            facts.rendered[chunk] = run.id


def _read_progress(context: Context, conversion: Conversion, run: Run, facts: Facts) -> None:
    done = {str(number) for number in range(len(facts.outcomes))}
    done |= {chunk for chunk in facts.ordered_chunks if facts.rendered.get(chunk) == run.id}
    at_work = {step for step, latest in facts.jobs.items() if latest.job.state.started} - done
    for steps, reports in ((done, facts.last_reports), (at_work, facts.reports)):
        found = (context.scratch.progress(conversion, run.id, step, is_done=step in done) for step in steps)
        reports.extend(filter(None, found))


async def _read_refusals(context: Context, conversion: Conversion, facts: Facts) -> None:
    """Looks up why a Job has no pod, for each that should have one by now."""
    for step, latest in facts.jobs.items():
        is_overdue = context.clock.now() >= latest.job.created + POD_EXPECTED_WITHIN
        if is_overdue and not latest.has_pod and not latest.job.state.end:
            facts.jobs[step] = replace(latest, refusal=await _refusal(context, conversion, latest.job))


async def _refusal(context: Context, conversion: Conversion, job: Child) -> str | None:
    selector = f"involvedObject.uid={job.uid},reason=FailedCreate"
    async for event in context.kube.each(EVENTS, conversion.namespace, fieldSelector=selector):
        return str(event.get("message", ""))
    return None
