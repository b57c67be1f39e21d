"""Chooses the warnings that a status lists."""

from collections import Counter

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import MAX_LISTED


def listed(warnings: list[Problem]) -> list[Problem]:
    """Takes from each reason in turn, so that none crowds the others out. They keep their order."""
    seen: Counter[str] = Counter()
    turns = []
    for position, warning in enumerate(warnings):
        seen[warning.reason] += 1
        turns.append((seen[warning.reason], position))
    return [warnings[position] for position in sorted(position for _, position in sorted(turns)[:MAX_LISTED])]
