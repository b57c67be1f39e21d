"""Whether an engine accepts a declaration that planning reads. It ignores one that it does not."""

from pagebinder import css
from pagebinder.css import Token, arithmetic
from pagebinder.css.pseudo_classes import OTHER_BROWSERS
from pagebinder.engines.traits import Traits

COUNTING = ("counter-reset", "counter-increment", "counter-set")
WIDE_KEYWORDS = {"initial", "inherit", "unset", "revert", "revert-layer"}
_SIZES = ("width", "height", "min-height", "max-height", "block-size", "max-block-size")
_BREAKS = "auto avoid avoid-page avoid-column page column left right recto verso"
_OLD_BREAKS = "auto avoid always left right"
_DISPLAYS = """none block inline inline-block flow flow-root list-item flex inline-flex grid inline-grid table
inline-table table-caption table-row-group table-header-group table-footer-group table-row table-cell
table-column-group table-column"""
# By property: the keywords that every engine accepts, and those that only a browser does.
_KEYWORDS = {
    name: (set(common.split()), set(in_browser.split()))
    for name, (common, in_browser) in {
        "display": (
            _DISPLAYS,
            "contents ruby ruby-text math -webkit-box -webkit-inline-box -webkit-flex -webkit-inline-flex",
        ),
        "position": ("static relative absolute fixed", "sticky"),
        "float": ("none left right inline-start inline-end", ""),
        "break-before": (_BREAKS, ""),
        "break-after": (_BREAKS, ""),
        "page-break-before": (_OLD_BREAKS, ""),
        "page-break-after": (_OLD_BREAKS, ""),
        "white-space": ("normal pre nowrap pre-wrap pre-line", "break-spaces"),
    }.items()
}
# Old stylesheets are full of these. No engine has them, or will.
_OBSOLETE = {
    "-webkit-sticky",
    "box",
    "flexbox",
    "inline-box",
    "inline-flexbox",
    "run-in",
    "compact",
    "center",
    "hidden",
    "-pre-wrap",
}
_CONTENT_WORDS = {"open-quote", "close-quote", "no-open-quote", "no-close-quote"}
# pagebinder gives all but the first three to an engine that lacks them.
_CONTENT_CALLS = (
    *("attr", "counter", "counters"),
    *("target-counter", "target-counters", "target-text", "leader", "content"),
)


def is_browser(engine: Traits) -> bool:
    """Whether it follows the CSS standards in full, and so can be asked about them with `@supports`."""
    return engine.has_supports_rules


def uses_variables(tokens: list[Token]) -> bool:
    return any(css.is_call(token, "var") or uses_variables(css.inner_tokens(token)) for token in tokens)


def wide_keyword(value: list[Token]) -> str:
    """Returns `inherit` or its kin, if that is the value."""
    is_wide = len(value) == 1 and value[0].type == "ident" and value[0].lower_value in WIDE_KEYWORDS
    return str(value[0].lower_value) if is_wide else ""


def has_keywords(name: str) -> bool:
    """Whether `accepts` knows all the values of this property."""
    return name in _KEYWORDS


def accepts(engine: Traits, name: str, value: list[Token]) -> bool | None:
    """Whether the engine accepts a value, given without white space. None if it must be asked.

    A property whose wrong value could only keep a cut from being made, such as `transform`, takes any.
    """
    in_browser = is_browser(engine)
    if name.startswith("--") or uses_variables(value):
        return name != "all" or in_browser
    if name == "all":
        return in_browser and bool(wide_keyword(value))
    if (wide := wide_keyword(value)) and (in_browser or wide in ("initial", "inherit")):
        return True
    words = css.keywords(value)
    if not value or any(word.startswith(OTHER_BROWSERS) for word in words):
        return False
    if name in COUNTING:
        verdict = _is_counter_list(value, in_browser)
    elif name == "page":
        verdict = len(value) == len(words) == 1
    elif name == "content":
        verdict = _is_content(engine, value)
    elif name in _KEYWORDS:
        verdict = _is_keyword(engine, name, value)
    else:
        verdict = not wide and (in_browser or name not in _SIZES or {*words} <= {"auto", "none"})
    # What is not listed for an engine that cannot be asked, it does not have.
    return verdict if in_browser else bool(verdict)


def short_display(value: list[Token]) -> list[Token]:
    """Writes a `display` such as `block flex` as the one word that means the same, if there is one."""
    if css.keywords(value) == ["-webkit-flex"]:
        return css.tokens_of("flex")
    words = {*css.keywords(value)} - {"block", "flow"}
    if len(words) == len(value):
        if words != {"inline", "flow-root"} and not ("inline" in words and words & {"flex", "grid", "table"}):
            return value
        return css.tokens_of("inline-" + (words - {"inline"}).pop().replace("flow-root", "block"))
    return css.significant(css.tokens_of(" ".join(sorted(words)) or "block"))


def _is_keyword(engine: Traits, name: str, value: list[Token]) -> bool | None:
    words = css.keywords(value)
    common, in_browser = _KEYWORDS[name]
    if name == "position" and len(value) == 1 and css.is_call(value[0], "running", "note"):
        return engine.has_footnotes or css.is_call(value[0], "running")
    if len(words) != len(value):
        return None if any(token.type == "function" for token in value) else False
    if name == "display" and not is_browser(engine) and words != [token.value for token in value]:
        return False
    if len(words) > 1:
        return _is_display_pair(words) if name == "display" else None
    if words[0] in common or words[0] in in_browser:
        return words[0] in common or is_browser(engine)
    if name == "float" and words[0] in ("footnote", "top", "bottom"):
        return words == ["footnote"] and engine.has_footnotes
    if name.startswith("break-") and words == ["always"]:
        return engine.has_break_always
    return False if words[0] in _OBSOLETE or (name.startswith("page-break-") and words == ["page"]) else None


def _is_display_pair(words: list[str]) -> bool | None:
    inner = {"flow", "flow-root"} if "list-item" in words else {"flow", "flow-root", "table", "flex", "grid"}
    kinds = ({"block", "inline"}, inner, {"list-item"})
    return sum(bool(kind & {*words}) for kind in kinds) == len(words) or None


def _is_counter_list(value: list[Token], in_browser: bool) -> bool | None:
    if len(value) == 1 and css.keywords(value) == ["none"]:
        return True
    reserved = {"none", "default", *WIDE_KEYWORDS} if in_browser else {"none", "initial", "inherit"}
    for before, token in zip([None, *value], value, strict=False):
        if token.type == "ident":
            if token.lower_value in reserved:
                return False
        elif before is None or before.type != "ident" or arithmetic.integer(token) is None:
            return None if token.type == "function" else False
    return True


def _is_content(engine: Traits, value: list[Token]) -> bool | None:
    if len(value) == 1 and css.keywords(value) in (["none"], ["normal"]):
        return True
    for token in value:
        if token == "/" or css.is_call(token, "string", "element"):
            if token != "/" and not engine.has_string_set:
                return False
        elif token.type == "function":
            if token.lower_name not in _CONTENT_CALLS and not css.is_image(token):
                return None
        elif token.type not in ("string", "url") and not _CONTENT_WORDS & {*css.keywords([token])}:
            return None
    return True
