"""The commands and their options."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from pagebinder.cli import shared_options as shared
from pagebinder.cli.cores import usable_cores
from pagebinder.cli.options import Options
from pagebinder.workers.pool import Workers

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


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
    encrypt: Annotated[
        bool, typer.Option("--encrypt", help="Encrypt with the password in PAGEBINDER_USER_PASSWORD.")
    ] = False,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="NAME=DIR", help="Stands in for a Secret: a file per key.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes to use. Default: one for each usable core.")
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(file_okay=False, help="Keep chunks here, and reuse the unchanged ones.")
    ] = None,
    allow_network: Annotated[
        list[str] | None, typer.Option(metavar="CIDR|HOST", help="Lift the block on a private address.")
    ] = None,
    as_json: shared.AsJson = False,
    is_quiet: shared.Quiet = False,
) -> None:
    """Convert a document or a book on this machine, with no cluster."""
    options = Options(
        sources=sources,
        spec_file=spec_file,
        select=select,
        follow=follow,
        data=data,
        output=output,
        engine=engine,
        toc=toc,
        page_numbers=page_numbers,
        css=css,
        strict=strict,
        encrypt=encrypt,
        secrets=secret or [],
        assignments=assignments or [],
        cache=cache,
        allow_network=allow_network or [],
        root=root,
        as_json=as_json,
        is_quiet=is_quiet,
    )
    workers: Workers = context.obj
    # Workers that are forked after these imports share them.
    from pagebinder.cli.convert import run
    from pagebinder.engines.registry import TRAITS

    early = [t for t in TRAITS.values() if t.name == options.engine and t.is_imported_before_forking]
    for traits in early:
        # A worker meets the same fault, and explains it.
        with suppress(Exception):
            import_module(traits.adapter)
    workers.grow(jobs or usable_cores())
    for traits in early:
        workers.warm_up(traits.name, 1)
    raise typer.Exit(run(options, workers))
