"""Decides how to mend what does not fit, one measurement after another.

What a reader of the page could scroll to must be printed. What the author put out of sight stays there.
"""

from collections.abc import Iterator
from math import floor
from typing import Literal, NamedTuple

from pagebinder.contract.errors import Reason
from pagebinder.engines.fitting.bars import covering_bars, unpinned, with_room
from pagebinder.engines.fitting.growing import grow, is_window_high
from pagebinder.engines.fitting.measures import Box, Change, Measures, Text
from pagebinder.exchange.layout import Fit, Loss
from pagebinder.exchange.markup import forced

# Each mend may uncover the next: a shell grows, its column narrows, a table wraps and is scaled.
_MOST_ROUNDS = 7
# In pixels: rounding, and the least size at which a box shows anything.
_TOLERANCE, _SLIVER = 1, 4
# A box may pass the page area by this share of its width, as `width: 100%` with a border does.
_PAGE_SLACK = 0.02
# In ems: a box narrower than this is a label or a number, whose text is meant to hang out.
_NARROWEST_COLUMN = 8
# A picture leaves this share of the page's height for the line that it stands on.
_LINE_ROOM = 0.04
# This many page widths to the right is a way of hiding something.
_FAR_AWAY = 4
# A box is scaled again only if the last time brought it this much nearer to fitting.
_LEAST_PROGRESS = 1.03
_SMALLEST_READABLE_PIXELS = 5 * 96 / 72
_SHRUNK = "has text under 5 pt, since it was scaled down to fit: set page.orientation or page.size"
_CLIPPED = "is cut off: give it room, or take away its fixed size or `overflow: hidden`"
_COVERS = "is fixed, and covers text: leave room for it, or set page.overflow to Fit"


class _Limit(NamedTuple):
    """The edge beyond which content is lost, and what makes it."""

    right: float
    kind: Literal["page", "scroll", "hidden"]
    # Whether it is a frame of a set size, which crops a picture on purpose.
    crops: bool = False


