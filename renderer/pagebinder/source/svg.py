"""Each engine ignores one kind of reference between SVG files, so what it names is copied in."""

from base64 import b64encode
from urllib.parse import unquote
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import Problem, Reason
from pagebinder.exchange.assets import Asset, Assets
from pagebinder.network import urls
from pagebinder.source import addresses

# One image may be named any number of times.
_MOST_EMBEDDED_BYTES = 48 * 1024 * 1024


def embed_symbols(tree: LexborHTMLParser, base: str, assets: Assets) -> list[Problem]:
    """Copies in what a `use` names in another file. Returns what could not be found."""
    sprites: dict[str, LexborHTMLParser] = {}
    copies: dict[str, tuple[str, LexborHTMLParser] | Problem] = {}
    for use in tree.css('use[href]:not([href^="#"], [href^="data:"])'):
        name, _ = addresses.address_attribute(use)
        url = urls.resolve(base, use.attrs.sget(name))
        if url not in copies:
            copies[url] = _symbol(url, f"pagebinder-symbol-{len(copies)}", assets, sprites)
        if isinstance(copy := copies[url], tuple):
            use.attrs[name] = f"#{copy[0]}"
            use.insert_before(copy[1].css("defs")[0])
    return [copy for copy in copies.values() if isinstance(copy, Problem)]


def _symbol(
    url: str, new_id: str, assets: Assets, sprites: dict[str, LexborHTMLParser]
) -> tuple[str, LexborHTMLParser] | Problem:
    if isinstance(file := assets.get(url), Problem):
        return file
    if file.digest not in sprites:
        sprites[file.digest] = LexborHTMLParser(assets.path(file).read_bytes(), encoding=True)
    sprite, wanted = sprites[file.digest], unquote(url.partition("#")[2])
    named = {element.id: element for element in sprite.css("[id]")}
    if (target := named.get(wanted) if wanted else sprite.css_first("svg")) is None:
        return Problem(Reason.ASSET_MISSING, f"{urls.shown(url)} has no element #{wanted[:100]}")
    html = "".join(element.html or "" for element in (target, *sprite.css("style")))
    # Gradients, clip paths and other symbols, and what those name in turn.
    while needed := [name for name in named if f"#{name}" in html and f'id="{name}"' not in html]:
        html += "".join(named.pop(name).html or "" for name in needed)
    copy = LexborHTMLParser(f"<svg><defs>{html}</defs></svg>")
    copy.css("defs > *")[0].attrs["id"] = new_id
    return new_id, copy


def embed_images(assets: Assets, url: str) -> None:
    """Writes an SVG file's images into it, for an engine that lets such a file load nothing."""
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
