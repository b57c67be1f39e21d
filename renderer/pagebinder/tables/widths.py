"""Measures the texts of a table's cells in their real fonts, to find the rows that set its column widths.

Adding up the widths of its letters ranks a text. Only those at the top are then shaped by the engine.
"""

import re
from heapq import nlargest
from typing import NamedTuple

from pagebinder.engines.interface import CellAt, Ruler
from pagebinder.tables.cells import Kind

# No line ends at a space after an opening bracket, or before a stop or a closing one.
_BETWEEN_WORDS = re.compile(r"\0|(?<![(\[])[ \t\n]+(?![.,:;!?/)\]])")
# Kerning and ligatures move a text by far fewer places than this.
_MOST_SHAPED = 150
_CLOSE_TO_WIDEST = 0.9
# The ruler takes a cell's text to be in one style, so for mixed ones the engine gets a choice.
_MIXED_CHOICES = 8


class Widths(NamedTuple):
    # For each kind in turn: about how wide each of its texts is on one line, in em.
    estimates: list[dict[str, float]]
    # The blocks that may set a column's width, the most likely first.
    candidates: list[int]


def measure_widths(styles: dict[Kind, CellAt], ruler: Ruler) -> Widths:
    """`styles` has for each kind the cell whose style its texts are measured in."""
    letters: dict[CellAt, set[str]] = {}
    for kind, cell in styles.items():
        letters.setdefault(cell, set()).update("".join(kind.texts))
    advances = _advances(letters, ruler)

    def estimated(kind: Kind, texts: set[str] | dict[str, int]) -> dict[str, float]:
        advance = advances[styles[kind]].__getitem__
        return {text: sum(map(advance, text)) for text in texts}

    estimates = {kind: estimated(kind, kind.texts) for kind in styles}
    words = {}
    for kind in styles:
        if (own := {*_BETWEEN_WORDS.split("\0".join(kind.texts))}) != kind.texts.keys():
            words[kind] = estimated(kind, own)
    # Chromium rounds a word's width by its place in the text, so the texts with the widest word compete.
    wordy = {
        kind: {text: estimates[kind][text] for text in kind.texts if any(word in text for word in found)}
        for kind, found in _widest(words, styles, ruler, wraps=True).items()
    }
    widest = (
        _widest(estimates, styles, ruler, wraps=False),
        _widest(estimates | wordy, styles, ruler, wraps=True),
    )
    ranked = [[kind.texts[text] for text in texts] for found in widest for kind, texts in found.items()]
    candidates = (found[rank] for rank in range(_MIXED_CHOICES) for found in ranked if rank < len(found))
    return Widths(list(estimates.values()), list(dict.fromkeys(candidates)))


def _advances(letters: dict[CellAt, set[str]], ruler: Ruler) -> dict[CellAt, dict[str, float]]:
    # Between two bars, a space counts too.
    asked = [(cell, ["||", *(f"|{letter}|" for letter in own)]) for cell, own in letters.items()]
    return {
        cell: {letter: width - bars for letter, width in zip(letters[cell], widths, strict=True)}
        for cell, (bars, *widths) in zip(letters, ruler.widths(asked, wraps=False), strict=True)
    }


def _widest(
    estimates: dict[Kind, dict[str, float]], styles: dict[Kind, CellAt], ruler: Ruler, *, wraps: bool
) -> dict[Kind, list[str]]:
    """Finds each kind's widest text. With `wraps` each is broken wherever it can be."""
    tops = {}
    for kind, widths in estimates.items():
        top = [text for _, text in nlargest(_MOST_SHAPED, zip(widths.values(), widths, strict=True))]
        # A long word may have a hyphen, and so be narrower than a short one.
        tops[kind] = [text for text in top if wraps or widths[text] >= _CLOSE_TO_WIDEST * widths[top[0]]]
    shaped = ruler.widths([(styles[kind], texts) for kind, texts in tops.items()], wraps=wraps)
    found = {}
    for (kind, texts), exact in zip(tops.items(), shaped, strict=True):
        is_sure = not kind.is_mixed and styles[kind] == kind.example
        best = nlargest(1 if is_sure else _MIXED_CHOICES, zip(exact, texts, strict=True))
        found[kind] = [text for _, text in best]
    return found
