"""Splits text into words, and compares the words of a PDF with those of its document."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

# Scripts with no spaces, or whose letters a PDF holds in another order. Each letter counts as a word.
_BY_LETTER = "\u0590-\u11ff\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff"
WORD = re.compile(rf"(?=\w)[{_BY_LETTER}]|[^\W_{_BY_LETTER}]+")
_TATWEEL = "\u0640"


@dataclass(frozen=True)
class Expected:
    # What a browser shows, in the document's order.
    shown: list[str]
    # All that the document holds, hidden or not.
    allowed: list[str]
    has_page_numbers: bool = False


@dataclass(frozen=True)
class Comparison:
    lost: list[str]
    extra: list[str]


def normalise(text: str) -> str:
    """Takes out case, ligatures, marks that stand alone, soft hyphens and direction marks."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if text.isascii():
        return text
    return "".join(c for c in text if c != _TATWEEL and unicodedata.category(c) not in ("Mn", "Mc", "Cf"))


def split(text: str) -> list[str]:
    return WORD.findall(normalise(text))


def compare(expected: Expected, printed: list[str]) -> Comparison:
    """Finds the words that are printed less often than shown, and those that the document lacks."""
    wanted, found = Counter(expected.shown), Counter(printed)
    missing, surplus = wanted - found, found - wanted
    # A word may be printed in pieces, by wrapping or a change of font, and neighbours may run together.
    _cancel(missing, surplus)
    _cancel(surplus, missing)
    lost = _in_order(expected.shown, missing, wanted)
    known = {*expected.shown, *expected.allowed}
    running_text, lost_text = "".join([*expected.shown, " ", *expected.allowed]), " ".join(lost)

    def is_known(word: str) -> bool:
        if word.isdigit():
            # Nearly any short number is a piece of something.
            return word in known or word in lost_text or expected.has_page_numbers
        return word in known or word in running_text

    return Comparison(lost, [word for word in (+surplus).elements() if not is_known(word)])


def _cancel(wholes: Counter[str], pieces: Counter[str]) -> None:
    """Removes each whole that can be put together from pieces, and those pieces."""
    for word in sorted(wholes, key=len, reverse=True):
        while wholes[word] > 0 and _take(word, pieces, set()):
            wholes[word] -= 1


def _take(word: str, pieces: Counter[str], dead_ends: set[str]) -> bool:
    if not word:
        return True
    if word in dead_ends:
        return False
    for length in range(len(word), 0, -1):
        if pieces[piece := word[:length]] > 0:
            pieces[piece] -= 1
            if _take(word[length:], pieces, dead_ends):
                return True
            pieces[piece] += 1
    dead_ends.add(word)
    return False


def _in_order(shown: list[str], missing: Counter[str], wanted: Counter[str]) -> list[str]:
    """Lists the missing words. Those of which no copy is left come first, as they show the place."""
    words = [word for word in dict.fromkeys(shown) if missing[word] > 0]
    words.sort(key=lambda word: missing[word] < wanted[word])
    return [*words, *(word for word in words for _ in range(missing[word] - 1))]
