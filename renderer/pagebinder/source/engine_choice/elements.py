"""The elements and attributes that need a browser."""

from collections.abc import Iterator

from pagebinder import css
from pagebinder.engines.weasyprint.known import html
from pagebinder.network import urls
from pagebinder.source.engine_choice.needs import Need, doubt
from pagebinder.source.engine_choice.printed import Printed

RIGHT_TO_LEFT = Need("right-to-left text")
# A browser shares the height out among the rows.
HIGH_TABLE = doubt("a table with a height")

_FRAMES = ':is(iframe:is([src], [srcdoc]), frame[src]):not([width="0"], [height="0"], noscript *)'
_DRAWN_INPUTS = ", ".join(f'[type="{kind}" i]' for kind in ("range", "color", "file", "image"))
# The typesetter makes every button 20 em wide, which only a lone, plain one can bear.
_DESIGNED_BUTTON = "button:is([class], [style], :has(*), table *, button ~ *)"
_CENTRING = ":is(center, :is(div, td, th):is([align=center i], [align=right i]))"
_OLD_MARKUP = "presentational markup"

# By the tags that make it worth looking: a selector, and what an element that shows then needs.
_BY_TAG = {
    "math": ("math", Need("MathML")),
    "ruby": ("ruby", Need("ruby annotations")),
    "video audio": ("video, audio[controls]", Need("a video or audio player")),
    "canvas": ("canvas", doubt("a canvas")),
    "progress meter input": (
        f"progress, meter, input:is({_DRAWN_INPUTS})",
        Need("gauges, sliders or pickers"),
    ),
    "input select textarea button fieldset": (
        f'input:not([type="hidden" i]), select, textarea, fieldset, {_DESIGNED_BUTTON}',
        doubt("form controls"),
    ),
    "bdo": ("bdo", RIGHT_TO_LEFT),
    "ol": ("ol[reversed]", Need("a reversed list")),
    "source": ('picture:has(> source[media*="("])', doubt("a picture that depends on a media query")),
    "img": ("img[sizes][srcset]:not([width])", doubt("a picture that takes its width from sizes")),
    "table": (
        f"{_CENTRING} > table:not([align], [width='100%'])",
        doubt(_OLD_MARKUP, "a table that its parent aligns"),
    ),
}
# What a browser hides and the typesetter does not. Only the parent has to show.
_HIDDEN = {
    "dialog": ("dialog", Need("a dialog or a popover")),
    "tr": (":is(tr, td, th, thead, tbody, tfoot)[hidden]", doubt("hidden table rows or cells")),
}
_NAMED = {tag for tags in (*_BY_TAG, *_HIDDEN) for tag in tags.split()} | {"iframe", "frame", "frameset"}


def needs(page: Printed) -> Iterator[Need]:
    yield from _frames(page)
    if "template" in page.tags and page.shows("template[shadowrootmode]", or_hides=True):
        yield Need("shadow DOM")
    for table in (_BY_TAG, _HIDDEN):
        for tags, (selector, need) in table.items():
            if page.tags.intersection(tags.split()) and page.shows(selector, or_hides=table is _HIDDEN):
                yield need
    if "table" in page.tags and page.shows("table[height]"):
        yield HIGH_TABLE
    if page.shows('[dir="rtl" i]'):
        yield RIGHT_TO_LEFT
    if page.shows("[popover]", or_hides=True):
        yield Need("a dialog or a popover")
    for tag in sorted(page.tags - html.ELEMENTS - _NAMED):
        # No browser has an element with `-` or `:` in its name, so all draw it as a span.
        if tag.isalnum() and page.shows(f"{css.text_of(css.tokens_of(tag))}:not(svg, svg *, math *)"):
            yield doubt("an unusual element", f"<{tag}>")


def _frames(page: Printed) -> Iterator[Need]:
    if page.tags & {"iframe", "frame"}:
        for frame in filter(page.is_shown, page.select(_FRAMES)):
            address = "" if "srcdoc" in frame.attrs else frame.attrs.sget("src")
            yield Need("frames", address and urls.shown(urls.resolve(page.base_url, address)))
    if page.tags & {"object", "embed"}:
        for node in filter(page.is_shown, page.select("object[data], embed[src]")):
            url = urls.resolve(page.base_url, node.attrs.sget("data" if node.tag == "object" else "src"))
            if urls.key(url) in page.framed:
                yield Need("frames", urls.shown(url))
