"""The CSS that WeasyPrint draws as a browser does, and the CSS that does not matter on paper.

A value is listed by the tokens that it may have, in any order: keywords, and kinds such as `<length>`.
Paged media that pagebinder gives to both engines is listed too, and so is what only WeasyPrint has.
"""

from typing import NamedTuple

from pagebinder.engines.weasyprint.known import words

_SIZE = "<length> <percentage>"
# It works out a sum with percentages only for the sizes of a box, and elsewhere may fail on one.
_BOX_SIZE = f"{_SIZE} <sum>"
_LINE = "none dotted dashed double inset outset groove ridge solid"
_WIDTH = "<length> thin medium thick"
_PLACE = f"{_SIZE} left right top bottom center"
_IMAGE = "none <url> <gradient>"
_REPEAT = "repeat no-repeat repeat-x repeat-y space round"
_BOX = "border-box padding-box content-box"
_WEIGHT = "normal bold bolder lighter 100 200 300 400 500 600 700 800 900"
_FONT_SIZE = f"{_SIZE} xx-small x-small small medium large x-large xx-large smaller larger"
_BREAK = "auto avoid avoid-page avoid-column"
_DECORATION = "none underline overline line-through"
_DECORATION_STYLE = "solid double dotted dashed"
_ALIGN = "normal stretch center start end flex-start flex-end"
_SPREAD = "space-between space-around space-evenly"
_CONTENT = "<string> <url> <generated> open-quote close-quote no-open-quote no-close-quote"
_NUMERALS = """lining-nums oldstyle-nums proportional-nums tabular-nums diagonal-fractions stacked-fractions
    ordinal slashed-zero"""
_LIGATURES = """common-ligatures no-common-ligatures historical-ligatures no-historical-ligatures
    discretionary-ligatures no-discretionary-ligatures contextual no-contextual"""
_PHYSICAL_SIDES = ("-top", "-right", "-bottom", "-left")
_LOGICAL_SIDES = ("-block", "-block-start", "-block-end", "-inline", "-inline-start", "-inline-end")


def _sides(pattern: str) -> str:
    return " ".join(pattern.format(side) for side in ("", *_PHYSICAL_SIDES, *_LOGICAL_SIDES))


