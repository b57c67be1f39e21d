"""Chromium lets an SVG file that is shown as an image load nothing, so its images go inside it."""

from base64 import b64encode
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from pagebinder.source import urls
from pagebinder.source.assets import Asset, Assets

# One image may be named any number of times.
_MOST_EMBEDDED_BYTES = 48 * 1024 * 1024


def embed_images(assets: Assets, url: str) -> None:
    drawing = assets.found[urls.key(url)]
    try:
        document = minidom.parseString(assets.path(drawing).read_bytes())
    except (ExpatError, ValueError, LookupError):
        return
    room = _MOST_EMBEDDED_BYTES
    for element in document.getElementsByTagNameNS("*", "image"):
        name = "href" if element.hasAttribute("href") else "xlink:href"
        image = assets.get(urls.resolve(drawing.url, element.getAttribute(name)))
        if isinstance(image, Asset) and (room := room - assets.path(image).stat().st_size) > 0:
            content = b64encode(assets.path(image).read_bytes()).decode()
            element.setAttribute(name, f"data:{image.media_type};base64,{content}")
    assets.add(url, document.toxml("utf-8"), drawing.media_type, drawing.url)
