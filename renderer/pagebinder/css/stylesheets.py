"""Takes every stylesheet out of the document, so that each window can be given all of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.contract.errors import Problem
from pagebinder.css import Group, OtherRule, Sheet, Token, scopes
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.attributes import PINNED_PREFIX
from pagebinder.network.urls import resolve

_SHEETS = 'style, link[rel~="stylesheet" i]'

# Takes a stylesheet's text and its address.
Parse = Callable[[str, str], Sheet]


def parse_at(text: str, url: str) -> Sheet:
    """Parses a stylesheet, and makes its addresses absolute."""
    tokens = css.tokens_of(text)
    if has_addresses(text):
        css.replace_tokens(tokens, lambda token: _absolute(token, url))
    return css.parse_sheet(tokens)


def has_addresses(text: str) -> bool:
    """Whether a stylesheet may have any. An escape can spell anything."""
    lowered = text.lower()
    return any(mark in lowered for mark in ("url(", "image-set(", "\\"))


@dataclass
class SheetReader:
    """Reads sheets with absolute URLs. An imported sheet comes as one of its own, before the importer."""

    assets: Assets
    base_url: str
    parse: Parse = parse_at
    # As WeasyPrint, which skips the other queries in a `media` attribute but fails on them in `@media`.
    knows_only_media_types: bool = False
    # Sheets that could not be had, each with the conditions under which it would have applied.
    missing: list[tuple[list[Group], Problem]] = field(default_factory=list)

    def read_document(self, tree: LexborHTMLParser) -> list[Sheet]:
        sheets: list[Sheet] = []
        for node in filter(_is_active, tree.css(_SHEETS)):
            media = css.tokens_of((node.attrs.get("media") or "").strip())
            if media and self.knows_only_media_types:
                types = [css.text_of(q) for q in css.split_commas(css.significant(media)) if len(q) == 1]
                media = css.tokens_of(",".join(types) or "none")
            wrappers = [Group("media", media, [])] if media else []
            first = len(sheets)
            if node.tag == "style":
                sheets += self._read(node.text(), self.base_url, wrappers, ())
            elif href := node.attrs.get("href"):
                sheets += self._load(resolve(self.base_url, href), wrappers, ())
            for sheet in sheets[first:]:
                _name_scope_roots(sheet, node, f"{PINNED_PREFIX}-{first}")
        return sheets

    def read_text(self, text: str) -> list[Sheet]:
        return list(self._read(text, self.base_url, [], ()))

    def _load(self, url: str, wrappers: list[Group], importers: tuple[str, ...]) -> Iterator[Sheet]:
        if url in importers:
            return
        if isinstance(asset := self.assets.get(url), Problem):
            self.missing.append((wrappers, asset))
        else:
            text = self.assets.path(asset).read_text(encoding="utf-8-sig", errors="replace")
            yield from self._read(text, asset.url, wrappers, (*importers, url))

    def _read(
        self, text: str, url: str, wrappers: list[Group], importers: tuple[str, ...]
    ) -> Iterator[Sheet]:
        own: Sheet = []
        for rule in self.parse(text, url):
            if not isinstance(rule, OtherRule) or rule.keyword not in ("import", "charset"):
                own.append(rule)
            elif rule.keyword == "import" and all(_may_precede_import(earlier) for earlier in own):
                # `@layer a, b;` before an import orders the imported layers too.
                yield _wrapped(own, wrappers)
                own = []
                target, *conditions = css.significant(rule.prelude) or [None]
                if target is not None and (address := url_in(target)) is not None:
                    own_wrappers = list(_import_wrappers(conditions))
                    # Such an engine forgets the layer inside `@media`.
                    inner = [*wrappers, *own_wrappers[:: -1 if self.knows_only_media_types else 1]]
                    yield from self._load(resolve(url, address), inner, importers)
        yield _wrapped(own, wrappers)


def disable_originals(tree: LexborHTMLParser) -> None:
    """Switches the document's own stylesheets off.

    The elements stay, because selectors such as `:first-child` count them.
    """
    for node in tree.css(_SHEETS):
        node.attrs["media"] = "none"
        if node.tag == "link" and "href" in node.attrs:
            del node.attrs["href"]
    # WeasyPrint draws an SVG from the style elements inside it.
    for node in tree.css("style:not(svg style)"):
        for child in list(node.iter(include_text=True)):
            child.decompose()


def url_in(token: Token) -> str | None:
    if css.is_call(token, "url") and (arguments := css.arguments(token)):
        token = arguments[0]
    return str(token.value) if token.type in ("url", "string") else None


def _name_scope_roots(sheet: Sheet, owner: LexborNode, attribute: str) -> None:
    """Ties a bare `@scope` to its stylesheet's parent, since every window has the sheets in its head."""
    for rule in css.walk(sheet):
        if (
            isinstance(rule, OtherRule)
            and rule.keyword == "scope"
            and not scopes.root_of(rule)
            and owner.parent
        ):
            owner.parent.attrs[attribute] = ""
            scopes.set_root(rule, f"[{attribute}]")


def _is_active(node: LexborNode) -> bool:
    attributes = node.attributes
    media_type = (attributes.get("type") or "text/css").partition(";")[0].strip().lower()
    is_alternate = "alternate" in (attributes.get("rel") or "").lower().split()
    is_disabled = node.tag == "link" and "disabled" in attributes
    return media_type == "text/css" and not is_alternate and not is_disabled


def _may_precede_import(rule: css.Rule) -> bool:
    return isinstance(rule, OtherRule) and rule.keyword == "layer"


def _absolute(token: Token, base: str) -> str | None:
    if css.is_call(token, "image-set", "-webkit-image-set"):
        for candidate in css.arguments(token):
            if candidate.type == "string":
                candidate.representation = css.quoted(resolve(base, candidate.value))
    if token.type != "url" and not css.is_call(token, "url"):
        return None
    address = url_in(token)
    if not address or address.startswith(("#", "data:")):
        return None
    return f"url({css.quoted(resolve(base, address))})"


def _import_wrappers(conditions: list[Token]) -> Iterator[Group]:
    """Yields the groups that an `@import` stands for. Its layer exists only if its conditions hold."""
    media, layers = [], []
    for token in conditions:
        if css.is_call(token, "layer") or css.keywords([token]) == ["layer"]:
            layers.append(Group("layer", css.inner_tokens(token), []))
        elif css.is_call(token, "supports"):
            yield Group("supports", css.tokens_of(f"({css.text_of(token.arguments)})"), [])
        else:
            media.append(token.serialize())
    if media:
        yield Group("media", css.tokens_of(" ".join(media)), [])
    yield from layers


def _wrapped(rules: Sheet, wrappers: list[Group]) -> Sheet:
    for wrapper in reversed(wrappers):
        rules = [Group(wrapper.keyword, wrapper.condition, rules)] if rules else []
    return rules