_VALUES = {
    # Boxes
    "display": """none block inline inline-block flow-root list-item flex grid table inline-table
        table-caption table-row-group table-header-group table-footer-group table-row table-cell
        table-column-group table-column""",
    "width height inline-size block-size": f"{_BOX_SIZE} auto",
    "min-width min-height min-inline-size min-block-size": f"{_BOX_SIZE} auto",
    "max-width max-height max-inline-size max-block-size": f"{_BOX_SIZE} none",
    _sides("margin{}"): f"{_BOX_SIZE} auto",
    _sides("padding{}"): _BOX_SIZE,
    "box-sizing": "border-box content-box",
    "position": "static relative absolute fixed sticky -webkit-sticky <placement>",
    f"top right bottom left inset {' '.join(f'inset{side}' for side in _LOGICAL_SIDES)}": f"{_BOX_SIZE} auto",
    "float": "none left right inline-start inline-end footnote",
    "clear": "none left right inline-start inline-end both",
    "z-index": "auto <number>",
    "visibility": "visible hidden",
    "opacity": "<number> <percentage>",
    "clip": "auto <rect>",
    "transform": "none <transform>",
    "transform-origin": _PLACE,
    "object-fit": "fill contain cover none scale-down",
    "object-position": _PLACE,
    "image-orientation": "none from-image",
    "image-resolution": "<resolution>",
    # Borders and backgrounds
    _sides("border{}"): f"{_WIDTH} {_LINE} hidden <colour>",
    "outline column-rule": f"{_WIDTH} {_LINE} <colour>",
    f"{_sides('border{}-width')} outline-width column-rule-width": _WIDTH,
    _sides("border{}-style"): f"{_LINE} hidden",
    "outline-style column-rule-style": _LINE,
    f"{_sides('border{}-color')} outline-color column-rule-color": "<colour>",
    "border-radius": f"{_SIZE} /",
    "border-top-left-radius border-top-right-radius": _SIZE,
    "border-bottom-left-radius border-bottom-right-radius": _SIZE,
    "outline-offset": "<length>",
    "box-shadow": "none",
    "box-decoration-break": "slice clone",
    "color background-color text-decoration-color": "<colour>",
    "color-scheme": "normal light",
    "background": f"<colour> {_IMAGE} {_PLACE} {_REPEAT} {_BOX} auto cover contain scroll / ,",
    "background-image": f"{_IMAGE} ,",
    "background-position": f"{_PLACE} ,",
    "background-repeat": f"{_REPEAT} ,",
    "background-size": f"{_SIZE} auto cover contain ,",
    "background-clip background-origin": f"{_BOX} ,",
    "background-attachment": "scroll ,",
    # Text
    "font": f"<name> <string> {_WEIGHT} <factor> {_SIZE} / ,",
    "font-family": "<name> <string> ,",
    "font-size": _FONT_SIZE,
    "font-weight": _WEIGHT,
    "font-style": "normal italic oblique",
    "font-stretch": "normal condensed semi-condensed semi-expanded expanded",
    "font-kerning": "auto normal none",
    "font-variant": f"normal none small-caps {_NUMERALS} {_LIGATURES}",
    "font-variant-caps": "normal small-caps",
    "font-variant-numeric": f"normal {_NUMERALS}",
    "font-variant-ligatures": f"normal none {_LIGATURES}",
    "font-variant-position": "normal sub super",
    "font-feature-settings": "normal <string> <number> on off ,",
    "line-height": f"normal <number> {_SIZE}",
    "letter-spacing word-spacing": "normal <length>",
    "text-align": "left right center justify start end",
    "text-align-last": "auto left right center justify start end",
    "text-indent": _SIZE,
    "text-transform": "none uppercase lowercase capitalize",
    "text-decoration": f"{_DECORATION} {_DECORATION_STYLE} <colour> <length>",
    "text-decoration-line": _DECORATION,
    "text-decoration-style": _DECORATION_STYLE,
    "text-decoration-thickness text-underline-offset": f"{_SIZE} auto",
    "text-overflow": "clip ellipsis",
    "text-wrap": "wrap balance pretty stable",
    "vertical-align": "<length> baseline middle sub super text-top text-bottom top bottom",
    "white-space": "normal pre nowrap pre-wrap pre-line",
    "overflow-wrap word-wrap": "normal anywhere break-word",
    "word-break": "normal break-all break-word",
    "hyphens": "none manual auto",
    "hyphenate-character": "auto <string>",
    "hyphenate-limit-chars": "auto <number>",
    "hyphenate-limit-zone": _SIZE,
    "tab-size": "<number> <length>",
    "direction": "ltr",
    "unicode-bidi": "normal embed isolate",
    # Lists, tables and generated text
    "list-style": "<name> <string> <url>",
    "list-style-type": "<name> <string>",
    "list-style-position": "inside outside",
    "list-style-image": "none <url>",
    "border-collapse": "separate collapse",
    "border-spacing": "<length>",
    "caption-side": "top bottom",
    "empty-cells": "show hide",
    "table-layout": "auto fixed",
    "content": f"normal none {_CONTENT}",
    "quotes": "auto none <string>",
    "counter-reset counter-increment counter-set": "<name> <number>",
    # Columns, and the plain kinds of flex and grid
    "columns": "auto <number> <length>",
    "column-count": "auto <number>",
    "column-width": "auto <length>",
    "column-fill": "auto balance",
    "column-span": "none all",
    "gap row-gap column-gap grid-gap grid-row-gap grid-column-gap": "normal <length>",
    "flex": f"none auto <number> {_SIZE}",
    "flex-grow flex-shrink": "<number>",
    "flex-basis": f"auto {_SIZE}",
    "flex-direction": "row",
    "flex-wrap": "nowrap wrap",
    "flex-flow": "row nowrap wrap",
    "justify-content align-content": f"{_ALIGN} {_SPREAD}",
    "align-items": _ALIGN,
    "align-self": f"auto {_ALIGN}",
    "grid-template-columns": f"none {_SIZE} <fraction> <repeat>",
    # Pages
    "size": "<name> <length>",
    "page": "<name>",
    "break-before break-after": f"{_BREAK} page left right recto verso column always",
    "break-inside": _BREAK,
    "page-break-before page-break-after": "auto avoid always left right",
    "page-break-inside": "auto avoid",
    "orphans widows": "<number>",
    "margin-break": "auto keep discard",
    "string-set": f"<name> {_CONTENT} ,",
    "bookmark-level": "none <number>",
    "bookmark-label": _CONTENT,
    "bookmark-state": "open closed",
    "footnote-display": "block inline compact",
    "footnote-policy": "auto line block",
    "bleed bleed-top bleed-right bleed-bottom bleed-left": "auto <length>",
    "marks": "none crop cross",
}
PROPERTIES = {name: words(values) for names, values in _VALUES.items() for name in names.split()}


class Function(NamedTuple):
    kind: str
    arguments: frozenset[str]


