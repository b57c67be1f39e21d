"""The options that `pagebinder convert` and `kubectl pdf convert` both take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pagebinder.contract.engine_name import EngineChoice

Input = Annotated[
    str, Argument(metavar="INPUT", help="An HTML file, a zip, a URL, - or a PdfConversion manifest.")
]
Output = Annotated[Path, Option("-o", "--output", dir_okay=False, help="The PDF to write.")]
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
