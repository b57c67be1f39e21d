"""Makes a tree print whole with no script and no network, and tells whether it has scripts to run first."""

from urllib.parse import quote, unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder.network import urls
from pagebinder.source import addresses, markup
from pagebinder.source.files import Archive, Folder

_HANDLERS = "[onload], [onerror], body[onbeforeprint], body[onpageshow]"
_HINTS = ", ".join(
    f'link[rel~="{rel}" i]:not([rel~="stylesheet" i])'
    for rel in ("preload", "modulepreload", "prefetch", "prerender", "preconnect", "dns-prefetch", "icon")
)
# A refresh would leave the page, and a policy would refuse the styles that later stages add.
_DIRECTIVES = 'meta[http-equiv="refresh" i], meta[http-equiv="content-security-policy" i]'
_LAZY_ATTRIBUTES = {
    "data-src": "src",
    "data-lazy-src": "src",
    "data-original": "src",
    "data-srcset": "srcset",
    "data-lazy-srcset": "srcset",
}
_LAZY = ", ".join(f"img[{name}], picture > source[{name}]" for name in _LAZY_ATTRIBUTES)
_PRINTED_MEDIA = ("", "all", "print")


def has_active_scripts(tree: LexborHTMLParser) -> bool:
    return any(
        scope.css_first(_HANDLERS) or any(map(_runs, scope.css("script:not([nomodule], noscript *)")))
        for scope in markup.scopes(tree)
    )


def _runs(script: LexborNode) -> bool:
    kind = script.attrs.sget("type").strip().lower()
    is_code = kind in ("", "module") or kind.endswith(("javascript", "ecmascript", "/jscript"))
    return is_code and bool(script.attrs.sget("src") or script.attrs.sget("href") or script.text().strip())


def remove_scripts(tree: LexborHTMLParser) -> None:
    for element in tree.css("script"):
        element.decompose()
    for element in tree.css(_HANDLERS):
        for name in [name for name in element.attributes if name.startswith("on")]:
            del element.attrs[name]


def make_static(tree: LexborHTMLParser, files: Folder | Archive | None) -> None:
    for scope in markup.scopes(tree):
        for element in scope.css(f"{_HINTS}, {_DIRECTIVES}"):
            element.decompose()
        for element in scope.css('[rel~="attachment" i]'):
            kept = (word for word in element.attrs.sget("rel").split() if word.lower() != "attachment")
            element.attrs["rel"] = " ".join(kept)
        for element in scope.css("img[loading], iframe[loading]"):
            del element.attrs["loading"]
        for element in scope.css("video, audio"):
            element.attrs["preload"] = "none"
            if "autoplay" in element.attrs:
                del element.attrs["autoplay"]
        # Stored assets are re-encoded and carry no CORS headers.
        for name in ("integrity", "crossorigin"):
            for element in scope.css(f"link[{name}], img[{name}]"):
                del element.attrs[name]
        for element in scope.css(_LAZY):
            _make_eager(element)
        if isinstance(files, Folder):
            for element in scope.css('[src^="file:" i], [href^="file:" i], [data^="file:" i]'):
                _localise(element, files)
        # Here, so that no engine, stylesheet or stored chunk ever sees the value.
        for field in scope.css('input[type="password" i][value]'):
            field.attrs["value"] = "•" * len(field.attrs.sget("value"))
    markup.keep_leading_newlines(tree)


def choose_sources(tree: LexborHTMLParser) -> None:
    """Sets each `src` to what a browser would pick, for an engine that reads no `srcset`."""
    for image in tree.css("img[srcset], picture > img"):
        _choose_source(image)


def _make_eager(image: LexborNode) -> None:
    attributes = image.attributes
    # Next to a real `src`, `data-src` may as well be a zoomed or hover image.
    is_marked = "lazy" in (attributes.get("class") or "").lower()
    for lazy, eager in _LAZY_ATTRIBUTES.items():
        current = (attributes.get(eager) or "").strip()
        is_placeholder = not current or urls.scheme(current) in ("data", "about")
        if (address := attributes.get(lazy)) and (is_placeholder or is_marked):
            image.attrs[eager] = address


def _localise(element: LexborNode, folder: Folder) -> None:
    """Turns a file: URL below the root into the document's own address for that file."""
    if element.css_matches(addresses.LOADING) and (element.tag or "").lower() in addresses.ADDRESS_ATTRIBUTES:
        name, _ = addresses.address_attribute(element)
        url = element.attrs.sget(name)
        path, root = unquote(urlsplit("file:///" + url[5:].lstrip("/")).path), f"{folder.root}/"
        if urls.scheme(url) == "file" and path.startswith(root) and ".." not in path.split("/"):
            element.attrs[name] = f"{urls.LOCAL_ORIGIN}/{quote(path.removeprefix(root))}"


def _choose_source(image: LexborNode) -> None:
    picture = image.parent if image.parent and image.parent.tag == "picture" else None
    sources = picture.css("source[srcset]") if picture else []
    own = image.attrs.sget("src").strip()
    printed = [source for source in sources if source.attrs.sget("media").strip().lower() in _PRINTED_MEDIA]
    offer = next(iter(printed or ([] if own or "srcset" in image.attrs else sources)), image)
    options = addresses.candidates(offer.attrs.sget("srcset"))
    has_own = offer is image and own and urls.scheme(own) != "data"
    if widths := [(_amount(size), url) for url, size in options if size.endswith("w")]:
        if not has_own:
            image.attrs["src"] = max(widths)[1]
            image.attrs["style"] = f"max-width: 100%; {image.attrs.sget('style')}"
    elif densities := [(_amount(size), url) for url, size in options]:
        density, url = min(densities, key=lambda option: abs(option[0] - 1))
        if density == 1 or not has_own:
            image.attrs["src"] = url
            image.attrs["style"] = f"image-resolution: {density}dppx; {image.attrs.sget('style')}"


def _amount(descriptor: str) -> float:
    try:
        return float(descriptor[:-1])
    except ValueError:
        return 1
