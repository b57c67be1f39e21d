"""The spec's stylesheets in a book. Their addresses start from the source, whichever page they style."""

from hashlib import sha256

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.exchange.assets import Assets
from pagebinder.network import urls
from pagebinder.source.collect import Collector
from pagebinder.source.loader import Loader


class SharedCss:
    def __init__(self, base_url: str, loader: Loader) -> None:
        self._base_url = base_url
        self._loader = loader
        self._provided: set[tuple[str, Loader]] = set()

    def as_import(self, text: str | None, loader: Loader) -> str | None:
        """Gives the stylesheet an address beside the source, and returns the rule that loads it."""
        if not text:
            return None
        content = text.encode("utf-8-sig", "replace")
        url = urls.resolve(self._base_url, f".pagebinder-{sha256(content).hexdigest()[:16]}.css")
        rule = f"@import {css.quoted(url)};"
        if (url, loader) not in self._provided:
            self._provided.add((url, loader))
            self._loader.provide(url, content, "text/css")
            if loader is not self._loader:
                self._hand_over(rule, loader)
        return rule

    def _hand_over(self, rule: str, strangers: Loader) -> None:
        """Gives another site's pages the files that the stylesheet names, and nothing else of the source."""
        named = Assets(self._loader.scratch / "shared")
        Collector(self._loader, named, "utf-8").collect(LexborHTMLParser(""), self._base_url, rule)
        for url, asset in named.found.items():
            strangers.provide(url, named.path(asset).read_bytes(), asset.media_type)
