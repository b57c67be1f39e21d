"""Drives the stages on one machine: processes in place of Jobs, and a folder in place of the store."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pagebinder.contract.errors import ConversionError, Problem
from pagebinder.contract.settings import Settings
from pagebinder.contract.status import PROGRESS_SECONDS, ChunkCounts, Phase, Status, now
from pagebinder.contract.steps import MAX_ROUNDS, RESULT_FILE, Outcome, Request
from pagebinder.driver import stages
from pagebinder.driver.cache import ChunkCache
from pagebinder.driver.following import present_progress
from pagebinder.exchange import progress
from pagebinder.merge.chain import unsettled
from pagebinder.source.gather import Gatherer
from pagebinder.workers.pool import Workers


class LocalRun:
    """`status` is kept up to date, and `on_progress` is called after each change and every few seconds."""

    def __init__(
        self,
        request: Request,
        settings: Settings,
        workers: Workers,
        scratch: Path,
        cache: Path | None,
        on_progress: Callable[[Status], None],
        render_chunk: Callable[..., None],
    ) -> None:
        self._render_chunk = render_chunk
        self.status = Status(start_time=now())
        self.plan_folder = scratch / "plan"
        self._request = request
        self._settings = settings
        self._workers = workers
        self._scratch = scratch
        # Chunks are not encrypted.
        self._cache_folder = None if request.spec.has_plain_chunks else cache
        self._on_progress = on_progress
        self._counts = self.status.chunks = ChunkCounts()
        self._chunks: dict[str, Path] = {}
        self._follower = progress.Follower()
        self._showing = threading.Lock()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Keeps `status.progress` up to date, from a thread, since a stage may take minutes."""
        ended = threading.Event()

        def report() -> None:
            while not ended.wait(PROGRESS_SECONDS):
                self._show(is_slow=True)

        thread = threading.Thread(target=report, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
            self.status.progress = None

    def convert(self, gatherer: Gatherer | None = None) -> Path:
        """Runs all the stages, and returns the result's path in the scratch folder.

        A batch in which records have failed has an error in its status, and may still have a result.
        """
        workers = self._workers
        self._enter("Planning")
        cache = ChunkCache(self._cache_folder) if self._cache_folder else None
        step = self.plan_folder
        step.mkdir()
        request = self._request
        if cache and request.spec.each:
            request = replace(request, earlier_chunks=cache.reports_of_batches())
        outcome = stages.plan(
            request, step, cores=workers.count, workers=workers, settings=self._settings, gatherer=gatherer
        )
        for number in range(MAX_ROUNDS):
            self.status.engine, self.status.engine_reason = outcome.engine, outcome.engine_reason
            self.status.notes, self.status.records = outcome.notes, outcome.records
            if outcome.is_final:
                self._conclude(outcome)
                return step / RESULT_FILE
            self._render(outcome.chunks, step, cache)
            self._enter("Merging")
            previous, step = step, self._scratch / f"merge-{number}"
            step.mkdir()
            outcome = stages.merge(
                plan=self.plan_folder,
                previous=previous,
                chunks={key: self._chunks[key] for key in outcome.chunks},
                out=step,
                secrets=self._request.secrets,
                cores=workers.count,
                workers=workers,
            )
        raise unsettled()

    def fail(self, error: ConversionError) -> None:
        self.status.error = Problem(error.reason, error.message)
        self.status.result = None
        self.status.completion_time = now()
        self._enter("Failed")

    def _render(self, keys: list[str], ordered_by: Path, cache: ChunkCache | None) -> None:
        waiting = []
        for key in (key for key in keys if key not in self._chunks):
            self._counts.total += 1
            if cache and (kept := cache.find(key)):
                self._chunks[key] = kept
                self._counts.reused += 1
                self._counts.done += 1
            else:
                waiting.append(key)
        self._enter("Rendering")
        at_once = min(self._workers.count, self._request.spec.chunking.parallelism)
        cores = max(1, self._workers.count // max(1, min(at_once, len(waiting))))
        running: dict[Future[None], str] = {}
        while waiting or running:
            while waiting and len(running) < at_once:
                key = waiting.pop(0)
                out = self._chunks[key] = self._scratch / key
                out.mkdir()
                arguments = {"plan": self.plan_folder, "ordered_by": ordered_by, "out": out}
                running[self._workers.submit(self._render_chunk, key, cores=cores, shrink=0, **arguments)] = (
                    key
                )
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                key = running.pop(future)
                if cache:
                    cache.keep(key, self._chunks[key])
                self._counts.done += 1
                self._show()

    def _conclude(self, outcome: Outcome) -> None:
        status = self.status
        status.result, status.cuts = outcome.result, outcome.cuts
        status.warnings, status.warning_count = outcome.warnings, outcome.warning_count
        status.completion_time = now()
        if not self._counts.total:
            self._counts.total = self._counts.done = 1
        status.error = outcome.error
        self._enter("Failed" if outcome.error else "Succeeded")

    def _enter(self, phase: Phase) -> None:
        self.status.phase = phase
        progress.tell(None)
        self._show()

    def _show(self, *, is_slow: bool = False) -> None:
        """Passes on the status. It has a `progress` from when the run has first turned out slow."""
        with self._showing:
            if is_slow or self.status.progress:
                self.status.progress = present_progress(self._follower)
            self._on_progress(self.status)
