"""The watermark. The document's engine sets its text once, and that is turned and scaled to each page."""

from html import escape
from math import atan2, cos, sin
from pathlib import Path

from pagebinder.contract.errors import Problem
from pagebinder.exchange.layout import Options
from pagebinder.merge.join import Binder
from pagebinder.merge.layers import Layer, read_layer
from pagebinder.workers.errands import lay_out_layer

# In points. The strip has room for the longest text that the spec allows.
_STRIP_WIDTH, _STRIP_HEIGHT = 7200, 48
_CSS = (
    f"@page{{size:{_STRIP_WIDTH}pt {_STRIP_HEIGHT}pt;margin:0}}"
    f"body{{margin:0;font:bold 30pt/{_STRIP_HEIGHT - 3}pt sans-serif;white-space:pre}}"
    "span{color:rgba(128,128,128,.3)}"
    f"div{{display:flex;height:{_STRIP_HEIGHT - 3}pt;overflow:hidden}}"
)
_SHARE_OF_PAGE = 0.85


def draw(text: str, language: str, options: Options, assets: Path, path: Path) -> tuple[float, list[Problem]]:
    """Gives the text's width."""
    html = (
        f'<!doctype html><html lang="{language}"><style>{_CSS}</style>'
        f'<div><span dir="auto">{escape(text)}</span><span id="end" style="width:1px"></span></div>'
    )
    draft = lay_out_layer(html, options, assets)
    draft.save(path, range(1))
    return draft.layout.pages[0].anchors["end"][0], draft.finish()


def stamp(binder: Binder, path: Path, text_width: float) -> None:
    with binder.open(path) as engine_pdf:
        strip = read_layer(engine_pdf, engine_pdf.pages[0], binder.free_prefix("W"))
    for output_page in (page for page in binder.output_pages if page.takes_layers):
        left, bottom, right, top = map(float, output_page.page["/MediaBox"])
        width, height = right - left, top - bottom
        angle = atan2(height, width)
        scale = _SHARE_OF_PAGE * min(
            width / (text_width * cos(angle) + _STRIP_HEIGHT * sin(angle)),
            height / (text_width * sin(angle) + _STRIP_HEIGHT * cos(angle)),
        )
        a, b = scale * cos(angle), scale * sin(angle)
        turn = b"%f %f %f %f %f %f cm\n" % (a, b, -b, a, (left + right) / 2, (bottom + top) / 2)
        centre = b"1 0 0 1 %f %f cm\n" % (-text_width / 2, -_STRIP_HEIGHT / 2)
        layer = Layer(turn + centre + strip.content, strip.resources)
        binder.overlay(output_page, layer, b"/Type/Pagination/Subtype/Watermark")
