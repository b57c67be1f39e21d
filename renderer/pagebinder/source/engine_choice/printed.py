"""The document as a browser would print it: its rules, and which elements show.

Everything is worked out when first asked for, and a plain document asks for little.
"""

import html
import re
from collections.abc import Container, Iterator
from contextlib import closing
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.contract.spec import ConversionSpec
from pagebinder.css import Declaration, Group, Rule, Sheet, StyleRule, geometry
from pagebinder.css.cascade import Cascade
from pagebinder.css.conditions import Medium
from pagebinder.css.element_index import ElementIndex
from pagebinder.css.matching import Matcher
from pagebinder.source.bundle import Bundle
from pagebinder.source.engine_choice.needs import BROWSER, TYPESETTER

_TAG = re.compile(rb"<([a-zA-Z][^\s/<>]*)")
_STYLE_ATTRIBUTE = rb"""(?i)style\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
_AMOUNT = rb"[\d.]+(?=%|px|pt|em|mm)"
_SLICE_BYTES = 1 << 20
_LONGEST_TAG = 100
# Media features that are true of some paper, and that `Medium` cannot judge.
_UNJUDGED_FEATURES = r"resolution|pixel-ratio|aspect-ratio|monochrome|\(\s*(min-)?color\s*[:)]|calc\("
_DETAILS_PRINT_OPEN = ":where(details > *) { display: block }"


class ActiveRule(NamedTuple):
    rule: Rule
    # The condition around it that a browser follows and the typesetter does not.
    dropped_with: Group | None


class Printed:
    def __init__(self, bundle: Bundle, spec: ConversionSpec, framed: Container[str] = ()) -> None:
        self.tree = bundle.tree
        self.base_url = bundle.base_url
        self.assets = bundle.assets
        self.spec = spec
        self._sheet_reader = bundle.sheet_reader
        # The keys of the files that turned out to be pages, which only a frame can show.
        self.framed = framed
        self._index = ElementIndex(self.tree)
        self._shown: dict[tuple[str, bool], bool] = {}

    @cached_property
    def tags(self) -> set[str]:
        """The names of all elements, read from the text for speed. A comment may add a few."""
        text = self.tree.raw_html
        names: set[bytes] = set()
        for start in range(0, len(text), _SLICE_BYTES):
            names.update(_TAG.findall(text, start, start + _SLICE_BYTES + _LONGEST_TAG))
        return {name.decode(errors="replace").lower() for name in names}

    @cached_property
    def inline_styles(self) -> list[str]:
        """The `style` attributes, with one for all that differ only in their lengths."""
        if self.tree.css_first("[style]") is None:
            return []
        found = dict.fromkeys(
            m[1] or m[2] or m[3] or b"" for m in re.finditer(_STYLE_ATTRIBUTE, self.tree.raw_html)
        )
        distinct = {re.sub(_AMOUNT, b"", style): style for style in found}
        return [html.unescape(style.decode(errors="replace")) for style in distinct.values()]

    @cached_property
    def css_text(self) -> str:
        """All CSS, unparsed and in lower case, whether or not it applies."""
        files = (
            self.assets.path(asset) for asset in self.assets.found.values() if asset.media_type == "text/css"
        )
        texts = [
            self.spec.css or "",
            *self.inline_styles,
            *(style.text() for style in self.tree.css("style")),
        ]
        return "\n".join([*texts, *(file.read_text("utf-8", "replace") for file in files)]).lower()

    @cached_property
    def rules(self) -> list[ActiveRule]:
        """The rules whose conditions hold. A `style` attribute comes as rules that select by its text."""
        inline: dict[str, Rule] = {}
        for style in self.inline_styles:
            declarations = css.parse_declarations(style)
            inline.setdefault(css.join(declarations), StyleRule([_carrying(declarations)], declarations))
        return [
            found for sheet in (*self._sheets, list(inline.values())) for found in self._active(sheet, None)
        ]

    def select(self, selector: str) -> list[LexborNode]:
        with closing(Matcher(self.tree, self._index)) as matcher:
            return matcher.select(selector)

    def shows(self, selector: str, *, or_hides: bool = False) -> bool:
        """Whether an element that matches is printed. `or_hides` also counts one that is itself hidden."""
        key = (selector, or_hides)
        if key not in self._shown:
            nodes = self.select(selector)
            self._shown[key] = any(self.is_shown(node.parent or node if or_hides else node) for node in nodes)
        return self._shown[key]

    def is_shown(self, node: LexborNode) -> bool:
        return self._displays.is_shown(node)

    @cached_property
    def _sheets(self) -> list[Sheet]:
        reader = self._sheet_reader()
        return [*reader.read_document(self.tree), *reader.read_text(self.spec.css or "")]

    @cached_property
    def _medium(self) -> Medium:
        sheets = geometry.impose(self._sheets, self.spec.page)
        page = geometry.measure(sheets, geometry.medium_for(BROWSER, self.spec))
        return geometry.medium_for(BROWSER, self.spec, page)

    @cached_property
    def _displays(self) -> Cascade:
        sheets = [css.parse_sheet(_DETAILS_PRINT_OPEN), *map(_only_display, self._sheets)]
        return Cascade(self.tree, sheets, self._medium)

    def _active(self, rules: list[Rule], dropped_with: Group | None) -> Iterator[ActiveRule]:
        for rule in rules:
            if not isinstance(rule, Group):
                yield ActiveRule(rule, dropped_with)
            elif geometry.medium_for(TYPESETTER, self.spec).applies(rule):
                yield from self._active(rule.rules, dropped_with)
            elif self._may_hold(rule):
                yield from self._active(rule.rules, dropped_with or rule)

    def _may_hold(self, group: Group) -> bool:
        queries = (css.text_of(query).lower() for query in css.split_commas(group.condition))
        is_unjudged = any("screen" not in query and re.search(_UNJUDGED_FEATURES, query) for query in queries)
        return is_unjudged or self._medium.applies(group)


def _carrying(declarations: list[Declaration]) -> str:
    """A selector for the elements whose `style` has these names and keywords."""
    words = [word for d in declarations for word in (d.name, *css.keywords(d.value))]
    tests = (f"[style*={css.quoted(word)} i]" for word in dict.fromkeys(words))
    return f"[style]{''.join(tests)}:not(svg *)"


def _only_display(rules: Sheet) -> Sheet:
    kept: Sheet = []
    for rule in rules:
        if isinstance(rule, Group):
            kept.append(Group(rule.keyword, rule.condition, _only_display(rule.rules)))
        elif isinstance(rule, StyleRule):
            kept.append(StyleRule(rule.selectors, [d for d in rule.declarations if d.name == "display"]))
        else:
            kept.append(rule)
    return kept
