"""Turns pydantic's complaints into one line for a user."""

from collections.abc import Callable

from pydantic import ValidationError

_MOST_FAULTS = 20


def faults_by_path(error: ValidationError) -> dict[str, str]:
    """What is wrong with each field, by a path such as `chunking.pages`."""
    return {
        ".".join(map(str, fault["loc"])): fault["msg"].removeprefix("Value error, ")
        for fault in error.errors()
    }


def describe_faults(error: ValidationError, field_name: Callable[[str], str] = str) -> str:
    """Lists the faults. `field_name` gives the name by which the user knows the field at a path."""
    faults = list(faults_by_path(error).items())[:_MOST_FAULTS]
    return "; ".join(f"{field_name(path)}: {text}" for path, text in faults)
