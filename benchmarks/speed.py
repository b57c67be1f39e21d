"""`pagebinder convert` with default settings beside an engine used alone: `make bench [ROWS="table one"]`."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import documents
from benchmarks.measure import Measurement, measure
from pagebinder.engines.chromium.browser import find_browser

BIN = Path(sys.executable).parent
WEASYPRINT, CHROMIUM = "WeasyPrint", "Chromium"


@dataclass(frozen=True)
class Row:
    name: str
    write: Callable[[Path], str]
    engine: str
    peer: str
    # The document as it was in an earlier conversion, whose cache is kept.
    earlier: Callable[[], str] | None = None
    runs: int = 1


def _manual(_: object = None, grown: int = 0) -> str:
    return documents.manual(100, has_contents=True, grown=grown)


ROWS = (
    Row("manual", _manual, WEASYPRINT, WEASYPRINT),
    Row("manual", _manual, CHROMIUM, WEASYPRINT),
    Row("plain-manual", lambda _: documents.manual(300), CHROMIUM, CHROMIUM),
    Row("table-20k", lambda _: documents.table(20_000), WEASYPRINT, WEASYPRINT),
    Row("table-30k", lambda _: documents.table(30_000), CHROMIUM, CHROMIUM),
    Row("real-manual", documents.real_manual, WEASYPRINT, WEASYPRINT),
    Row("edited-manual", lambda _: _manual(grown=40), WEASYPRINT, WEASYPRINT, earlier=_manual),
    Row("one-page", lambda _: documents.one_page(), WEASYPRINT, WEASYPRINT, runs=7),
    Row("uneven-table", lambda _: documents.table(10_000, is_uneven=True), WEASYPRINT, WEASYPRINT),
    Row("uneven-table", lambda _: documents.table(10_000, is_uneven=True), CHROMIUM, CHROMIUM),
    Row("real-manual", documents.real_manual, CHROMIUM, CHROMIUM),
    *(
        Row(name, write, engine, engine)
        for name, write in {
            "photographs": lambda folder: documents.photographs(folder, 400),
            "japanese": lambda _: documents.japanese(30),
            "many-links": lambda _: documents.many_links(25),
        }.items()
        for engine in (WEASYPRINT, CHROMIUM)
    ),
    Row("scripted", lambda _: documents.scripted(20_000), CHROMIUM, CHROMIUM),
)


def _median(runs: int, *command: object) -> Measurement:
    return sorted((measure(*command) for _ in range(runs)), key=lambda run: run.seconds)[runs // 2]


def compare(row: Row, folder: Path, peers: dict[tuple[str, str], tuple[Measurement, int]]) -> str:
    source, ours, theirs = folder / "document.html", folder / "ours.pdf", folder / "peer.pdf"
    command = [BIN / "pagebinder", "convert", source, "-o", ours, "--json", "--engine", row.engine]
    if row.earlier:
        command += ["--cache", folder / "cache"]
        source.write_text(row.earlier(), encoding="utf-8")
        measure(*command)
    source.write_text(row.write(folder), encoding="utf-8")
    own = _median(row.runs, *command)
    if (row.name, row.peer) not in peers:
        script = Path(__file__).with_name("peer_chromium.py")
        program = [BIN / "weasyprint"] if row.peer == WEASYPRINT else [sys.executable, script, find_browser()]
        peers[row.name, row.peer] = _median(row.runs, *program, source, theirs), theirs.stat().st_size
    peer, peer_bytes = peers[row.name, row.peer]
    result = json.loads(own.output)["result"]
    cells = (
        f"{row.name}, {result['pages']:,} pages",
        row.engine,
        row.peer,
        f"**{peer.seconds / own.seconds:.2f}** ({own.seconds:.1f} s, {peer.seconds:.1f} s)",
        f"**{own.megabytes / peer.megabytes:.2f}** ({own.megabytes:,.0f} MB, {peer.megabytes:,.0f} MB)",
        f"{result['bytes'] / peer_bytes:.2f}",
    )
    return f"| {' | '.join(cells)} |"


def main(wanted: list[str]) -> None:
    print("| Document | Our engine | Peer | Speed | Memory | Size |\n" + "| --- " * 6 + "|")
    peers: dict[tuple[str, str], tuple[Measurement, int]] = {}
    for row in ROWS:
        if not wanted or any(f"{row.name}:{row.engine}".startswith(start) for start in wanted):
            with TemporaryDirectory() as folder:
                print(compare(row, Path(folder), peers), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
