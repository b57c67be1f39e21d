"""Starts one attempt: its task in the store, its Job, and then what the pod needs in order to begin."""

import asyncio
import logging
import secrets
from datetime import timedelta

from pagebinder.contract.spec.location import Location
from pagebinder_operator.conversion.decisions.runs import deadline
from pagebinder_operator.data.dependencies import Dependencies
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.jobs import manifests, task
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.jobs.retries import MAX_SHRINK
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.task import PodSecret, Source, Task
from pagebinder_operator.kube.kinds import JOBS, NETWORK_POLICIES, SECRETS
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime import metrics
from pagebinder_operator.runtime.context import Context

log = logging.getLogger(__name__)

# The operator enforces `timeout` itself. Jobs and signatures outlast it a little, as a backstop.
GRACE = timedelta(minutes=2)


class Launcher:
    """Starts the attempts of a run that has its turn."""

    def __init__(self, context: Context, conversion: Conversion) -> None:
        assert conversion.status.run
        self._context = context
        self._conversion = conversion
        self._run = conversion.status.run
        rules = context.view.namespaces.rules(conversion.namespace, context.config)
        self._size = Size.of(conversion.spec.resources, context.config, rules)
        self._deadline = deadline(conversion.status, conversion.spec.timeout)

    async def start(self, attempt: Attempt, chunks: dict[str, str]) -> bool:
        """Stores the task and creates the Job. Returns False if that existed already.

        For a merge, `chunks` gives the run that rendered each.
        """
        context, conversion = self._context, self._conversion
        tuning = manifests.pod_tuning(self._size, context.config)
        attempt = attempt.model_copy(update={"folder": secrets.token_hex(6), "tuning": tuning})
        source = await self._source() if attempt.stage == "plan" else None
        if source and conversion.delivery:
            chunks = await asyncio.to_thread(context.scratch.chunks, conversion)
        pod_secret = await self._pod_secret(attempt)
        await asyncio.to_thread(self._store_task, attempt, source, chunks)
        resources = self._size.as_json(attempt.overruns, attempt.evictions)
        manifest = manifests.job(
            conversion, attempt, resources, int(self._validity.total_seconds()), context.config
        )
        if job := await context.kube.create(JOBS, conversion.namespace, manifest):
            log.info("started the Job %s", attempt.job_name)
            metrics.JOBS_STARTED.labels(attempt.stage).inc()
            context.view.put(JOBS, job)
            await self.create_companions(attempt, job["metadata"]["uid"], pod_secret)
            return True
        if job := await context.kube.get(JOBS, conversion.namespace, attempt.job_name):
            context.view.put(JOBS, job)
        return False

    async def create_companions(
        self, attempt: Attempt, job_uid: str, pod_secret: PodSecret | None = None
    ) -> None:
        """Creates a Job's NetworkPolicy and then its Secret, without which the container cannot start."""
        context, namespace = self._context, self._conversion.namespace
        if context.config.renderer_egress:
            policy = manifests.network_policy(attempt, job_uid, context.config)
            await context.kube.create(NETWORK_POLICIES, namespace, policy)
        secret = manifests.secret(attempt, job_uid, pod_secret or await self._pod_secret(attempt))
        await context.kube.create(SECRETS, namespace, secret)
        context.view.with_companions.add(job_uid)

    @property
    def _validity(self) -> timedelta:
        """How long a Job and its signed URLs must last from now."""
        return max(self._deadline - self._context.clock.now(), timedelta()) + GRACE

    def _sign(self, method: str, folder: str, name: str) -> str:
        key = self._context.scratch.key(self._conversion, self._run.id, folder, name)
        return self._context.store.sign(method, key, self._validity)

    async def _source(self) -> Source:
        spec = self._conversion.spec
        if spec.output.s3 and spec.output.s3.path:
            await Outputs(self._context, self._conversion).check(spec.output.s3)
        is_ours = spec.source.upload or (spec.source.s3 and spec.source.s3.path)
        return Source(
            spec=spec,
            today=self._context.clock.now().date(),
            files=await Dependencies(self._context, self._conversion).files(),
            url=await self._source_url() if is_ours else None,
            data_url=await self._data_url(is_ours=True),
        )

    async def _source_url(self) -> str | None:
        source, dependencies = self._conversion.spec.source, Dependencies(self._context, self._conversion)
        if source.upload:
            key = dependencies.upload_key(source.upload)
            return await asyncio.to_thread(self._context.store.sign, "GET", key, self._validity)
        return await self._signed(source.s3, "spec.source.s3") if source.s3 else None

    async def _data_url(self, *, is_ours: bool) -> str | None:
        location = data.s3 if (data := self._conversion.spec.data) else None
        return (
            await self._signed(location, "spec.data.s3")
            if location and bool(location.path) == is_ours
            else None
        )

    async def _signed(self, location: Location, field: str) -> str:
        async with Dependencies(self._context, self._conversion).place(location, field) as (bucket, key):
            return await asyncio.to_thread(bucket.sign, "GET", key, self._validity)

    async def _pod_secret(self, attempt: Attempt) -> PodSecret:
        conversion = self._conversion
        location = conversion.spec.source.s3
        elsewhere = attempt.stage == "plan" and location and location.endpoint
        return PodSecret(
            conversion=f"{conversion.namespace}/{conversion.name}",
            task_url=await asyncio.to_thread(self._sign, "GET", attempt.folder, task.TASK),
            environment=self._context.settings.for_namespace(conversion.namespace).to_environment(),
            secrets=await Dependencies(self._context, conversion).secrets(attempt.stage),
            source_url=await self._source_url() if elsewhere else None,
            data_url=await self._data_url(is_ours=False) if attempt.stage == "plan" else None,
        )

    def renew_links(self, attempt: Attempt, chunks: dict[str, str]) -> None:
        """Signs the URLs of an attempt's task anew, and stores them where its pod looks. It blocks."""
        fresh = self._task(attempt, None, chunks)
        urls = [
            fresh.links or "",
            fresh.progress,
            *fresh.uploads.values(),
            *fresh.steps,
            *fresh.chunks.values(),
        ]
        self._put(attempt, task.LINKS, "\n".join(urls))

    def _store_task(self, attempt: Attempt, source: Source | None, chunks: dict[str, str]) -> None:
        # Only what was set: the renderer may tell a default from a choice.
        self._put(attempt, task.TASK, self._task(attempt, source, chunks).model_dump_json(exclude_unset=True))

    def _put(self, attempt: Attempt, name: str, content: str) -> None:
        key = self._context.scratch.key(self._conversion, self._run.id, attempt.folder, name)
        self._context.store.put(key, content.encode())

    def _task(self, attempt: Attempt, source: Source | None, chunks: dict[str, str]) -> Task:
        store, scratch, steps = self._context.store, self._context.scratch, self._run.steps
        # The plan and, if there was one, the latest merge.
        inputs = [steps[0], steps[-1]] if len(steps) > 1 else steps
        keys_may_end = self._context.config.storage_workload_identity
        return Task(
            stage=attempt.stage,
            cores=self._size.cores,
            uploads={name: self._sign("PUT", attempt.folder, name) for name in task.UPLOADS},
            progress=self._sign("PUT", task.PROGRESS, attempt.step),
            links=self._sign("GET", attempt.folder, task.LINKS) if keys_may_end else None,
            source=source,
            steps=[self._sign("GET", folder, task.FOLDER) for folder in inputs],
            chunks={
                chunk: store.sign("GET", scratch.chunk_key(self._conversion, chunk, run), self._validity)
                for chunk, run in chunks.items()
            },
            key=attempt.step,
            shrink=min(attempt.overruns, MAX_SHRINK),
        )