class Fitter:
    """Fits one window. Call `changes` after each layout, until it gives none."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._rounds_left = _MOST_ROUNDS if fit.mends else 0
        self._tried: set[tuple[int, str]] = set()
        self._trying: set[tuple[int, str]] = set()
        self._given_room: set[int] = set()
        # By element: the scale that it needed in this layout, and in earlier ones.
        self._factors: dict[int, float] = {}
        self._last_factors: dict[int, float] = {}
        self._shrunk: dict[int, Loss] = {}
        self._clipped: dict[int, Loss] = {}

    @property
    def losses(self) -> list[tuple[int, Loss]]:
        """What is too small or still cut off in the last layout, each with its element's id."""
        return [*self._shrunk.items(), *self._clipped.items()]

    def changes(self, measures: Measures) -> list[Change]:
        self._rounds_left -= 1
        self._clipped = {}
        found = [change for root in measures.roots for change in self._visit([root], _page_limit(root))]
        # Only once all else fits is it known where the lines are.
        found = found or list(self._uncover(measures))
        self._tried |= self._trying
        self._last_factors |= self._factors
        self._factors = {}
        # An element is measured on each of its pages, and needs the smallest of the scales.
        by_style: dict[tuple[int, str], Change] = {}
        for change in sorted(found, key=lambda change: -change.zoom):
            by_style[change.id, change.style if change.zoom == 1 else "zoom"] = change
        return list(by_style.values())

    def _uncover(self, measures: Measures) -> Iterator[Change]:
        bars = covering_bars(measures, fills_pages=self._fit.fills_pages)
        rooms = with_room([bar for bar in bars if bar.is_numbered], self._fit.areas[""][1])
        for bar in bars:
            # Its unseen box moves with the page area, but the margin layer draws it where it was.
            if bar.id in self._given_room:
                continue
            if bar.id in rooms and self._may_try(bar.id, "room"):
                self._given_room.add(bar.id)
                yield rooms[bar.id]
            elif not bar.is_numbered and self._may_try(bar.id, "unpin"):
                yield unpinned(bar)
            else:
                self._clipped[bar.id] = Loss(Reason.CONTENT_CLIPPED, bar.name, _COVERS)

    def _may_try(self, element: int, remedy: str) -> bool:
        """Whether this remedy is new to the element. One that did not help is not tried again."""
        self._trying.add((element, remedy))
        return self._rounds_left > 0 and (element, remedy) not in self._tried

    def _give_up(self, box: Box) -> None:
        self._clipped[box.id] = Loss(Reason.CONTENT_CLIPPED, box.name, _CLIPPED)

    def _visit(self, lineage: list[Box], limit: _Limit) -> Iterator[Change]:
        box = lineage[-1]
        if _is_out_of_sight(box, limit):
            return
        if box.position == "fixed" or limit.kind == "page":
            may_hang_out = any(map(_is_loose, lineage)) or self._rounds_left <= 0
            limit = _Limit(box.page.paper_right, "page") if may_hang_out else _page_limit(box)
        if box.kind in ("field", "frame") and (box.is_too_low or box.text_right > box.right + _TOLERANCE):
            if self._may_try(box.id, "unfold"):
                yield Change(box.id, unfold=True)
            else:
                self._give_up(box)
            return
        if len(lineage) > 1 and _sticks_out(box, limit):
            yield from self._bring_in(lineage, limit)
            return
        if box.kind == "picture":
            yield from self._fit_height(box, lineage)
            return
        if box.overflow_x != "visible" and box.right <= limit.right + _TOLERANCE:
            is_frame = (box.has_set_width or box.has_set_height) and not is_window_high(box)
            limit = _Limit(box.right, box.overflow_x, crops=is_frame or box.has_set_height)
        yield from self._wrap(box, limit)
        yield from self._make_taller(lineage)
        for child in box.children:
            yield from self._visit([*lineage, child], limit)

    def _wrap(self, box: Box, limit: _Limit) -> Iterator[Change]:
        is_lost = box.text_right > limit.right + _TOLERANCE
        is_column = box.kind == "cell" or box.right - box.left >= _NARROWEST_COLUMN * box.font_size
        edge = box.inner_right if box.keeps_lines else box.right
        # Text that the author keeps on one line may hang out of its box, as long as it is on the page.
        hangs_out = box.text_right > edge + _TOLERANCE and (box.keeps_lines or not box.unwrapped)
        if box.text_right <= box.inner_right + _TOLERANCE or not (is_lost or (hangs_out and is_column)):
            return
        if self._may_try(box.id, "wrap"):
            yield from map(_wrapped, [Text(box.id, box.keeps_lines), *box.unwrapped])
        elif is_lost:
            self._give_up(box)

    def _make_taller(self, lineage: list[Box]) -> Iterator[Change]:
        box = lineage[-1]
        if box.is_too_low and box.overflow_y != "visible":
            if (box.overflow_y == "scroll" or is_window_high(box)) and self._may_try(box.id, "grow"):
                yield from grow(lineage)
            else:
                self._give_up(box)
        elif box.is_unbroken and box.has_content and box.position == "flow":
            if self._may_try(box.id, "break"):
                display = "" if box.items else f"display:{'table' if box.kind == 'table' else 'flow-root'}"
                yield Change(box.id, forced(f"overflow:visible;float:none;{display}"))
            else:
                self._give_up(box)

    def _fit_height(self, box: Box, lineage: list[Box]) -> Iterator[Change]:
        height = box.bottom - box.top
        is_placed = any(_is_loose(b) or (b.has_set_height and b.overflow_y == "hidden") for b in lineage)
        if height > box.page.height + _SLIVER and not is_placed:
            yield from self._scale(box, box.page.height * (1 - _LINE_ROOM) / height)

    def _bring_in(self, lineage: list[Box], limit: _Limit) -> Iterator[Change]:
        """Mends a box that passes the limit: by wrapping, else by narrowing, else by scaling."""
        box, parent = lineage[-1], lineage[-2]
        if _is_loose(box) and (limit.kind == "hidden" or box.position == "fixed"):
            self._give_up(box)
        elif box.breakable and self._may_try(box.id, "wrap inside"):
            yield from (_wrapped(text, anywhere=True) for text in box.breakable)
        elif narrowed := self._narrow(box, parent):
            yield from narrowed
        else:
            edge = min(limit.right, box.page.right) if limit.kind == "page" else limit.right
            if parent.inner_right > (parent.left + edge) / 2:
                edge = min(edge, parent.inner_right)
            if len(lineage) == 2 and parent.right > edge:
                # The root itself is too wide, and cannot be scaled: the margins inherit from it.
                yield Change(parent.id, forced("width:auto;min-width:0"))
            shares_row = parent.items in ("row", "grid") and len(parent.children) > 1
            if _is_loose(box) or shares_row or box.left > (parent.left + edge) / 2:
                # The parent keeps its width, and so has more room for its smaller children.
                factor = (edge - parent.left) / (max(box.right, box.content_right) - parent.left)
                yield from self._scale(parent, factor, keeps_width=True)
            else:
                yield from self._scale(box, (edge - box.left) / (box.right - box.left))

    def _narrow(self, box: Box, parent: Box) -> list[Change]:
        """Keeps boxes from growing to their widest content, which is then mended by itself."""
        boxes = parent.children if parent.items else [box]
        flexible = [b for b in boxes if b.kind in ("block", "field", "frame") and not _is_loose(b)]
        flexible = [b for b in flexible if not b.has_set_width or b.kind != "block"]
        style = forced("min-width:0;max-width:100%")
        changes = [Change(b.id, style) for b in flexible if self._may_try(b.id, "narrow")]
        if any(change.id == box.id for change in changes):
            changes.append(Change(box.id, forced("box-sizing:border-box")))
        return changes

    def _scale(self, box: Box, factor: float, *, keeps_width: bool = False) -> Iterator[Change]:
        """Makes a box smaller or, with `keeps_width`, only what is in it."""
        last = self._last_factors.get(box.id)
        if self._rounds_left <= 0 or factor <= 0 or (last and factor < last * _LEAST_PROGRESS < 1):
            self._give_up(box)
            return
        self._factors[box.id] = min(factor, self._factors.get(box.id, 1))
        if last:
            # Borders and glyphs do not shrink quite in step.
            factor *= 0.99
        # Rounded, so that windows which measure a hair differently agree.
        factor = max(floor(factor * 200) / 200, 0.005)
        if 0 < box.smallest_font_size * factor < _SMALLEST_READABLE_PIXELS:
            self._shrunk[box.id] = Loss(Reason.CONTENT_SHRUNK, box.name, _SHRUNK)
        # A width that follows the parent's would not be scaled.
        width = (box.right - box.left) / box.zoom / (factor if keeps_width else 1)
        style = f"box-sizing:border-box;width:{width:.2f}px;min-width:0;max-width:none"
        if box.kind == "picture":
            style += f";height:{(box.bottom - box.top) / box.zoom:.2f}px;min-height:0;max-height:none"
        yield Change(box.id, "" if keeps_width and not box.has_set_width else forced(style), zoom=factor)


