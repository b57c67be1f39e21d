"""Words the warnings that name a page, and chooses those that a status lists."""

from collections import Counter

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import MAX_LISTED
from pagebinder.merge.numbering import Numbering


def of_pages(numbering: Numbering) -> list[Problem]:
    """Lists what the engines have reported, and what did not fit.

    A table that runs over many windows is named once, with its first page.
    """
    warnings = [w for _, chain in numbering.members for placed in chain for w in placed.window.warnings]
    losses: dict[tuple[int, str, str], Problem] = {}
    for number, numbered in enumerate(numbering.pages, 1):
        name = numbering.members[numbered.member].member.name
        for loss in numbered.page.losses:
            message = f"{name and f'{name}: '}{loss.element} on page {number} {loss.cause}"
            losses.setdefault((numbered.member, loss.reason, loss.element), Problem(loss.reason, message))
    return warnings + list(losses.values())


def listed(warnings: list[Problem]) -> list[Problem]:
    """Takes from each reason in turn, so that none crowds the others out. They keep their order."""
    seen: Counter[str] = Counter()
    turns = []
    for position, warning in enumerate(warnings):
        seen[warning.reason] += 1
        turns.append((seen[warning.reason], position))
    return [warnings[position] for position in sorted(position for _, position in sorted(turns)[:MAX_LISTED])]
