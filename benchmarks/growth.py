"""How time and each stage's memory grow with the document: `python -m benchmarks.growth`.

Each stage runs in a process of its own, as in a Job, and that process tree is measured.
"""

import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from heapq import heapreplace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import documents, tables
from benchmarks.measure import Measurement, measure

CASES = {
    "table-20k": (lambda: tables.ledger(20_000), "Chromium"),
    "table-200k": (lambda: tables.ledger(200_000), "Chromium"),
    "manual-1k": (lambda: documents.manual(110, has_contents=True), "Chromium"),
    "manual-10k": (lambda: documents.manual(1100, has_contents=True), "Chromium"),
    "weasyprint-manual-1k": (lambda: documents.manual(110, has_contents=True), "WeasyPrint"),
    "weasyprint-manual-10k": (lambda: documents.manual(1100, has_contents=True), "WeasyPrint"),
}


def run_stage(stage: str, folder: Path, name: str, previous: str, *rest: str) -> None:
    """In the child process."""
    out = folder / name
    out.mkdir()
    if stage == "render":
        from pagebinder.render.stage import render

        render(name, plan=folder / "plan", ordered_by=folder / previous, out=out, cores=1)
        return
    from pagebinder.contract.spec import ConversionSpec
    from pagebinder.contract.steps import Request
    from pagebinder.driver import stages

    if stage == "plan":
        spec = ConversionSpec.model_validate({"source": {"html": ""}, "engine": rest[0]})
        outcome = stages.plan(Request(spec, date.today(), folder / "document.html", folder), out, cores=2)
    else:
        chunks = {key: folder / key for key in rest}
        outcome = stages.merge(
            plan=folder / "plan", previous=folder / previous, chunks=chunks, out=out, secrets={}, cores=2
        )
    print(outcome.model_dump_json())


def convert(folder: Path, engine: str) -> tuple[int, dict[str, list[Measurement]]]:
    from pagebinder.contract.steps import Outcome

    runs: dict[str, list[Measurement]] = defaultdict(list)

    def step(stage: str, *arguments: str) -> bytes:
        run = measure(sys.executable, "-m", "benchmarks.growth", "--stage", stage, folder, *arguments)
        runs[stage].append(run)
        return run.output

    previous = "plan"
    outcome = Outcome.model_validate_json(step("plan", previous, "", engine))
    while outcome.result is None:
        with ThreadPoolExecutor(2) as pool:
            keys = [key for key in outcome.chunks if not (folder / key).exists()]
            for rendering in [pool.submit(step, "render", key, previous) for key in keys]:
                rendering.result()
        name = f"merge-{len(runs['merge'])}"
        outcome, previous = Outcome.model_validate_json(step("merge", name, previous, *outcome.chunks)), name
    return outcome.result.pages, runs


def projected(runs: dict[str, list[Measurement]], pods: int) -> float:
    """Each chunk goes to the pod that is free first. Plan and merge take as long as they did."""
    free_at = [0.0] * pods
    for run in runs["render"]:
        heapreplace(free_at, free_at[0] + run.seconds)
    return max(free_at) + sum(run.seconds for run in runs["plan"] + runs["merge"])


def main(wanted: list[str]) -> None:
    print(
        "| Document | Engine | Total | Plan | Render, each | Merge | 8 pods | 32 pods |\n"
        + "| --- " * 8
        + "|"
    )
    for name, (write, engine) in CASES.items():
        if wanted and not name.startswith(tuple(wanted)):
            continue
        with TemporaryDirectory() as folder:
            Path(folder, "document.html").write_text(write(), encoding="utf-8")
            began = perf_counter()
            pages, runs = convert(Path(folder), engine)
            cells = [f"{name}, {pages:,} pages", engine, f"{perf_counter() - began:.0f} s"]
        for stage in ("plan", "render", "merge"):
            mean = sum(run.seconds for run in runs[stage]) / len(runs[stage])
            peak = max(run.megabytes for run in runs[stage])
            cells.append(f"{len(runs[stage])} × {mean:.1f} s, {peak:,.0f} MB")
        cells += [f"{projected(runs, pods):.0f} s" for pods in (8, 32)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--stage"]:
        run_stage(sys.argv[2], Path(sys.argv[3]), *sys.argv[4:])
    else:
        main(sys.argv[1:])
