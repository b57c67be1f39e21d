"""Turns pydantic's complaints into one line for a user."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

_MOST_FAULTS = 20
# By regular expression: what it asks for, in words.
_FORMS: dict[str, str] = {}


def form(pattern: str, words: str) -> str:
    """Returns a field's pattern. A value that does not match it is told that it must be `words`."""
    _FORMS[pattern] = words
    return pattern


def faults_by_path(error: ValidationError, model: type[BaseModel] | None = None) -> dict[str, str]:
    """What is wrong with each field, by a path such as `chunking.pages`. The `model` adds what is right."""
    return {_path(fault): _in_words(fault, model) for fault in reversed(error.errors())}


def describe_faults(
    error: ValidationError, field_name: Callable[[str], str] = str, model: type[BaseModel] | None = None
) -> str:
    """Lists the faults. `field_name` gives the name by which the user knows the field at a path."""
    faults = list(faults_by_path(error, model).items())[::-1][:_MOST_FAULTS]
    return "; ".join(": ".join(filter(None, (field_name(path), text))) for path, text in faults)


def nearest(name: str, known: Sequence[str]) -> str | None:
    """Finds what a misspelt name was meant to be."""
    spellings = {one.lower(): one for one in known}
    return next((spellings[found] for found in get_close_matches(name.lower(), spellings, 1, 0.7)), None)


def field_at(model: type[BaseModel], path: Sequence[str | int]) -> FieldInfo | None:
    """Finds the innermost field that a path leads to, past the indexes of lists."""
    found, fields = None, _fields_of(model)
    for step in path:
        if step in fields:
            found = fields[str(step)]
            fields = _fields_of(found.annotation)
    return found


def choices_of(annotation: Any) -> list[str]:
    """Lists the words that a field of this type takes."""
    if isinstance(annotation, str):
        return [annotation]
    return [word for inner in get_args(annotation) for word in choices_of(inner)]


def _path(fault: ErrorDetails) -> str:
    # A field that takes text or a number has a fault for each, and the first says more.
    return ".".join(str(step) for step in fault["loc"] if step not in ("constrained-str", "int"))


def _fields_of(annotation: Any) -> dict[str, FieldInfo]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {field.alias or name: field for name, field in annotation.model_fields.items()}
    return {name: field for inner in get_args(annotation) for name, field in _fields_of(inner).items()}


def _in_words(fault: ErrorDetails, model: type[BaseModel] | None) -> str:
    kind, path = fault["type"], fault["loc"]
    if kind == "extra_forbidden" and model:
        parent = field_at(model, path[:-1])
        known = list(_fields_of(parent.annotation if parent else model))
        meant = nearest(str(path[-1]), known)
        return f"is no field: did you mean {meant}?" if meant else f"is no field: use {', '.join(known)}"
    if kind == "string_pattern_mismatch":
        return f"must be {_FORMS.get(fault['ctx']['pattern'], 'of another form')}"
    if kind == "model_type":
        return "must be a mapping of fields, or {}"
    return fault["msg"].removeprefix("Value error, ")
