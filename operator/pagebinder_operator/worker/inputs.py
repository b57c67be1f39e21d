"""Fetches what a render or a merge reads of the steps before it, and nothing else."""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pagebinder.contract.errors import Reason
from pagebinder.contract.steps import RECORDS_REPORT
from pagebinder.exchange import progress
from pagebinder.exchange.assets import ASSETS_FOLDER, INDEX_FILE, fetched_by
from pagebinder.exchange.task import TASKS_FOLDER
from pagebinder_operator.jobs.task import MAX_DAMAGED_CHUNKS, Failure, Task
from pagebinder_operator.store.transfer import MissingObjectError
from pagebinder_operator.worker.archives import Archive, DamagedError
from pagebinder_operator.worker.failures import StepError, failure_of
from pagebinder_operator.worker.files import Files

log = logging.getLogger(__name__)

PARALLEL_DOWNLOADS = 8
# The label of a plan's or merge's archive. A chunk's is its key.
STEP_LABEL = "step"


class Steps(NamedTuple):
    """The folders of the plan and of the latest merge. Before the first merge, both are the plan's."""

    plan: Path
    latest: Path


@contextmanager
def fetched_steps(files: Files, task: Task, folder: Path) -> Iterator[Steps]:
    """Fetches what the stage reads of earlier steps. While it runs, each asset comes when it is asked for."""
    folders = [folder / f"step-{index}" for index in range(len(task.steps))]
    with _noticing_loss():
        archives = [files.open_folder(url, STEP_LABEL) for url in task.steps]
        for archive, place in zip(archives, folders, strict=True):
            archive.unpack(place, partial(_is_read_by, task))
        # A batch's plan counts on earlier chunks, and has no task for one that has gone since.
        if task.stage == "render" and not (folders[-1] / TASKS_FOLDER / task.key).exists():
            raise DamagedError("a chunk of an earlier run")
    (folders[0] / ASSETS_FOLDER).mkdir(exist_ok=True)
    report = folder / "asset-failure.json"
    try:
        with fetched_by(partial(_fetch_asset, archives[0], report)):
            yield Steps(folders[0], folders[-1])
    finally:
        if report.exists():
            raise StepError(Failure.model_validate_json(report.read_bytes()))


def fetch_chunks(files: Files, task: Task, folder: Path) -> dict[str, Path]:
    """Fetches a merge's chunks. All are tried, so that one further round mends all that are damaged."""
    fetched = count(1)

    def is_whole(key: str) -> bool:
        try:
            files.download_folder(task.chunks[key], folder / key, key)
        except (DamagedError, MissingObjectError) as error:
            log.warning("the chunk %s cannot be used: %s", key, error)
            return False
        progress.tell(f"{next(fetched)} of {len(task.chunks)} chunks fetched")
        return True

    with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
        verdicts = dict(zip(task.chunks, pool.map(is_whole, task.chunks), strict=True))
    if damaged := [key for key, verdict in verdicts.items() if not verdict]:
        raise StepError(
            Failure(
                reason=Reason.RENDER_FAILED,
                message="stored chunks are damaged or gone",
                transient=True,
                damaged_chunks=damaged[:MAX_DAMAGED_CHUNKS],
            )
        )
    return {key: folder / key for key in task.chunks}


def fetch_reports(files: Files, task: Task, folder: Path) -> dict[str, Path]:
    """Fetches, for a batch's plan, what each earlier chunk holds. One that cannot say is passed over."""
    reports = {}
    for key, url in task.chunks.items():
        with suppress(DamagedError, MissingObjectError):
            files.open_folder(url, key).extract(RECORDS_REPORT, folder / key)
            reports[key] = folder / key
    return reports


def _is_read_by(task: Task, name: str) -> bool:
    """Whether a member is needed from the start."""
    if name.startswith(f"{ASSETS_FOLDER}/"):
        return name == f"{ASSETS_FOLDER}/{INDEX_FILE}"
    if task.stage == "render":
        return name == f"{TASKS_FOLDER}/{task.key}"
    return not name.startswith(f"{TASKS_FOLDER}/")


def _fetch_asset(plan: Archive, report: Path, file: Path) -> None:
    """Fetches an asset, in whichever process needs it.

    After a failure the engine gets empty files, and the `report` then fails the step.
    """
    # Another process may want the same file, and must not see a part of it.
    draft = file.with_suffix(f".{os.getpid()}")
    if not report.exists():
        try:
            with _noticing_loss():
                plan.extract(f"{ASSETS_FOLDER}/{file.name}", draft)
            draft.replace(file)
        except Exception as error:
            draft.write_text(failure_of(error).model_dump_json(), encoding="utf-8")
            draft.replace(report)
    file.touch()


@contextmanager
def _noticing_loss() -> Iterator[None]:
    try:
        yield
    except (DamagedError, MissingObjectError) as error:
        message = f"what an earlier step stored is damaged or gone ({error})"
        failure = Failure(reason=Reason.RENDER_FAILED, message=message, transient=True, has_lost_step=True)
        raise StepError(failure) from None
