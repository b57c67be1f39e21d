"""Named destinations, the outline and page labels of the joined PDF."""

from typing import Any

from pagebinder.merge.chain import Placed
from pagebinder.merge.join import Binder
from pagebinder.merge.numbering import Destination, Numbering
from pagebinder.pdf.syntax import ObjectId, encoded, written

# PDF's own numbering styles, and how far each agrees with the CSS one.
_LABEL_STYLES = {
    "decimal": ("/D", 10**9),
    "lower-roman": ("/r", 3999),
    "upper-roman": ("/R", 3999),
    **dict.fromkeys(("lower-alpha", "lower-latin"), ("/a", 27)),
    **dict.fromkeys(("upper-alpha", "upper-latin"), ("/A", 27)),
}
# In one array. Some readers refuse a very long one, and the others must read it whole to follow a link.
_MOST_NAMES = 2000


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
    output, keys = binder.output, sorted(places, key=encoded)

    def entries(own: list[str]) -> list[bytes]:
        return [written(key) + _view(binder, places[key]) for key in own]

    if len(keys) <= _MOST_NAMES:
        output.names["/Dests"] = output.put({"/Names": entries(keys)})
        return
    parts = (keys[first : first + _MOST_NAMES] for first in range(0, len(keys), _MOST_NAMES))
    leaves = [output.put({"/Limits": [own[0], own[-1]], "/Names": entries(own)}) for own in parts]
    output.names["/Dests"] = output.put({"/Kids": leaves})


def add_outline(binder: Binder, numbering: Numbering) -> None:
    output = binder.output
    root = output.reserve()
    items: dict[ObjectId, dict[str, Any]] = {root: {"/Type": b"/Outlines"}}
    # Each open level: its heading level, its item, and whether it shows its children.
    parents = [(0, root, True)]
    for index, numbered in enumerate(numbering.pages):
        for heading in numbered.page.headings:
            while parents[-1][0] >= heading.level:
                parents.pop()
            at = output.reserve()
            items[at] = {
                "/Title": " ".join(heading.label.split()),
                "/Dest": _view(binder, (index, heading.x, heading.y)),
            }
            _append(items, parents[-1][1], at)
            for _, parent, is_open in reversed(parents):
                items[parent]["/Count"] = items[parent].get("/Count", 0) + (1 if is_open else -1)
                if not is_open:
                    break
            parents.append((heading.level, at, heading.is_open))
    if len(items) > 1:
        output.catalog["/Outlines"] = root
        for at, item in items.items():
            output.put(item, at)


def add_labels(binder: Binder, numbering: Numbering) -> None:
    ranges: list[Any] = []
    expected = None
    for index, page in enumerate(numbering.pages):
        number = page.counters.get("page", 0)
        style, highest = _LABEL_STYLES.get(page.style, ("", 0))
        if not 1 <= number <= highest:
            ranges += [index, {"/P": numbering.text(index)}]
            style = ""
        elif (style, number) != expected:
            ranges += [index, {"/S": style.encode(), "/St": number}]
        expected = (style, number + 1)
    binder.output.catalog["/PageLabels"] = {"/Nums": ranges}


def _view(binder: Binder, place: Destination) -> bytes:
    index, x, y = place
    return b"[%b/XYZ %.2f %.2f 0]" % (binder.output_pages[index].at, x, y)


def _append(items: dict[ObjectId, dict[str, Any]], parent: ObjectId, at: ObjectId) -> None:
    items[at]["/Parent"] = parent
    if last := items[parent].get("/Last"):
        items[at]["/Prev"], items[last]["/Next"] = last, at
    else:
        items[parent]["/First"] = at
    items[parent]["/Last"] = at
