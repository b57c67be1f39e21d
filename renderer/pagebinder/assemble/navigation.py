"""Named destinations, the outline and page labels of the joined PDF."""

from typing import Any

from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from pagebinder.assemble.join import Binder
from pagebinder.assemble.numbering import Destination, Numbering
from pagebinder.plan.schedule import Placed

# PDF's own numbering styles, and how far each agrees with the CSS one.
_LABEL_STYLES = {
    "decimal": ("/D", 10**9),
    "lower-roman": ("/r", 3999),
    "upper-roman": ("/R", 3999),
    **dict.fromkeys(("lower-alpha", "lower-latin"), ("/a", 27)),
    **dict.fromkeys(("upper-alpha", "upper-latin"), ("/A", 27)),
}


def destinations(chain: list[Placed]) -> dict[str, Destination]:
    found: dict[str, Destination] = {}
    spilled: dict[str, Destination] = {}
    index = 0
    for placed in chain:
        for page in placed.window.pages:
            for name, (x, y) in page.anchors.items():
                found.setdefault(name, (index, x, y))
            index += 1
        spilled |= {name: (index, x, y) for name, (x, y) in placed.window.spilled_anchors.items()}
    spilled = {name: place for name, place in spilled.items() if place[0] < index}
    return {"top": (0, 0, chain[0].window.pages[0].height)} | spilled | found


def add_destinations(binder: Binder, places: dict[str, Destination]) -> None:
    names = sorted(map(TextStringObject, places), key=lambda name: name.get_encoded_bytes())
    tree = dictionary(
        Names=ArrayObject(part for name in names for part in (name, _view(binder, places[name])))
    )
    binder.writer.root_object[NameObject("/Names")] = dictionary(Dests=binder.add(tree))


def add_outline(binder: Binder, numbering: Numbering) -> None:
    root = binder.add(dictionary(Type=NameObject("/Outlines"), Count=NumberObject(0)))
    # Each open level: its heading level, its item, and whether it shows its children.
    parents: list[tuple[int, Any, bool]] = [(0, root.get_object(), True)]
    for index, numbered in enumerate(numbering.pages):
        for heading in numbered.page.headings:
            while parents[-1][0] >= heading.level:
                parents.pop()
            item = dictionary(
                Title=TextStringObject(" ".join(heading.label.split())),
                Dest=_view(binder, (index, heading.x, heading.y)),
            )
            _append(parents[-1][1], item, binder)
            for _, parent, is_open in reversed(parents):
                parent[NameObject("/Count")] = NumberObject(parent.get("/Count", 0) + (1 if is_open else -1))
                if not is_open:
                    break
            parents.append((heading.level, item, heading.is_open))
    if len(parents) > 1:
        binder.writer.root_object[NameObject("/Outlines")] = root


def add_labels(binder: Binder, numbering: Numbering) -> None:
    ranges = ArrayObject()
    expected = None
    for index, page in enumerate(numbering.pages):
        number = page.counters.get("page", 0)
        style, highest = _LABEL_STYLES.get(page.style, ("", 0))
        if not 1 <= number <= highest:
            ranges += [NumberObject(index), dictionary(P=TextStringObject(numbering.text(index)))]
            style = ""
        elif (style, number) != expected:
            ranges += [NumberObject(index), dictionary(S=NameObject(style), St=NumberObject(number))]
        expected = (style, number + 1)
    binder.writer.root_object[NameObject("/PageLabels")] = dictionary(Nums=ranges)


def dictionary(**entries: Any) -> DictionaryObject:
    return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})


def _view(binder: Binder, place: Destination) -> ArrayObject:
    index, x, y = place
    page = binder.pages[index].indirect_reference
    return ArrayObject([page, NameObject("/XYZ"), FloatObject(x), FloatObject(y), NumberObject(0)])


def _append(parent: Any, item: DictionaryObject, binder: Binder) -> None:
    reference = binder.add(item)
    item[NameObject("/Parent")] = parent.indirect_reference
    if "/Last" in parent:
        item[NameObject("/Prev")] = parent.raw_get("/Last")
        parent["/Last"][NameObject("/Next")] = reference
    else:
        parent[NameObject("/First")] = reference
    parent[NameObject("/Last")] = reference
