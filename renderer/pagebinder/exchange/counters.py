"""The state of the CSS counters at one place in the document."""

# (name, depth of the element that made it, value), outermost first.
Counter = tuple[str, int, int]


State = tuple[Counter, ...]


def counter_values(state: State) -> str:
    """For `counter-reset` or `counter-set`: the innermost counter of each name."""
    return " ".join(f"{name} {value}" for name, value in {c[0]: c[2] for c in state}.items()) or "none"
