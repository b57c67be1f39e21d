"""Sorts style rules by the ids and classes that their selectors name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from zlib import crc32

from pagebinder import css
from pagebinder.css import Group, Rule, Sheet, StyleRule
from pagebinder.exchange.head import Head
from pagebinder.exchange.rows import PAINT_PROPERTIES

_WORD = r"-?[a-zA-Z_][\w-]*"
_COMPOUND = rf"(?:\*|{_WORD}|(?=[#.]))(?:[#.]{_WORD}|:hover|:focus|:active)*+"
# Every engine accepts these. Any other might void its whole list, and so has to stay in it.
_PLAIN = re.compile(rf"{_COMPOUND}(?:(?: ?> ?| )(?=\S){_COMPOUND})*+(?:::?(?:before|after))?", re.ASCII)
_ID_OR_CLASS = re.compile(r"[#.][\w-]+")
_ANY_NAME = re.compile(r"[#.](?:[\w-]|\\.)+|\[[\w-]+")


def needed_names(selector: str) -> list[str]:
    """Lists the ids and classes of a plain selector, in lower case. Any other has none."""
    return _ID_OR_CLASS.findall(selector.lower()) if _PLAIN.fullmatch(selector) else []


def head_of(sheets: Iterable[Sheet]) -> Head:
    """Files each plain selector under the rarest of its names."""
    head = Head()
    plain: list[tuple[int, str, list[str]]] = []
    pieces = (piece for sheet in sheets if sheet for piece in ("<style>", *_pieces(sheet), "</style>"))
    for number, piece in enumerate(pieces):
        if isinstance(piece, StyleRule):
            found = [(number, selector, needed_names(selector)) for selector in piece.selectors]
            if all(names for *_, names in found):
                plain += found
                head.declarations[number] = _escaped(f"{{{css.join(piece.declarations)}}}")
                continue
        head.always[number] = "</style>" if piece == "</style>" else _escaped(str(piece))
    counts = Counter(name for *_, names in plain for name in names)
    for number, selector, names in plain:
        head.selectors.setdefault(min(names, key=counts.__getitem__), []).append((number, selector))
    return head


def shaping_names(sheets: Iterable[Sheet]) -> dict[str, int]:
    """Numbers each "#id", ".class" and "[attribute" that may change a size, by how it does."""
    numbers: dict[str, int] = defaultdict(int)
    for rule in css.walk(rule for sheet in sheets for rule in sheet):
        if isinstance(rule, StyleRule):
            shaping = css.join(d for d in rule.declarations if not d.name.startswith(PAINT_PROPERTIES))
            for name in _ANY_NAME.findall(",".join(rule.selectors).lower()) if shaping else ():
                key = name.replace("\\", "")
                numbers[key] = crc32(shaping.encode(errors="replace"), numbers[key])
    return dict(numbers)


def _pieces(rules: Iterable[Rule]) -> Iterator[Rule | str]:
    for rule in rules:
        if isinstance(rule, Group):
            yield f"@{rule.keyword} {css.text_of(rule.condition)}{{"
            yield from _pieces(rule.rules)
            yield "}"
        else:
            yield rule


def _escaped(text: str) -> str:
    return text.replace("</", "<\\/")
