import pytest

from benchmarks.sweep.judge import Verdict
from benchmarks.sweep.report import has_passed
from benchmarks.sweep.words import Expected, compare, split


@pytest.mark.parametrize(
    ("shown", "printed", "lost", "extra"),
    [
        ("one two", "two one", "", ""),
        ("one two three", "one three", "two", ""),
        ("total total total", "total", "total total", ""),
        ("head cell", "head cell head", "", ""),
        ("one", "one probe", "", "probe"),
        ("one", "one hidden", "", ""),
        ("in 2024", "in 2024 2", "", "2"),
        ("1 2", "1", "2", ""),
        ("extraordinary cell", "extra- cell ordi- nary", "", ""),
        ("extraordinary", "extraor", "extraordinary", ""),
        ("in install", "in in stall", "", ""),
        ("left right", "leftright", "", ""),
        ("office Straße co\u00adoperate", "oﬃce STRASSE cooperate", "", ""),
        ("日本語の文書", "日本 語の 文書", "", ""),
        ("日本語の文書", "日本語の", "文 書", ""),
        ("שלום سلام", "םולש ﻡﻼﺳ", "", ""),
    ],
)
def test_lost_and_extra_words(shown, printed, lost, extra):
    comparison = compare(Expected(split(shown), ["hidden"]), split(printed))
    assert (comparison.lost, comparison.extra) == (lost.split(), extra.split())


@pytest.mark.parametrize(
    ("results", "passes"),
    [
        ([{}], True),
        ([{}, {"error": "RenderFailed"}], False),
        ([{"lost": ["word"]}], False),
        ([{"extra": ["word"]}], False),
        ([{"cuts": 2, "differences": {"page 1": "pixels"}}], False),
        ([{"cuts": 2}] * 9 + [{"cuts": 0}, {}], True),
        ([{"cuts": 2}] * 8 + [{"cuts": 0}], False),
    ],
)
def test_outcome_of_a_sweep(results, passes):
    assert has_passed([Verdict("name", "package", "generator", "path", **r) for r in results]) == passes
