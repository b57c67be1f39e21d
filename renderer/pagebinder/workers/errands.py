"""The small jobs that a stage sends to a worker, which imports this and none of that stage."""

from pathlib import Path

from msgspec.structs import replace

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.engines.interface import Draft
from pagebinder.engines.registry import open_engine
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.layout import Options


def lay_out_layer(html: str, options: Options, assets: Path, scale: float = 1) -> Draft:
    """Lays out pages of our own making, which are neither fitted nor tagged."""
    plain = replace(options, restore_script=None, tagged=False, fit=None)
    return open_engine(options.engine).lay_out(html, plain, Assets.load(assets), scale)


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
