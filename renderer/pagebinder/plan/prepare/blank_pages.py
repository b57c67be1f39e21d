"""Prepares `break-before: right` and its kin for an engine whose adapter has to add the blank page."""

from selectolax.lexbor import LexborNode
from tinycss2 import serialize_identifier

from pagebinder.css import PageRule, Sheet, page_rules
from pagebinder.css.cascade import Cascade
from pagebinder.css.conditions import Medium
from pagebinder.css.page_rules import PageKind
from pagebinder.exchange.flow import SIDES

# The name of a blank page is this, and then the name that it should have. The adapter spells it too.
_BLANK = "pb-blank-"
_BREAKS = ("break-before", "break-after")


def sided_elements(cascade: Cascade) -> list[LexborNode]:
    """Finds the elements with a break to a left or right page."""
    return [n for n in cascade.having(*_BREAKS) if any(cascade.word(n, name) in SIDES for name in _BREAKS)]


def blank_page_rules(sheets: list[Sheet], medium: Medium, cascade: Cascade) -> Sheet:
    """Writes for each kind of blank page one rule, with all that applies to it. `:blank` matches nothing."""
    ranked = page_rules.ranked(page_rules.applying(sheets, medium))
    rules: Sheet = []
    values = (cascade.style(node)["page"] for node in cascade.having("page"))
    for name in sorted({"", *(token.value for value in values for token in value if token.type == "ident")}):
        for side in ("left", "right"):
            kind = PageKind(name, number=0, number_in_group=0, side=side, blank=True)
            whole = page_rules.combine(rule for s, rule in ranked if not s.nth and s.matches(kind))
            rules.append(
                PageRule(f"{serialize_identifier(_BLANK + name)}:{side}", whole.declarations, whole.boxes)
            )
    return rules
