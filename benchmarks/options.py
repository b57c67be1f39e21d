"""What `spec.pdf` options and cuts cost: `python -m benchmarks.options [ENGINE]`."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import documents
from benchmarks.measure import measure

COMMAND = Path(sys.executable).with_name("pagebinder")
# Enough for each engine to cut the manual, and to take several seconds.
CHAPTERS = {"WeasyPrint": 12, "Chromium": 40}
RUNS = 3
OPTIONS = {
    "none": [],
    "metadata": ["pdf.metadata={title: Handbook, author: ACME, keywords: [a, b]}"],
    "PDF/A-2b": ["pdf.variant=PDF/A-2b"],
    "PDF/A-3b": ["pdf.variant=PDF/A-3b"],
    "watermark": ["pdf.watermark.text=DRAFT"],
    "attachments": ["pdf.attachments=[{url: document.html}]"],
    "encryption": ["pdf.encryption.secretRef.name=passwords"],
    "tagged": ["pdf.tagged=true"],
    "PDF/UA-1": ["pdf.variant=PDF/UA-1", "pdf.metadata={title: Handbook, language: en}"],
}


def convert(source: Path, engine: str, fields: list[str]) -> tuple[float, dict]:
    flags = ["--json", "--engine", engine, "--page-numbers", *(f"--set={field}" for field in fields)]
    run = measure(COMMAND, "convert", source, "-o", source.with_suffix(".pdf"), *flags)
    return run.seconds, json.loads(run.output)


def costs(source: Path, engine: str) -> None:
    source.write_text(documents.manual(CHAPTERS[engine]), encoding="utf-8")
    # In turns, and the best of each, so that a busy moment on the machine is charged to no option.
    rounds = [{n: convert(source, engine, ["toc={}", *f]) for n, f in OPTIONS.items()} for _ in range(RUNS)]
    best = {name: min((runs[name] for runs in rounds), key=lambda run: run[0]) for name in OPTIONS}
    base, plain = best.pop("none")
    print(
        f"\n{engine}: {plain['result']['pages']} pages, {plain['cuts']} cuts, {base:.1f} s with no option\n"
    )
    print("| Option | Time | Size |\n| --- | --- | --- |")
    for name, (seconds, status) in best.items():
        print(
            f"| {name} | {seconds / base:.2f} | {status['result']['bytes'] / plain['result']['bytes']:.2f} |"
        )


def japanese_size(source: Path, engine: str) -> None:
    source.write_text(documents.japanese(10), encoding="utf-8")
    cut, whole = (convert(source, engine, [f"chunking.{field}"])[1] for field in ("pages=5", "enabled=false"))
    ratio = cut["result"]["bytes"] / whole["result"]["bytes"]
    print(
        f"\nJapanese, {cut['result']['pages']} pages, {cut['cuts']} cuts: {ratio:.2f} of the uncut size",
        flush=True,
    )


def main(wanted: list[str]) -> None:
    os.environ["PAGEBINDER_USER_PASSWORD"] = "benchmark"
    with TemporaryDirectory() as folder:
        for engine in wanted or CHAPTERS:
            costs(Path(folder, "document.html"), engine)
            japanese_size(Path(folder, "document.html"), engine)


if __name__ == "__main__":
    main(sys.argv[1:])
