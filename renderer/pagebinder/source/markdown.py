"""Turns Markdown into a page: CommonMark with what GitHub adds, in a style made for paper."""

import re
from html import escape
from importlib.resources import files
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.gfm import gfm_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from pagebinder.contract.errors import ConversionError, Reason

# Only what starts with a field: a document may also begin with a rule, and go on with a heading.
_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(\s*(?:#.*\n\s*)*[\w\"'][\w\"' -]*:(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_META = ("author", "description", "keywords")
_CHECKBOX = re.compile(r'<input class="task-list-item-checkbox"([^>]*)>')
_BOXES = {False: "\N{BALLOT BOX}", True: "\N{BALLOT BOX WITH CHECK}"}


def stylesheet() -> str:
    return files(__package__).joinpath("markdown.css").read_text(encoding="utf-8")


def to_html(text: str, name: str) -> str:
    fields, text = _front_matter(re.sub(r"\r\n?", "\n", text), name)
    parser = MarkdownIt("commonmark", {"highlight": _highlighted, "maxNesting": 100})
    parser.use(gfm_plugin).use(anchors_plugin, max_level=6)
    references: dict[str, Any] = {}
    tokens = parser.parse(text, references)
    body = parser.renderer.render(tokens, parser.options, references)
    # A form field would need a browser, and could be ticked in the PDF.
    body = _CHECKBOX.sub(lambda box: f'<span class="task">{_BOXES["checked" in box[1]]}</span>', body)
    title = escape(fields.get("title", ""))
    if title and not any(map(_opens_top_heading, tokens)):
        body = f"<h1>{title}</h1>{body}"
    language = fields.get("lang") or fields.get("language")
    head = "".join(f'<meta name="{key}" content="{escape(fields[key])}">' for key in _META if key in fields)
    head += f"<title>{title}</title>" if title else ""
    root = f'<html lang="{escape(language)}">' if language else "<html>"
    return f"<!doctype html>{root}<head>{head}<style>{stylesheet()}</style></head><body>{body}"


def _front_matter(text: str, name: str) -> tuple[dict[str, str], str]:
    """Parts the fields from the text."""
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        # Every value stays text: a title may be "1.10" or "No".
        fields = yaml.load(found[1], yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 2 if error.problem_mark else 2
        message = f"line {line} of {name} is front matter that is not YAML ({error.problem}): quote its value"
        raise ConversionError(Reason.SOURCE_NOT_HTML, message) from None
    if not isinstance(fields, dict):
        return {}, text
    listed = {key.lower(): value if isinstance(value, list) else [value] for key, value in fields.items()}
    texts = {key: ", ".join(v for v in values if isinstance(v, str)) for key, values in listed.items()}
    return texts, text[found.end() :]


def _opens_top_heading(token: Token) -> bool:
    return token.tag == "h1" or (token.type == "html_block" and "<h1" in token.content.lower())


def _highlighted(code: str, language: str, _: str) -> str:
    """Marks up code. With no answer, the parser escapes it."""
    try:
        lexer = get_lexer_by_name(re.split(r"[,{:]", language)[0], stripnl=False)
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True))
