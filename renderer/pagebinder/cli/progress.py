"""Shows progress on standard error: a bar on a terminal, and otherwise a line for each change."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pagebinder.cli.last_resort import say
from pagebinder.contract.status import Status


@contextmanager
def progress(*, is_quiet: bool) -> Iterator[Callable[[Status], None]]:
    if is_quiet:
        yield lambda _: None
        return
    if not (sys.stderr and sys.stderr.isatty()):
        yield partial(_print_line, time.monotonic())
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)

        def show(status: Status) -> None:
            # The merge counts as one more piece, so that the bar is not full before the PDF is.
            chunks = status.chunks
            total = chunks.total + 1 if chunks and chunks.total else None
            bar.update(
                task, description=_describe(status), total=total, completed=chunks.done if chunks else 0
            )

        yield show


def _print_line(start: float, status: Status) -> None:
    if status.phase not in ("Succeeded", "Failed"):
        elapsed = f" ({time.monotonic() - start:.0f} s)" if status.progress else ""
        say(_describe(status) + elapsed, sys.stderr)


def _describe(status: Status) -> str:
    phase: str = status.phase or ""
    if status.phase == "Rendering" and status.chunks:
        phase = f"Rendering {status.chunks.done}/{status.chunks.total} chunks"
    return ", ".join(filter(None, [phase, *(status.progress.in_words() if status.progress else ())]))
