"""Fetches what a render or a merge reads of the steps before it, and nothing else."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pagebinder.contract.errors import Reason
from pagebinder.exchange.assets import ASSETS_FOLDER
from pagebinder.exchange.task import TASKS_FOLDER
from pagebinder_operator.jobs.task import MAX_DAMAGED_CHUNKS, Failure, Task
from pagebinder_operator.store.transfer import MissingObjectError
from pagebinder_operator.worker.archives import DamagedError
from pagebinder_operator.worker.files import Files

log = logging.getLogger(__name__)

PARALLEL_DOWNLOADS = 8
# The label of a plan's or merge's archive. A chunk's is its key.
STEP_LABEL = "step"


class UnusableInputError(Exception):
    """Something that an earlier step stored is damaged or gone, and has to be made again."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class Steps(NamedTuple):
    """The folders of the plan and of the latest merge. Before the first merge, both are the plan's."""

    plan: Path
    latest: Path


def fetch_steps(files: Files, task: Task, folder: Path) -> Steps:
    folders = [folder / f"step-{index}" for index in range(len(task.steps))]
    try:
        for url, place in zip(task.steps, folders, strict=True):
            files.download_members(url, place, STEP_LABEL, _needed_by(task))
    except (DamagedError, MissingObjectError) as error:
        message = f"what an earlier step stored is damaged or gone ({error})"
        failure = Failure(reason=Reason.RENDER_FAILED, message=message, transient=True, has_lost_step=True)
        raise UnusableInputError(failure) from None
    return Steps(folders[0], folders[-1])


def fetch_chunks(files: Files, task: Task, folder: Path) -> dict[str, Path]:
    """Fetches a merge's chunks. All are tried, so that one further round mends all that are damaged."""

    def is_whole(key: str) -> bool:
        try:
            files.download_folder(task.chunks[key], folder / key, key)
        except (DamagedError, MissingObjectError) as error:
            log.warning("the chunk %s cannot be used: %s", key, error)
            return False
        return True

    with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
        verdicts = dict(zip(task.chunks, pool.map(is_whole, task.chunks), strict=True))
    if damaged := [key for key, verdict in verdicts.items() if not verdict]:
        raise UnusableInputError(
            Failure(
                reason=Reason.RENDER_FAILED,
                message="stored chunks are damaged or gone",
                transient=True,
                damaged_chunks=damaged[:MAX_DAMAGED_CHUNKS],
            )
        )
    return {key: folder / key for key in task.chunks}


def _needed_by(task: Task) -> Callable[[str], bool]:
    if task.stage == "render":
        return lambda name: name.startswith(f"{ASSETS_FOLDER}/") or name == f"{TASKS_FOLDER}/{task.key}"
    return lambda name: not name.startswith(f"{TASKS_FOLDER}/")
