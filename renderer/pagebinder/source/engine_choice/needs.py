"""A thing in a document that only one engine draws, and the words for it."""

from collections.abc import Iterable
from typing import NamedTuple

from pagebinder.contract.errors import Problem, Reason
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.traits import Traits
from pagebinder.engines.weasyprint.traits import WEASYPRINT

# The engine that draws what a browser shows, and the one that `Auto` takes where it can.
BROWSER = CHROMIUM
TYPESETTER = WEASYPRINT

_MOST_EXAMPLES = 6
_LONGEST_EXAMPLE = 80


class Need(NamedTuple):
    # The kind of thing, to follow "the document has". Each kind gives one warning.
    kind: str
    example: str = ""
    # False where the other engine is only not known to draw it. That decides the choice, but is no warning.
    is_certain: bool = True
    drawn_by: Traits = BROWSER


def doubt(kind: str, example: str = "") -> Need:
    return Need(kind, example, is_certain=False)


def describe(needs: list[Need], other: Traits) -> str:
    """Says that the document has these things of one kind, and what the other engine makes of them."""
    examples = list(dict.fromkeys(_shortened(need.example) for need in needs if need.example))
    if len(examples) > _MOST_EXAMPLES:
        examples[_MOST_EXAMPLES:] = [f"{len(examples) - _MOST_EXAMPLES} more"]
    listed = f" ({'; '.join(examples)})" if examples else ""
    verdict = "cannot draw" if needs[0].is_certain else "may not draw as a browser does"
    return f"the document has {needs[0].kind}{listed}, which {other.name} {verdict}"


def not_supported(unmet: Iterable[Need], engine: Traits, kept_for: Need | None = None) -> list[Problem]:
    """Gives one warning for each kind. `kept_for` is what the other engine would lose in turn."""
    kinds: dict[str, list[Need]] = {}
    for need in unmet:
        if need.is_certain:
            kinds.setdefault(need.kind, []).append(need)
    warnings = []
    for needs in kinds.values():
        other = needs[0].drawn_by.name
        advice = f". {other} can, but not {kept_for.kind}" if kept_for else f": set engine to {other}"
        warnings.append(Problem(Reason.NOT_SUPPORTED, describe(needs, engine) + advice))
    return warnings


def _shortened(example: str) -> str:
    return example if len(example) <= _LONGEST_EXAMPLE else f"{example[:_LONGEST_EXAMPLE]}…"
