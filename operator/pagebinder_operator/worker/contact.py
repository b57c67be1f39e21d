"""Keeps a pod in touch with the operator while its step runs, by way of the store."""

import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.status import PROGRESS_SECONDS
from pagebinder.driver.following import present_progress
from pagebinder.engines.processes import end_with_parent
from pagebinder.exchange.progress import Follower
from pagebinder_operator.jobs.task import Task
from pagebinder_operator.worker.files import Files


@contextmanager
def in_contact(files: Files, task: Task) -> Iterator[None]:
    """Reports progress and renews the links every few seconds, and reports once more after a success."""
    follower = Follower()

    def report() -> None:
        # No step is worth failing for this, and the next report comes soon.
        with suppress(ConversionError):
            files.upload_once(present_progress(follower).model_dump_json().encode(), task.progress)

    def repeat() -> None:
        end_with_parent()
        while True:
            time.sleep(PROGRESS_SECONDS)
            if task.links:
                # There are none until the operator has first renewed them.
                with suppress(ConversionError):
                    files.renew_links(task.links)
            report()

    # A thread could hold a lock at the moment when an engine is forked.
    process = multiprocessing.get_context("fork").Process(target=repeat)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()
    # The pages of a step that is done go on counting.
    report()
