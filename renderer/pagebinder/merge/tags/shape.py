"""Cuts a window's structure down to its kept pages, and into the shape that PDF/UA asks for."""

from collections.abc import Callable, Iterator
from itertools import groupby

from pagebinder.exchange.tags import Annotation, Kid, MarkedContent, Tag

_GROUPS = {"Document", "Sect", "Art", "BlockQuote", "Div"}
_INLINE = {"Span", "Link", "Code", "Figure"}
# These hold no paragraphs.
_LINES = {"P", "H1", "H2", "H3", "H4", "H5", "H6", "Lbl", "Span", "Code", "Figure"}
_ALLOWED_PARENTS = {
    "TR": {"Table"},
    "TH": {"TR"},
    "TD": {"TR"},
    "LI": {"L"},
    "Lbl": {"L", "LI"},
    "LBody": {"L", "LI"},
}


def marks_of(tag: Tag, is_picture: bool = False) -> Iterator[tuple[MarkedContent, bool]]:
    """Yields the marked content below a tag, each with whether it counts without any text."""
    is_picture = is_picture or tag.role == "Figure"
    for kid in tag.kids:
        if isinstance(kid, Tag):
            yield from marks_of(kid, is_picture)
        elif isinstance(kid, MarkedContent):
            yield kid, is_picture or tag.role == "Lbl"


def shaped(
    tag: Tag, is_kept: Callable[[MarkedContent | Annotation], bool], parent: str, language: str
) -> list[Kid]:
    """Returns the well-formed tags that take its place: none, if it has no content left."""
    role = tag.role
    if parent not in _ALLOWED_PARENTS.get(role, (parent,)):
        role = "Div"
    if (parent in _LINES and role in ("Div", "P")) or parent == role == "Figure":
        role = ""
    kids: list[Kid] = []
    for kid in tag.kids:
        if isinstance(kid, Tag):
            kids += shaped(kid, is_kept, parent if role in ("", "Div") else role, tag.language or language)
        elif is_kept(kid):
            kids.append(Tag("Link", [kid]) if isinstance(kid, Annotation) and role != "Link" else kid)
    if role == "Link" and not any(isinstance(kid, Annotation) for kid in kids):
        role = ""
    if role in _GROUPS:
        kids = _wrap_runs(kids, "P", _is_inline)
    elif role in _ARRANGERS:
        kids = _ARRANGERS[role](kids)
    own_language = tag.language if tag.language != language else ""
    if role in ("", "Div"):
        return _in_language(kids, own_language) if own_language else kids
    tag.role, tag.kids, tag.language = role, kids, own_language
    # A table needs its empty cells, and decides itself about its empty rows.
    return [tag] if kids or role in ("TR", "TH", "TD") else []


def _role(kid: Kid) -> str:
    return kid.role if isinstance(kid, Tag) else "Span"


def _is_inline(kid: Kid) -> bool:
    return _role(kid) in _INLINE


def _wrap_runs(kids: list[Kid], role: str, belongs: Callable[[Kid], bool]) -> list[Kid]:
    return [
        kid for inside, run in groupby(kids, belongs) for kid in ([Tag(role, list(run))] if inside else run)
    ]


def _in_language(kids: list[Kid], language: str) -> list[Kid]:
    kids = _wrap_runs(kids, "Span", lambda kid: not isinstance(kid, Tag))
    for kid in kids:
        if isinstance(kid, Tag):
            kid.language = kid.language or language
    return kids


def _item(kids: list[Kid]) -> list[Kid]:
    labels = [kid for kid in kids if _role(kid) == "Lbl"]
    body = [kid for kid in kids if _role(kid) != "Lbl"]
    return labels + _wrap_runs(body, "LBody", lambda kid: _role(kid) != "LBody")


def _list(kids: list[Kid]) -> list[Kid]:
    """Shapes a list. A term and the definition after it make one item."""
    items: list[Kid] = []
    term: Tag | None = None
    for kid in _wrap_runs(kids, "LBody", lambda kid: _role(kid) not in ("L", "LI", "Lbl", "LBody")):
        role = _role(kid)
        if role == "LBody" and term:
            term.kids.append(kid)
        elif role in ("Lbl", "LBody"):
            items.append(term := Tag("LI", [kid]))
        else:
            items.append(kid)
        term = term if role == "Lbl" else None
    return items


def _row(kids: list[Kid]) -> list[Kid]:
    cells = _wrap_runs(kids, "TD", lambda kid: _role(kid) not in ("TH", "TD"))
    has_data = any(isinstance(cell, Tag) and cell.role == "TD" and cell.kids for cell in cells)
    for cell in cells:
        if isinstance(cell, Tag):
            cell.scope = (cell.scope or ("Row" if has_data else "Column")) if cell.role == "TH" else ""
    return cells


def _table(kids: list[Kid]) -> list[Kid]:
    captions = [part for kid in kids if isinstance(kid, Tag) and kid.role == "Caption" for part in kid.kids]
    rest = _wrap_runs([kid for kid in kids if _role(kid) != "Caption"], "TD", lambda kid: _role(kid) != "TR")
    rows = [row if row.role == "TR" else Tag("TR", [row]) for row in rest if isinstance(row, Tag)]
    filled = [i for i, row in enumerate(rows) if any(isinstance(c, Tag) and c.kids for c in row.kids)]
    caption = [Tag("Caption", captions)] if captions else []
    return [*caption, *(rows[filled[0] : filled[-1] + 1] if filled else ())]


def row_widths(rows: list[Tag]) -> Iterator[int]:
    """The columns that each row fills. Spans that overlap, or pass the last row, are shortened."""
    # By column: the first row that is free again.
    taken: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in row.kids:
            if isinstance(cell, Tag):
                while taken.get(column, 0) > number:
                    column += 1
                blocked = (n for n in range(1, cell.columns) if taken.get(column + n, 0) > number)
                cell.columns = max(1, next(blocked, cell.columns))
                cell.rows = max(1, min(cell.rows, len(rows) - number))
                taken.update(dict.fromkeys(range(column, column + cell.columns), number + cell.rows))
        yield sum(free > number for free in taken.values())


_ARRANGERS = {"LI": _item, "L": _list, "TR": _row, "Table": _table}
