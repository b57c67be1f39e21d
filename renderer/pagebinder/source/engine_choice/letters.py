"""The writing systems that need a browser."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from pagebinder.engines.weasyprint.known import html
from pagebinder.source.engine_choice.elements import RIGHT_TO_LEFT
from pagebinder.source.engine_choice.needs import Need, doubt
from pagebinder.source.engine_choice.printed import Printed

# Hebrew to Arabic Extended, their presentation forms, and the controls that turn text round.
_RIGHT_TO_LEFT = (
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff\u202b\u202e\u2067]"
)
# Thai, Lao, Myanmar and Khmer put no spaces between words.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_UNLISTED = f"[^{html.LETTERS}]"
_SCRIPTS = {
    _RIGHT_TO_LEFT: RIGHT_TO_LEFT,
    _UNSPACED: doubt("a script whose lines are broken by dictionary"),
    _UNLISTED: doubt("a script that needs shaping"),
}


def needs(page: Printed) -> Iterator[Need]:
    body = page.tree.body
    text = body.text() if body else ""
    if body is None or text.isascii() or not re.search(_UNLISTED, text):
        return
    for letters, need in _SCRIPTS.items():
        if _shows(page, body, re.compile(letters)):
            yield need


def _shows(page: Printed, node: LexborNode, letters: re.Pattern[str]) -> bool:
    """Whether such a letter is printed. It goes down only where there is one."""
    if node.is_text_node:
        return bool(letters.search(node.text_content or ""))
    if not (node.is_element_node and letters.search(node.text()) and page.is_shown(node)):
        return False
    return any(_shows(page, child, letters) for child in node.iter(include_text=True))
