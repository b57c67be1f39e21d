"""The processes that run engines. They are forked early, while the parent is still small."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from importlib import import_module
from multiprocessing.process import BaseProcess
from queue import PriorityQueue
from typing import ParamSpec, Self, TypeVar

from pagebinder.contract.engine_name import EngineName
from pagebinder.engines.processes import end_with_parent, killed

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Workers:
    """Work goes to the first that is free, so that a small document needs only one engine started."""

    def __init__(self, count: int) -> None:
        self._pools: list[ProcessPoolExecutor] = []
        self._processes: set[BaseProcess] = set()
        self._free: PriorityQueue[int] = PriorityQueue()
        self.grow(count)

    @property
    def count(self) -> int:
        return len(self._pools)

    def grow(self, count: int) -> None:
        """Forks workers until there are `count`. Call it before any work is submitted."""
        before = set(multiprocessing.active_children())
        while self.count < count:
            self._free.put(self.count)
            self._pools.append(ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _start))
            # The first piece of work is what starts it.
            self._pools[-1].submit(int)
        self._dispatch = ThreadPoolExecutor(max(self.count, 1))
        self._processes |= set(multiprocessing.active_children()) - before

    def submit(
        self, work: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Answer]:
        def run() -> Answer:
            index = self._free.get()
            try:
                with _surviving():
                    return self._pools[index].submit(work, *args, **kwargs).result()
            finally:
                self._free.put(index)

        return self._dispatch.submit(run)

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
        self._dispatch.shutdown(cancel_futures=True)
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
        import_module("pagebinder.render.stage")
        import_module("pagebinder.engines.registry").open_engine(engine)
    finally:
        _start()
