"""Lets the flow wait for the next page while the rest of a float fills this one.

Left alone, WeasyPrint 70 fails if that happens inside a paragraph, and otherwise may print later text twice.
"""

from typing import Any

from weasyprint.formatting_structure import boxes
from weasyprint.layout import page

_lay_out_block = page.block_level_layout


def install() -> None:
    page.block_level_layout = _lay_out_or_wait


def _lay_out_or_wait(context: Any, box: Any, *arguments: Any, **options: Any) -> Any:
    page_bottom = context.page_bottom
    made = _lay_out_block(context, box, *arguments, **options)
    if made[0] is not None or not box.is_for_root_element:
        return made
    # Taking back a footnote leaves the margin of its area behind.
    context.page_bottom = page_bottom
    bottom_space, resume_at, containing_block, _, *rest = arguments
    open_boxes = _open_boxes(box, resume_at)
    drawn, *_ = _lay_out_block(context, open_boxes, bottom_space, resume_at, containing_block, True, *rest)
    return drawn, resume_at, *made[2:]


def _open_boxes(box: Any, resume_at: Any) -> Any:
    """Copies the blocks that are open, with nothing after that place. Their borders go on down the page."""
    ((index, inside), *_) = (resume_at or {0: None}).items()
    children = []
    if inside and isinstance(child := box.children[index], boxes.BlockBox) and not child.is_table_wrapper:
        children = [*box.children[:index], _open_boxes(child, inside)]
    copy = box.copy_with_children(children)
    copy.force_fragmentation = True
    return copy
