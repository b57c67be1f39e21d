"""How a command ends: its PDF put in place, and a few lines on how it went."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from typer import BadParameter

from pagebinder.cli.last_resort import say
from pagebinder.contract.status import Status


def check_output(output: Path, source: str = "") -> None:
    if not output.parent.is_dir():
        raise BadParameter(f"--output: the folder {output.parent} does not exist")
    if source and output.resolve() == Path(source).resolve():
        raise BadParameter("--output would overwrite INPUT")


def check_writable(output: Path) -> None:
    """Raises, before any work is done, the OSError that `replacing` would meet in a read-only folder."""
    if output.is_file() or not output.exists():
        TemporaryFile(dir=output.resolve().parent).close()


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """Yields a file to write, which replaces `output` in one step. A failure leaves `output` as it was."""
    if output.exists() and not output.is_file():
        yield output
        return
    output = output.resolve()
    draft = output.with_name(f".{uuid4().hex}.pdf")
    try:
        yield draft
        if output.exists():
            shutil.copymode(output, draft)
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def report(status: Status, output: Path) -> None:
    lines = [f"warning: {warning.reason}: {warning.message}" for warning in status.warnings]
    if more := status.warning_count - len(status.warnings):
        lines.append(f"warning: and {more} more")
    lines += [f"note: {note}" for note in status.notes]
    if status.error:
        lines.append(f"error: {status.error.reason}: {status.error.message}")
    elif result := status.result:
        pages = f"{result.pages:,} page{'' if result.pages == 1 else 's'}"
        lines.append(f"{output}: {pages}, {result.bytes / 1e6:.2f} MB, made with {status.engine}")
    say("\n".join(lines), sys.stderr)
