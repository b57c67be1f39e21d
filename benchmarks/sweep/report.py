"""Stores the verdicts, and sums them up for the terminal."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from benchmarks.sweep.judge import LONG_PAGES, Verdict

_MIN_CUT_SHARE = 0.9
_LISTED_WORDS = 8


def read_report(path: Path) -> list[Verdict]:
    return [Verdict(**entry) for entry in json.loads(path.read_text())["pages"]] if path.exists() else []


def write_report(path: Path, seed: int, verdicts: list[Verdict]) -> None:
    failed = [verdict.name for verdict in verdicts if verdict.has_failed]
    report = {"seed": seed, "failed": failed, "pages": [asdict(verdict) for verdict in verdicts]}
    path.write_text(json.dumps(report, ensure_ascii=False, indent=1))


def has_passed(verdicts: list[Verdict]) -> bool:
    cuts = [verdict.cuts > 0 for verdict in verdicts if verdict.cuts is not None]
    return not any(verdict.has_failed for verdict in verdicts) and sum(cuts) >= _MIN_CUT_SHARE * len(cuts)


def summary(verdicts: list[Verdict]) -> Iterator[str]:
    failed = [verdict for verdict in verdicts if verdict.has_failed]
    for verdict in failed:
        yield from _failure(verdict)
    statuses = [verdict.status for verdict in verdicts]
    yield from _tally("Engines", (status.get("engine") for status in statuses))
    yield from _tally("Engine reasons", (status.get("engineReason") for status in statuses))
    reasons = (reason for status in statuses for reason in {w["reason"] for w in status.get("warnings", [])})
    yield from _tally("Pages with warnings", reasons)
    yield from _cuts([verdict for verdict in verdicts if verdict.cuts is not None])
    yield (
        f"\n{len(verdicts)} pages from {len({v.package for v in verdicts})} packages and "
        f"{len({v.generator for v in verdicts})} generators, themes or frameworks made "
        f"{sum(v.pages for v in verdicts)} PDF pages. "
        f"{sum(v.pages > LONG_PAGES for v in verdicts)} are over {LONG_PAGES} pages long."
    )
    yield f"{sum(len(v.lost) for v in verdicts):,} of {sum(v.words for v in verdicts):,} words lost."
    yield (
        f"{len(failed)} failed: {sum(bool(v.error) for v in failed)} with an error, "
        f"{sum(bool(v.lost) for v in failed)} with lost words, "
        f"{sum(bool(v.extra) for v in failed)} with extra words."
    )


def _failure(verdict: Verdict) -> Iterator[str]:
    yield f"\nFAILED {verdict.name} ({verdict.generator}; {verdict.status.get('engine', 'no engine')})"
    yield f"  {verdict.path}"
    if verdict.error:
        yield f"  error: {verdict.error}"
    for label, words in (("lost", verdict.lost), ("extra", verdict.extra)):
        if words:
            yield f"  {len(words)} {label}: {' '.join(list(dict.fromkeys(words))[:_LISTED_WORDS])}"
    for place, what in list(verdict.differences.items())[:3]:
        yield f"  cut and uncut differ, {place}: {what[:200]}"


def _tally(title: str, values: Iterable[str | None]) -> Iterator[str]:
    if counts := Counter(filter(None, values)):
        yield f"\n{title}:"
        yield from (f"{count:5}  {value}" for value, count in counts.most_common())


def _cuts(compared: list[Verdict]) -> Iterator[str]:
    if not compared:
        return
    whole = [verdict for verdict in compared if not verdict.cuts]
    cut = len(compared) - len(whole)
    yield (
        f"\n{cut} of {len(compared)} long documents were cut: {cut / len(compared):.0%}, and "
        f"{_MIN_CUT_SHARE:.0%} must be. {sum(bool(v.differences) for v in compared)} differ when uncut."
    )
    yield from (f"  not cut: {verdict.name} {' '.join(verdict.cut_notes)}" for verdict in whole)
