"""Writes a number in a CSS counter style."""

from functools import cache
from typing import Any


def numeral(value: int, style: str, definitions: str) -> str:
    """Writes `value` in a counter style. `definitions` are the document's own `@counter-style` rules."""
    return str(value if style == "decimal" else _styles(definitions).render_value(value, style))


@cache
def _styles(definitions: str) -> Any:
    # WeasyPrint knows all the predefined styles, but is slow to import.
    from weasyprint import CSS
    from weasyprint.html import UA_COUNTER_STYLE

    styles = UA_COUNTER_STYLE.copy()
    CSS(string=definitions, counter_style=styles)
    return styles
