"""The commands and their options."""

import asyncio
import json
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from pagebinder.cli import shared_options as shared
from pagebinder.cli.inputs import read_inputs
from pagebinder.cli.output import check_kind, check_output, report
from pagebinder.cli.spec import build_spec
from pagebinder.contract.errors import ConversionError
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.plugin import actions
from pagebinder_operator.plugin.cluster import Cluster
from pagebinder_operator.plugin.connection import connect
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.web.problems import ProblemError

app = typer.Typer(
    help="Turn HTML into PDF in a cluster that runs pagebinder.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _without_kind(name: str) -> str:
    return name.rpartition("/")[2]


def _time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("write it like 2027-01-04, 2027-01-04T02:00 or 2027-01-04T01:00Z") from None


Name = Annotated[str, typer.Argument(callback=_without_kind, help="Also as KIND/NAME.")]
MaybeOutput = Annotated[Path | None, typer.Option("-o", "--output", help="Wait, and write the PDF here.")]
Namespace = Annotated[str | None, typer.Option("-n", "--namespace", help="Default: the context's.")]
Context = Annotated[str | None, typer.Option(help="The kubeconfig's context to use.")]
Kubeconfig = Annotated[str | None, typer.Option(help="Default: as for kubectl.")]


@dataclass(frozen=True)
class Call:
    kubeconfig: str | None
    context: str | None
    namespace: str | None
    output: Path | None
    as_json: bool = False
    is_quiet: bool = False

    def make(self, action: Callable[[Cluster], Awaitable[Conversion | None]]) -> None:
        async def connected() -> Conversion | None:
            # As on Ctrl-C, so that what was made in the cluster is removed. Windows has no such signal.
            with suppress(NotImplementedError):
                task = asyncio.current_task()
                assert task
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
            async with connect(self.kubeconfig, self.context, self.namespace) as cluster:
                cluster.is_quiet = self.is_quiet
                return await action(cluster)

        if self.output:
            check_output(self.output, as_json=self.as_json)
        with _errors_as_messages():
            conversion = asyncio.run(connected())
        if conversion and self.output:
            report(conversion.status, self.output, is_quiet=self.is_quiet)
            if self.as_json:
                print(json.dumps(conversion.status.for_clients(), indent=2))
            raise typer.Exit(int(conversion.status.error is not None))


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    try:
        yield
    except (ProblemError, ConversionError, ApiError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
    except asyncio.CancelledError:
        raise typer.Exit(128 + signal.SIGTERM) from None


@app.callback()
def main_options(
    invocation: typer.Context,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
) -> None:
    # As with kubectl, these may stand before the command too.
    options = {"namespace": namespace, "context": context, "kubeconfig": kubeconfig}
    invocation.default_map = {str(invocation.invoked_subcommand): options}


@app.command()
def get(
    name: Name,
    output: shared.Output,
    as_json: shared.AsJson = False,
    is_quiet: shared.Quiet = False,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
) -> None:
    """Wait for a conversion, download its PDF and check the checksum."""
    Call(kubeconfig, context, namespace, output, as_json, is_quiet).make(
        lambda cluster: actions.get(cluster, name, output)
    )


@app.command()
def convert(
    sources: shared.Inputs,
    output: shared.Output,
    spec_file: shared.SpecFile = None,
    select: shared.Select = None,
    follow: shared.Follow = None,
    data: shared.Data = None,
    engine: shared.Engine = None,
    toc: shared.Toc = False,
    page_numbers: shared.PageNumbers = False,
    css: shared.Css = None,
    strict: shared.Strict = False,
    assignments: shared.Assignments = None,
    root: shared.Root = None,
    include: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="Also send this file or folder, for scripts to load."),
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Leave the conversion in the cluster.")] = False,
    as_json: shared.AsJson = False,
    is_quiet: shared.Quiet = False,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
) -> None:
    """Send documents with their assets, wait, and download the PDF."""
    check_output(output, sources, as_json=as_json)
    with TemporaryDirectory(prefix="pagebinder-") as scratch:
        with _errors_as_messages():
            inputs = read_inputs(
                sources,
                Path(scratch),
                spec_file=spec_file,
                root=root,
                select=select,
                follow=follow,
                data=data,
            )
            spec = build_spec(
                inputs.fields,
                assignments or [],
                engine=engine,
                toc=toc,
                page_numbers=page_numbers,
                strict=strict,
                css=css,
            )
            check_kind(output, spec.delivery)
            archive = actions.pack(spec, inputs, include or [], Path(scratch))
        # Without --root, nobody has said that the files beside the document are the document's own.
        private = inputs.has_private_files and archive != inputs.file
        call = Call(kubeconfig, context, namespace, output, as_json, is_quiet)
        call.make(lambda cluster: actions.convert(cluster, spec, archive, output, keep=keep, private=private))


@app.command()
def rerun(
    name: Name,
    output: MaybeOutput = None,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
) -> None:
    """Convert again, by changing spec.revision."""
    Call(kubeconfig, context, namespace, output).make(lambda cluster: actions.rerun(cluster, name, output))


@app.command()
def run(
    schedule: Name,
    at: Annotated[
        datetime | None,
        typer.Option(parser=_time, metavar="TIME", help="The tick to stand for, in the schedule's zone."),
    ] = None,
    output: MaybeOutput = None,
    namespace: Namespace = None,
    context: Context = None,
    kubeconfig: Kubeconfig = None,
) -> None:
    """Start a run of a PdfSchedule by hand."""
    Call(kubeconfig, context, namespace, output).make(
        lambda cluster: actions.run(cluster, schedule, at, output)
    )


def main() -> None:
    app(prog_name="kubectl pdf")
