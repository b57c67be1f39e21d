"""Words the warnings about letters that no font has."""

import re

from fontTools import unicodedata

from pagebinder.contract.errors import Problem, Reason

_ADVICE = "load one with @font-face, or install it"
_CODE_POINT = re.compile(rf"U\+([0-9A-F]+)\): {_ADVICE}$")
# Symbols, marks and icon fonts belong to no script.
_NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")


def glyph_missing(letter: str) -> Problem:
    return Problem(Reason.GLYPH_MISSING, f"no font has {_shown(letter)}: {_ADVICE}")


def one_for_each_script(warnings: list[Problem]) -> list[Problem]:
    """Joins the warnings about the letters of a script, since one font mends them all."""
    others = []
    scripts: dict[str, set[str]] = {}
    for warning in warnings:
        if warning.reason == Reason.GLYPH_MISSING and (found := _CODE_POINT.search(warning.message)):
            letter = chr(int(found[1], 16))
            scripts.setdefault(_script_of(letter), set()).add(letter)
        else:
            others.append(warning)
    return others + [_script_missing(script, letters) for script, letters in scripts.items()]


def _script_missing(script: str, letters: set[str]) -> Problem:
    if len(letters) == 1:
        return glyph_missing(*letters)
    message = f"no font has {len(letters)} characters of {script}, such as {_shown(min(letters))}: {_ADVICE}"
    return Problem(Reason.GLYPH_MISSING, message)


def _script_of(letter: str) -> str:
    script = unicodedata.script(letter)
    return str(unicodedata.block(letter) if script in _NO_SCRIPT else unicodedata.script_name(script))


def _shown(letter: str) -> str:
    return f"{letter if letter.isprintable() else ''} (U+{ord(letter):04X})".strip()
