"""The state of the CSS counters at one place in the document."""

from typing import NamedTuple


class Counter(NamedTuple):
    name: str
    # Of the element that made it.
    depth: int
    value: int


# Outermost first.
State = tuple[Counter, ...]


def counter_values(state: State) -> str:
    """Writes the innermost counter of each name, as a value for `counter-reset` or `counter-set`."""
    return " ".join(f"{name} {value}" for name, value in {c.name: c.value for c in state}.items()) or "none"
