"""A font is offered in several formats, and one that loaded makes up for those that did not."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from pagebinder import css
from pagebinder.css import OtherRule
from pagebinder.css.stylesheets import url_in
from pagebinder.exchange.assets import Assets
from pagebinder.network import urls


def fill_in(text: str, base: str, assets: Assets) -> Iterator[str]:
    """Stores the format that loaded under the addresses of the others, and yields their keys.

    An engine then gets the font whichever it asks for, and so has nothing to report.
    """
    for offered in _offers(text, base):
        fonts = [url for url in offered if _is_font(assets, url)]
        for url in offered:
            # A second file of the same format is another font, and no fallback format.
            stand_in = next((font for font in fonts if _suffix(font) != _suffix(url)), None)
            if stand_in and assets.failed.pop(key := urls.key(url), None):
                assets.found[key] = assets.found[urls.key(stand_in)]
                yield key


def _offers(text: str, base: str) -> Iterator[list[str]]:
    """Yields the addresses of each `@font-face`."""
    for rule in css.walk(css.parse_sheet(text)):
        if isinstance(rule, OtherRule) and rule.keyword == "font-face":
            descriptors = css.parse_declarations(css.inner_tokens(css.tokens_of(rule.text)[-1]))
            written = (url_in(token) for d in descriptors if d.name == "src" for token in d.value)
            yield [urls.resolve(base, url) for url in written if url and urls.scheme(url) != "data"]


def _is_font(assets: Assets, url: str) -> bool:
    asset = assets.found.get(urls.key(url))
    return asset is not None and asset.media_type.startswith("font/")


def _suffix(url: str) -> str:
    return PurePosixPath(urlsplit(url).path).suffix.lower()
