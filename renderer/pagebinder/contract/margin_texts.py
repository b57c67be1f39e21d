"""The placeholders in a spec's headers and footers."""

import re

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.validation import nearest

PLACEHOLDER = re.compile(r"(\{\w+\})")
_NAMES = ("page", "pages", "title", "chapter", "date")
_LIKE_A_PLACEHOLDER = re.compile(r"\{+ *([^\W\d][\w-]*) *\}+")


def refuse_misspellings(spec: ConversionSpec) -> None:
    """Refuses a word in braces that is no placeholder: in HTML any, and in plain text one that nearly is."""
    for field, text in _all_texts(spec):
        for found in _LIKE_A_PLACEHOLDER.finditer(text):
            meant = nearest(found[1], _NAMES)
            if found[0][1:-1] not in _NAMES and (meant or field.endswith(".html")):
                known = ", ".join(f"{{{name}}}" for name in _NAMES)
                advice = f"did you mean {{{meant}}}?" if meant else f"use one of {known}"
                message = f"{field} has the unknown placeholder {found[0][:50]}: {advice}"
                raise ConversionError(Reason.INVALID_SPEC, message)


def prints_chapter(spec: ConversionSpec) -> bool:
    """Whether a header or footer of any part has {chapter}."""
    return any("{chapter}" in text for _, text in _all_texts(spec))


def prints_date(spec: ConversionSpec) -> bool:
    return any("{date}" in text for _, text in _all_texts(spec))


def _all_texts(spec: ConversionSpec) -> list[tuple[str, str]]:
    """Lists the texts of all headers and footers, each with its field."""
    lines = {"header": spec.header, "footer": spec.footer}
    for number, part in enumerate(spec.parts):
        lines |= {f"parts.{number}.header": part.header, f"parts.{number}.footer": part.footer}
    texts = ((field, line.model_dump()) for field, line in lines.items() if line)
    return [
        (f"{field}.{n}", text) for field, own in texts for n, text in own.items() if isinstance(text, str)
    ]
