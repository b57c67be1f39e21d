"""Tells the operator how far a pod's step has come, by way of the store."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.status import PROGRESS_SECONDS
from pagebinder.driver.following import present_progress
from pagebinder.engines.processes import end_with_parent
from pagebinder.exchange.progress import Follower
from pagebinder_operator.worker.files import Files


class Reporter:
    def __init__(self, files: Files, url: str) -> None:
        self._files = files
        self._url = url
        self._follower = Follower()

    def report(self) -> None:
        # No step is worth failing, or holding up, for this.
        with suppress(ConversionError):
            self._files.upload_once(present_progress(self._follower).model_dump_json().encode(), self._url)


@contextmanager
def repeating(chore: Callable[[], None]) -> Iterator[None]:
    """Does a chore every few seconds, in a process. A thread could hold a lock when an engine is forked."""

    def repeat() -> None:
        end_with_parent()
        while True:
            time.sleep(PROGRESS_SECONDS)
            chore()

    process = multiprocessing.get_context("fork").Process(target=repeat)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()
