"""Runs `pagebinder convert`, and reports how it went."""

import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from typer import BadParameter

from pagebinder.cli.options import Options
from pagebinder.cli.output import check_output, replacing, report
from pagebinder.cli.progress import progress
from pagebinder.cli.request import build_request
from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.settings import Settings
from pagebinder.contract.spec.base import seconds
from pagebinder.contract.status import Status
from pagebinder.contract.steps import DIAGNOSTICS_FOLDER
from pagebinder.driver.local import LocalRun
from pagebinder.workers.pool import Workers


def run(options: Options, workers: Workers) -> int:
    """Converts, reports, and returns the exit status."""
    try:
        settings = Settings.from_environment().allowing(options.allow_network)
    except ValueError as error:
        raise BadParameter(str(error)) from None
    check_output(options.output, options.source)
    # So that scratch files are removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    with TemporaryDirectory(prefix="pagebinder-", ignore_cleanup_errors=True) as scratch:
        status = _convert(options, settings, workers, Path(scratch))
    report(status, options.output)
    if options.as_json:
        print(status.model_dump_json(exclude_none=True, indent=2))
    return int(status.error is not None)


def _convert(options: Options, settings: Settings, workers: Workers, scratch: Path) -> Status:
    try:
        request = build_request(options, scratch)
    except ConversionError as error:
        return Status(phase="Failed", error=Problem(error.reason, error.message))
    with progress() as show:
        local = LocalRun(request, settings, workers, scratch, options.cache, show)
        try:
            with _deadline(request.spec.timeout):
                _publish(local.convert(), options.output)
        except OSError as error:
            local.fail(ConversionError(Reason.STORAGE_UNAVAILABLE, f"{error.filename}: {error.strerror}"))
        except ConversionError as error:
            if (diagnostics := local.plan_folder / DIAGNOSTICS_FOLDER).exists():
                kept = shutil.copytree(
                    diagnostics, options.output.with_suffix(".diagnostics"), dirs_exist_ok=True
                )
                error.message += f". A screenshot and logs are in {kept}"
            local.fail(error)
    return local.status


@contextmanager
def _deadline(timeout: str) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise ConversionError(
            Reason.DEADLINE_EXCEEDED, f"the conversion took longer than {timeout}: raise timeout"
        )

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, min(seconds(timeout), 10**8))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _publish(pdf: Path, output: Path) -> None:
    with replacing(output) as draft, pdf.open("rb") as source, draft.open("wb") as target:
        shutil.copyfileobj(source, target)
