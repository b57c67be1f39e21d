"""Finds the pictures that a document shows, and what the SVG among them needs."""

from collections.abc import Iterator
from urllib.request import urlopen

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder.exchange.assets import Asset
from pagebinder.network import urls
from pagebinder.source import addresses, media
from pagebinder.source.engine_choice import drawings
from pagebinder.source.engine_choice.needs import Need
from pagebinder.source.engine_choice.printed import Printed

_PICTURES = 'img[src], object[data], embed[src], image, use:not([href^="#"])'
_SVG_DATA = 'img[src^="data:image/svg" i], object[data^="data:image/svg" i]'


def needs(page: Printed) -> Iterator[Need]:
    if "svg" in page.tags:
        judged: dict[str, list[Need]] = {}
        for drawing in page.select("svg:not(svg *)"):
            if (text := drawing.html or "") not in judged:
                judged[text] = list(drawings.needs(drawing, is_inline=True))
            if judged[text] and page.is_shown(drawing):
                yield from judged[text]
                judged[text] = []
    has_files = any(asset.media_type == media.SVG for asset in page.assets.found.values())
    if has_files or page.tags & {"img", "object"}:
        for url, nodes in _by_address(page, _PICTURES if has_files else _SVG_DATA).items():
            if (found := needs_of_file(page, url)) and any(map(page.is_shown, nodes)):
                yield from found


def shown_files(page: Printed, wanted: set[str]) -> Iterator[str]:
    """Yields those of these assets that an element shows."""
    for url, nodes in _by_address(page, _PICTURES).items():
        if urls.key(url) in wanted and any(map(page.is_shown, nodes)):
            yield url


def needs_of_file(page: Printed, url: str) -> list[Need]:
    content = _svg_at(page, url)
    drawing = LexborHTMLParser(content, encoding=True).css_first("svg") if content else None
    return list(drawings.needs(drawing, is_inline=False)) if drawing else []


def _by_address(page: Printed, selector: str) -> dict[str, list[LexborNode]]:
    written: dict[str, list[LexborNode]] = {}
    for node in page.select(selector):
        written.setdefault(node.attrs.sget(addresses.address_attribute(node)[0]).strip(), []).append(node)
    found: dict[str, list[LexborNode]] = {}
    for address, nodes in written.items():
        url = address if address.lower().startswith("data:") else urls.resolve(page.base_url, address)
        found.setdefault(url, []).extend(nodes)
    return found


def _svg_at(page: Printed, url: str) -> bytes:
    if url[:14].lower() == "data:image/svg":
        try:
            with urlopen(url) as data:
                return bytes(data.read())
        except (ValueError, OSError):
            return b""
    asset = None if url[:5].lower() == "data:" else page.assets.get(urls.resolve(page.base_url, url))
    is_svg = isinstance(asset, Asset) and asset.media_type == media.SVG
    return page.assets.path(asset).read_bytes() if isinstance(asset, Asset) and is_svg else b""
