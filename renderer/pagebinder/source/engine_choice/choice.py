"""Chooses the engine for a document without scripts, and names what the engine in use cannot draw."""

from collections.abc import Iterator
from typing import NamedTuple

from pagebinder.contract.errors import Problem
from pagebinder.engines.traits import Traits
from pagebinder.source.engine_choice import elements, layouts, letters, pictures, print_shop, rules
from pagebinder.source.engine_choice.needs import BROWSER, TYPESETTER, Need, describe, not_supported
from pagebinder.source.engine_choice.printed import Printed


class Choice(NamedTuple):
    engine: Traits
    reason: str
    warnings: list[Problem]
    # Whether the other engine would do as well.
    is_free: bool = False


def choose(page: Printed) -> Choice:
    if kept_for := next(print_shop.needs(page), None):
        warnings = not_supported(_browser_needs(page), TYPESETTER, kept_for)
        return Choice(TYPESETTER, describe([kept_for], BROWSER), warnings)
    first_doubt = None
    for need in _browser_needs(page):
        if need.is_certain:
            return Choice(BROWSER, describe([need], TYPESETTER), losses(page, BROWSER))
        first_doubt = first_doubt or need
    if first_doubt is None:
        reason = f"the document has only what {TYPESETTER.name} draws as a browser does"
        return Choice(TYPESETTER, reason, [], is_free=True)
    # A small but certain loss outweighs a doubt.
    if kept_for := next(print_shop.small_needs(page), None):
        return Choice(TYPESETTER, describe([kept_for], BROWSER), [])
    return Choice(BROWSER, describe([first_doubt], TYPESETTER), [])


def losses(page: Printed, engine: Traits) -> list[Problem]:
    """Names what an engine that is already settled cannot draw."""
    if engine is BROWSER:
        return not_supported([*print_shop.needs(page), *print_shop.small_needs(page)], engine)
    return not_supported(_browser_needs(page), engine, next(print_shop.needs(page), None))


def _browser_needs(page: Printed) -> Iterator[Need]:
    """Yields what is not on the typesetter's list. The cheap searches come first: one find may be enough."""
    yield from elements.needs(page)
    yield from letters.needs(page)
    yield from pictures.needs(page)
    yield from rules.needs(page)
    yield from layouts.needs(page)
