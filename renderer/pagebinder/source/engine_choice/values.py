"""Holds a declaration against the typesetter's list, with every value that its variables may have."""

from collections.abc import Callable, Iterator

from tinycss2.color4 import parse_color

from pagebinder import css
from pagebinder.css import Declaration, Token
from pagebinder.css.stylesheets import url_in
from pagebinder.engines.weasyprint.known import css as known
from pagebinder.source.engine_choice.elements import RIGHT_TO_LEFT
from pagebinder.source.engine_choice.needs import Need, doubt

CSS = "CSS"

_OTHER_PROGRAMS = ("-moz-", "-ms-", "-o-", "-khtml-", "-epub-", "-weasy-", "-prince-", "prince-", "mso-", "_")
_WIDE_KEYWORDS = {"initial", "inherit", "unset", "revert", "revert-layer"}
# With these, a property that the typesetter lacks does nothing.
_NEUTRAL = {"none", "normal", "auto", "horizontal-tb", *_WIDE_KEYWORDS}

# By a custom property's name: the values that it may have.
Variables = Callable[[str], list[list[Token]]]
# By a picture's address: what it needs.
Pictures = Callable[[str], list[Need]]


def effective(declarations: list[Declaration]) -> list[Declaration]:
    """Keeps those that a browser would follow on paper: not a fallback, nor what is for other programs."""
    last: dict[str, Declaration] = {}
    for declaration in sorted(declarations, key=lambda d: d.important):
        if _matters(declaration):
            last[declaration.name] = declaration
    return [d for name, d in last.items() if not (name.startswith("-webkit-") and name[8:] in last)]


def _matters(declaration: Declaration) -> bool:
    name = declaration.name.removeprefix("-webkit-")
    if name.startswith("--"):
        return True
    if name.startswith((*_OTHER_PROGRAMS, *known.NOT_ON_PAPER_PREFIXES)) or name in known.NOT_ON_PAPER:
        return False
    first = next(iter(css.significant(declaration.value)), None)
    word = getattr(first, "lower_value", None) or getattr(first, "lower_name", "")
    is_for_explorer = word in ("progid", "alpha", "expression") or "\t" in word
    return first is not None and not is_for_explorer and not word.startswith(_OTHER_PROGRAMS)


def needs(declaration: Declaration, variables: Variables, pictures: Pictures) -> Iterator[Need]:
    name, tokens = declaration.name, css.significant(declaration.value)
    if name.startswith("--"):
        return
    words = css.keywords(tokens)
    if (accepted := known.PROPERTIES.get(name)) is None:
        if name == "all" or len(tokens) != 1 or not _NEUTRAL.intersection(words):
            yield _unlisted_property(name)
    elif name == "direction" and words == ["rtl"]:
        yield RIGHT_TO_LEFT
    elif name == "font" and len(tokens) == 1 and words not in ([], ["inherit"], ["initial"]):
        yield _unlisted_value(name, tokens[0])
    elif len(tokens) != 1 or words not in (["inherit"], ["initial"]):
        yield from _value_needs(name, tokens, accepted, variables, pictures)


def _unlisted_property(name: str) -> Need:
    plain = name.removeprefix("-webkit-")
    if plain == "writing-mode":
        return Need("vertical writing")
    is_lost = plain.startswith(known.LACKED_PROPERTIES) or (plain != name and plain in known.PROPERTIES)
    return Need(CSS, name, is_certain=is_lost)


def _value_needs(
    name: str, value: list[Token], listed: frozenset[str], variables: Variables, pictures: Pictures
) -> Iterator[Need]:
    pending = [(token, listed) for token in reversed(value)]
    substituted: set[tuple[str, frozenset[str]]] = set()
    while pending:
        token, accepted = pending.pop()
        if css.is_call(token, "var"):
            variable, *fallback = css.significant(token.arguments) or [token]
            if variable.type != "ident" or (variable.value, accepted) in substituted:
                continue
            substituted.add((variable.value, accepted))
            values = [css.significant(tokens) for tokens in variables(variable.value)]
            if _is_misread(values, fallback[1:]):
                yield Need(CSS, f"{name}: var({variable.value})")
            pending += [(inner, accepted) for tokens in (fallback[1:], *values) for inner in tokens]
        elif token.type == "() block":
            pending += [(inner, accepted) for inner in css.significant(token.content)]
        elif not accepted.intersection(_kinds(token)):
            yield _unlisted_value(name, token)
        elif token.type == "url" or css.is_call(token, "url"):
            yield from pictures(url_in(token) or "")
        elif css.is_image(token) and _has_double_stop(token):
            yield Need(CSS, f"{name}: a colour stop with two positions")
        elif css.is_call(token, "rect") and "," not in token.arguments:
            yield doubt(CSS, f"{name}: rect() without commas")
        elif token.type == "function":
            inside = known.FUNCTIONS[token.lower_name].arguments
            pending += [(inner, inside) for inner in css.significant(token.arguments)]


def _is_misread(values: list[list[Token]], fallback: list[Token]) -> bool:
    """Whether the typesetter substitutes this variable differently.

    It takes `--x: initial` as text and `--x: ;` as unset, and ends a fallback at its first comma.
    """
    has_keyword = any(len(v) == 1 and _WIDE_KEYWORDS.intersection(css.keywords(v)) for v in values)
    return bool(fallback) and (has_keyword or [] in values or (not values and "," in fallback))


def _has_double_stop(gradient: Token) -> bool:
    stops = css.split_commas(css.significant(gradient.arguments))
    return any(len(stop) > 2 and "<colour>" in _kinds(stop[0]) for stop in stops)


def _kinds(token: Token) -> list[str]:
    """The entries of a list that would each accept this token."""
    match token.type:
        case "ident":
            is_colour = parse_color(token) is not None
            is_name = token.lower_value not in known.LACKED_NAMES
            return [token.lower_value, "<colour>" if is_colour else "", "<name>" if is_name else ""]
        case "hash":
            return ["<colour>"] if parse_color(token) else []
        case "number":
            # A line height is told from a font's weight by being small.
            kinds = ["<number>", f"{token.value:g}", "<factor>" if token.value < 10 else ""]
            return [*kinds, "<length>", "<angle>"] if token.value == 0 else kinds
        case "dimension":
            return [known.UNITS.get(token.lower_unit, "")]
        case "function":
            function = known.FUNCTIONS.get(token.lower_name)
            kind = function.kind if function else ""
            is_plain_sum = kind == "<sum>" and "%" not in token.serialize()
            return [kind, "<length>" if is_plain_sum else ""]
        case "literal":
            return [token.value]
        case _:
            return [f"<{token.type}>"]


def _unlisted_value(name: str, token: Token) -> Need:
    if token.type == "function":
        word = f"{token.lower_name}()"
    elif token.type == "ident":
        word = token.lower_value
    else:
        # Not the text of a string or an address, which may be private.
        word = token.serialize() if token.type in ("number", "dimension", "percentage") else "…"
    if word in known.LACKED_VALUES or getattr(token, "lower_unit", "").startswith("cq"):
        return Need(CSS, f"{name}: {word}")
    return doubt(CSS, f"{name}: {word}")
