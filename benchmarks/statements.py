"""A batch beside two warm loops: `python -m benchmarks.statements [RECORDS [ENGINE...]]`."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from pypdf import PdfReader

from benchmarks.measure import measure
from benchmarks.speed import BIN, BOTH
from examples import movements
from pagebinder.engines.chromium.browser import find_browser

EXAMPLE = Path(__file__).parents[1] / "examples/kubernetes/statements"
PEER = Path(__file__).with_name("peer_statements.py")
SPEC = {"each": {"groupBy": "account", "fileName": "{{ record.account }}"}}
FOOTER = '@page { @bottom-right { content: "Page " counter(page) " of " counter(pages) } }'


def _write(folder: Path, records: int) -> None:
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    (folder / "spec.json").write_text(json.dumps(SPEC))
    with (folder / "style.css").open("a") as file:
        file.write(FOOTER)
    with (folder / "movements.csv").open("w", encoding="utf-8", newline="") as file:
        movements.write(file, records)


def main() -> None:
    records = int(sys.argv[1]) if sys.argv[1:] else 300
    print("| Engine | Pages | Pages alone | Alone | Ours | Speed | Memory |\n" + "| --- " * 7 + "|")
    for engine in sys.argv[2:] or BOTH:
        with TemporaryDirectory() as name:
            _write(folder := Path(name), records)
            alone = measure(sys.executable, PEER, engine, folder, find_browser())
            pages = sum(len(PdfReader(file).pages) for file in (folder / "alone").iterdir())
            options = ["--spec", folder / "spec.json", "--data", folder / "movements.csv", "--engine", engine]
            ours = measure(BIN / "pagebinder", "convert", folder, *options, "-o", folder / "ours", "--json")
        cells = (
            engine,
            f"{json.loads(ours.output)['result']['pages']:,}",
            f"{pages:,}",
            *(f"{run.seconds:.1f} s, {run.megabytes:,.0f} MB" for run in (alone, ours)),
            f"{alone.seconds / ours.seconds:.2f}",
            f"{ours.megabytes / alone.megabytes:.2f}",
        )
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
