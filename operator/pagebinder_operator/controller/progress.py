"""Takes an admitted run as far as it can go now. What it needs next follows from what exists."""

import asyncio
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.status import ChunkCounts, Result
from pagebinder.contract.steps import MAX_ROUNDS, Outcome
from pagebinder_operator import task
from pagebinder_operator.controller import reporting
from pagebinder_operator.controller.launch import Launcher
from pagebinder_operator.controller.outputs import Outputs
from pagebinder_operator.controller.steps import Steps
from pagebinder_operator.resource import Published, stamp


@dataclass
class Progress:
    """What a reconcile found, beyond what it put in the status."""

    hindrance: Problem | None = None
    wake_times: list[datetime] = field(default_factory=list)
    needs_job: bool = False
    # A Job or its pod cannot be created or started.
    is_stuck: bool = False
    # Once known, the steps whose Jobs are still of use.
    steps: list[str] | None = None
    # Of a run that has just succeeded.
    chunks: set[str] | None = None


class Advance:
    def __init__(self, launcher: Launcher, progress: Progress) -> None:
        self._launcher = launcher
        self._conversion = launcher.conversion
        self._scratch = launcher.context.scratch
        self._run = launcher.run
        self._progress = progress
        self._steps = Steps(launcher)

    async def __call__(self) -> None:
        status, steps = self._conversion.status, self._steps
        if folder := steps.folder_if_done(str(len(self._run.steps))):
            self._run.steps.append(folder)
        outcomes = [
            await asyncio.to_thread(self._scratch.outcome, self._conversion, self._run.id, folder)
            for folder in self._run.steps
        ]
        stage: task.Stage = "plan"
        needed, chunks = [str(len(outcomes))], {}
        if outcomes:
            last = outcomes[-1]
            ordered = {chunk for outcome in outcomes for chunk in outcome.chunks}
            rendered = await self._rendered(last, ordered)
            self._report(last, ordered, rendered)
            if last.result:
                await self._publish(last.result)
                self._progress.chunks = ordered
                return
            if len(outcomes) > MAX_ROUNDS:
                raise ConversionError(
                    Reason.RENDER_FAILED, f"the pages did not settle in {MAX_ROUNDS} rounds"
                )
            if missing := [chunk for chunk in dict.fromkeys(last.chunks) if chunk not in rendered]:
                stage, needed, status.phase = "render", missing, "Rendering"
            else:
                stage, chunks, status.phase = "merge", {key: rendered[key] for key in last.chunks}, "Merging"

        self._progress.steps = needed
        if datetime.now(UTC) < self._launcher.deadline:
            await steps.drive(stage, needed, chunks)
        self._progress.hindrance, self._progress.needs_job = steps.hindrance, steps.needs_job
        self._progress.is_stuck = steps.is_stuck
        self._progress.wake_times += steps.wake_times

    async def _rendered(self, last: Outcome, ordered: set[str]) -> dict[str, str]:
        """The run that rendered each chunk, with those that have just finished."""
        if not ordered:
            return {}
        rendered = await asyncio.to_thread(self._scratch.chunks, self._conversion)
        for chunk in last.chunks:
            if chunk not in rendered and (folder := self._steps.folder_if_done(chunk)):
                await asyncio.to_thread(
                    self._scratch.keep_chunk, self._conversion, self._run.id, folder, chunk
                )
                rendered[chunk] = self._run.id
        return rendered

    def _report(self, outcome: Outcome, ordered: set[str], rendered: dict[str, str]) -> None:
        status = self._conversion.status
        status.engine, status.cuts, status.notes = outcome.engine, outcome.cuts, outcome.notes
        status.warnings, status.warning_count = outcome.warnings, outcome.warning_count
        runs = [rendered[chunk] for chunk in ordered if chunk in rendered]
        reused = sum(run != self._run.id for run in runs)
        # A small document is its own one chunk, rendered by the plan's Job.
        status.chunks = ChunkCounts(total=len(ordered) or 1, done=len(runs) if ordered else 1, reused=reused)

    async def _publish(self, result: Result) -> None:
        conversion, status = self._conversion, self._conversion.status
        outputs = Outputs(self._launcher.context, conversion)
        location, earlier, earlier_result = conversion.output.s3, status.published, status.result
        source = self._scratch.key(conversion, self._run.id, self._run.steps[-1], task.RESULT)
        result = await outputs.publish(location, source, result)
        # Two spellings of a location may name one object, which now holds the new PDF.
        moved = earlier_result and (earlier_result.bucket, earlier_result.key) != (result.bucket, result.key)
        if earlier and moved and not outputs.is_retained(earlier.s3):
            try:
                await outputs.remove(earlier.s3)
            except ConversionError as error:
                message = f"the earlier PDF was left where it is: {error.message}"
                await reporting.event(self._launcher.context, conversion, error.reason, message, normal=False)
        status.result, status.phase = result, "Succeeded"
        status.completion_time = stamp(datetime.now(UTC))
        status.published = Published(s3=location, time=status.completion_time)
