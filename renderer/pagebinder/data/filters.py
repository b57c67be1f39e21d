"""The filters that templates have for numbers, money, dates and QR codes. None of them guesses."""

import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, partial
from typing import Any

from babel import Locale, UnknownLocaleError, dates, numbers
from jinja2 import Undefined
from jinja2.filters import do_round
from markupsafe import Markup

# Such as 1.234, which is a thousand and more in much of the world.
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
_QUIET_ZONE = 4


class FilterError(Exception):
    """Its message quotes no value, and so may be shown."""


def filters(locale: str) -> dict[str, Callable[..., Any]]:
    localised: dict[str, Callable[..., str]] = {
        "number": _number,
        "percent": _percent,
        "money": _money,
        "date": _date,
        "datetime": _datetime,
    }
    return {name: partial(function, locale=locale) for name, function in localised.items()} | {
        "decimal": to_decimal,
        "float": to_decimal,
        "int": _integer,
        "round": _round,
        "parse_date": _parse_date,
        "qr": _qr,
    }


def to_decimal(value: Any, point: str | None = None) -> Decimal:
    """Reads a number. Text may have marks between thousands only if `point` says which is the decimal one."""
    if isinstance(value, Decimal | int | float) and not isinstance(value, bool):
        return Decimal(str(value))
    text = str(value).strip().replace("\N{MINUS SIGN}", "-")
    if point not in (None, ".", ","):
        raise FilterError("the decimal mark must be '.' or ','")
    grouping = rf"[\s'’{',' if point == '.' else '.'}]" if point else "(?!)"
    whole = rf"\d+|\d{{1,3}}(?:{grouping}\d{{2,3}})*{grouping}\d{{3}}"
    found = re.fullmatch(rf"([-+]?)({whole})(?:{re.escape(point or '.')}(\d+))?", text)
    if not found or (not point and _AMBIGUOUS.fullmatch(text)):
        advice = "" if point else ", or could be read in two ways: name its decimal mark, as in decimal(',')"
        raise FilterError(f"a value is no number{advice}" if text else "a number is empty")
    return Decimal(found[1] + re.sub(r"\D", "", found[2]) + (f".{found[3]}" if found[3] else ""))


def _integer(value: Any) -> int:
    """Jinja's own gives 0 for what is no number."""
    return int(to_decimal(value))


def _round(value: Any, precision: int = 0, method: Any = "common") -> Any:
    """Rounds a half up, as on an invoice."""
    if method != "common":
        return to_decimal(do_round(to_decimal(value), precision, method))  # type: ignore[arg-type]
    return to_decimal(value).quantize(Decimal(1).scaleb(-precision), ROUND_HALF_UP)


def _number(value: Any, decimals: int | None = None, *, locale: str) -> str:
    amount = to_decimal(value) if decimals is None else _round(value, decimals)
    digits = max(0, -int(amount.as_tuple().exponent))
    pattern = _locale(locale).decimal_formats[None].pattern.partition(".")[0]
    return numbers.format_decimal(amount, f"{pattern}.{'0' * digits}".removesuffix("."), _locale(locale))


def _percent(value: Any, *, locale: str) -> str:
    return numbers.format_percent(to_decimal(value), locale=_locale(locale), decimal_quantization=False)


def _money(value: Any, currency: str, *, locale: str) -> str:
    if not numbers.is_currency(code := str(currency)):
        raise FilterError("a currency is no code such as EUR")
    return numbers.format_currency(
        to_decimal(value), code, locale=_locale(locale), decimal_quantization=False
    )


def _moment(value: Any) -> date:
    if isinstance(value, date):
        return value
    try:
        if _ISO_DATE.fullmatch(text := str(value).strip()):
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    raise FilterError("a date is not written as 2027-01-31: say how it is, as in parse_date('%d/%m/%Y')")


def _parse_date(value: Any, pattern: str) -> datetime:
    try:
        return datetime.strptime(str(value).strip(), pattern)
    except ValueError:
        raise FilterError("a date does not have the pattern that parse_date was given") from None


def _date(value: Any, format: str = "medium", *, locale: str) -> str:
    return dates.format_date(_moment(value), format, _locale(locale))


def _datetime(value: Any, format: str = "medium", *, locale: str) -> str:
    return dates.format_datetime(_moment(value), format, locale=_locale(locale))


def _qr(value: Any, size: str = "30mm", error: str = "M", label: str = "QR code") -> Markup:
    """Draws a QR code as an SVG, with its quiet zone."""
    import segno

    if isinstance(value, Undefined) or not str(value):
        raise FilterError("a QR code's text is empty")
    try:
        code = segno.make_qr(str(value), error=error, boost_error=False, encoding="utf-8")
    except ValueError:
        raise FilterError("a QR code's text is too long, or its error is not L, M, Q or H") from None
    rows = ("".join(map(str, row)) for row in code.matrix)
    path = "".join(
        f"M{run.start()} {y}h{len(run[0])}v1h-{len(run[0])}z"
        for y, row in enumerate(rows)
        for run in re.finditer("1+", row)
    )
    side = len(code.matrix) + 2 * _QUIET_ZONE
    return Markup(
        '<svg role="img" aria-label="{0}" width="{1}" height="{1}" viewBox="0 0 {2} {2}">'
        '<rect width="{2}" height="{2}" fill="#fff"/><path transform="translate({3} {3})" d="{4}"/></svg>'
    ).format(label, size, side, _QUIET_ZONE, path)


@cache
def _locale(name: str) -> Locale:
    try:
        return Locale.parse(str(name).replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        raise FilterError("a locale is not known: write one such as de or en-GB") from None
