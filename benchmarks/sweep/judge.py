"""Converts one page and judges its PDF."""

import json
import os
import signal
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.sweep import browser
from benchmarks.sweep.corpus import Page
from benchmarks.sweep.printed import printed_words
from benchmarks.sweep.shown import expected_words
from benchmarks.sweep.words import compare
from tests.support.pdf import Pdf, differences

LONG_PAGES = 10
_SMALL_CHUNKS = "chunking.pages=3"
_CLOSED_NETWORK = {"PAGEBINDER_NETWORK_DENY": '[{"host":"*"}]'}
_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Options:
    command: Path
    root: Path
    output: Path
    compares_cuts: bool = False
    # Judge the PDFs of an earlier run, and convert only where there is none.
    reuses_pdfs: bool = False


@dataclass
class Verdict:
    name: str
    package: str
    generator: str
    path: str
    status: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    words: int = 0
    lost: list[str] = field(default_factory=list)
    extra: list[str] = field(default_factory=list)
    # Of the render in small chunks. None where there was none.
    cuts: int | None = None
    cut_notes: list[str] = field(default_factory=list)
    differences: dict[str, str] = field(default_factory=dict)

    @property
    def pages(self) -> int:
        return (self.status.get("result") or {}).get("pages", 0)

    @property
    def has_failed(self) -> bool:
        return bool(self.error or self.lost or self.extra or self.differences)


def judge(page: Page, recording: Path, options: Options) -> Verdict:
    pdf = _convert(page, page.name, options)
    verdict = Verdict(page.name, page.package, page.generator, str(page.path), pdf.status, _error(pdf))
    if verdict.error:
        return verdict
    try:
        expected = expected_words(browser.load(recording))
        comparison = compare(expected, printed_words(pdf.path))
        verdict.words, verdict.lost, verdict.extra = len(expected.shown), comparison.lost, comparison.extra
        if options.compares_cuts and verdict.pages > LONG_PAGES:
            _compare_cuts(page, options, verdict)
    except Exception as error:
        # One PDF that cannot be read must not cost the verdicts on all the others.
        verdict.error = f"could not be judged: {error!r}"
    return verdict


def _compare_cuts(page: Page, options: Options, verdict: Verdict) -> None:
    cut = _convert(page, f"{page.name}.cut", options, "--set", _SMALL_CHUNKS)
    whole = _convert(page, f"{page.name}.whole", options, "--set", "chunking.enabled=false")
    verdict.cuts, verdict.cut_notes = cut.status.get("cuts") or 0, cut.status.get("notes", [])
    if error := _error(cut):
        verdict.error = f"in small chunks: {error}"
    elif error := _error(whole):
        verdict.error = f"uncut: {error}"
    else:
        for place, what in differences(cut, whole).items():
            verdict.differences[f"page {place + 1}" if isinstance(place, int) else place or "end"] = what


def _convert(page: Page, name: str, options: Options, *flags: str) -> Pdf:
    target, stored = options.output / f"{name}.pdf", options.output / f"{name}.status.json"
    if not (options.reuses_pdfs and stored.exists()):
        # A failed conversion would leave the earlier PDF in place.
        target.unlink(missing_ok=True)
        stored.unlink(missing_ok=True)
        command = [options.command, "convert", page.path, "-o", target, "--root", options.root, "--json"]
        stored.write_text(json.dumps(_run([*map(str, command), *flags])))
    return Pdf(target, json.loads(stored.read_text()))


def _run(command: list[str]) -> dict[str, Any]:
    """Runs a conversion and gives its status, or makes one up that says why there is none."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
    # In a group of its own, so that its workers and browser can be ended with it.
    with subprocess.Popen(command, env=os.environ | _CLOSED_NETWORK, process_group=0, **pipes) as process:
        try:
            output, log = process.communicate(timeout=_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return {"error": {"reason": "Hung", "message": f"no PDF after {_TIMEOUT_SECONDS} s"}}
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    try:
        status = json.loads(output)
    except ValueError:
        status = {}
    is_unexplained = not status.get("error") and (process.returncode or not status)
    if is_unexplained or "Traceback (most recent call last)" in log:
        status["error"] = {"reason": "Crashed", "message": log.strip().rpartition("\n")[2]}
    return status


def _error(pdf: Pdf) -> str | None:
    error = pdf.status.get("error")
    return f"{error['reason']}: {error['message']}" if error else None
