"""How a command ends: its PDF put in place, and a few lines on how it went."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from uuid import uuid4

from typer import BadParameter

from pagebinder.cli.last_resort import say
from pagebinder.contract.spec.data import Delivery
from pagebinder.contract.status import Status

STANDARD_OUTPUT = Path("-")


def check_output(output: Path, sources: Sequence[str] = (), *, as_json: bool = False) -> None:
    if output == STANDARD_OUTPUT:
        if as_json:
            raise BadParameter("--json and -o - both need standard output: name a file for the PDF")
        if sys.stdout is None or sys.stdout.isatty():
            raise BadParameter("-o - writes the PDF to standard output: send that to a file or a pipe")
    elif not output.parent.is_dir():
        raise BadParameter(f"--output: the folder {output.parent} does not exist")
    elif any(output.resolve() == Path(source).resolve() for source in sources):
        raise BadParameter("--output would overwrite INPUT")


def check_kind(output: Path, delivery: Delivery | None) -> None:
    """Refuses a folder for one file, and a file for the many of a batch."""
    if delivery == "Files" and (
        output == STANDARD_OUTPUT or output.is_file() or output.suffix in (".pdf", ".zip")
    ):
        raise BadParameter(
            "--output must be a folder for a batch. For one file, set each.deliver to Zip or OnePdf"
        )
    if delivery != "Files" and output != STANDARD_OUTPUT and output.is_dir():
        raise BadParameter(f"--output: {output} is a folder")


def check_writable(output: Path) -> None:
    """Raises, before any work is done, the OSError that `replacing` would meet in a read-only folder."""
    if output != STANDARD_OUTPUT and (output.is_file() or not output.exists()):
        TemporaryFile(dir=output.resolve().parent).close()


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """Yields a file to write, which replaces `output` in one step. A failure leaves `output` as it was."""
    if output == STANDARD_OUTPUT:
        with NamedTemporaryFile(prefix="pagebinder-") as whole:
            yield Path(whole.name)
            with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                shutil.copyfileobj(whole, stream)
        return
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


def report(status: Status, output: Path, *, is_quiet: bool) -> None:
    lines = [f"warning: {warning.reason}: {warning.message}" for warning in status.warnings]
    if more := status.warning_count - len(status.warnings):
        lines.append(f"warning: and {more} more")
    lines += [f"note: {note}" for note in status.notes if not is_quiet]
    if status.error:
        lines.append(f"error: {status.error.reason}: {status.error.message}")
    elif (result := status.result) and not is_quiet:
        pages = f"{result.pages:,} page{'' if result.pages == 1 else 's'}"
        size = f"{status.records.done:,} records" if status.records else f"{result.bytes / 1e6:.2f} MB"
        lines.append(f"{output}: {pages}, {size}, made with {status.engine}")
    if lines:
        say("\n".join(lines), sys.stderr)
