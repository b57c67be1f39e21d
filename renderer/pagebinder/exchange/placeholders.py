"""Stand-ins in stored HTML for page numbers, which are known only once the pages are."""

from collections.abc import Mapping
from urllib.parse import quote, unquote

# No parsed document holds a NUL, so a pair of them safely brackets our own placeholders.
BRACKET = "\0"


# Ends the last row of a table section, where more than the row follows in its block.
ROW_END = f"{BRACKET}]{BRACKET}"
# As a target: the page on which the margin layer draws the reference.
THIS_PAGE = ""
# The running string that {chapter} prints.
CHAPTER = "pagebinder-chapter"


def placeholders(html: str) -> list[str]:
    return [text for text in html.split(BRACKET)[1::2] if text != "]"] if BRACKET in html else []


def fill(html: str, references: Mapping[str, str], unknown_number: str) -> str:
    parts = html.replace(ROW_END, "").split(BRACKET)
    parts[1::2] = [references.get(placeholder, unknown_number) for placeholder in parts[1::2]]
    return "".join(parts)


def page_reference(target: str, counter: str = "page", style: str = "") -> str:
    """A placeholder for a counter on the target's page. With no style: as that page prints it."""
    return f"{BRACKET}{quote(target)} {quote(counter)} {quote(style)}{BRACKET}"


def read_reference(placeholder: str) -> tuple[str, str, str]:
    target, counter, style = map(unquote, placeholder.split(" "))
    return target, counter, style
