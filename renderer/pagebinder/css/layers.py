"""Lists the style rules that may apply, each with its layer and the conditions that are still open."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from pagebinder import css
from pagebinder.css import Group, OtherRule, Rule, Sheet, StyleRule, Token, scopes
from pagebinder.css.conditions import Medium, question

# A layer's name, part by part. That of the rules outside all layers is empty.
Name = tuple[str, ...]


class Placed(NamedTuple):
    rule: StyleRule
    # From 0, and higher for the layer that wins.
    layer: int
    # The groups around it of which it is not known whether they apply.
    open_groups: tuple[Group, ...]


def place_rules(sheets: list[Sheet], medium: Medium) -> tuple[list[Placed], int]:
    """Returns the rules in their order, and the layer of those that are in none."""
    reader = _Reader(medium)
    found = [entry for sheet in sheets for entry in reader.read(sheet, (), ())]
    ranks = {name: rank for rank, name in enumerate(reader.weakest_first(()))}
    return [Placed(rule, ranks[name], groups) for rule, name, groups in found], ranks[()]


class _Reader:
    def __init__(self, medium: Medium) -> None:
        self._medium = medium
        self._inner: dict[Name, list[Name]] = {(): []}
        self._numbers = count()

    def read(
        self, rules: list[Rule], layer: Name, groups: tuple[Group, ...]
    ) -> Iterator[tuple[StyleRule, Name, tuple[Group, ...]]]:
        medium = self._medium
        for rule in rules:
            if isinstance(rule, OtherRule) and rule.keyword == "scope":
                rule = scopes.widened(rule)
            if isinstance(rule, StyleRule):
                yield rule, layer, groups
            elif isinstance(rule, OtherRule) and rule.keyword == "layer":
                for name in filter(css.significant, css.split_commas(rule.prelude)):
                    self._declare(layer, name)
            elif isinstance(rule, Group) and rule.keyword == "layer":
                if "," not in rule.condition:
                    yield from self.read(rule.rules, self._declare(layer, rule.condition), groups)
            elif isinstance(rule, Group):
                verdict = medium.verdict(rule)
                if verdict is None and rule.keyword in ("media", "supports") and _has_layers(rule):
                    # It orders layers for other rules, whether or not its own match.
                    verdict = bool(medium.confirmed([question(rule)]))
                if verdict is not False:
                    # Only a browser keeps the layer inside `@media`.
                    inner = layer if medium.is_browser else ()
                    yield from self.read(rule.rules, inner, groups if verdict else (*groups, rule))

    def weakest_first(self, name: Name) -> Iterator[Name]:
        """Yields the layers inside this one, and then itself, since its own rules win over theirs."""
        for inner in self._inner[name]:
            yield from self.weakest_first(inner)
        yield name

    def _declare(self, name: Name, tokens: list[Token]) -> Name:
        for part in [token.value for token in tokens if token.type == "ident"] or [f"{next(self._numbers)}"]:
            outer, name = name, (*name, part)
            if name not in self._inner:
                self._inner[name] = []
                self._inner[outer].append(name)
        return name


def _has_layers(rule: Rule) -> bool:
    is_layer = isinstance(rule, Group | OtherRule) and rule.keyword == "layer"
    return is_layer or (isinstance(rule, Group) and any(map(_has_layers, rule.rules)))
