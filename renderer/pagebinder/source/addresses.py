"""Finds every address in a tree or a stylesheet that an engine could ask for."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder.network import urls
from pagebinder.source import markup


class Kind(Enum):
    STYLESHEET = auto()
    IMAGE_OR_FONT = auto()
    FRAME = auto()


Reference = tuple[str, Kind]

STYLESHEETS = 'link[rel~="stylesheet" i][href]'
# The attribute that holds an address, by element.
ADDRESS_ATTRIBUTES = {
    "link": ("href", Kind.STYLESHEET),
    "img": ("src", Kind.IMAGE_OR_FONT),
    "input": ("src", Kind.IMAGE_OR_FONT),
    "video": ("poster", Kind.IMAGE_OR_FONT),
    "image": ("href", Kind.IMAGE_OR_FONT),
    "feimage": ("href", Kind.IMAGE_OR_FONT),
    "use": ("href", Kind.IMAGE_OR_FONT),
    "iframe": ("src", Kind.FRAME),
    "frame": ("src", Kind.FRAME),
    "embed": ("src", Kind.FRAME),
    "object": ("data", Kind.FRAME),
}
LOADING = (
    f'{STYLESHEETS}, img, input[type="image" i], video[poster], image, feImage, use:not([href^="#"]), '
    "iframe:not([srcdoc]), frame, embed, object"
)
_STYLED = '[style*="url(" i], [style*="image-set(" i]'
_SVG_PAINTS = ("fill", "stroke", "filter", "mask", "clip-path")
_PAINTED = ", ".join(f'[{name}^="url("]:not([{name}^="url(#"])' for name in _SVG_PAINTS)


def base_url(tree: LexborHTMLParser, url: str) -> str:
    base = tree.css_first("base[href]")
    declared = urls.resolve(url, base.attrs.sget("href")) if base else url
    return declared if urls.is_http(declared) else url


def address_attribute(element: LexborNode) -> tuple[str, Kind]:
    name, kind = ADDRESS_ATTRIBUTES[(element.tag or "").lower()]
    return ("xlink:href" if name == "href" and name not in element.attributes else name), kind


def in_tree(tree: LexborHTMLParser) -> Iterator[Reference]:
    for scope in markup.scopes(tree):
        for element in scope.css(LOADING):
            name, kind = address_attribute(element)
            yield element.attrs.sget(name), kind
        for element in scope.css("img[srcset], picture > source[srcset]"):
            yield from ((url, Kind.IMAGE_OR_FONT) for url, _ in candidates(element.attrs.sget("srcset")))
        for element in scope.css("[background]"):
            yield element.attrs.sget("background"), Kind.IMAGE_OR_FONT
        styles = {element.attrs.sget("style") for element in scope.css(_STYLED)}
        styles |= {element.attrs.sget(name) for element in scope.css(_PAINTED) for name in _SVG_PAINTS}
        for css in (*(element.text() for element in scope.css("style")), *sorted(styles)):
            yield from in_css(css)


def in_css(css: str) -> list[Reference]:
    lowered = css.lower()
    return _in_tokens(css) if any(mark in lowered for mark in ("url(", "@import", "image-set(")) else []


# The pages of a site have the same few.
@lru_cache(maxsize=16)
def _in_tokens(css: str) -> list[Reference]:
    found = []
    pending = [("", tinycss2.parse_component_value_list(css, skip_comments=True))]
    while pending:
        function, tokens = pending.pop()
        after = ""
        for token in tokens:
            if token.type == "whitespace":
                continue
            takes_strings = after == "import" or function.endswith("image-set")
            if (address := _address(token, takes_strings)) is not None:
                if after != "namespace":
                    found.append((address, Kind.STYLESHEET if after == "import" else Kind.IMAGE_OR_FONT))
            elif token.type == "function":
                pending.append((token.lower_name, token.arguments))
            elif token.type.endswith("block"):
                pending.append(("", token.content))
            # A namespace's prefix stands between the keyword and its URL.
            if not (after == "namespace" and token.type == "ident"):
                after = token.lower_value if token.type == "at-keyword" else ""
    return found


def _address(token: Any, takes_strings: bool) -> str | None:
    if token.type == "url" or (token.type == "string" and takes_strings):
        return str(token.value)
    if token.type == "function" and token.lower_name == "url":
        return next((str(argument.value) for argument in token.arguments if argument.type == "string"), None)
    return None


def candidates(srcset: str) -> list[tuple[str, str]]:
    """Splits a `srcset` into addresses and descriptors.

    An address may itself hold commas, so white space splits first.
    """
    found = []
    rest = srcset
    while words := rest.lstrip(", \t\r\n\f").split(maxsplit=1):
        url, rest = words[0], "".join(words[1:])
        descriptor = ""
        if not url.endswith(","):
            descriptor, _, rest = rest.partition(",")
        found.append((url.rstrip(","), descriptor.strip().lower()))
    return found
