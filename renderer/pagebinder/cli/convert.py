"""Runs `pagebinder convert`, and reports how it went."""

import shutil
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from typer import BadParameter

from pagebinder.cli.folder import unpack_into
from pagebinder.cli.interruptions import Expired, Interrupted, deadline, ignore_signals
from pagebinder.cli.last_resort import say
from pagebinder.cli.options import Options
from pagebinder.cli.output import STANDARD_OUTPUT, check_kind, check_output, check_writable, replacing, report
from pagebinder.cli.progress import progress
from pagebinder.cli.request import build_request
from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.settings import Settings
from pagebinder.contract.spec.base import seconds
from pagebinder.contract.status import Status
from pagebinder.contract.steps import DIAGNOSTICS_FOLDER
from pagebinder.driver.failures import explained, explaining, writing
from pagebinder.driver.local import LocalRun
from pagebinder.driver.rendering import render
from pagebinder.workers.pool import Workers


def run(options: Options, workers: Workers) -> int:
    """Converts, reports, and returns the exit status."""
    try:
        settings = Settings.from_environment().allowing(options.allow_network)
    except ValueError as error:
        raise BadParameter(str(error)) from None
    check_output(options.output, options.sources, as_json=options.as_json)
    status, exit_status = _convert(options, settings, workers)
    ignore_signals()
    report(status, options.output, is_quiet=options.is_quiet)
    if options.as_json and (fault := say(status.model_dump_json(exclude_none=True, indent=2), sys.stdout)):
        say(f"error: {Reason.STORAGE_UNAVAILABLE}: cannot write the status: {fault.strerror}", sys.stderr)
        return exit_status or 1
    return exit_status


def _convert(options: Options, settings: Settings, workers: Workers) -> tuple[Status, int]:
    """Returns the final status, and the exit status."""
    temporary = workers.scratch.parent
    try:
        with writing(str(options.output)):
            check_writable(options.output)
        # It is removed with the workers' own files, once none of them can write any more.
        scratch = Path(mkdtemp(dir=workers.scratch))
        request = build_request(options, scratch)
        check_kind(options.output, request.spec.delivery)
    except BadParameter:
        raise
    except Exception as error:
        failure = explained(error, temporary)
        return Status(phase="Failed", error=Problem(failure.reason, failure.message)), 1
    timeout = request.spec.timeout
    with progress(is_quiet=options.is_quiet) as show:
        # Only a batch's chunks encrypt. A document's workers are spared the imports that a Secret takes.
        render_chunk = partial(render, secrets=request.secrets if request.spec.each else {})
        local = LocalRun(request, settings, workers, scratch, options.cache, show, render_chunk)
        try:
            with explaining(temporary), deadline(seconds(timeout)), local.reporting():
                file = local.convert()
                if local.status.result and request.spec.delivery == "Files":
                    with writing(str(options.output)):
                        unpack_into(options.output, file, local.status.result)
                elif local.status.result:
                    _publish(file, options.output)
        except Interrupted as stop:
            local.fail(ConversionError(Reason.RENDER_FAILED, str(stop)))
            return local.status, stop.exit_status
        except Expired:
            message = f"the conversion took longer than {timeout}: raise timeout"
            local.fail(_with_diagnostics(ConversionError(Reason.DEADLINE_EXCEEDED, message), local, options))
        except ConversionError as error:
            local.fail(_with_diagnostics(error, local, options))
    return local.status, int(local.status.error is not None)


def _with_diagnostics(error: ConversionError, local: LocalRun, options: Options) -> ConversionError:
    """Copies what failing scripts left behind to beside the PDF, if there is any, and says so."""
    with suppress(OSError):
        named = Path("pagebinder") if options.output == STANDARD_OUTPUT else options.output
        target = named.with_suffix(".diagnostics")
        shutil.copytree(local.plan_folder / DIAGNOSTICS_FOLDER, target, dirs_exist_ok=True)
        error.message += f". A screenshot and logs are in {target}"
    return error


def _publish(pdf: Path, output: Path) -> None:
    with (
        writing(str(output)),
        replacing(output) as draft,
        pdf.open("rb") as source,
        draft.open("wb") as target,
    ):
        shutil.copyfileobj(source, target)
