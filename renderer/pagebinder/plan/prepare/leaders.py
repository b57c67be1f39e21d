"""Prepares `leader()` for an engine that would drop the whole `content`. Its adapter counts out the dots."""

from contextlib import closing

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.css import Declaration, PageRule, Sheet, StyleRule, Token, selectors
from pagebinder.css.matching import Matcher
from pagebinder.exchange.attributes import LEADER

_PATTERNS = {"dotted": ".", "solid": "_", "space": " "}


def imitate_leaders(tree: LexborHTMLParser, sheets: list[Sheet]) -> bool:
    """Rewrites the rules with a leader, and tells whether an element has one."""
    is_used = False
    for rule in css.walk(rule for sheet in sheets for rule in sheet):
        if isinstance(rule, PageRule):
            for declaration in (d for _, own in rule.boxes for d in own if _leaders(d)):
                _replace(declaration, '" "')
        elif isinstance(rule, StyleRule):
            for declaration in [d for d in rule.declarations if d.name == "content" and _leaders(d)]:
                pattern = css.tokens_of(css.quoted(_pattern(_leaders(declaration)[0])))
                rule.declarations.append(Declaration("--pb-leader", pattern, declaration.important))
                _replace(declaration, 'var(--pb-dots," ")')
                is_used = True
                _flag(tree, rule)
    return is_used and tree.css_first(f"[{LEADER}]") is not None


def _leaders(declaration: Declaration) -> list[Token]:
    return [token for token in declaration.value if css.is_call(token, "leader")]


def _pattern(leader: Token) -> str:
    for argument in css.arguments(leader):
        if argument.type == "string":
            return " ".join(argument.value.splitlines())
    return next((_PATTERNS[word] for word in css.keywords(leader.arguments) if word in _PATTERNS), ".")


def _replace(declaration: Declaration, text: str) -> None:
    """Puts `text` in place of the first leader, which takes all the room, and a space for any other."""
    texts = {id(token): '" "' for token in _leaders(declaration)} | {id(_leaders(declaration)[0]): text}
    css.replace_tokens(declaration.value, lambda token: texts.get(id(token)))


def _flag(tree: LexborHTMLParser, rule: StyleRule) -> None:
    parsed = [s for s in map(selectors.parse, rule.selectors) if s and s.pseudo in ("before", "after")]
    with closing(Matcher(tree)) as matcher:
        for selector in parsed:
            for node in matcher.select(selector.element):
                node.attrs[LEADER] = " ".join(
                    sorted({*(node.attrs.get(LEADER) or "").split(), selector.pseudo})
                )
