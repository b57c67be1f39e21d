"""The targets of links inside the document."""

from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode


class Anchors:
    """Finds the target of a fragment, and gives elements ids that edits elsewhere do not change."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._targets = {node.attrs["name"]: node for node in reversed(tree.css("a[name]"))}
        self._targets |= {node.id: node for node in reversed(tree.css("[id]"))}
        self._uses: Counter[str] = Counter()

    def find(self, name: str) -> LexborNode | None:
        return self._targets.get(name)

    def name(self, node: LexborNode) -> str:
        if (own := node.id) and self._targets[own].mem_id == node.mem_id:
            return own
        words = "".join(letter if letter.isalnum() else " " for letter in node.text()[:60].lower())
        stem = name = "-".join(words.split()) or "place"
        while name in self._targets:
            self._uses[stem] += 1
            name = f"{stem}-{self._uses[stem] + 1}"
        if own:
            # A repeated id stays, since the author's CSS may select it.
            marker = self._tree.create_node("pb-anchor")
            marker.attrs["id"] = name
            if node.first_child is None:
                node.insert_child(marker)
            else:
                node.first_child.insert_before(marker)
        else:
            node.attrs["id"] = name
        self._targets[name] = node
        return name