def _page_limit(box: Box) -> _Limit:
    return _Limit(min(box.page.right * (1 + _PAGE_SLACK), box.page.paper_right), "page")


def _is_loose(box: Box) -> bool:
    return box.is_shifted or box.position != "flow"


def _is_out_of_sight(box: Box, limit: _Limit) -> bool:
    """Whether the author hid it, or what overflows it: a collapsed panel, a drawer, the next slide."""
    is_narrow = box.overflow_x != "visible" and box.right - box.left < _SLIVER
    is_flat = box.overflow_y != "visible" and box.bottom - box.top < _SLIVER
    # A wrapper around positioned panes has no height either.
    holds_panes = not box.has_set_height and _holds_positioned(box)
    is_collapsed = is_narrow or (is_flat and not holds_panes)
    if box.hides_on_purpose or is_collapsed or box.left > _FAR_AWAY * box.page.right:
        return True
    if _is_loose(box) and box.right <= 0:
        return True
    if box.position == "fixed":
        return box.left >= box.page.right - _TOLERANCE
    return limit.kind == "hidden" and box.left >= limit.right - _TOLERANCE


def _holds_positioned(box: Box) -> bool:
    return any(child.position != "flow" or _holds_positioned(child) for child in box.children)


def _sticks_out(box: Box, limit: _Limit) -> bool:
    """Whether it passes the limit with something that is meant to be seen."""
    edge = limit.right + _TOLERANCE
    if box.right <= edge or not box.has_content:
        return False
    if box.kind == "picture":
        return not _is_loose(box) and not (limit.kind == "hidden" and limit.crops)
    if _is_loose(box):
        return box.content_right > edge
    # A strip of slides, of which the frame shows some whole and the others not at all.
    beyond = [child for child in box.children if child.right > edge]
    is_strip = (
        box.kind == "block" and beyond and all(child.left >= limit.right - _TOLERANCE for child in beyond)
    )
    return not (limit.kind == "hidden" and is_strip)


def _wrapped(text: Text, *, anywhere: bool = False) -> Change:
    """With `anywhere`, a long word no longer sets its column's width."""
    white_space = "pre-wrap" if text.keeps_lines else "normal"
    breaking = "anywhere;min-width:10em" if anywhere else "break-word"
    return Change(text.id, forced(f"white-space:{white_space};overflow-wrap:{breaking}"))
