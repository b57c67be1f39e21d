"""Writes the HTML of one window: throwaway pages that recreate the state at a cut, then the blocks."""

from collections.abc import Callable, Iterator
from collections.abc import Container as Membership

from pagebinder.exchange.attributes import (
    BACKDROP,
    COPY,
    FIRST_ITEM,
    FIRST_ROW,
    MARK,
    NAMES_PAGE,
    REOPENED,
    ROW,
    SIDED,
    WIDEST_ROW,
)
from pagebinder.exchange.flow import BODY, RESTART, ROWS_AHEAD, SIDES, Block, Container, Flow, made_at
from pagebinder.exchange.markup import INERT_CSS, OUTRANK, filler, forced, start_tag, with_attributes

_NO_COUNTING = forced("counter-reset:none;counter-increment:none;counter-set:none")
_NEW_PAGE = "break-before:page;height:1px"
# Further than any page is high.
_PUSH = "100000px"
# It has no size, and stands at the very top of its line.
_LINE_MARK = forced(
    "all:unset;display:inline;position:static;float:none;margin:0;padding:0;border:0;font-size:0;"
    "line-height:0;vertical-align:top;counter-reset:none;counter-increment:none;counter-set:none"
)
# What has been counted before the cut must not be counted again.
_WINDOW_CSS = (
    f"{INERT_CSS}"
    f"[{REOPENED}]::before,[{COPY}],[{COPY}]::before,[{COPY}] *,[{COPY}] ::before"
    f"{{{_NO_COUNTING}}}"
    f"[{REOPENED}=fresh]::before,[{REOPENED}]::marker{{content:none!important}}"
    f"pb-line{OUTRANK}{{{_LINE_MARK}}}pb-line{OUTRANK}::before,pb-line{OUTRANK}::after{{content:none!important}}"
    f"[{FIRST_ITEM}]{OUTRANK}{{margin-top:0!important}}"
    # Without an image, `html` would take the background of `body`.
    f"[{BACKDROP}]:not(#pb-none){OUTRANK}{{{forced('background-size:0 0;background-color:transparent')}}}"
    f"tr[{FIRST_ROW}]{{break-before:page!important}}"
)


def window_html(
    flow: Flow,
    start: int,
    end: int,
    marked: Membership[int],
    *,
    extra_page: bool = False,
    side_pages: int = 0,
) -> str:
    """Writes the HTML of the window from block `start` up to block `end`.

    The engine reports where the `marked` blocks land. `extra_page` turns left pages into right ones.
    `side_pages` are thrown away inside a main column, so that what stands beside it can end.
    """
    is_first = start == 0 and flow.has_beginning
    is_last = end == flow.end and flow.has_end
    is_whole = is_first and is_last and flow.end == 1
    first = start if is_first else flow.first_needed(start)
    content = "".join(_blocks(flow, first, start, end, marked))
    if is_first:
        root, *opening = (start_tag(c.tag, c.attributes) for c in flow.containers[: BODY + 1])
    else:
        root, *opening = _lead_in(flow, first, start, content, extra_page, side_pages)
    body = "".join([*opening, content, *(() if is_last else _lead_out(flow, end, content))])
    head = flow.head.within(root + body).html() + ("" if is_whole else f"<style>{_WINDOW_CSS}</style>")
    return f"{flow.doctype}{root}<head>{head}</head>{body}"


def overrun_end(flow: Flow, stop: int) -> int:
    """How far to lay out to see whether a page starts at `stop`."""
    kind = flow.blocks[stop].forced
    if kind == RESTART:
        return stop
    if kind:
        return flow.first_content_end(stop)
    return stop + ROWS_AHEAD if flow.is_amid_rows(stop) else flow.advance(stop, pages=2.5)


def _blocks(flow: Flow, first: int, start: int, end: int, marked: Membership[int]) -> Iterator[str]:
    widest_rows = {c.position for container in flow.containers for c in container.carried if c.is_widest_row}
    for index in range(first, end):
        block = flow.blocks[index]
        attributes = f' {MARK}="{index}"' if index in marked and (index or not flow.has_beginning) else ""
        if (table := flow.table_at(index)) is not None:
            if flow.containers[table].is_sampled:
                attributes += f" {WIDEST_ROW}" if index in widest_rows else f' {ROW}="{index}"'
            if index == start and block.forced in ("", RESTART):
                attributes += f" {FIRST_ROW}"
        if (
            index == start
            and flow.containers[block.parent].kind == "stack"
            and not block.forced
            and block.can_cut
        ):
            attributes += f" {FIRST_ITEM}"
        if not attributes:
            yield block.html
        elif block.is_line:
            yield f"<pb-line{attributes}></pb-line>{block.html}"
        else:
            yield with_attributes(block.html, attributes)


