"""Reads `@scope` as far as planning needs: what its rules may match."""

from pagebinder import css
from pagebinder.css import Group, OtherRule, Token


def root_of(rule: OtherRule) -> list[Token]:
    """The selectors of its roots. None are named if the root is the stylesheet's parent."""
    first = css.significant(rule.prelude)[:1]
    return list(first[0].content) if first and first[0].type == "() block" else []


def set_root(rule: OtherRule, root: str) -> None:
    """Names the root of a rule that names none."""
    prelude = f"({root}) {css.text_of(rule.prelude)}"
    rule.prelude, rule.text = css.tokens_of(prelude), f"@scope {prelude}{{{css.text_of(_block(rule))}}}"


def widened(rule: OtherRule) -> Group:
    """Turns it into a group whose selectors match at least what its own do."""
    root = css.text_of(root_of(rule)) or ":root"
    # Nesting means the same, but for the scope's lower limit and for `:scope`.
    body = css.text_of(_block(rule)).replace(":scope", "&")
    return Group(rule.keyword, rule.prelude, css.parse_sheet(f"{root}{{{body}}}"))


def _block(rule: OtherRule) -> list[Token]:
    return css.inner_tokens(css.tokens_of(rule.text)[-1])
