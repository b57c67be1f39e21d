"""Works out numbers and lengths, with `calc()` and its kin."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from pagebinder import css
from pagebinder.css import Token

# In CSS pixels.
ABSOLUTE_UNITS = {
    "px": 1,
    "pt": 96 / 72,
    "pc": 16,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "q": 96 / 101.6,
}
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "calc": sum,
    "min": min,
    "max": max,
    "clamp": lambda values: max(values[0], min(values[1:])),
}


class _Amount(NamedTuple):
    value: float
    # 0 for a number, 1 for a length.
    power: int


def length(token: Token, units: Mapping[str, float]) -> float | None:
    """Returns a length in pixels, if it has only these units. The unit of a percentage is "%"."""
    if token.type == "number":
        return 0 if token.value == 0 else None
    return _evaluated(token, units, power=1)


def integer(token: Token) -> int | None:
    """Returns a whole number, or the nearest one to a calculation."""
    if token.type == "number":
        return int(token.int_value) if token.is_integer else None
    value = _evaluated(token, {}, power=0)
    return None if value is None else math.floor(value + 0.5)


def _evaluated(token: Token, units: Mapping[str, float], power: int) -> float | None:
    if token.type not in ("dimension", "percentage", "function"):
        return None
    try:
        amount = _amount(token, units)
    except (ArithmeticError, LookupError, ValueError):
        return None
    return amount.value if amount.power == power and math.isfinite(amount.value) else None


def _amount(token: Token, units: Mapping[str, float]) -> _Amount:
    if token.type == "number":
        return _Amount(float(token.value), 0)
    if token.type in ("dimension", "percentage"):
        return _Amount(float(token.value * units[getattr(token, "lower_unit", "%")]), 1)
    name = "calc" if token.type == "() block" else getattr(token, "lower_name", "")
    parts = [_sum(part, units) for part in css.split_commas(css.significant(css.inner_tokens(token)))]
    return _combined(_FUNCTIONS[name], parts)


def _sum(tokens: list[Token], units: Mapping[str, float]) -> _Amount:
    terms = [_amount(tokens[0], units)]
    for sign, token in zip(tokens[1::2], tokens[2::2], strict=True):
        value, power = _amount(token, units)
        if sign == "*":
            terms[-1] = _Amount(terms[-1].value * value, terms[-1].power + power)
        elif sign == "/":
            terms[-1] = _Amount(terms[-1].value / value, terms[-1].power - power)
        else:
            terms.append(_Amount({"+": value, "-": -value}[sign.serialize()], power))
    return _combined(sum, terms)


def _combined(function: Callable[[list[float]], float], amounts: list[_Amount]) -> _Amount:
    """Applies a function to amounts, which must be all numbers or all lengths."""
    (power,) = {amount.power for amount in amounts}
    return _Amount(function([amount.value for amount in amounts]), power)
