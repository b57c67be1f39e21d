"""Whether an engine applies the rules inside `@media`, `@supports` and the like.

A verdict is True or False where that is certain, and None where only the engine can tell.
"""

import operator
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from pagebinder import css
from pagebinder.css import Group, OtherRule, PageRule, Token, arithmetic, pseudo_classes, values
from pagebinder.engines.traits import Traits

Verdict = bool | None
# Takes the beginnings of rules, such as "@media (hover)", and returns those that the engine follows.
Ask = Callable[[Collection[str]], set[str]]

_UNITS = {**arithmetic.ABSOLUTE_UNITS, "em": 16, "rem": 16}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
# Chromium rounds the paper up and each margin down, so its page area is up to this much larger.
_ROUNDING = 3
# What the browser is started with: for each feature its value, and then those that it does not have.
_SETTINGS = {
    "prefers-color-scheme": ("light", "dark"),
    "prefers-reduced-motion": ("no-preference", "reduce"),
    "prefers-contrast": ("no-preference", "more", "less", "custom"),
    "forced-colors": ("none", "active"),
}


def pixels(token: Token) -> float | None:
    """Returns a length in pixels, with `em` at the default font size."""
    return arithmetic.length(token, _UNITS)


def question(group: Group) -> str:
    return f"@{group.keyword} {css.text_of(group.condition)}"


@dataclass(frozen=True)
class Medium:
    engine: Traits
    type: str
    width: float
    height: float
    # That of the root element, in pixels. None if it is not known.
    font_size: float | None = 16
    ask: Ask | None = field(default=None, compare=False)

    @property
    def is_browser(self) -> bool:
        return values.is_browser(self.engine)

    def applies(self, group: Group) -> bool:
        """Whether the group's rules apply, for reading other things than style rules from it.

        Style rules are the cascade's, which asks the engine only about those that match something.
        """
        if (verdict := self.verdict(group)) is not None:
            return verdict
        if group.keyword == "container":
            return not _shapes_pages(group)
        if self.ask and (not group.rules or _shapes_pages(group)):
            return bool(self.ask([question(group)]))
        return _is_likely(question(group))

    def confirmed(self, questions: Collection[str]) -> set[str]:
        """Returns those of the questions that hold. Before an engine is chosen, those that are likely to."""
        return self.ask(questions) if self.ask and questions else set(filter(_is_likely, questions))

    def verdict(self, group: Group) -> Verdict:
        condition = css.significant(group.condition)
        if group.keyword == "layer":
            return True
        if group.keyword == "media":
            return self._matches(condition) if condition else True
        if not self.engine.has_supports_rules:
            return False
        return _logic(group.condition, self._supports) if group.keyword == "supports" else None

    def _matches(self, condition: list[Token]) -> Verdict:
        if self.engine.has_media_features:
            return _any(map(self._query, css.split_commas(condition)))
        # An engine without media features drops the whole rule for anything but a type.
        queries = css.split_commas(condition[1:] if css.keywords(condition[:1]) == ["only"] else condition)
        are_types = all(len(query) == len(css.keywords(query)) == 1 for query in queries)
        return are_types and any(css.keywords(query)[0] in ("all", self.type) for query in queries)

    def _query(self, query: list[Token]) -> Verdict:
        first = css.keywords(query[:1])
        typed = query[1:] if first in (["only"], ["not"]) else query
        if not (kind := css.keywords(typed[:1])):
            return _logic(query, self._has) if query else False
        verdict: Verdict = kind[0] in ("all", self.type)
        if len(typed) > 1:
            is_regular = css.keywords(typed[1:2]) == ["and"] and "or" not in css.keywords(typed)
            features = _logic(typed[2:], self._has) if is_regular else None
            # A query that turns out to be malformed is false, with `not` too.
            if features is None and first == ["not"]:
                return None
            verdict = _all([verdict, features])
        return _not(verdict) if first == ["not"] else verdict

    def _has(self, block: Token) -> Verdict:
        feature = css.significant(block.content) if block.type == "() block" else []
        name, *words = css.keywords(feature) or [""]
        value = words[0] if len(feature) == 3 and feature[1] == ":" and words else ""
        if value in _SETTINGS.get(name, ()):
            return value == _SETTINGS[name][0]
        if name == "color" and len(feature) == 1:
            return True
        if name == "orientation" and value in ("portrait", "landscape"):
            is_square = abs(self.width - self.height) <= _ROUNDING
            return None if is_square else (value == "landscape") == (self.width > self.height)
        limit, _, side = name.rpartition("-")
        actual = {"width": self.width, "height": self.height}.get(side)
        if actual is None or limit not in ("", "min", "max") or words:
            return None
        return _is_within(feature, limit, actual)

    def _supports(self, test: Token) -> Verdict:
        if test.type != "() block":
            return None
        found = css.parse_declarations(test.content)
        if len(found) != 1 or not (values.has_keywords(found[0].name) or found[0].name.startswith("--")):
            return None
        value = css.significant(found[0].value)
        # The engine knows nothing of the running elements that we supply.
        if any(css.is_call(token, "running") for token in value):
            return self.engine.places_running_elements
        return values.accepts(self.engine, found[0].name, value)


