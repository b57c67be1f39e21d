"""The options that `pagebinder convert` and `kubectl pdf convert` both take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pagebinder.contract.engine_name import EngineChoice

Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT...",
        help="HTML, Markdown, a zip, a folder, a URL, - or a manifest. Several make a book.",
    ),
]
Output = Annotated[
    Path, Option("-o", "--output", help="The PDF to write, - for standard output, or a batch's folder.")
]
SpecFile = Annotated[
    Path | None,
    Option("--spec", exists=True, dir_okay=False, help="A manifest or a bare spec, to apply to INPUT."),
]
Select = Annotated[str | None, Option(metavar="CSS", help="Print only this element of each page.")]
Follow = Annotated[str | None, Option(metavar="CSS", help="Also print the pages that these links lead to.")]
Data = Annotated[str | None, Option(metavar="FILE|URL", help="Makes INPUT a template, and fills this in.")]
Quiet = Annotated[bool, Option("-q", "--quiet", help="Print only warnings and errors.")]
Engine = Annotated[EngineChoice | None, Option(case_sensitive=False, help="Default: auto.")]
Toc = Annotated[bool, Option("--toc", help="Add a table of contents.")]
PageNumbers = Annotated[bool, Option("--page-numbers", help='Print "x / y" on each page.')]
Css = Annotated[
    Path | None, Option(exists=True, dir_okay=False, help="Applied after the document's own CSS.")
]
Strict = Annotated[bool, Option("--strict", help="Fail on any warning.")]
Assignments = Annotated[
    list[str] | None, Option("--set", metavar="PATH=VALUE", help="Any spec field: chunking.pages=20.")
]
Root = Annotated[
    Path | None,
    Option(exists=True, file_okay=False, help="A file may load assets below this. Default: its folder."),
]
AsJson = Annotated[bool, Option("--json", help="Print the final status as JSON, also on failure.")]
