"""Text to tree and back, within the nesting limit and without changing how the document renders."""

import threading
import time
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limit
from pagebinder.exchange.markup import start_tag
from pagebinder.exchange.tags import language_tag

HEADINGS = ":is(h1, h2, h3, h4, h5, h6)"
# Below this even the worst nesting parses in a fraction of a second.
_ALWAYS_QUICK_BYTES = 50_000
_SAMPLE_BYTES = 20_000
# A tenth of the parser's speed on dense tables.
_SLOWEST_BYTES_PER_SECOND = 4_000_000


def parse(text: str, nesting: Limit, name: str, *, scripting: bool = False) -> LexborHTMLParser:
    too_deep = ">".join("*" * (nesting.value + 1))
    tree = _parse_in_bounded_time(text, scripting, too_deep)
    if tree is None or any(scope.css_first(too_deep) for scope in scopes(tree)):
        raise ConversionError(
            Reason.SOURCE_TOO_LARGE,
            f"{name} nests elements deeper than {nesting}. Look for a repeated tag that is never closed",
        )
    return tree


def _parse_in_bounded_time(text: str, scripting: bool, too_deep: str) -> LexborHTMLParser | None:
    """Parses HTML, and gives up with None on deep nesting.

    HTML parsing is quadratic in depth, so a few megabytes of open tags would take hours to measure.
    """
    if len(text) < _ALWAYS_QUICK_BYTES:
        return LexborHTMLParser(text, scripting=scripting)
    trees = []
    # Processor time, so that a busy machine refuses nothing.
    suspect_from = time.process_time() + 2
    deadline = suspect_from + len(text) / _SLOWEST_BYTES_PER_SECOND
    samples = (text[at : at + _SAMPLE_BYTES] for at in range(0, len(text), len(text) // 32))
    parser = threading.Thread(
        target=lambda: trees.append(LexborHTMLParser(text, scripting=scripting)), daemon=True
    )
    parser.start()
    while parser.is_alive():
        now = time.process_time()
        if now > deadline or (now > suspect_from and LexborHTMLParser(next(samples, "")).css_first(too_deep)):
            return None
        parser.join(0.1)
    if not trees:
        raise MemoryError
    return trees[0]


def scopes(tree: LexborHTMLParser) -> Iterator[LexborHTMLParser | LexborNode]:
    """Yields the document and each declarative shadow root in it, which `css()` does not enter."""
    pending: list[LexborHTMLParser | LexborNode] = [tree]
    while pending:
        scope = pending.pop()
        yield scope
        for template in scope.css("template[shadowrootmode]"):
            pending.extend(template.template_fragments()[:1])


def doctype(tree: LexborHTMLParser) -> str:
    """Writes the doctype with its ids, which choose the quirks mode and which `tree.html` leaves out."""
    node = tree.root
    while node is not None and node.tag != "-doctype":
        node = node.prev
    return (node.html_pretty(full_doctype=True) or "").strip() if node else ""


def title(tree: LexborHTMLParser) -> str:
    titles = (tree.css_first(selector) for selector in ("title:not(svg *)", "h1"))
    return next(filter(None, (" ".join(node.text().split()) for node in titles if node is not None)), "")


def meta(tree: LexborHTMLParser, name: str, attribute: str = "name") -> list[str]:
    return [node.attrs.get("content") or "" for node in tree.css(f'meta[{attribute}="{name}" i]')]


def language(tree: LexborHTMLParser) -> str:
    root = tree.root.attributes if tree.root is not None else {}
    declared = (root.get("lang"), root.get("xml:lang"), *meta(tree, "content-language", "http-equiv"))
    return next(filter(None, map(language_tag, declared)), "")


def root_tags(tree: LexborHTMLParser) -> list[str]:
    """Writes the start tags of `html` and `body`."""
    return [start_tag(tag, n.attributes if (n := tree.css_first(tag)) else {}) for tag in ("html", "body")]


def serialise(tree: LexborHTMLParser) -> str:
    return doctype(tree) + ((tree.root and tree.root.html) or "")


def keep_leading_newlines(tree: LexborHTMLParser) -> None:
    """Doubles a newline that starts a `pre` or its kin, since each parse drops one."""
    for scope in scopes(tree):
        for element in scope.css("pre, textarea, listing"):
            first = element.first_child
            if first is not None and (first.text_content or "").startswith("\n"):
                first.insert_before("\n")


def set_base(tree: LexborHTMLParser, url: str) -> None:
    if (base := tree.css_first("base[href]")) is not None:
        base.attrs["href"] = url
    elif tree.head is not None:
        base = tree.create_node("base")
        base.attrs["href"] = url
        if tree.head.first_child is None:
            tree.head.insert_child(base)
        else:
            tree.head.first_child.insert_before(base)
