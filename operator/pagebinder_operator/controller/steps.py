"""Keeps one Job going for each step that a run needs now, within the limits on Jobs."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pagebinder.contract.errors import ConversionError, Problem
from pagebinder_operator import task
from pagebinder_operator.controller.attempts import Attempt, End, Verdict, retry
from pagebinder_operator.controller.launch import Launcher
from pagebinder_operator.controller.outputs import chosen_path
from pagebinder_operator.controller.view import Child
from pagebinder_operator.kube import EVENTS, JOBS
from pagebinder_operator.resource import Diagnostics
from pagebinder_operator.task import Stage

log = logging.getLogger(__name__)

# A quota or a policy that refuses a pod leaves only an Event, which nothing here watches.
POD_EXPECTED_WITHIN = timedelta(seconds=3)


class Steps:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._context = launcher.context
        self._conversion = conversion = launcher.conversion
        self._key = (conversion.namespace, conversion.name)
        jobs = sorted(self._context.view.jobs(self._key), key=lambda pair: pair[0].attempt.number)
        self._latest = {
            job.attempt.step: (job, verdict)
            for job, verdict in jobs
            if job.attempt.run == launcher.run.id and not job.deleting
        }
        self.hindrance: Problem | None = None
        self.wake_times: list[datetime] = []
        self.needs_job = False
        self.is_stuck = False

    def folder_if_done(self, step: str) -> str | None:
        job, verdict = self._latest.get(step, (None, Verdict()))
        return job.attempt.folder if job and verdict.end == End.DONE else None

    async def drive(self, stage: Stage, steps: list[str], chunks: dict[str, str]) -> None:
        """Raises the error of a step that has no try left."""
        due, going, stuck = [], 0, []
        for step in steps:
            job, verdict = self._latest.get(step, (None, Verdict()))
            if job is None:
                due.append(self._first_attempt(stage, step))
            elif verdict.end:
                due.extend(await self._further_attempt(job.attempt, verdict))
            else:
                going += 1
                if problem := await self._obstacle(job, verdict):
                    self.hindrance = problem
                    stuck.append(job)
        if stuck:
            self.is_stuck = True
            await self._withdraw(stuck)
            return
        due = due[: max(self._conversion.spec.chunking.parallelism - going, 0)]
        # All must have ended before an error is raised, or the next reconcile would overlap them.
        for error in await asyncio.gather(*(self._start(one, chunks) for one in due), return_exceptions=True):
            if error:
                raise error

    async def _start(self, attempt: Attempt, chunks: dict[str, str]) -> None:
        if not self._context.turns.claim_job(self._key):
            self.needs_job = True
            return
        try:
            await self._launcher.start(attempt, chunks)
        finally:
            self._context.turns.job_started(self._key)

    def _first_attempt(self, stage: Stage, step: str) -> Attempt:
        conversion = self._conversion
        return Attempt(
            conversion=conversion.name, uid=conversion.uid, run=self._launcher.run.id, stage=stage, step=step
        )

    async def _further_attempt(self, attempt: Attempt, verdict: Verdict) -> list[Attempt]:
        """One if it is due, else none."""
        failure = verdict.failure
        try:
            following, delay = retry(
                attempt, failure, self._launcher.size, self._conversion.spec.backoff_limit
            )
        except ConversionError:
            # A screenshot would show what the PDF is meant to hide.
            if failure and failure.diagnostics and not self._conversion.is_encrypted:
                await self._keep_diagnostics(attempt)
            raise
        now = datetime.now(UTC)
        if delay and verdict.at and verdict.at + delay > now:
            self.wake_times.append(verdict.at + delay)
            if failure:
                self.hindrance = Problem(failure.reason, f"{failure.message} (it will be tried again)")
            return []
        log.info(
            "trying %s again: %s", attempt.job_name, failure.message if failure else "it was interrupted"
        )
        return [following]

    async def _keep_diagnostics(self, attempt: Attempt) -> None:
        store, conversion = self._context.store, self._conversion
        source = self._context.scratch.key(conversion, attempt.run, attempt.folder, task.DIAGNOSTICS)
        key = f"{conversion.namespace}/{chosen_path(conversion, task.DIAGNOSTICS)}"
        with suppress(ConversionError):
            await asyncio.to_thread(store.copy, source, key)
            conversion.status.diagnostics = Diagnostics(bucket=store.name, key=key)

    async def _obstacle(self, job: Child, verdict: Verdict) -> Problem | None:
        view = self._context.view
        if not verdict.started and job.uid not in view.equipped:
            # The operator may have been stopped between creating the Job and its Secret.
            await self._launcher.equip(job.attempt, job.uid)
        if any(pod.attempt.folder == job.attempt.folder for pod in view.pods(self._key)):
            return verdict.stuck
        now = datetime.now(UTC)
        self.wake_times.append(now + POD_EXPECTED_WITHIN)
        if now < job.created + POD_EXPECTED_WITHIN:
            return None
        selector = f"involvedObject.uid={job.uid},reason=FailedCreate"
        async for event in self._context.kube.each(
            EVENTS, self._conversion.namespace, fieldSelector=selector
        ):
            return Problem(reason="PodRefused", message=f"a pod was refused: {event.get('message', '')}")
        return None

    async def _withdraw(self, stuck: list[Child]) -> None:
        """Jobs that cannot start give way to new settings, and all but one to other conversions."""
        needed = self._context.turns.others_need_jobs(self._key)
        for index, job in enumerate(stuck):
            if job.attempt.tuning != self._launcher.tuning or (needed and index):
                await self._context.kube.delete(JOBS, self._conversion.namespace, job.name, uid=job.uid)