_FUNCTIONS = {
    "rgb rgba hsl hsla hwb device-cmyk": ("<colour>", "<number> <percentage> <angle> , /"),
    "calc min max": ("<sum>", f"{_SIZE} <sum> <number> + - * / ,"),
    "url": ("<url>", "<string>"),
    "linear-gradient radial-gradient repeating-linear-gradient repeating-radial-gradient": (
        "<gradient>",
        f"<colour> <angle> {_PLACE} to at circle ellipse closest-side closest-corner farthest-side"
        " farthest-corner ,",
    ),
    "translate translatex translatey scale scalex scaley rotate skewx skewy matrix": (
        "<transform>",
        f"{_SIZE} <number> <angle> ,",
    ),
    "attr counter counters string element content leader target-counter target-counters target-text": (
        "<generated>",
        "<name> <string> <url> <generated> ,",
    ),
    "running note": ("<placement>", "<name>"),
    "rect": ("<rect>", "<length> auto ,"),
    "repeat": ("<repeat>", f"<number> {_SIZE} <fraction> ,"),
}
FUNCTIONS = {
    name: Function(kind, words(arguments))
    for names, (kind, arguments) in _FUNCTIONS.items()
    for name in names.split()
}
UNITS = {
    **dict.fromkeys(words("px pt pc in cm mm q em rem ex ch lh rlh vw vh vmin vmax dvh svh lvh"), "<length>"),
    **dict.fromkeys(words("deg rad grad turn"), "<angle>"),
    **dict.fromkeys(words("dppx dpi dpcm"), "<resolution>"),
    "fr": "<fraction>",
}
# Keywords that would pass for an author's own names.
LACKED_NAMES = words("""
    unset revert revert-layer cjk-ideographic ethiopic-numeric
    simp-chinese-informal simp-chinese-formal trad-chinese-informal trad-chinese-formal
""")

# Pseudo-classes and pseudo-elements. With any other, it drops the whole rule.
NOTE_PARTS = words("footnote-call footnote-marker note-call note-marker note-callback")
PSEUDO_NAMES = NOTE_PARTS | words("""
    root scope is where not has lang empty first-child last-child only-child first-of-type last-of-type
    only-of-type nth-child nth-last-child nth-of-type nth-last-of-type link any-link enabled disabled checked
    visited hover active focus focus-within focus-visible target user-valid user-invalid host
    before after marker first-line first-letter
""")
# Its own first letter loses text where a box runs over a page.
UNRELIABLE_PARTS = words("first-letter")

AT_RULES = words("""
    import charset namespace layer counter-style color-profile property keyframes viewport view-transition
    starting-style position-try font-feature-values font-palette-values
""")
FONT_AXES = words("font-weight font-style font-stretch")
FONT_DESCRIPTORS = FONT_AXES | words(
    "font-family src unicode-range font-display font-feature-settings font-variant"
)

# Interaction, hints to a screen, and what `page.overflow` decides on both engines.
NOT_ON_PAPER = words("""
    cursor pointer-events touch-action user-select user-drag resize appearance will-change
    tap-highlight-color touch-callout text-size-adjust font-smoothing font-smooth text-rendering
    image-rendering shape-rendering print-color-adjust color-adjust forced-color-adjust font-optical-sizing
    font-synthesis font-display text-decoration-skip text-decoration-skip-ink backface-visibility isolation
    content-visibility contain-intrinsic-size interpolate-size accent-color behavior enable-background
    overflow overflow-x overflow-y overflow-anchor overflow-scrolling panose-1 src
""")
NOT_ON_PAPER_PREFIXES = (
    *("transition", "animation", "view-transition", "scroll", "overscroll", "caret", "container"),
    *("speak", "voice-", "pause", "cue"),
)

# What is not listed above goes to the browser anyway. What is named below is also known to be lost, and so
# is worth a warning. The properties are given by how their names start.
LACKED_PROPERTIES = (
    *(
        "all",
        "aspect-ratio",
        "backdrop-filter",
        "background-blend-mode",
        "background-position-",
        "box-reflect",
    ),
    *("clip-path", "filter", "initial-letter", "mask-image", "mix-blend-mode", "offset-", "perspective"),
    *(
        "position-anchor",
        "position-area",
        "rotate",
        "scale",
        "shape-outside",
        "text-combine",
        "text-emphasis",
    ),
    *("text-fill-color", "text-security", "text-shadow", "text-stroke", "translate", "zoom"),
)
LACKED_VALUES = words("""
    contents -webkit-box -webkit-center -webkit-fill-available fit-content max-content min-content text
    break-spaces windowtext canvas canvastext buttonface buttontext graytext linktext
    color-mix() light-dark() from conic-gradient() repeating-conic-gradient() image-set() -webkit-image-set()
    -webkit-gradient() -webkit-linear-gradient() -webkit-radial-gradient() cross-fade() env() anchor()
    translate3d() rotatex() rotatey() rotatez() rotate3d() scale3d() matrix3d() perspective()
""")
