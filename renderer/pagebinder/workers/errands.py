"""The small jobs that a stage sends to a worker, which imports this and none of that stage."""

from pathlib import Path

from msgspec.structs import replace

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.engines.interface import Draft
from pagebinder.engines.registry import open_engine
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.layout import Options
from pagebinder.exchange.markup import forced

_TALL_PAGE = 4000
_POINTS_PER_PIXEL = 0.75


def lay_out_layer(html: str, options: Options, assets: Path, scale: float = 1) -> Draft:
    """Lays out pages of our own making, which are neither fitted nor tagged."""
    plain = replace(options, restore_script=None, tagged=False, fit=None)
    return open_engine(options.engine).lay_out(html, plain, Assets.load(assets, options.asset_index), scale)


def measure_height(opening: str, content: str, width: float, options: Options, assets: Path) -> float:
    """Measures in CSS pixels how high some content is. `opening` is the document up to its place."""
    page = f"<style>@page{{size:{width}px {_TALL_PAGE}px;margin:0}}</style>"
    block = forced(f"display:flow-root;position:absolute;top:0;left:0;width:{width}px")
    end = f'<pb-end id="pb-end" style="{forced("display:block;clear:both;height:1px")}"></pb-end>'
    draft = lay_out_layer(
        f'{opening}{page}<pb-band style="{block}">{content}{end}</pb-band>', options, assets
    )
    draft.finish()
    first = draft.layout.pages[0]
    return (first.height - first.anchors.get("pb-end", (0, 0))[1]) / _POINTS_PER_PIXEL


def draw_backdrop(html: str, scale: float, options: Options, assets: Path, path: Path) -> list[Problem]:
    draft = lay_out_layer(html, options, assets, scale)
    draft.save(path, range(len(draft.layout.pages)))
    return draft.finish()


def draw_margins(
    html: str, count: int, options: Options, assets: Path, path: Path
) -> tuple[int, list[Problem]]:
    draft = lay_out_layer(html, options, assets)
    if len(draft.layout.pages) != count + 1:
        draft.finish()
        message = (
            "the document's CSS keeps its page margins from being drawn apart: set chunking.enabled to false"
        )
        raise ConversionError(Reason.RENDER_FAILED, message)
    return draft.save(path, range(1, count + 1)), draft.finish()
