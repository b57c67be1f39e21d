"""Gives WeasyPrint the `zoom` that it lacks, by scaling an element's computed lengths and its content's."""

from typing import Any

from weasyprint.css.properties import Dimension

_SIDES = ("top", "right", "bottom", "left")
_CORNERS = ("top_left", "top_right", "bottom_right", "bottom_left")
# Those that are computed to bare numbers of pixels.
_NUMBERS = (
    *("font_size", "letter_spacing", "word_spacing", "border_spacing", "column_width", "vertical_align"),
    *(f"border_{side}_width" for side in _SIDES),
)
# Those that keep a unit, perhaps deep inside.
_DIMENSIONS = (
    *(f"{bound}{size}" for bound in ("", "min_", "max_") for size in ("width", "height")),
    *(f"{kind}{side}" for kind in ("", "margin_", "padding_") for side in _SIDES),
    *(f"border_{corner}_radius" for corner in _CORNERS),
    *(f"grid_{kind}_{axis}" for kind in ("template", "auto") for axis in ("columns", "rows")),
    *("text_indent", "flex_basis", "column_gap", "row_gap", "background_size", "background_position"),
    "line_height",
)


def apply_zooms(style_for: Any, root: Any, zooms: dict[Any, float]) -> None:
    """Scales the styles of each element in `zooms`, which must share its styles with no other."""
    factors: dict[Any, float] = {}
    for element in (element for element in root.iter() if element in zooms):
        for inner in element.iter():
            factors[inner] = factors.get(inner, 1) * zooms[element]
    styles = {
        id(style): (style, factors[element])
        for (element, _), style in style_for.get_computed_styles().items()
        if element in factors
    }
    # All are read before any is written, or what a style inherits would be scaled twice.
    scaled = [(style, _scaled(style, factor)) for style, factor in styles.values()]
    for style, values in scaled:
        style.update(values)


def _scaled(style: Any, factor: float) -> dict[str, Any]:
    values = {name: _times(style[name], factor, are_pixels=True) for name in _NUMBERS}
    values |= {name: _times(style[name], factor, are_pixels=False) for name in _DIMENSIONS}
    values["image_resolution"] = style["image_resolution"] / factor
    return values


def _times(value: Any, factor: float, *, are_pixels: bool) -> Any:
    """Scales the lengths in a value. `are_pixels` makes its bare numbers lengths too."""
    if isinstance(value, Dimension):
        return Dimension(value.value * factor, "px") if value.unit == "px" else value
    if type(value) in (tuple, list):
        return type(value)(_times(part, factor, are_pixels=are_pixels) for part in value)
    return value * factor if are_pixels and isinstance(value, int | float) else value
