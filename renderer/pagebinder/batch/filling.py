"""Fills the templates for a run of records. It runs in a worker."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from pagebinder.batch.stored import Filled
from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.parcel import NAME_RULE, is_file_name
from pagebinder.data.records import Records
from pagebinder.data.templates import Filler, LimitError, Sources, filler_for

FILE_NAME, PASSWORD = "each.fileName", "each.password"
# All that could make a page load something.
_LOADING = re.compile(
    r"""[\s-](?:src|srcset|original|poster|background|data)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)"""
    r"""|<(?:link|image|feimage|use|base)\b[^>]*>|url\([^)]*\)|(?:@import|image-set\()[^;}]*"""
    r"""|<script\b[^>]*>(?=(?:(?!</script).)*?(?:fetch|import|XMLHttpRequest|\.src|\$\.)).*?</script""",
    re.IGNORECASE | re.DOTALL,
)
_SELF_CONTAINED = re.compile(r"""[^=(]*[=(]\s*["']?(?:data:|#)""")
# Shorter ones would be found in any message.
_TELLING_LENGTH = 4
# A template that passes its limit so often will do so for all.
_MOST_OVERRUNS = 3


class Outcome(NamedTuple):
    number: int
    name: str | None
    error: Problem | None = None
    packed: bytes = b""
    digest: bytes = b""
    # The pieces of its pages that load something.
    loading: tuple[str, ...] = ()


def fill_records(sources: Sources, records: Records, numbers: range) -> list[Outcome]:
    filler, outcomes, overruns = filler_for(sources), [], 0
    templates = [name for name, _ in sources.kinds]
    for number, context in records.contexts(numbers):
        name = None
        try:
            name = _file_name(filler.fill_one(FILE_NAME, context) if FILE_NAME in templates else str(number))
            outcomes.append(_fill(filler, templates, context, number, name))
        except ConversionError as error:
            if (overruns := overruns + isinstance(error, LimitError)) >= _MOST_OVERRUNS:
                raise
            outcomes.append(Outcome(number, name, Problem(error.reason, error.message)))
    return outcomes


def _fill(filler: Filler, templates: list[str], context: dict[str, Any], number: int, name: str) -> Outcome:
    texts = {one: filler.fill_one(one, context) for one in templates if one != FILE_NAME}
    password = texts.pop(PASSWORD, None)
    if password is not None and not password.strip():
        raise ConversionError(Reason.TEMPLATE_ERROR, f"{PASSWORD} is empty")
    values = {*_texts_in(context.get("rows") or context["record"]), *([password] if password else [])}
    values |= {quote(value) for value in values}
    telling = sorted((v for v in values if len(v) >= _TELLING_LENGTH), key=lambda v: (-len(v), v))
    digest = hashlib.sha256(repr((texts, password)).encode(errors="replace")).digest()
    pieces = {piece for text in texts.values() for piece in _LOADING.findall(text)}
    loading = tuple(sorted(piece for piece in pieces if not _SELF_CONTAINED.match(piece)))
    return Outcome(number, name, None, Filled(texts, password, telling).packed(), digest, loading)


def _file_name(text: str) -> str:
    name = unicodedata.normalize("NFC", text.strip())
    name += "" if name.lower().endswith(".pdf") else ".pdf"
    if not is_file_name(name):
        raise ConversionError(Reason.TEMPLATE_ERROR, f"{FILE_NAME} must give {NAME_RULE}")
    return name


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(inner)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
