"""Reads the structure tree of Chromium's PDF, with the hints of plan/prepare/accessibility.py."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from pypdf import PdfReader
from pypdf.generic import read_object

from pagebinder.exchange import tags
from pagebinder.exchange.tags import (
    FIRST_ONLY,
    HINT,
    LAST_ONLY,
    UNKNOWN_LANGUAGE,
    Annotation,
    Kid,
    MarkedContent,
    Tag,
)

_TRUSTED_ROLES = {
    *("P", "H1", "H2", "H3", "H4", "H5", "H6", "Link", "Code", "Figure", "Caption"),
    *("L", "LI", "Lbl", "Table", "TR", "TH", "TD"),
}
_INLINE_ROLES = {"Em", "Strong", "Span", "Sub", "Ruby", "RT", "Quote"}
# Chromium starts a line with each key but a dictionary's first, and escapes line breaks in strings.
_ENTRY = re.compile(rb"\n/(S|Pg|Lang|Alt|Scope|RowSpan|ColSpan|Obj|Stm|MCID) (.*)")
_CONTENT = re.compile(rb"\n/K (\[[^]]*]|<<[^>]*>>|\d+(?: 0 R)?)")
_KID = re.compile(rb"(<<[^>]*>>)|(\d+)( 0 R)?")


def save(pdf: bytes, path: Path) -> None:
    reader: Any = PdfReader(BytesIO(pdf))
    root = Tag("Document")
    if "/StructTreeRoot" in reader.root_object:
        pages = {page.indirect_reference.idnum: number for number, page in enumerate(reader.pages)}
        tree = _Tree(pdf, reader.xref[0], pages)
        document, _ = tree.read(reader.root_object["/StructTreeRoot"].raw_get("/K").idnum, None)
        # Its own content is the background of the pages.
        root.kids = [*tree.fixed, *(kid for kid in document.kids if type(kid) is not MarkedContent)]
    reader.close()
    tags.save(root, path)


class _Tree:
    """There are two elements for each table cell, and pypdf would parse them more slowly than they print."""

    def __init__(self, pdf: bytes, offsets: dict[int, int], pages: dict[int, int]) -> None:
        self._pdf = pdf
        self._offsets = offsets
        self._pages = pages
        # What is on every page is read before the rest, where it parts no list or table.
        self.fixed: list[Tag] = []

    def read(self, number: int, inherited: str | None) -> tuple[Tag, str]:
        """Reads an element of the tree, and returns it with its hint."""
        start = self._offsets[number]
        syntax = self._pdf[start : self._pdf.index(b"\nendobj", start)]
        content = _CONTENT.search(syntax)
        entries = dict(_ENTRY.findall(syntax.replace(content[0], b"") if content else syntax))
        declared, _, hint = _text(entries.get(b"Lang")).partition(HINT)
        hint = hint.partition("-")[0]
        language = tags.language_tag(declared) or inherited or ""
        # The root's language is the PDF's, which the spec may set otherwise.
        is_own = inherited is not None and language not in (inherited, UNKNOWN_LANGUAGE)
        kids = self._kids(content[1], entries.get(b"Pg", b""), language) if content else []
        tag = Tag(
            hint if hint[:1].isupper() else _role(_word(entries[b"S"]), kids),
            kids,
            language if is_own else "",
            _text(entries.get(b"Alt")),
            _word(entries.get(b"Scope", b"")),
            int(_word(entries.get(b"RowSpan", b"1"))),
            int(_word(entries.get(b"ColSpan", b"1"))),
        )
        return tag, hint

    def _kids(self, content: bytes, own_page: bytes, language: str) -> list[Kid]:
        kids: list[Kid] = []
        footers = []
        for reference, number, is_element in _KID.findall(content):
            if not is_element:
                entries = {b"Pg": own_page, b"MCID": number, **dict(_ENTRY.findall(reference))}
                found = {key: int(_word(value)) for key, value in entries.items() if value}
                page = self._pages[found[b"Pg"]]
                is_link = b"Obj" in found
                kids.append(
                    Annotation(page, found[b"Obj"])
                    if is_link
                    else MarkedContent(page, found.get(b"Stm", 0), found[b"MCID"])
                )
                continue
            kid, hint = self.read(int(number), language)
            if hint == LAST_ONLY:
                _keep_one_copy(kid, is_first=False)
                footers.append(kid)
            elif hint == FIRST_ONLY and _keep_one_copy(kid, is_first=True) and kid.role != "TR":
                self.fixed.append(kid)
            else:
                kids.append(kid)
        return kids + footers


def _word(value: bytes) -> str:
    """The name or number that it starts with."""
    return value.partition(b">")[0].partition(b" ")[0].removeprefix(b"/").decode()


def _text(value: bytes | None) -> str:
    return str(read_object(BytesIO(value), None)) if value else ""


def _role(given: str, kids: list[Kid]) -> str:
    if given in _TRUSTED_ROLES:
        return given
    # Each run of text is an element without children.
    return "Div" if given not in _INLINE_ROLES and any(type(kid) is Tag for kid in kids) else ""


def _keep_one_copy(tag: Tag, *, is_first: bool) -> bool:
    """Drops all but the first or last page's copy of repeated content. False if it has only one."""
    inner = list(_descendants(tag))
    pages = sorted({kid.page for each in inner for kid in each.kids if not isinstance(kid, Tag)})
    for each in inner:
        each.kids = [k for k in each.kids if isinstance(k, Tag) or k.page == pages[0 if is_first else -1]]
    return len(pages) > 1


def _descendants(tag: Tag) -> Iterator[Tag]:
    yield tag
    for kid in tag.kids:
        if isinstance(kid, Tag):
            yield from _descendants(kid)
