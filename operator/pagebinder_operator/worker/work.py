"""Runs one stage between the store and the renderer, which works on local folders."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Settings
from pagebinder.contract.steps import DIAGNOSTICS_FOLDER, RESULT_FILE, Outcome, Request
from pagebinder.driver.rendering import render
from pagebinder.exchange import progress
from pagebinder_operator.jobs import task as objects
from pagebinder_operator.jobs.task import Failure, PodSecret, Source, Task
from pagebinder_operator.store.transfer import MissingObjectError, direct_client, largest_source
from pagebinder_operator.worker.contact import in_contact
from pagebinder_operator.worker.failures import failure_of
from pagebinder_operator.worker.files import Files
from pagebinder_operator.worker.inputs import STEP_LABEL, fetch_chunks, fetch_reports, fetched_steps
from pagebinder_operator.worker.links import Links
from pagebinder_operator.worker.sources import inflate, stored_charset


class Work:
    def __init__(self, pod_secret: PodSecret, folder: Path) -> None:
        self._pod_secret = pod_secret
        self._folder = folder
        self._out = folder / "out"
        self._settings = Settings.from_environment()
        connect = partial(direct_client, self._settings, pod_secret.task_url)
        self._files = Files(connect, Links(folder / objects.LINKS))

    def do(self) -> Failure | None:
        task = None
        try:
            self._out.mkdir()
            file = self._folder / objects.TASK
            self._files.download(self._pod_secret.task_url, file)
            task = Task.model_validate_json(file.read_bytes())
            progress.keep_in(self._folder)
            with in_contact(self._files, task):
                self._upload_results(self._run(task), task)
        except Exception as error:
            failure = failure_of(error)
        else:
            return None
        diagnostics = self._out / DIAGNOSTICS_FOLDER
        if task and any(diagnostics.glob("*")):
            with suppress(ConversionError):
                self._files.upload_folder(diagnostics, task.uploads[objects.DIAGNOSTICS])
                failure.diagnostics = True
        return failure

    def _run(self, task: Task) -> Outcome | None:
        cores = min(task.cores, len(os.sched_getaffinity(0)))
        if task.source:
            # Most pods only render, and would lose half a second to these imports.
            from pagebinder.driver import stages

            return stages.plan(self._request(task, task.source), self._out, cores=cores)
        with fetched_steps(self._files, task, self._folder) as (plan, latest):
            if task.stage == "render":
                render(
                    task.key,
                    plan=plan,
                    ordered_by=latest,
                    out=self._out,
                    cores=cores,
                    shrink=task.shrink,
                    secrets=self._pod_secret.secrets,
                )
                return None
            from pagebinder.driver import stages

            return stages.merge(
                plan=plan,
                previous=latest,
                chunks=fetch_chunks(self._files, task, self._folder),
                out=self._out,
                secrets=self._pod_secret.secrets,
                cores=cores,
            )

    def _request(self, task: Task, source: Source) -> Request:
        origin = source.spec.source
        folder = self._folder / "source"
        folder.mkdir()
        file = root = None
        if origin.config_map_ref:
            for name, content in source.files.items():
                (folder / name).write_bytes(content)
            file, root = folder / origin.config_map_ref.key, folder
        elif source.url and origin.s3 and origin.s3.path:
            file = folder / PurePosixPath(origin.s3.path).name
            charset = self._fetch_object(source.url, origin.s3.path, file, "source")
            if charset and not origin.encoding:
                origin.encoding = charset
        elif source.url and origin.upload:
            file = folder / origin.upload.name
            self._files.download(source.url, file)
        data, data_file = source.spec.data, None
        if source.data_url and data and data.s3:
            data_file = self._folder / "data"
            charset = self._fetch_object(source.data_url, data.s3.path or "", data_file, "data")
            data.encoding = data.encoding or charset
        return Request(
            source.spec,
            source.today,
            file,
            root,
            self._pod_secret.source_url,
            secrets=self._pod_secret.secrets,
            data_file=data_file,
            data_signed_url=self._pod_secret.data_url,
            earlier_chunks=fetch_reports(self._files, task, self._folder),
        )

    def _fetch_object(self, url: str, path: str, file: Path, field: str) -> str | None:
        """Fetches a source or data from the operator's bucket. Returns the charset that it has there."""
        limit = largest_source(self._settings)
        try:
            headers = self._files.download(url, file, limit)
        except MissingObjectError:
            message = f"the namespace's folder in the bucket has no object {path}: check spec.{field}.s3.path"
            raise ConversionError(Reason.SOURCE_UNREACHABLE, message) from None
        inflate(file, headers, limit)
        return stored_charset(file, headers)

    def _upload_results(self, outcome: Outcome | None, task: Task) -> None:
        uploads = task.uploads
        if outcome and outcome.result:
            self._files.upload(self._out / RESULT_FILE, uploads[objects.RESULT])
        else:
            self._files.upload_folder(self._out, uploads[objects.FOLDER], STEP_LABEL if outcome else task.key)
        if outcome:
            file = self._folder / objects.OUTCOME
            file.write_text(outcome.model_dump_json(), encoding="utf-8")
            self._files.upload(file, uploads[objects.OUTCOME])