def _is_likely(question: str) -> bool:
    """Whether a browser of today probably follows a rule: it has most features, and a printer few."""
    is_foreign = any(prefix in question for prefix in pseudo_classes.OTHER_BROWSERS)
    return question.startswith("@supports") and not question.startswith("@supports not") and not is_foreign


def _shapes_pages(group: Group) -> bool:
    """Whether it holds a rule that is read without regard to any element."""
    return any(
        isinstance(rule, PageRule) or (isinstance(rule, OtherRule) and rule.keyword == "counter-style")
        for rule in css.walk(group.rules)
    )


def _is_within(feature: list[Token], limit: str, actual: float) -> Verdict:
    """Judges `(min-width: 10px)` or `(10px < width <= 20px)`, unless rounding could tip it."""
    operands = [token for token in feature if token.type != "literal"]
    signs = "".join(token.value if token.type == "literal" else " " for token in feature).split()
    if signs == [":"] and operands[0].type == "ident":
        signs = [{"min": ">=", "max": "<="}.get(limit, "=")]
    elif limit:
        return None
    is_chain = len(signs) == 2 and operands[1].type == "ident" and signs[0][0] == signs[1][0] != "="
    if len(operands) != len(signs) + 1 or not (len(signs) == 1 or is_chain) or {*signs} - {*_COMPARISONS}:
        return None
    lengths = []
    for token in operands:
        length = actual if token.type == "ident" else pixels(token)
        if (
            length is None
            or length < 0
            or (token.type != "ident" and actual - 0.1 < length < actual + _ROUNDING)
        ):
            return None
        lengths.append(length)
    return all(_COMPARISONS[sign](*lengths[index : index + 2]) for index, sign in enumerate(signs))


def _logic(tokens: list[Token], judge: Callable[[Token], Verdict]) -> Verdict:
    """Works out tests that are joined by `not`, `and` and `or`."""

    def term(token: Token) -> Verdict:
        inner = css.significant(token.content) if token.type == "() block" else []
        is_nested = inner and (
            inner[0].type in ("() block", "function") or css.keywords(inner[:1]) == ["not"]
        )
        return _logic(inner, judge) if is_nested else judge(token)

    tokens = css.significant(tokens)
    if len(tokens) == 2 and css.keywords(tokens) == ["not"] and tokens[0].type == "ident":
        return _not(term(tokens[1]))
    joints = {token.serialize().lower() for token in tokens[1::2]}
    if not len(tokens) % 2 or css.keywords(tokens[::2]) or joints not in (set(), {"and"}, {"or"}):
        return None
    return (_any if joints == {"or"} else _all)(map(term, tokens[::2]))


def _not(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def _any(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return True if True in found else None if None in found else False


def _all(verdicts: Iterable[Verdict]) -> Verdict:
    return _not(_any(map(_not, verdicts)))
