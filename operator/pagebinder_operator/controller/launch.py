"""Starts one attempt: its task in the store, its Job, and then what the pod needs in order to begin."""

import asyncio
import logging
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pagebinder_operator import names, task
from pagebinder_operator.controller import manifests, metrics
from pagebinder_operator.controller.attempts import MAX_SHRINK, Attempt
from pagebinder_operator.controller.context import Context
from pagebinder_operator.controller.outputs import Outputs
from pagebinder_operator.controller.references import References
from pagebinder_operator.controller.sizing import Size
from pagebinder_operator.kube import JOBS, NETWORK_POLICIES, SECRETS
from pagebinder_operator.resource import Conversion, Run
from pagebinder_operator.task import Source, Task, Ticket

log = logging.getLogger(__name__)

# The operator enforces `timeout` itself. Jobs and signatures outlast it a little, as a backstop.
GRACE = timedelta(minutes=2)


@dataclass
class Launcher:
    context: Context
    conversion: Conversion
    run: Run
    size: Size
    deadline: datetime

    async def start(self, attempt: Attempt, chunks: dict[str, str]) -> None:
        """`chunks` gives, for a merge, the run that rendered each."""
        context, conversion = self.context, self.conversion
        attempt = attempt.model_copy(update={"folder": secrets.token_hex(6), "tuning": self.tuning})
        source = await self._source() if attempt.stage == "plan" else None
        ticket = await self._ticket(attempt)
        await asyncio.to_thread(self._store_task, attempt, source, chunks)
        resources = self.size.as_json(attempt.overruns)
        manifest = manifests.job(
            conversion, attempt, resources, int(self._valid.total_seconds()), context.config
        )
        if job := await context.kube.create(JOBS, conversion.namespace, manifest):
            log.info("started the Job %s", attempt.job_name)
            metrics.JOBS_STARTED.labels(attempt.stage).inc()
            context.view.put(JOBS, job)
            await self.equip(attempt, job["metadata"]["uid"], ticket)
        elif job := await context.kube.get(JOBS, conversion.namespace, attempt.job_name):
            context.view.put(JOBS, job)

    async def equip(self, attempt: Attempt, job_uid: str, ticket: Ticket | None = None) -> None:
        """The Secret comes last: until it exists, the pod's container cannot start."""
        context, namespace = self.context, self.conversion.namespace
        if context.config.renderer_egress:
            policy = manifests.network_policy(attempt, job_uid, context.config)
            await context.kube.create(NETWORK_POLICIES, namespace, policy)
        secret = manifests.secret(attempt, job_uid, ticket or await self._ticket(attempt))
        await context.kube.create(SECRETS, namespace, secret)
        context.view.equipped.add(job_uid)

    @property
    def tuning(self) -> str:
        """Changes with whatever might let a pod start that could not before."""
        config = self.context.config
        return names.digest(self.size.as_json(0), config.renderer_pod, config.renderer_metadata)

    @property
    def _valid(self) -> timedelta:
        return max(self.deadline - datetime.now(UTC), timedelta()) + GRACE

    def _sign(self, method: str, folder: str, name: str) -> str:
        key = self.context.scratch.key(self.conversion, self.run.id, folder, name)
        return self.context.store.sign(method, key, self._valid)

    async def _source(self) -> Source:
        spec = self.conversion.spec
        if spec.output.s3 and spec.output.s3.path:
            await Outputs(self.context, self.conversion).check(spec.output.s3)
        is_ours = spec.source.upload or (spec.source.s3 and spec.source.s3.path)
        return Source(
            spec=spec,
            today=datetime.now(UTC).date(),
            files=await References(self.context, self.conversion).files(),
            url=await self._source_url() if is_ours else None,
        )

    async def _source_url(self) -> str | None:
        source, references = self.conversion.spec.source, References(self.context, self.conversion)
        if source.upload:
            key = references.upload_key(source.upload)
            return await asyncio.to_thread(self.context.store.sign, "GET", key, self._valid)
        if not source.s3:
            return None
        async with references.place(source.s3, "spec.source.s3") as (bucket, key):
            return await asyncio.to_thread(bucket.sign, "GET", key, self._valid)

    async def _ticket(self, attempt: Attempt) -> Ticket:
        conversion = self.conversion
        location = conversion.spec.source.s3
        elsewhere = attempt.stage == "plan" and location and location.endpoint
        return Ticket(
            conversion=f"{conversion.namespace}/{conversion.name}",
            task_url=await asyncio.to_thread(self._sign, "GET", attempt.folder, task.TASK),
            environment=self.context.settings.for_namespace(conversion.namespace).to_environment(),
            secrets=await References(self.context, conversion).secrets(attempt.stage),
            source_url=await self._source_url() if elsewhere else None,
        )

    def _store_task(self, attempt: Attempt, source: Source | None, chunks: dict[str, str]) -> None:
        store, scratch, steps = self.context.store, self.context.scratch, self.run.steps
        work = Task(
            stage=attempt.stage,
            cores=self.size.cores,
            uploads={name: self._sign("PUT", attempt.folder, name) for name in task.UPLOADS},
            source=source,
            steps=[self._sign("GET", folder, task.FOLDER) for folder in steps[:1] + steps[1:][-1:]],
            chunks={
                chunk: store.sign("GET", scratch.chunk_key(self.conversion, chunk, run), self._valid)
                for chunk, run in chunks.items()
            },
            key=attempt.step,
            shrink=min(attempt.overruns, MAX_SHRINK),
        )
        key = scratch.key(self.conversion, self.run.id, attempt.folder, task.TASK)
        # Only what was set: the renderer may tell a default from a choice.
        store.put(key, work.model_dump_json(exclude_unset=True).encode())
