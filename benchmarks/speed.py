"""`pagebinder convert` beside an engine used alone: `make bench [SEED="1 2"] [ROWS="even one"]`."""

import json
import re
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import documents, tables
from benchmarks.measure import Measurement, measure
from pagebinder.engines.chromium.browser import find_browser

BIN = Path(sys.executable).parent
WEASYPRINT, CHROMIUM = "WeasyPrint", "Chromium"
BOTH = (WEASYPRINT, CHROMIUM)

# Writes a document's assets into a folder and returns its HTML, for a seed.
Write = Callable[[Path, int], str]


@dataclass(frozen=True)
class Row:
    name: str
    write: Write
    engine: str
    # If it is not the same engine.
    peer: str = ""
    # The document as it was in an earlier conversion, whose cache is kept.
    earlier: Write | None = None
    runs: int = 1
    is_real: bool = False


class Run(NamedTuple):
    measurement: Measurement
    pages: int
    size: int


def _manual(_: Path, seed: int, grown: int = 0) -> str:
    return documents.manual(100, seed, has_contents=True, grown=grown)


ROWS = (
    Row("even-table", lambda _, seed: tables.ledger(20_000, seed), WEASYPRINT),
    Row("even-table", lambda _, seed: tables.ledger(30_000, seed), CHROMIUM),
    Row("uneven-table", lambda _, seed: tables.ledger(10_000, seed, is_uneven=True), WEASYPRINT),
    Row("uneven-table", lambda _, seed: tables.ledger(20_000, seed, is_uneven=True), CHROMIUM),
    *(Row("styler-table", lambda _, seed: tables.styled_frame(5000, seed), engine) for engine in BOTH),
    Row("manual", _manual, WEASYPRINT),
    Row("manual", _manual, CHROMIUM, peer=WEASYPRINT),
    Row("long-manual", lambda _, seed: documents.manual(300, seed), CHROMIUM),
    Row("edited-manual", lambda folder, seed: _manual(folder, seed, grown=40), WEASYPRINT, earlier=_manual),
    Row("one-page", lambda _, seed: documents.one_page(seed), WEASYPRINT, runs=7),
    *(
        Row(name, write, engine)
        for name, write in {
            "unbroken-manual": lambda _, seed: documents.manual(100, seed, has_breaks=False),
            "photographs": lambda folder, seed: documents.photographs(folder, 400, seed=seed),
            "japanese": lambda _, seed: documents.japanese(30, seed),
            "many-links": lambda _, seed: documents.many_links(25, seed),
            "listing": lambda _, seed: documents.listing(40_000, seed),
        }.items()
        for engine in BOTH
    ),
    *(
        Row(name, lambda folder, _, place=place: documents.packaged(folder, *place), engine, is_real=True)
        for name, place in {
            "real-bash-manual": ("bash-doc", "bashref.html"),
            "real-r-manual": ("r-doc-html", "R-exts.html"),
        }.items()
        for engine in BOTH
    ),
    Row("scripted", lambda *_: documents.scripted(20_000), CHROMIUM),
)


def _run(runs: int, command: list[object], pdf: Path) -> Run:
    middle = sorted((measure(*command) for _ in range(runs)), key=lambda run: run.seconds)[runs // 2]
    info = subprocess.run(
        ["pdfinfo", pdf], capture_output=True, text=True, errors="replace", check=True
    ).stdout
    return Run(middle, int(re.findall(r"Pages: +(\d+)", info)[0]), pdf.stat().st_size)


def compare(row: Row, seed: int, folder: Path, peers: dict[tuple[str, str], Run]) -> tuple[Run, Run]:
    """Returns our run and the peer's. `peers` has those that need not run again."""
    source, ours, theirs = folder / "document.html", folder / "ours.pdf", folder / "peer.pdf"
    command = [BIN / "pagebinder", "convert", source, "-o", ours, "--json", "--engine", row.engine]
    if row.earlier:
        command += ["--cache", folder / "cache"]
        source.write_text(row.earlier(folder, seed), encoding="utf-8")
        measure(*command)
    source.write_text(html := row.write(folder, seed), encoding="utf-8")
    own = _run(row.runs, command, ours)
    if (key := (html, peer := row.peer or row.engine)) not in peers:
        script = Path(__file__).with_name("peer_chromium.py")
        program = [BIN / "weasyprint"] if peer == WEASYPRINT else [sys.executable, script, find_browser()]
        peers[key] = _run(row.runs, [*program, source, theirs], theirs)
    return own, peers[key]


def _described(run: Run) -> str:
    return f"{run.pages:,} pages, {run.measurement.seconds:.1f} s, {run.measurement.megabytes:,.0f} MB"


def summary(row: Row, pairs: list[tuple[Run, Run]]) -> str:
    speeds = [peer.measurement.seconds / own.measurement.seconds for own, peer in pairs]
    memories = [own.measurement.megabytes / peer.measurement.megabytes for own, peer in pairs]
    cells = (
        row.name,
        row.engine,
        f"{row.peer or row.engine}, {median(peer.measurement.seconds for _, peer in pairs):.1f} s",
        f"{median(speeds):.2f} ({min(speeds):.2f})",
        f"{median(memories):.2f} ({max(memories):.2f})",
        f"{median(own.size / peer.size for own, peer in pairs):.2f}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="beginnings of NAME:ENGINE")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    options = parser.parse_args()
    print("| Document | Our engine | Peer | Speed (worst) | Memory (worst) | Size |\n" + "| --- " * 6 + "|")
    peers: dict[tuple[str, str], Run] = {}
    for row in ROWS:
        if f"{row.name}:{row.engine}".startswith(tuple(options.rows or [""])):
            pairs = []
            for seed in options.seeds[: 1 if row.is_real else None]:
                with TemporaryDirectory() as folder:
                    pairs.append(compare(row, seed, Path(folder), peers))
                own, peer = pairs[-1]
                chunks = json.loads(own.measurement.output)["chunks"]["total"]
                print(
                    f"seed {seed}: {_described(own)}, {chunks} chunks; alone {_described(peer)}",
                    file=sys.stderr,
                )
            print(summary(row, pairs), flush=True)


if __name__ == "__main__":
    main()
