"""The processes that run engines. They are forked early, while the parent is still small."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from importlib import import_module
from typing import Any, ParamSpec, Self, TypeVar

from pagebinder.engine_name import EngineName
from pagebinder.processes import end_with_parent, killed

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Workers:
    """Work goes to the first that is free, so that a small document needs only one engine started."""

    def __init__(self, count: int) -> None:
        self.count = count
        before = set(multiprocessing.active_children())
        context = multiprocessing.get_context("fork")
        self._pools = [ProcessPoolExecutor(1, context, _start) for _ in range(count)]
        self._given: list[list[Future[Any]]] = [[] for _ in range(count)]
        for pool in self._pools:
            # The first piece of work is what starts it.
            pool.submit(int)
        self._processes = set(multiprocessing.active_children()) - before

    def submit(
        self, work: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Answer]:
        self._given = [[future for future in given if not future.done()] for given in self._given]
        index = min(range(self.count), key=lambda i: len(self._given[i]))
        with _surviving():
            future = self._pools[index].submit(work, *args, **kwargs)
        self._given[index].append(future)
        return future

    @staticmethod
    def result(future: Future[Answer]) -> Answer:
        with _surviving():
            return future.result()

    def warm_up(self, engine: EngineName, count: int) -> None:
        """Starts engines while the parent plans. A failure shows again when one is really needed."""
        for pool in self._pools[:count]:
            with _surviving():
                pool.submit(_open, engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        for pool in self._pools:
            pool.shutdown()


@contextmanager
def _surviving() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool:
        raise killed("a renderer process", -signal.SIGKILL) from None


def _start() -> None:
    end_with_parent()
    gc.freeze()
    gc.enable()


def _open(engine: EngineName) -> None:
    # Imports make nothing for the collector to find.
    gc.disable()
    try:
        import_module("pagebinder.render")
        import_module("pagebinder.engines").open_engine(engine)
    finally:
        _start()
