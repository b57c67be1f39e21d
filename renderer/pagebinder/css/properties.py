"""The properties that planning reads, and the shorthands and other names that set them."""

from pagebinder import css
from pagebinder.css import Declaration, values
from pagebinder.css.ranking import Style

CONTAINING = ("container-type", "contain", "content-visibility")
GRID_ROWS = ("grid-template-rows", "grid-auto-rows")
# These matter only beside a background image.
_BACKGROUNDS = ("background-image", "background-color", "z-index")
_ALIASES = {
    "flex-flow": "flex-direction",
    "-webkit-flex-direction": "flex-direction",
    "grid": "grid-template-rows",
    "grid-template": "grid-template-rows",
    "page-break-before": "break-before",
    "page-break-after": "break-after",
    "-webkit-column-count": "column-count",
    "-webkit-column-width": "column-width",
    "-webkit-columns": "columns",
    "-webkit-writing-mode": "writing-mode",
    "background": "background-image",
    "block-size": "height",
    "max-block-size": "max-height",
    "overflow-x": "overflow",
    "inset-block-start": "top",
    "inset-block-end": "bottom",
    "container": "container-type",
}
_PROPERTIES = {
    *_ALIASES.values(),
    *("display", "position", "float", "page", "transform", "filter", "min-height", "content"),
    *("string-set", "bookmark-level", "font-size", "white-space", "width", "overflow-y", "clear", "order"),
    *_BACKGROUNDS,
    *GRID_ROWS,
    *values.COUNTING,
    *CONTAINING,
}
# The place of `bottom` among the values, where there are that many.
_INSETS = {"inset": 2, "inset-block": 1}


def expand(declaration: Declaration, *, has_images: bool) -> Style:
    """Gives what a declaration sets. `has_images` tells whether any background has one."""
    name = _ALIASES.get(declaration.name, declaration.name)
    if name not in _PROPERTIES and name not in _INSETS and name != "all":
        return {}
    value = css.significant(declaration.value)
    if name == "all":
        return dict.fromkeys(_PROPERTIES, value)
    if name in _INSETS:
        return {"top": value[:1], "bottom": value[_INSETS[name] :][:1] or value[:1]}
    if name in _BACKGROUNDS and not has_images:
        return {}
    if name == "display" and len(value) == len(css.keywords(value)):
        return {name: values.short_display(value)}
    return {name: value}