def _lead_in(
    flow: Flow, first: int, start: int, content: str, extra_page: bool, side_pages: int
) -> Iterator[str]:
    block = flow.blocks[first]
    is_restart = flow.blocks[start].forced == RESTART and not block.is_row
    columns = flow.columns_around(first)
    # Anything put into a frame would be an item, and take a place among the others.
    is_body_free = flow.containers[BODY].kind != "frame"
    for depth, number in enumerate(flow.chain(block.parent)):
        container = flow.containers[number]
        # A restart has no filler to hold the innermost counters: it would be a flex or grid item.
        depths = (depth, depth + 1) if is_restart and number == block.parent else (depth,)
        yield container.sides_before + _reopened(container, block, depths, is_restart)
        if number == BODY and is_body_free:
            # This page takes `:first`, and gives `vw` and `vh` the size of the real first page.
            yield _page_filler(flow.first_page_name, "break-after:page" if extra_page else "")
            if extra_page:
                yield _page_filler(flow.first_page_name, "")
        if columns[-1:] == [number] and container.tag != "table":
            pages = side_pages + (extra_page and not is_body_free)
            yield _page_filler(block.page_name, "break-after:page") * pages
            if _is_pushed(flow, block):
                # A flex or grid item is as high as it would be with no pages. The break drops this margin.
                yield _page_filler(block.page_name, f"margin-bottom:-{_PUSH};break-after:page")
        yield _carried(container, content, lambda position: position < first)
        if number == BODY and is_restart:
            yield _page_filler(flow.first_page_name, "break-after:page")
    if block.is_row:
        yield flow.counting_row(first)
    elif not is_restart:
        kind = block.forced if block.forced in SIDES else "page"
        push = f"margin-bottom:{_PUSH}" if _is_pushed(flow, block) else f"break-after:{kind}"
        # Its letter takes the ancestors' `::first-letter` and `::first-line`.
        yield _page_filler(block.page_name, f"{flow.counting_style(first)};{push}", "x")
    if block.follows_space:
        yield " "


def _reopened(container: Container, block: Block, depths: tuple[int, ...], is_restart: bool) -> str:
    """Writes its start tag, with the counters that were made at these depths before the block."""
    style = f"counter-reset:{made_at(block, *depths)};counter-set:none;counter-increment:"
    style += "list-item 0" if container.tag == "li" else "none"
    if container.kind == "inline" and block.is_line:
        # WeasyPrint would draw its start again after our filler.
        style += ";margin-inline-start:0;border-inline-start-width:0;padding-inline-start:0"
    elif container.kind in ("frame", "stack"):
        # The whole is higher anyway. Where this is not, Chromium prints its items over each other.
        style += ";min-height:0"
    return start_tag(container.tag, {**container.attributes, REOPENED: "fresh" if is_restart else ""}, style)


def _is_pushed(flow: Flow, block: Block) -> bool:
    """Whether a margin makes the break before it, so that the engine trims margins as it does in the whole.

    No margin pushes a flex item to the top of a page, so `FIRST_ITEM` trims that one's.
    """
    return not block.forced and not block.is_row and flow.containers[block.parent].kind != "stack"


def _lead_out(flow: Flow, end: int, content: str) -> Iterator[str]:
    """Closes what is open on a page of its own, where bottom borders and footers disturb nothing."""
    block = flow.blocks[end]
    is_restart = block.forced == RESTART and not block.is_row
    mark = {MARK: str(end)} if block.forced == RESTART else {}
    if block.is_row:
        yield f"{start_tag('tr', mark, _NEW_PAGE)}</tr>"
    elif not is_restart and flow.containers[block.parent].kind != "frame":
        yield filler(_NEW_PAGE)
    for number in reversed(flow.chain(block.parent)[BODY:]):
        container = flow.containers[number]
        if number == BODY and is_restart:
            yield filler(_NEW_PAGE, attributes=mark)
        elif number == BODY and container.kind != "frame" and flow.columns_around(end):
            # WeasyPrint ends with the last page of the flow, even if a float goes on.
            yield filler("clear:both;height:1px")
        yield _carried(container, content, lambda position: position >= end)
        yield f"</{container.tag}>{container.sides_after}"


def _carried(container: Container, content: str, is_outside: Callable[[int], bool]) -> str:
    """Writes what this content needs of the things that a container carries."""
    html = "".join(
        item.html
        for item in container.carried
        if is_outside(item.position) and (not item.needed_by or any(t in content for t in item.needed_by))
    )
    return filler("position:absolute", html) if html and container.kind in ("frame", "stack") else html


def _page_filler(page_name: str, style: str, letter: str = "") -> str:
    return filler(f"height:1px;page:{page_name or 'auto'};{style}", letter, {NAMES_PAGE: "", SIDED: ""})
