"""Adds the blank page before `break-before: right` and its kin, which Chromium takes for plain breaks."""

from collections.abc import Callable
from typing import Any

from playwright.sync_api import Page

from pagebinder.engines.chromium import positions


def print_with_blanks(page: Page, found: Any, print_pdf: Callable[[], bytes]) -> bytes:
    """Prints until each break leads to its side, and notes in `found` which got a blank page.

    That takes one more print, unless a section's length depends on the side that it starts on.
    """
    pdf = print_pdf()
    breaks = found["sides"]
    blanks = [False] * len(breaks)
    settled = 0
    while settled < len(breaks):
        landed = positions.pages_of(pdf)
        pages = [landed.get(entry["name"], 0) for entry in breaks]
        odd = [wants_odd_index(entry["side"], found["startsLeft"]) for entry in breaks]
        if not (wrong := wrong_breaks(pages, odd, settled)):
            break
        for index in wrong:
            blanks[index] = not blanks[index]
        # Nothing before the first one moves. It is not tried again, in case the break has no effect there.
        settled = wrong[0] + 1
        page.evaluate("(wanted) => pagebinderSetBlanks(wanted)", blanks)
        pdf = print_pdf()
    for entry, has_blank in zip(breaks, blanks, strict=True):
        entry["hasBlank"] = has_blank
    return pdf


def wants_odd_index(side: str, starts_left: bool) -> bool:
    """Whether pages of this side have odd indexes. The first page has index 0, and is a recto."""
    return side == "verso" if side in ("recto", "verso") else (side == "left") != starts_left


def wrong_breaks(pages: list[int], odd: list[bool], first: int) -> list[int]:
    """Finds the breaks from `first` on that need a blank page added or taken away.

    `pages` has the index of the page after each break, and `odd` whether it should be odd.
    """
    wrong: list[int] = []
    for index in range(first, len(pages)):
        # A break before the first page is none, and two that lead to one page are one.
        is_break = pages[index] > (pages[index - 1] if index else 0)
        if is_break and bool((pages[index] + len(wrong)) % 2) != odd[index]:
            wrong.append(index)
    return wrong
