"""Whether an engine applies the rules inside `@media`, `@supports` and the like."""

import operator
from dataclasses import dataclass

from pagebinder import css
from pagebinder.css import Group, Token
from pagebinder.engines.traits import Traits

_PX_PER_UNIT = {
    "px": 1,
    "pt": 96 / 72,
    "pc": 16,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "q": 96 / 101.6,
    "em": 16,
    "rem": 16,
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PREFERENCES = {"light", "no-preference", "none"}


def pixels(token: Token) -> float | None:
    if token.type == "number" and token.value == 0:
        return 0
    if token.type == "dimension" and token.lower_unit in _PX_PER_UNIT:
        return float(token.value * _PX_PER_UNIT[token.lower_unit])
    return None


@dataclass(frozen=True)
class Medium:
    engine: Traits
    type: str
    width: float
    height: float

    def applies(self, group: Group) -> bool:
        condition = css.significant(group.condition)
        if group.keyword == "layer":
            return True
        if group.keyword == "media":
            queries = css.split_commas(condition)
            # An engine without media features drops the whole rule at the first one.
            if not self.engine.has_media_features and any(len(self._without_only(q)) > 1 for q in queries):
                return False
            return any(self._holds(self._without_only(query)) for query in queries)
        return self.engine.has_supports_rules and css.keywords(condition[:1]) != ["not"]

    @staticmethod
    def _without_only(query: list[Token]) -> list[Token]:
        return query[1:] if css.keywords(query[:1]) == ["only"] else query

    def _holds(self, query: list[Token]) -> bool:
        words = css.keywords(query)
        terms = [word in ("all", self.type) for word in words if word not in ("and", "or", "not")]
        terms += [self._has(css.significant(token.content)) for token in query if token.type == "() block"]
        return (any(terms) if "or" in words else all(terms)) != (words[:1] == ["not"])

    def _has(self, feature: list[Token]) -> bool:
        if not self.engine.has_media_features:
            return False
        if any(token.type == "() block" for token in feature):
            return self._holds(feature)
        name, *values = css.keywords(feature) or [""]
        if name == "orientation":
            return values == ["landscape" if self.width > self.height else "portrait"]
        actual = {"width": self.width, "height": self.height}.get(name.rpartition("-")[2])
        if actual is None:
            return bool(values) and values[0] in _PREFERENCES
        sign = {"min": ">=", "max": "<="}.get(name[:3], "=")
        left: float | None = None
        written = ""
        for token in feature:
            if token.type == "literal":
                written += sign if token.value == ":" else token.value
                continue
            right = actual if token.type == "ident" else pixels(token)
            compare = _COMPARISONS.get(written)
            if right is None or (left is not None and not (compare and compare(left, right))):
                return False
            left, written = right, ""
        return True
