"""Steps from elements to their relatives, visiting each element at most once."""

from collections import Counter
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode


def before(nodes: Iterable[LexborNode], combinator: str) -> list[LexborNode]:
    """Finds the elements from which a combinator leads to one of these."""
    return _reached(nodes, "parent" if combinator in " >" else "prev", repeats=combinator in " ~")


def later_siblings(nodes: Iterable[LexborNode]) -> list[LexborNode]:
    return _reached(nodes, "next", repeats=True)


def children(parent: LexborNode) -> list[LexborNode]:
    return [node for node in parent.iter() if node.is_element_node]


def is_nth(number: int, step: int, offset: int) -> bool:
    distance = number - offset
    return distance * step >= 0 and distance % step == 0 if step else distance == 0


def nth(siblings: list[LexborNode], name: str, step: int, offset: int) -> Iterator[LexborNode]:
    """Yields those of the siblings that `:nth-child()` or the kin of this name matches."""
    is_by_type = name.endswith("type")
    counts: Counter[int] = Counter()
    for node in reversed(siblings) if "last" in name else siblings:
        kind = node.tag_id if is_by_type else 0
        counts[kind] += 1
        if is_nth(counts[kind], step, offset):
            yield node


def _reached(nodes: Iterable[LexborNode], direction: str, *, repeats: bool) -> list[LexborNode]:
    found: dict[int, LexborNode] = {}
    for start in nodes:
        node = getattr(start, direction)
        while node is not None and node.mem_id not in found:
            if node.is_element_node:
                found[node.mem_id] = node
                if not repeats:
                    break
            node = getattr(node, direction)
    return list(found.values())
