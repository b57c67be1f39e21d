"""Named destinations, the outline and page labels of the joined PDF."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pagebinder.exchange.book import TOP, UNNUMBERED, Destination, Entry, under_title
from pagebinder.merge.join import Binder
from pagebinder.merge.numbering import Numbering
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
    for entry in _outline(numbering):
        while parents[-1][0] >= entry.level:
            parents.pop()
        at = output.reserve()
        assert not isinstance(entry.target, str)
        items[at] = {"/Title": entry.label, "/Dest": _view(binder, entry.target)}
        _append(items, parents[-1][1], at)
        for _, parent, is_open in reversed(parents):
            items[parent]["/Count"] = items[parent].get("/Count", 0) + (1 if is_open else -1)
            if not is_open:
                break
        parents.append((entry.level, at, entry.is_open))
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
        if page.style == UNNUMBERED:
            ranges += [index, {}]
        elif not 1 <= number <= highest:
            ranges += [index, {"/P": numbering.text(index)}]
            style = ""
        elif (style, number) != expected:
            ranges += [index, {"/S": style.encode(), "/St": number}]
        expected = (style, number + 1)
    binder.output.catalog["/PageLabels"] = {"/Nums": ranges}


def _outline(numbering: Numbering) -> Iterator[Entry]:
    members = [laid.member for laid in numbering.members]
    for _, group in groupby(range(len(members)), lambda number: members[number].part):
        numbers = list(group)
        title = Entry(1, members[numbers[0]].title, numbering.places.find(numbers[0], TOP) or "")
        yield from under_title(title, [entry for number in numbers for entry in _headings(numbering, number)])


def _headings(numbering: Numbering, member: int) -> Iterator[Entry]:
    if inserted := numbering.members[member].member.inserted:
        for entry in inserted.outline:
            yield entry._replace(target=numbering.places.find(member, str(entry.target)) or "")
    for index in numbering.spans[member]:
        for heading in numbering.pages[index].page.headings:
            label = " ".join(heading.label.split())
            yield Entry(heading.level, label, (index, heading.x, heading.y), heading.is_open)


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
