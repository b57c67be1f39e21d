"""Reads the structure tree of Chromium's PDF, with the hints of document/accessibility.py."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from pypdf import PdfReader

from pagebinder.document import tags
from pagebinder.document.tags import FIRST_ONLY, HINT, LAST_ONLY, UNKNOWN_LANGUAGE, Annotation, Kid, Mark, Tag

_TRUSTED_ROLES = {
    *("P", "H1", "H2", "H3", "H4", "H5", "H6", "Link", "Code", "Figure", "Caption"),
    *("L", "LI", "Lbl", "Table", "TR", "TH", "TD"),
}
_INLINE_ROLES = {"Em", "Strong", "Span", "Sub", "Ruby", "RT", "Quote"}


def save(pdf: bytes, path: Path) -> None:
    reader: Any = PdfReader(BytesIO(pdf))
    root = Tag("Document")
    if "/StructTreeRoot" in reader.root_object:
        tree = _Tree({page.indirect_reference.idnum: number for number, page in enumerate(reader.pages)})
        for document in _listed(reader.root_object["/StructTreeRoot"], "/K"):
            # Its own content is the background of the pages.
            root.kids += [kid for kid in tree.read(document.get_object()).kids if type(kid) is not Mark]
        root.kids[:0] = tree.fixed
    reader.close()
    tags.save(root, path)


class _Tree:
    def __init__(self, pages: dict[int, int]) -> None:
        self._pages = pages
        # What is on every page is read before the rest, where it parts no list or table.
        self.fixed: list[Tag] = []

    def read(self, element: Any, inherited: str | None = None) -> Tag:
        declared, _, hint = element.get("/Lang", "").partition(HINT)
        hint = hint.partition("-")[0]
        language = tags.language_tag(declared) or inherited or ""
        # The root's language is the PDF's, which the spec may set otherwise.
        is_own = inherited is not None and language not in (inherited, UNKNOWN_LANGUAGE)
        tag = Tag("", [], language if is_own else "", str(element.get("/Alt", "")))
        footers = []
        for item in _listed(element, "/K"):
            item = item.get_object()
            if isinstance(item, int):
                tag.kids.append(Mark(self._page(element), 0, int(item)))
            elif "/MCID" in item:
                form = item.raw_get("/Stm").idnum if "/Stm" in item else 0
                tag.kids.append(Mark(self._page(item, element), form, int(item["/MCID"])))
            elif "/Obj" in item:
                tag.kids.append(Annotation(self._page(item, element), item.raw_get("/Obj").idnum))
            else:
                kid, declared = self.read(item, language), item.get("/Lang", "")
                if HINT + LAST_ONLY in declared:
                    _keep_one_copy(kid, is_first=False)
                    footers.append(kid)
                elif (
                    HINT + FIRST_ONLY in declared and _keep_one_copy(kid, is_first=True) and kid.role != "TR"
                ):
                    self.fixed.append(kid)
                else:
                    tag.kids.append(kid)
        tag.kids += footers
        tag.role = hint if hint[:1].isupper() else _role(element["/S"][1:], tag.kids)
        for attributes in _listed(element, "/A"):
            tag.scope = attributes.get("/Scope", "/" + tag.scope)[1:]
            tag.rows = int(attributes.get("/RowSpan", tag.rows))
            tag.columns = int(attributes.get("/ColSpan", tag.columns))
        return tag

    def _page(self, *holders: Any) -> int:
        return next(self._pages[holder.raw_get("/Pg").idnum] for holder in holders if "/Pg" in holder)


def _role(given: str, kids: list[Kid]) -> str:
    if given in _TRUSTED_ROLES:
        return given
    # Each run of text is an element without children.
    return "Div" if given not in _INLINE_ROLES and any(type(kid) is Tag for kid in kids) else ""


def _listed(holder: Any, key: str) -> list[Any]:
    value = holder[key] if key in holder else []  # noqa: SIM401 (`get` would not resolve a reference)
    return value if isinstance(value, list) else [value]


def _keep_one_copy(tag: Tag, *, is_first: bool) -> bool:
    """False if it has no more than one."""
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
