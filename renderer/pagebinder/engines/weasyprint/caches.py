"""Spares WeasyPrint computations that it repeats with equal inputs. No result changes.

It has no setting for them, so they wrap its internals. Nothing is evicted: a process lays out one window.
"""

from importlib import import_module
from typing import Any

from weasyprint.layout import page, preferred
from weasyprint.text.ffi import ffi, gobject, pango
from weasyprint.text.line_break import Layout

# cffi takes 2 ms to parse the name of a type, and would do that again in each window's process.
_TYPES = (
    "PangoFcFontMap *",
    "PangoLogAttr[]",
    "PangoRectangle *",
    "char[4]",
    "char[]",
    "hb_codepoint_t[]",
    "hb_tag_t[100]",
    "uintptr_t",
    "unsigned int *",
)

_new = ffi.new
_set_up_layout = Layout.setup
_split_first_line = preferred.split_first_line
_compute_page_styles = page.set_page_type_computed_styles

# A style is a dictionary, so it goes by its id. Each value holds its style, which keeps that id from reuse.
_layouts: dict[int, Any] = {}
_measures: dict[tuple[Any, ...], tuple[Any, ...]] = {}
_page_styles: dict[tuple[Any, ...], dict[str | None, Any]] = {}


def install() -> None:
    ffi.cdef("PangoLayout * pango_layout_copy (PangoLayout *src);")
    for name in _TYPES:
        ffi.typeof(name)
    ffi.new = _new_of_known_type
    # Each process would import it for its first asset.
    import_module("email.policy")
    Layout.setup = _copy_layout
    preferred.split_first_line = _measure
    page.set_page_type_computed_styles = _share_page_styles


def _new_of_known_type(name: Any, content: Any = None) -> Any:
    """Allocates a list of glyphs without making a new type for its length."""
    is_filled_list = content and str(name).startswith("hb_codepoint_t[")
    return _new("hb_codepoint_t[]" if is_filled_list else name, content)


def _copy_layout(layout: Any, style: Any) -> None:
    """Sets up a layout from one Pango context for each style, and not one for each line."""
    if (template := _layouts.get(id(style))) is None:
        template = _layouts[id(style)] = object.__new__(Layout)
        _set_up_layout(template, style)
    vars(layout).update(vars(template))
    layout.layout = ffi.gc(pango.pango_layout_copy(template.layout), gobject.g_object_unref)


def _measure(text: str, style: Any, context: Any, *sizes: Any, **switches: bool) -> tuple[Any, ...]:
    """Measures a text once for each style, since table cells repeat their texts.

    Those who measure ignore the layout, whose place the style takes.
    """
    key = (text, id(style), *sizes, *switches.items())
    if key not in _measures:
        _measures[key] = (style, *_split_first_line(text, style, context, *sizes, **switches)[1:])
    return _measures[key]


def _share_page_styles(page_type: Any, html: Any, style_for: Any) -> None:
    """Computes a page's styles, margin boxes included, once for all pages that match the same rules."""
    rules = (rule for sheet, *_ in style_for._sheets for rule in sheet.page_rules)
    selectors = (selector for _, group, _ in rules for *_, selector in group)
    # The first page defines `vw` and `vh`, and so reads them differently.
    key = (style_for, page_type.index == 0, *(style_for._page_type_match(s, page_type) for s in selectors))
    computed = style_for.get_computed_styles()
    if key not in _page_styles:
        _compute_page_styles(page_type, html, style_for)
        parts = [None, *(part for owner, part in style_for.get_cascaded_styles() if owner == page_type)]
        _page_styles[key] = {part: computed[page_type, part] for part in parts}
    computed.update({(page_type, part): style for part, style in _page_styles[key].items()})
