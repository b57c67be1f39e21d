"""A font's ToUnicode table: the text that each of its glyphs stands for."""

import re
from typing import Any

_SECTION = re.compile(rb"beginbf(char|range)(.*?)endbf", re.DOTALL)


_HEX = re.compile(rb"<(\w*)>")


# The most that a CMap allows.
_SECTION_SIZE = 100


_CMAP = (
    b"/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
    b"/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
    b"/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
    b"1 begincodespacerange\n<%b> <%b>\nendcodespacerange\n%b"
    b"endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend"
)


def read_texts(font: Any) -> dict[int, bytes]:
    """Reads the text of each code, as UTF-16 in hexadecimal."""
    texts: dict[int, bytes] = {}
    for kind, section in _SECTION.findall(font["/ToUnicode"].get_data() if "/ToUnicode" in font else b""):
        words = _HEX.findall(section.lower())
        if kind == b"char":
            texts |= {int(code, 16): text for code, text in zip(words[::2], words[1::2], strict=True)}
            continue
        for first, last, text in zip(words[::3], words[1::3], words[2::3], strict=True):
            for step, code in enumerate(range(int(first, 16), int(last, 16) + 1)):
                texts[code] = b"%0*x" % (len(text), int(text, 16) + step)
    return texts


def write_texts(texts: dict[int, bytes], digits: int) -> bytes:
    lines = [b"<%0*x> <%b>\n" % (digits, code, text) for code, text in sorted(texts.items())]
    sections = (lines[start : start + _SECTION_SIZE] for start in range(0, len(lines), _SECTION_SIZE))
    body = b"".join(b"%d beginbfchar\n%bendbfchar\n" % (len(some), b"".join(some)) for some in sections)
    return _CMAP % (b"0" * digits, b"f" * digits, body)
