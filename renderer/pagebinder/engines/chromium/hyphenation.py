"""`hyphens: auto`, with soft hyphens. A headless Chromium has no dictionaries."""

import json
import re
import zlib
from itertools import pairwise

from playwright.sync_api import Page

from pagebinder.engines.chromium.scripts import script

SOFT_HYPHEN = "\N{SOFT HYPHEN}"
_SCRIPT = script("hyphenating")
_ASKS_FOR_HYPHENS = re.compile(r"hyphens\s*:\s*(?:auto|var)", re.IGNORECASE)
# What `hyphenate-limit-chars: auto` means for a word, and for its first and last part.
_SHORTEST_WORD, _SHORTEST_PART = 5, 2

_STREAM = re.compile(rb"\d+ 0 obj\n(<<(?:(?!\nendobj).)*?/Length )(\d+)>> stream\n", re.DOTALL)
_SPELLED_OUT = re.compile(rb"/Span<</ActualText <FEFF([0-9A-F]+)> >> BDC\n(.*?)EMC\n", re.DOTALL)
_GLYPHS = re.compile(rb"<[0-9A-F]+> Tj")
_STREAM_END = b"\nendstream"


def hyphenate(page: Page, html: str) -> bool:
    """Puts soft hyphens into the words that ask for them, and tells whether there were any."""
    if "hyphens" not in html or not _ASKS_FOR_HYPHENS.search(html):
        return False
    found = json.loads(page.evaluate(_SCRIPT))
    divided = {setting: divide(words, *setting.split()) for setting, words in found.items()}
    if not any(divided.values()):
        return False
    page.evaluate("(json) => pagebinderHyphenate(json)", json.dumps(divided))
    return True


def divide(words: list[str], language: str, *limits: str) -> list[tuple[str, str]]:
    """Gives each word that can be divided, with its soft hyphens. `limits` is `hyphenate-limit-chars`."""
    # Slow to import, and few documents need it.
    import pyphen

    if not (known := pyphen.language_fallback(language)):
        return []
    given = [int(limit) if limit.isdigit() else 0 for limit in (*limits, "", "", "")]
    left = given[1] or _SHORTEST_PART
    dictionary = pyphen.Pyphen(lang=known, left=left, right=given[2] or left)
    divided = []
    for word in words:
        # The places count in the lower-case word. One with `data` would change the spelling.
        if len(word) >= (given[0] or _SHORTEST_WORD) and len(word.lower()) == len(word):
            places = [place for place in dictionary.positions(word) if not place.data]
            parts = [word[start:end] for start, end in pairwise([0, *places, len(word)])]
            if places:
                divided.append((word, SOFT_HYPHEN.join(parts)))
    return divided


def without_soft_hyphens(pdf: bytes) -> bytes:
    """Takes out the invisible glyph that Chromium writes for each soft hyphen, which would spoil a search.

    A stream only gets shorter, and is padded, so that every object stays where it is.
    """
    result = bytearray(pdf)
    position = 0
    while stream := _STREAM.search(pdf, position):
        position = stream.end() + int(stream[2])
        if b"/FlateDecode" not in stream[1] or b"/Subtype /Image" in stream[1] or b"/Length1" in stream[1]:
            continue
        content = zlib.decompress(pdf[stream.end() : position])
        if b"00AD" not in content:
            continue
        data = zlib.compress(_SPELLED_OUT.sub(_respelled, content))
        written = b"%d>> stream\n%b%b" % (len(data), data, _STREAM_END)
        room = position + len(_STREAM_END) - stream.start(2)
        if len(written) <= room:
            result[stream.start(2) : stream.start(2) + room] = written.rjust(room)
    return bytes(result)


def _respelled(span: re.Match[bytes]) -> bytes:
    if text := b"".join(unit for unit in re.findall(b"....", span[1]) if unit != b"00AD"):
        return span[0].replace(span[1], text, 1)
    # What moves the pen stays.
    return _GLYPHS.sub(b"", span[2])
