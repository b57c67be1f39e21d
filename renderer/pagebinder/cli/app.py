"""The commands and their options."""

import os
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from pagebinder.cli.options import Options
from pagebinder.workers import Workers

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


class EngineChoice(StrEnum):
    AUTO = "auto"
    WEASYPRINT = "weasyprint"
    CHROMIUM = "chromium"


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(version("pagebinder"))
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn HTML of any size into PDF."""


@app.command()
def convert(
    context: typer.Context,
    source: Annotated[
        str,
        typer.Argument(metavar="INPUT", help="An HTML file, a zip, a URL, - or a PdfConversion manifest."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", dir_okay=False, help="The PDF to write.")],
    engine: Annotated[EngineChoice | None, typer.Option(case_sensitive=False, help="Default: auto.")] = None,
    toc: Annotated[bool, typer.Option("--toc", help="Add a table of contents.")] = False,
    page_numbers: Annotated[bool, typer.Option("--page-numbers", help='Print "x / y" on each page.')] = False,
    css: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Applied after the document's own CSS.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on any warning.")] = False,
    encrypt: Annotated[
        bool, typer.Option("--encrypt", help="Encrypt with the password in PAGEBINDER_USER_PASSWORD.")
    ] = False,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="NAME=DIR", help="Stands in for a Secret: a file per key.")
    ] = None,
    fields: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="PATH=VALUE", help="Any spec field: chunking.pages=20."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes to use. Default: one for each core.")
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(file_okay=False, help="Keep chunks here, and reuse the unchanged ones.")
    ] = None,
    allow_network: Annotated[
        list[str] | None, typer.Option(metavar="CIDR|HOST", help="Lift the block on a private address.")
    ] = None,
    root: Annotated[
        Path | None,
        typer.Option(
            exists=True, file_okay=False, help="A file may load assets below this. Default: its folder."
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the status as JSON, also on failure.")
    ] = False,
) -> None:
    """Convert one document on this machine, with no cluster."""
    options = Options(
        source=source,
        output=output,
        engine=engine and {"auto": "Auto", "weasyprint": "WeasyPrint", "chromium": "Chromium"}[engine],
        toc=toc,
        page_numbers=page_numbers,
        css=css,
        strict=strict,
        encrypt=encrypt,
        secrets=secret or [],
        fields=fields or [],
        cache=cache,
        allow_network=allow_network or [],
        root=root,
        as_json=as_json,
    )
    workers: Workers = context.obj
    # Workers that are forked after these imports share them.
    from pagebinder.cli.convert import run

    if options.engine == "Chromium":
        import_module("pagebinder.engines.chromium")
    workers.grow(jobs or _cores())
    if options.engine == "Chromium":
        workers.warm_up("Chromium", 1)
    raise typer.Exit(run(options, workers))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
