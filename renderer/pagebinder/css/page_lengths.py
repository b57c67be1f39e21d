"""Gives `@page` rules what they take from the root element: its variables, and its font size for `em`."""

from contextlib import closing
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Declaration, PageRule, Sheet, Token, arithmetic, values
from pagebinder.css.conditions import Medium
from pagebinder.css.matching import Matcher
from pagebinder.css.ranking import Ranking
from pagebinder.css.variables import Variables

_DEFAULT_FONT_SIZE = 16


def inherit_from_root(tree: LexborHTMLParser, sheets: list[Sheet], medium: Medium) -> Medium:
    """Writes the variables' values into page sizes and margins. Returns the medium with the font size."""
    rules = [rule for sheet in sheets for rule in css.walk(sheet) if isinstance(rule, PageRule)]
    declarations = [d for rule in rules for d in rule.declarations]
    shaping = [d for d in declarations if d.name == "size" or d.name.startswith("margin")]
    if tree.root is None or not any(values.uses_variables(d.value) or _has_em(d.value) for d in shaping):
        return medium
    ranking = Ranking(tree, sheets, medium)
    variables = Variables(ranking)
    # The engines disagree on a variable that an `@page` rule sets itself.
    own = [d.name for d in declarations if d.name.startswith("--")]
    for declaration in (*shaping, *(d for d in declarations if d.name in ("font", "font-size"))):
        if values.uses_variables(declaration.value) and not any(name in str(declaration) for name in own):
            found = variables.substitute(css.significant(declaration.value), tree.root)
            if not found.doubt:
                text = " ".join(token.serialize() for token in found.tokens or ())
                declaration.value = css.tokens_of(
                    text or ("auto" if declaration.name == "size" else "initial")
                )
    return replace(medium, font_size=_root_font_size(tree.root, ranking, variables))


def font_size(declaration: Declaration, inherited: float | None, root: float | None) -> float | None:
    """Works out the size that `font` or `font-size` gives, in pixels. None if that is not known."""
    tokens = css.significant(declaration.value)
    if values.wide_keyword(tokens) or css.keywords(tokens) == ["medium"]:
        return _DEFAULT_FONT_SIZE if css.keywords(tokens)[0] in ("initial", "medium") else inherited
    known = units(inherited, root) | ({"%": inherited / 100} if inherited else {})
    sizes = (
        token for token in tokens if token.type in ("dimension", "percentage", "function") or token == "/"
    )
    return next((arithmetic.length(token, known) for token in sizes), None)


def units(em: float | None, rem: float | None) -> dict[str, float]:
    """The units of which the length is known, in pixels."""
    return arithmetic.ABSOLUTE_UNITS | {name: size for name, size in (("em", em), ("rem", rem)) if size}


def _root_font_size(root: LexborNode, ranking: Ranking, variables: Variables) -> float | None:
    with closing(Matcher(ranking.tree)) as matcher:
        matches = ranking.matches(
            matcher, lambda d: {"font": d.value} if d.name in ("font", "font-size") else {}
        )
        for match in reversed(matches):
            if not match.pseudo and any(node.mem_id == root.mem_id for node in match.select(matcher)[:1]):
                doubt = match.doubt(matcher)
                break
        else:
            return _DEFAULT_FONT_SIZE
    found = variables.substitute(match.values["font"], root)
    if doubt or found.doubt:
        return None
    declaration = Declaration("font", found.tokens or css.tokens_of("initial"))
    return font_size(declaration, _DEFAULT_FONT_SIZE, _DEFAULT_FONT_SIZE)


def _has_em(tokens: list[Token]) -> bool:
    return any(getattr(t, "lower_unit", "") in ("em", "rem") or _has_em(css.inner_tokens(t)) for t in tokens)
