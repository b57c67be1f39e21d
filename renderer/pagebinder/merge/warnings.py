"""Words the warnings that name a page, and chooses those that a status lists."""

from collections import Counter

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import MAX_LISTED
from pagebinder.exchange.layout import Page


def losses_on(pages: list[Page]) -> list[Problem]:
    """Names what did not fit. A table that runs over many windows is named once, with its first page."""
    found: dict[tuple[str, str], Problem] = {}
    for number, page in enumerate(pages, 1):
        for loss in page.losses:
            message = f"{loss.element} on page {number} {loss.cause}"
            found.setdefault((loss.reason, loss.element), Problem(loss.reason, message))
    return list(found.values())


def listed(warnings: list[Problem]) -> list[Problem]:
    """Takes from each reason in turn, so that none crowds the others out. They keep their order."""
    seen: Counter[str] = Counter()
    turns = []
    for position, warning in enumerate(warnings):
        seen[warning.reason] += 1
        turns.append((seen[warning.reason], position))
    return [warnings[position] for position in sorted(position for _, position in sorted(turns)[:MAX_LISTED])]
