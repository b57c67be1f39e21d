"""Guesses the rows that set a table's column widths. Every window of the table then holds them."""

from collections import defaultdict
from heapq import nlargest

from selectolax.lexbor import LexborNode

from pagebinder.css.counters import integer_attribute

# Every window of a table this short holds all its rows, which is exact.
ALL_ROWS = 200

# Advance widths in tenths of an em, between those of a serif and a sans-serif face.
_WIDTHS = {2: "'|", 3: " ijlft.,:;!I/()[]-r", 7: "ABCDGHKNOQRUVXYw&", 6: "EFLPSTZ+<>=", 9: "mMW%@"}
_WIDTH_OF_BYTE = bytes(
    next((width for width, letters in _WIDTHS.items() if chr(byte) in letters), 5 if byte < 128 else 3)
    for byte in range(256)
)


def candidates(rows: dict[int, list[LexborNode]]) -> list[int]:
    """Picks the blocks that may set a column's width. `rows` has each block's `tr` elements."""
    blocks = list(rows)
    if len(blocks) <= ALL_ROWS:
        return blocks
    # Cells compete only with those of their column that are marked up alike.
    rivals: dict[tuple[object, ...], dict[str, int]] = defaultdict(dict)
    for index, elements in rows.items():
        for offset, row in enumerate(elements):
            look = (offset, row.attrs.get("class"), row.attrs.get("style"))
            column = 0
            for cell in row.iter():
                if cell.is_element_node:
                    attributes = cell.attributes
                    span = integer_attribute(cell, "colspan") or 1 if attributes else 1
                    inner = cell.last_child
                    markup = inner.tag if inner is not None else None
                    kind = (column, span, cell.tag, markup, attributes.get("class"), *look)
                    rivals[kind][cell.text()] = index
                    column += span
    budget = max(ALL_ROWS // 2, min(len(blocks) // 10, 600))
    count = max(1, min(20, budget // (2 * len(rivals) or 1)))
    ranked = [_widest(texts, count) for texts in rivals.values()]
    # With more kinds of cell than the budget has room for, the widest of each come first.
    chosen = dict.fromkeys(found[rank] for rank in range(2 * count) for found in ranked if rank < len(found))
    return sorted({*blocks[:2], blocks[-1], *list(chosen)[:budget]})


def _widest(texts: dict[str, int], count: int) -> list[int]:
    """Ranks the widest cells, alternately by whole text and by longest word."""
    longest = nlargest(50 * count, texts, key=len)
    by_text = nlargest(count, longest, key=lambda text: _width(" ".join(text.split())))
    wordy = nlargest(10 * count, texts, key=lambda text: max(map(len, text.split()), default=0))
    by_word = nlargest(count, wordy, key=lambda text: max(map(_width, text.split()), default=0))
    return [texts[text] for pair in zip(by_text, by_word, strict=True) for text in pair]


def _width(text: str) -> int:
    return sum(text.encode().translate(_WIDTH_OF_BYTE))
