"""Writes the structure tree window by window. Only the elements that a cut passes through stay in memory."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pypdf.generic import IndirectObject, NameObject, NumberObject

from pagebinder.exchange import tags
from pagebinder.exchange.flow import Container
from pagebinder.exchange.tags import Annotation, MarkedContent, Tag
from pagebinder.merge.join import Arrival
from pagebinder.merge.links import Link
from pagebinder.merge.tags.content import Marker
from pagebinder.merge.tags.shape import marks_of, row_widths, shaped
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import ObjectId, written

# An item's content is in its body, which HTML has no element for.
_LEVELS = {"LI": ("LI", "LBody"), "LBody": ("LI", "LBody")}


@dataclass(slots=True)
class _Element:
    role: str
    at: ObjectId
    entries: bytes
    page: ObjectId = b""
    kids: list[bytes] = field(default_factory=list)
    # A table's rows and their widths. They wait for the widest, since all must be as wide.
    rows: list[tuple["_Element", int]] | None = None


class Structure:
    def __init__(self, output: Output, language: str, *, is_strict: bool) -> None:
        """Starts an empty tree. `is_strict` holds it to PDF/UA."""
        self._output = output
        self._language = language
        self._is_strict = is_strict
        self._root = output.reserve()
        self._document = self._start(Tag("Document"), self._root)
        self._open: list[_Element] = []
        # The parent tree: by key, what a page's or a form's marks, or a link, belong to.
        self._parents: list[ObjectId] = []
        self._heading_levels: list[int] = []
        self._loose_links: list[bytes] = []

    def add(self, arrival: Arrival, *, path: Path, open_at_end: list[Container]) -> None:
        root = tags.load(path)
        marker = Marker(dict(marks_of(root)))
        for number, original in arrival.originals.items():
            marker.mark_page(number, original)
        # By page and form.
        keys = {(number, 0): self.new_key() for number in arrival.output_pages}
        for number, output_page in arrival.output_pages.items():
            output_page.entries |= {"/StructParents": keys[number, 0], "/Tabs": b"/S"}
        for page, form in sorted({(mark.page, mark.form) for mark in marker.kept if mark.form}):
            keys[page, form] = self.new_key()
            marker.forms[form][NameObject("/StructParents")] = NumberObject(keys[page, form])

        self._arrival = arrival
        self._owners: dict[tuple[int, int], dict[int, ObjectId]] = defaultdict(dict)

        def is_kept(kid: MarkedContent | Annotation) -> bool:
            return kid in marker.kept if isinstance(kid, MarkedContent) else kid.number in arrival.links

        shaped(root, is_kept, "", self._language)
        resumed, self._open = self._open, []
        self._fill(self._document, root, resumed, _last_branch(root, open_at_end))
        self.add_links(arrival)
        for place, key in keys.items():
            self.set_owners(key, self._owners[place])

    def new_key(self, parent: ObjectId = b"null") -> int:
        """Adds an entry to the parent tree."""
        self._parents.append(parent)
        return len(self._parents) - 1

    def set_owners(self, key: int, owners: dict[int, ObjectId]) -> None:
        """Records the element of each mark of a page or a form."""
        self._parents[key] = self._output.put([owners.get(n) for n in range(max(owners, default=-1) + 1)])

    def adopt_foreign(self, element: ObjectId) -> ObjectId:
        """Appends an element that is written elsewhere, and returns its parent."""
        self._document.kids.append(element)
        # Its own headings may end at any level.
        self._heading_levels = []
        return self._document.at

    def claim(self, arrival: Arrival, number: int, owner: ObjectId) -> bytes:
        """Gives a link to an element, and returns the kid that refers to it."""
        output_page, at, link = arrival.links[number]
        entries: dict[str, Any] = {"/StructParent": self.new_key(owner), "/Contents": link.description}
        tagged = Link(link.entries + written(entries)[2:-2], link.description, is_tagged=True)
        arrival.links[number] = output_page, at, link if link.is_tagged else tagged
        return b"<</Type/OBJR/Pg %b/Obj %b>>" % (output_page.at, at)

    def add_links(self, arrival: Arrival) -> None:
        """Tags those that no element has claimed: in a margin, or in a repeated table header."""
        for number in [number for number, (*_, link) in arrival.links.items() if not link.is_tagged]:
            element = self._start(Tag("Link"), self._document.at)
            element.kids.append(self.claim(arrival, number, element.at))
            self._loose_links.append(self._close(element))

    def finish(self) -> None:
        self._document.kids += self._loose_links
        parents = self._output.put({"/Nums": [b"%d %b" % pair for pair in enumerate(self._parents)]})
        root = {
            "/Type": b"/StructTreeRoot",
            "/K": self._close(self._document),
            "/ParentTree": parents,
            "/ParentTreeNextKey": len(self._parents),
        }
        self._output.catalog["/StructTreeRoot"] = self._output.put(root, self._root)
        self._output.catalog["/MarkInfo"] = {"/Marked": True}

    def _fill(self, element: _Element, tag: Tag, resumed: list[_Element], staying: list[Tag]) -> None:
        """Adds a tag's children to an element of the joined tree.

        `resumed` is the branch that the last window left open, and `staying` the one to leave open.
        """
        first = tag.kids[0] if tag.kids else None
        if resumed and not (isinstance(first, Tag) and first.role == resumed[0].role):
            for left_open in resumed:
                self._close(left_open)
            resumed = []
        rows = [kid for kid in tag.kids if isinstance(kid, Tag) and kid.role == "TR"]
        widths = iter(list(row_widths(rows)))
        for kid in tag.kids:
            if isinstance(kid, MarkedContent):
                self._own(element, kid)
            elif isinstance(kid, Annotation):
                element.kids.append(self.claim(self._arrival, kid.number, element.at))
            else:
                child = resumed[0] if resumed else self._adopt(element, kid)
                stays = bool(staying) and kid is staying[0]
                self._open += [child] * stays
                self._fill(child, kid, resumed[1:], staying[1:] if stays else [])
                resumed = []
                if element.rows is not None and kid.role == "TR":
                    child.kids = [b" ".join(child.kids)]
                    element.rows.append((child, next(widths)))
                elif not stays:
                    self._close(child)

    def _adopt(self, parent: _Element, tag: Tag) -> _Element:
        child = self._start(tag, parent.at)
        is_caption = parent.role == "Table" and tag.role == "Caption"
        parent.kids.insert(0 if is_caption else len(parent.kids), child.at)
        return child

    def _start(self, tag: Tag, parent: ObjectId) -> _Element:
        role, entries = tag.role, b""
        if self._is_strict and role[0] == "H":
            # PDF/UA lets no level be skipped, so a heading's level is its depth in the outline.
            self._heading_levels = [*(n for n in self._heading_levels if n < int(role[1])), int(role[1])]
            role = f"H{len(self._heading_levels)}"
        if tag.language:
            entries += b"/Lang" + written(tag.language)
        if role == "Figure" and tag.alt.strip():
            entries += b"/Alt" + written(tag.alt)
        elif role == "Figure" and self._is_strict:
            page = self._arrival.page_number(next(marks_of(tag))[0].page)
            cause = (
                f"a picture on page {page} has no alternative text: give it an alt or aria-label attribute"
            )
            raise tags.cannot_meet("PDF/UA-1", cause)
        if role in ("TH", "TD") and (tag.scope or tag.rows > 1 or tag.columns > 1):
            scope = b"/Scope/" + tag.scope.encode() if tag.scope else b""
            entries += b"/A<</O/Table/RowSpan %d/ColSpan %d%b>>" % (tag.rows, tag.columns, scope)
        entries = b"/Type/StructElem/S/%b/P %b%b" % (role.encode(), parent, entries)
        return _Element(role, self._output.reserve(), entries, rows=[] if role == "Table" else None)

    def _close(self, element: _Element) -> ObjectId:
        widest = max((width for _, width in element.rows), default=0) if element.rows else 0
        for row, width in element.rows or ():
            row.kids += [self._close(self._start(Tag("TD"), row.at)) for _ in range(widest - width)]
            self._close(row)
        page = b"/Pg " + element.page if element.page else b""
        return self._output.put(
            b"<<%b%b/K[%b]>>" % (element.entries, page, b" ".join(element.kids)), element.at
        )

    def _own(self, element: _Element, mark: MarkedContent) -> None:
        self._owners[mark.page, mark.form][mark.id] = element.at
        page, copier = self._arrival.output_pages[mark.page].at, self._arrival.copier
        element.page = element.page or page
        if page == element.page and not mark.form:
            element.kids.append(b"%d" % mark.id)
            return
        reader = self._arrival.originals[mark.page].pdf
        form = b"/Stm " + copier.copy(IndirectObject(mark.form, 0, reader)) if mark.form else b""
        element.kids.append(b"<</Type/MCR/Pg %b%b/MCID %d>>" % (page, form, mark.id))


def _last_branch(root: Tag, containers: list[Container]) -> list[Tag]:
    """The tags of these containers, as far as they have any."""
    branch = [root]
    for container in containers:
        own = tags.role_of(container.tag, container.attributes)
        for role in _LEVELS.get(own, (own,)):
            last = branch[-1].kids[-1] if branch[-1].kids else None
            if isinstance(last, Tag) and last.role == role:
                branch.append(last)
    item = branch[-1].kids[-1] if branch[-1].role == "L" and containers[-1].tag in ("dl", "div") else None
    if isinstance(item, Tag) and isinstance(term := item.kids[-1], Tag) and term.role == "Lbl":
        # The cut is between a term and its definition.
        branch.append(item)
    return branch[1:]
