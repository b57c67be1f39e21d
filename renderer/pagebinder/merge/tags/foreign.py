"""Grafts the tags of an inserted PDF onto the book's."""

from collections import defaultdict
from typing import Any

from pypdf.generic import NameObject, NumberObject

from pagebinder.merge.join import Arrival
from pagebinder.merge.tags.tree import Structure
from pagebinder.pdf.foreign import listed, resolved, value
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import ObjectId, name

_KEPT = ("/Alt", "/ActualText", "/E", "/Lang", "/T", "/ID")
# There is one document, and the rest came with PDF 2.0.
_RENAMED = {
    "/Document": "/Part",
    "/DocumentFragment": "/Part",
    "/Aside": "/Div",
    "/Title": "/P",
    "/FENote": "/Note",
}
_RENAMED |= dict.fromkeys(("/Em", "/Strong", "/Sub"), "/Span")
_LONGEST_ALIASES = 10
# Of one page. Each number below the highest takes room.
_MOST_MARKS = 100_000


def graft(structure: Structure, output: Output, arrival: Arrival) -> None:
    pdf = arrival.originals[0].pdf
    if root := value(pdf.root_object, "/StructTreeRoot"):
        _Graft(structure, output, arrival, root).attach(value(pdf.root_object, "/Lang"))
    structure.add_links(arrival)


class _Graft:
    def __init__(self, structure: Structure, output: Output, arrival: Arrival, root: Any) -> None:
        self._structure = structure
        self._output = output
        self._arrival = arrival
        self._root = root
        self._pdf = arrival.originals[0].pdf
        self._seen: set[int] = set()
        # By the key of a page or a form: the element of each of its marks.
        self._owners: dict[int, dict[int, ObjectId]] = defaultdict(dict)
        self._keys = {index: structure.new_key() for index in arrival.output_pages}

    def attach(self, language: Any) -> None:
        at = self._output.reserve()
        entries = {"/Type": b"/StructElem", "/S": b"/Part", "/P": self._structure.adopt_foreign(at)}
        kids = self._kids(self._root, None, at)
        self._output.put(entries | {"/K": kids} | ({"/Lang": language} if language else {}), at)
        for index, page in self._arrival.output_pages.items():
            page.entries |= {"/StructParents": self._keys[index], "/Tabs": b"/S"}
        for key in {*self._keys.values(), *self._owners}:
            self._structure.set_owners(key, self._owners[key])

    def _kids(self, element: Any, page: int | None, at: ObjectId) -> list[bytes]:
        kids = (self._kid(kid, page, at) for kid in map(resolved, listed(dict.get(element, "/K"))))
        return [kid for kid in kids if kid]

    def _kid(self, kid: Any, page: int | None, parent: ObjectId) -> bytes | None:
        if isinstance(kid, int):
            return self._mark(kid, page, None, parent)
        if not isinstance(kid, dict) or id(kid) in self._seen:
            return None
        self._seen.add(id(kid))
        page = self._pdf.index_of(value(kid, "/Pg")) if "/Pg" in kid else page
        if "/MCID" in kid:
            return self._mark(kid["/MCID"], page, dict.get(kid, "/Stm"), parent)
        if "/Obj" in kid:
            number = getattr(dict.get(kid, "/Obj"), "idnum", 0)
            return (
                self._structure.claim(self._arrival, number, parent)
                if number in self._arrival.links
                else None
            )
        at, copier = self._output.reserve(), self._arrival.copier
        entries: dict[str, Any] = {key: copier.copy(value(kid, key)) for key in _KEPT if key in kid}
        classes = (value(self._root, "/ClassMap", one) for one in listed(value(kid, "/C")))
        found = (resolved(one) for own in (*classes, value(kid, "/A")) for one in listed(own))
        if attributes := [copier.copy(one) for one in found if isinstance(one, dict)]:
            entries["/A"] = attributes
        entries |= {
            "/Type": b"/StructElem",
            "/S": self._role(kid),
            "/P": parent,
            "/K": self._kids(kid, page, at),
        }
        return self._output.put(entries, at)

    def _mark(self, number: int, page: int | None, form: Any, owner: ObjectId) -> bytes | None:
        if page is None or not 0 <= number < _MOST_MARKS:
            return None
        key, stream = self._keys[page], b""
        if (item := resolved(form)) is not None:
            if "/StructParents" not in item:
                item[NameObject("/StructParents")] = NumberObject(self._structure.new_key())
            key, stream = int(item["/StructParents"]), b"/Stm " + self._arrival.copier.copy(form)
        self._owners[key][number] = owner
        return b"<</Type/MCR/Pg %b%b/MCID %d>>" % (self._arrival.output_pages[page].at, stream, number)

    def _role(self, element: Any) -> bytes:
        role = value(element, "/S") or "/Div"
        for _ in range(_LONGEST_ALIASES):
            role = value(self._root, "/RoleMap", role) or role
        return name(_RENAMED.get(role, role))
