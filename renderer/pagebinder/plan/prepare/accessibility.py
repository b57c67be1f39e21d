"""Prepares a document for tagging, and refuses one that cannot meet PDF/UA."""

from selectolax.lexbor import LexborNode

from pagebinder.css.cascade import lineage
from pagebinder.exchange.tags import (
    FIRST_ONLY,
    HINT,
    LAST_ONLY,
    UNKNOWN_LANGUAGE,
    cannot_meet,
    is_hidden,
    language_tag,
    role_of,
)
from pagebinder.network import urls
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.prepare.elements import add_style

_IMAGES = 'img:not([alt]), svg:not(svg *), input[type="image" i]:not([alt])'
_PICTURES = "img, svg:not(svg *)"
_LABELS = ("aria-label", "aria-labelledby", "title")
# Chromium leaves these out, or calls them something else.
_HINTED = "section, article, blockquote, dl, dt, dd, figure"


def label_pictures(document: Document) -> None:
    """Gives the label of a wrapper with `role="img"` to the pictures in it, which the engines tag."""
    for wrapper in document.tree.css('[role="img"]:not(img, svg, svg *)'):
        labels = {name: text for name in _LABELS if (text := wrapper.attrs.get(name) or "").strip()}
        for picture in wrapper.css(_PICTURES) if labels else ():
            for name, text in {**labels, "role": "img"}.items():
                picture.attrs[name] = text
            if is_hidden(picture.attributes):
                del picture.attrs["aria-hidden"]
            if "alt" in picture.attributes and not picture.attributes["alt"]:
                del picture.attrs["alt"]


def check(document: Document, *, has_title: bool, language: str) -> None:
    title = document.tree.css_first("title:not(svg *)")
    if not has_title and not (title is not None and title.text().strip()):
        raise cannot_meet("PDF/UA-1", "the document has no title: add a <title>, or set pdf.metadata.title")
    if not language:
        cause = 'the document names no language: add one as in <html lang="en">, or set pdf.metadata.language'
        raise cannot_meet("PDF/UA-1", cause)
    for frame in document.tree.css("iframe, frame") if document.medium.engine.tags_by_own_roles else ():
        if document.cascade.is_shown(frame) and not any(is_hidden(e.attributes) for e in lineage(frame)):
            cause = 'no tag reaches what a frame shows: move it into the page, or add aria-hidden="true"'
            raise cannot_meet("PDF/UA-1", cause)
    for image in document.tree.css(_IMAGES):
        if document.cascade.is_shown(image) and not _is_described(image) and _draws(image):
            if image.tag == "svg":
                cause = 'an <svg> has no alternative text: give it a <title>, or aria-hidden="true"'
            else:
                address = urls.shown(urls.resolve(document.base_url, image.attrs.get("src") or ""))
                cause = f'the image {address} has no alternative text: give it an alt attribute, or alt=""'
            raise cannot_meet("PDF/UA-1", f"{cause} if it only decorates")


def hint_roles(document: Document) -> None:
    """Tells Chromium's tags each element's role.

    Only an element's language reaches Chromium's tags, so hints travel in a private subtag.
    """
    tree, cascade = document.tree, document.cascade
    # Chromium guesses whether a table holds data, and may guess otherwise in the next window.
    for table in tree.css("table:not([role])"):
        table.attrs["role"] = "table"
    for drawing in tree.css("svg:not([role], svg *):is([aria-label], [aria-labelledby], :has(> title))"):
        drawing.attrs["role"] = "img"
    # A change of language is lost with an element that has no role.
    for node in tree.css("body :is(span, i, b, em, cite, q)[lang]:not([role])"):
        node.attrs["role"] = "group"
    for node in tree.css(_HINTED):
        _hint(node, role_of(node.tag or "", node.attributes) or "Div")
    fixed = [node for node in cascade.having("position") if cascade.word(node, "position") == "fixed"]
    for node in (*fixed, *tree.css("thead > tr")):
        _hint(node, FIRST_ONLY)
    for node in tree.css("tfoot > tr"):
        _hint(node, LAST_ONLY)


def _hint(node: LexborNode, hint: str) -> None:
    declared = next((element.attrs["lang"] for element in lineage(node) if "lang" in element.attrs), "")
    language = language_tag((declared or "").partition(HINT)[0]) or UNKNOWN_LANGUAGE
    # Chromium tells a language only where it changes, so nested hints must differ.
    node.attrs["lang"] = f"{language}{HINT}{hint}-{sum(1 for _ in lineage(node))}"
    # Fonts and hyphenation follow this, and not the attribute.
    add_style(node, "-webkit-locale", "auto" if language == UNKNOWN_LANGUAGE else f'"{language}"')


def _is_described(image: LexborNode) -> bool:
    attributes = image.attributes
    names = [attributes.get(name) or "" for name in _LABELS]
    names += [child.text() for child in image.iter() if child.tag == "title"]
    is_decoration = attributes.get("role") in ("none", "presentation")
    return any(map(str.strip, names)) or is_decoration or any(is_hidden(e.attributes) for e in lineage(image))


def _draws(image: LexborNode) -> bool:
    """Whether an image draws anything. A sprite sheet only lends its shapes to other drawings."""
    parts = (child.tag for child in image.iter() if child.is_element_node)
    return image.tag != "svg" or any(tag not in ("defs", "symbol", "style") for tag in parts)
