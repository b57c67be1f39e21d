"""`seams: PageBreak`: starts a new page wherever a long stretch has no break of its own."""

from pagebinder.exchange.attributes import ADDED_BREAK
from pagebinder.exchange.flow import RESTART, Flow
from pagebinder.exchange.markup import with_attributes
from pagebinder.plan.survey import Survey

ADDED_BREAK_CSS = f"[{ADDED_BREAK}]{{break-before:page!important}}"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def add_page_breaks(flow: Flow, survey: Survey, window: float) -> None:
    weights = flow.running_weights()
    last = 0
    for index, block in enumerate(flow.blocks[:-1]):
        if block.forced and block.can_cut:
            last = index
        elif block.is_line:
            continue
        elif weights[index] - weights[last] >= window and weights[-1] - weights[index] > window / 4:
            reach = [i for i in range(last + 1, index + 1) if weights[i] - weights[last] >= window / 2]
            if (place := _best_break(flow, survey, reach)) is None:
                continue
            last = place
            chosen = flow.blocks[place]
            chosen.forced = "page" if chosen.can_cut else RESTART
            chosen.can_cut = True
            if chosen.forced == "page":
                chosen.html = with_attributes(chosen.html, f" {ADDED_BREAK}")


def _best_break(flow: Flow, survey: Survey, reach: list[int]) -> int | None:
    """Chooses the block to break before: the latest of the highest headings, or else the latest."""

    def rank(index: int) -> tuple[int, int]:
        node = survey.block_nodes[index]
        tag = node.tag if node is not None else ""
        return (_HEADINGS.index(tag) if tag in _HEADINGS else len(_HEADINGS), -index)

    usable = [i for i in reach if not flow.blocks[i].is_row or flow.blocks[i - 1].is_row]
    usable = [index for index in usable if not flow.blocks[index].is_line]
    if not usable:
        return None
    place = min(usable, key=rank)
    # A heading takes along the sections that it opens.
    while place > 1 and not flow.blocks[place - 1].pages and _is_parent(flow, survey, place - 1, place):
        place -= 1
    return place


def _is_parent(flow: Flow, survey: Survey, outer: int, inner: int) -> bool:
    node = survey.block_nodes[outer]
    return node is not None and survey.container_nodes[flow.blocks[inner].parent].mem_id == node.mem_id
