"""`seams: PageBreak`: starts a new page wherever a long stretch has no break of its own."""

from pagebinder.exchange.flow import RESTART, Flow
from pagebinder.exchange.markup import with_attributes
from pagebinder.plan.survey import Survey

SEAM_CSS = "[data-pb-seam]{break-before:page!important}"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def add_page_breaks(flow: Flow, survey: Survey, window: float) -> None:
    weights = flow.running_weights()
    last = 0
    for index, block in enumerate(flow.blocks[:-1]):
        if block.forced and block.can_cut:
            last = index
        elif weights[index] - weights[last] >= window and weights[-1] - weights[index] > window / 4:
            reach = [i for i in range(last + 1, index + 1) if weights[i] - weights[last] >= window / 2]
            if (seam := _best_seam(flow, survey, reach)) is None:
                continue
            last = seam
            chosen = flow.blocks[seam]
            chosen.forced = "page" if chosen.can_cut else RESTART
            chosen.can_cut = True
            chosen.html = with_attributes(chosen.html, " data-pb-seam" * (chosen.forced == "page"))


def _best_seam(flow: Flow, survey: Survey, reach: list[int]) -> int | None:
    """Before the latest of the highest headings, or else as late as can be."""

    def rank(index: int) -> tuple[int, int]:
        node = survey.block_nodes[index]
        tag = node.tag if node is not None else ""
        return (_HEADINGS.index(tag) if tag in _HEADINGS else len(_HEADINGS), -index)

    usable = [i for i in reach if not flow.blocks[i].is_row or flow.blocks[i - 1].is_row]
    if not usable:
        return None
    seam = min(usable, key=rank)
    # A heading takes along the sections that it opens.
    while seam > 1 and not flow.blocks[seam - 1].pages and _is_parent(flow, survey, seam - 1, seam):
        seam -= 1
    return seam


def _is_parent(flow: Flow, survey: Survey, outer: int, inner: int) -> bool:
    node = survey.block_nodes[outer]
    return node is not None and survey.container_nodes[flow.blocks[inner].parent].mem_id == node.mem_id
