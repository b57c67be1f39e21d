"""Reads what another release may have stored."""

from copy import deepcopy
from typing import Any, TypeVar

from pydantic import ValidationError

from pagebinder.contract.spec.base import Model

M = TypeVar("M", bound=Model)

# What pydantic calls an unknown field of a model, and of a dataclass.
_UNKNOWN_FIELD = ("extra_forbidden", "unexpected_keyword_argument")


def without_unknown_fields(model: type[M], stored: object) -> M:
    """Reads a model, passing over unknown fields at any depth, such as a rollback leaves."""
    try:
        return model.model_validate(stored)
    except ValidationError as error:
        paths = [fault["loc"] for fault in error.errors() if fault["type"] in _UNKNOWN_FIELD]
        if not paths:
            raise
    known = deepcopy(stored)
    for *parents, name in paths:
        holder: Any = known
        for parent in parents:
            holder = holder[parent]
        del holder[name]
    return model.model_validate(known)
