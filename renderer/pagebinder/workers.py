"""The processes that run engines. They are forked early, while the parent is still small."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, ParamSpec, Self, TypeVar

from pagebinder.processes import end_with_parent, killed

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Workers:
    def __init__(self, count: int) -> None:
        self.count = count
        before = set(multiprocessing.active_children())
        self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), end_with_parent)
        # The first piece of work is what starts them.
        self._pool.submit(int)
        self._processes = set(multiprocessing.active_children()) - before

    def submit(
        self, work: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Answer]:
        try:
            return self._pool.submit(work, *args, **kwargs)
        except BrokenProcessPool:
            raise killed("a renderer process", -9) from None

    @staticmethod
    def result(future: Future[Answer]) -> Answer:
        try:
            return future.result()
        except BrokenProcessPool:
            raise killed("a renderer process", -9) from None

    def warm_up(self, engine: str, count: int) -> None:
        """Starts engines while the parent plans. A failure shows again when one is really needed."""
        for _ in range(min(count, self.count)):
            self.submit(_open, engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        self._pool.shutdown()


def _open(engine: Any) -> None:
    from pagebinder.engines import open_engine

    open_engine(engine)
