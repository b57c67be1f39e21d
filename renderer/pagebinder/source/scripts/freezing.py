"""Turns a live page, with its frames, into static HTML and the files that it refers to."""

import contextlib
import itertools
from base64 import b64decode
from importlib.resources import files

from playwright.async_api import Error, Frame

from pagebinder.network import urls
from pagebinder.source import addresses, markup
from pagebinder.source.loader import Loader


def script(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class Freezer:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._numbers = itertools.count()
        # Some elements are stand-ins, which restore.js turns back.
        self.needs_restoring = False

    async def freeze(self, frame: Frame) -> str:
        for child in frame.child_frames:
            with contextlib.suppress(Error):  # it was removed meanwhile
                await self._freeze_child(frame, child)
        await self._photograph_unreadable_canvases(frame)
        prefix = await self._new_address(frame)
        depth = self._loader.settings.limits.nesting.value
        copy = await frame.evaluate_handle(script("copy.js"), {"prefix": prefix, "maxDepth": depth})
        for url, media_type, content in await copy.evaluate("copy => copy.files"):
            self._loader.provide(url, b64decode(content), media_type)
        html, needs_restoring = await copy.evaluate(script("serialise.js"))
        self.needs_restoring |= needs_restoring
        return str(html)

    async def _new_address(self, frame: Frame) -> str:
        """On the frame's own origin, so that it is neither mixed content nor a matter for CORS."""
        origin = urls.origin(await frame.evaluate("document.baseURI")) or urls.LOCAL_ORIGIN
        return f"{origin}/.pagebinder/{next(self._numbers)}"

    async def _freeze_child(self, parent: Frame, child: Frame) -> None:
        is_page = "location.protocol !== 'chrome-error:' && document.contentType.includes('html')"
        if not child.url or not await child.evaluate(f"!!window.__pagebinder && {is_page}"):
            return
        html = await self.freeze(child)
        tree = markup.parse(html, self._loader.settings.limits.nesting, "a frame")
        markup.set_base(tree, addresses.base_url(tree, await child.evaluate("document.baseURI")))
        markup.keep_leading_newlines(tree)
        url = await self._new_address(parent)
        self._loader.provide(url, markup.serialise(tree).encode("utf-8-sig"), "text/html")
        element = await child.frame_element()
        await element.evaluate("(element, url) => { __pagebinder.standIns.set(element, url) }", url)

    async def _photograph_unreadable_canvases(self, frame: Frame) -> None:
        """A canvas that shows another origin's image does not give up its pixels to a script."""
        canvases = await frame.evaluate_handle("__pagebinder.unreadableCanvases()")
        for handle in (await canvases.get_properties()).values():
            if canvas := handle.as_element():
                url = await self._new_address(frame)
                self._loader.provide(url, await canvas.screenshot(omit_background=True), "image/png")
                await canvas.evaluate("(element, url) => { __pagebinder.standIns.set(element, url) }", url)
