"""The processes that run engines. They are forked early, while the parent is still small."""

import gc
import multiprocessing
import os
import pickle
import re
import shutil
import signal
import tempfile
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import PriorityQueue
from typing import ParamSpec, Self, TypeVar

from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.engines.processes import end_with_parent, killed
from pagebinder.network import urls

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

# In a worker, by engine. A second try would fail for another reason: that the first is half done.
_failed_starts: dict[str, ConversionError] = {}


class Workers:
    """Work goes to the first that is free, so that a small document needs only one engine started."""

    def __init__(self, count: int) -> None:
        self._pools: list[ProcessPoolExecutor] = []
        self._processes: list[BaseProcess] = []
        self._free: PriorityQueue[int] = PriorityQueue()
        self.grow(count)

    @property
    def count(self) -> int:
        return len(self._pools)

    @cached_property
    def scratch(self) -> Path:
        """The folder for temporary files, which a worker that is killed could not remove by itself."""
        try:
            return Path(tempfile.mkdtemp(prefix="pagebinder-"))
        except OSError as error:
            message = f"cannot write temporary files: {error.strerror}. Make room, or set TMPDIR"
            raise ConversionError(Reason.STORAGE_UNAVAILABLE, message) from None

    def grow(self, count: int) -> None:
        """Forks workers until there are `count`. Call it before any work is submitted."""
        while self.count < count:
            before = set(multiprocessing.active_children())
            self._free.put(self.count)
            self._pools.append(
                ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _start, (self.scratch,))
            )
            # The first piece of work is what starts it.
            self._pools[-1].submit(int)
            self._processes += set(multiprocessing.active_children()) - before
        self._dispatch = ThreadPoolExecutor(max(self.count, 1))

    def submit(
        self, work: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Answer]:
        def run() -> Answer:
            index = self._free.get()
            try:
                return self._pools[index].submit(_do, partial(work, *args, **kwargs)).result()
            except BrokenProcessPool:
                # This waits until the pool has collected its process's exit status.
                self._pools[index].shutdown()
                raise killed("a renderer process", self._processes[index].exitcode) from None
            finally:
                self._free.put(index)

        return self._dispatch.submit(run)

    def warm_up(self, engine: EngineName, count: int) -> None:
        """Starts engines while the parent plans. A failure shows again when one is really needed."""
        for pool in self._pools[:count]:
            with suppress(BrokenProcessPool):
                pool.submit(_do, partial(_open, engine))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        self._dispatch.shutdown(cancel_futures=True)
        for pool in self._pools:
            pool.shutdown()
        if "scratch" in vars(self):
            shutil.rmtree(self.scratch, ignore_errors=True)


class OwnProcess(Workers):
    """Does each piece of work at once, for a process that is a worker already."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    @property
    def count(self) -> int:
        return 1

    def submit(
        self, work: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Answer]:
        done: Future[Answer] = Future()
        done.set_result(_do(partial(work, *args, **kwargs)))
        return done

    def warm_up(self, engine: EngineName, count: int) -> None:
        """Does nothing, since nothing could go on meanwhile."""


def could_not_start(what: str, error: BaseException) -> ConversionError:
    """Says why an engine did not start. Playwright passes on a browser's own words far down in its log."""
    text = str(error)
    said = re.findall(r"\]\[err\] (.+)", text) or re.findall(r"<process did exit: (.+)>", text)
    cause = urls.scrubbed(said[0] if said else text.strip().partition("\n")[0] or type(error).__name__)
    return ConversionError(Reason.RENDER_FAILED, f"{what} could not start: {cause[:300]}", transient=True)


def _start(scratch: Path) -> None:
    end_with_parent()
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    tempfile.tempdir = str(scratch)
    # Standard output is the status's, and libraries print advice there.
    with suppress(OSError):
        os.dup2(2, 1)
    gc.freeze()
    gc.enable()


def _do(work: Callable[[], Answer]) -> Answer:
    """Runs work in a worker, and sees that its failure reaches the parent as what it is."""
    try:
        return work()
    except (ConversionError, MemoryError):
        raise
    except BaseException as error:
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_name == "open_engine":
                engine = frame.f_locals["name"]
                raise _failed_starts.setdefault(engine, could_not_start(engine, error)) from None
        if _can_be_sent(error):
            raise
        raise RuntimeError(f"{type(error).__name__}: {error}") from error


def _can_be_sent(error: BaseException) -> bool:
    """Whether the parent can raise it. One that it cannot unpickle would look like the worker's death."""
    try:
        return isinstance(pickle.loads(pickle.dumps(error)), Exception)
    except Exception:
        return False


def _open(engine: EngineName) -> None:
    # Imports make nothing for the collector to find.
    gc.disable()
    try:
        import_module("pagebinder.render.stage")
        import_module("pagebinder.engines.registry").open_engine(engine)
    finally:
        gc.freeze()
        gc.enable()
