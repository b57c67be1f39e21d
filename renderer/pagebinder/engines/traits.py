"""The facts in which engines differ. Code elsewhere asks for a fact, and never for an engine's name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pagebinder.contract.engine_name import EngineName


@dataclass(frozen=True, kw_only=True)
class WindowSizes:
    """How much an engine lays out at once, in pages of prose. The overlap at a cut is then a few percent."""

    usual: int
    # In a document of more than 1,500 pages, and in one that is mostly table rows.
    in_long_document: int
    in_long_table: int
    # A document with no forced break is left whole up to this length.
    longest_whole_unbroken: float
    # Layout memory follows the number of elements: a page of prose counts as this many.
    elements_per_page: int


@dataclass(frozen=True, kw_only=True)
class RowBreaking:
    """How a table row is broken at the end of a page."""

    # Whether that happens although one of its cells must leave all its lines to the next page.
    lets_cells_wait: bool
    # Whether a cell is broken that has too few lines for both `orphans` and `widows`.
    gives_up_widows: bool
    # Whether `break-inside: avoid` also holds for the rows that its cells span.
    avoids_along_rowspan: bool


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What one engine does. No field has a default, so that a new engine must answer every question."""

    name: EngineName
    # The version in which these facts were seen.
    seen_in: str
    installed_version: Callable[[], str]
    # The module whose `start()` gives the engine.
    adapter: str
    # Whether it pays to import the adapter once, before the workers are forked.
    is_imported_before_forking: bool
    windows: WindowSizes

    # What it loads and draws.
    runs_scripts: bool
    draws_frames: bool
    draws_shadow_trees: bool
    reads_srcset: bool
    # Whether an SVG may `use` what another drawing or another file defines.
    shares_svg_definitions: bool
    # Whether an SVG file that is shown as an image may load images.
    loads_images_in_svg_files: bool
    # Whether it asks for `file:` and other addresses that are not http, and so reports their loss.
    asks_for_any_scheme: bool

    # The CSS that it knows.
    has_media_features: bool
    has_supports_rules: bool
    has_footnotes: bool
    # Whether it puts running elements into the margins by itself.
    places_running_elements: bool
    has_string_set: bool
    has_leaders: bool
    has_nth_page: bool
    has_bookmark_level: bool
    has_break_always: bool
    # Whether a later stylesheet's `@page` beats an earlier one's `@page :first`.
    ranks_page_rules_by_sheet: bool

    # How it counts.
    # Whether lists count by default declarations, which an author's `counter-*` replaces.
    counts_lists_by_declarations: bool
    # Whether a list marker shows the item's position, whatever the `list-item` counter says.
    numbers_markers_by_position: bool
    # Whether a counter reaches its maker's later siblings even if their parent has one of that name.
    hands_nested_counters_to_siblings: bool
    increments_before_setting: bool
    # Whether a `counter-reset` in `@page` lasts beyond that page.
    keeps_page_counter_reset: bool

    # How it breaks pages.
    # If not, its adapter does, and `@page :blank` is compiled to named pages.
    adds_blank_page_for_side: bool
    breaks_before_unnamed_page: bool
    gives_empty_inline_a_line: bool
    # Whether `<p><a id=x></a> Text` keeps its space depends on the white space before the `<p>`.
    carries_white_space_across_blocks: bool
    # Whether a box with `overflow: auto` may run over several pages.
    breaks_scrolling_boxes: bool
    rows: RowBreaking
    # The page layouts in whose main column a page's lines depend on nothing but the column's width.
    cuts_columns_of: tuple[Literal["flex", "grid", "float", "absolute"], ...]
    # Whether `top` counts from the containing block's first page, and `bottom` from its last.
    positions_across_pages: bool
    # Whether a background image runs on across an element's pages.
    stretches_backgrounds_across_pages: bool
    # Whether a repeated table header, or a box that clips, keeps the width of its first page.
    keeps_first_page_width: bool

    # What it reports and writes.
    # Whether it tells page names and overhanging boxes only for the elements that are flagged.
    reports_only_flagged_elements: bool
    # Whether it tags by roles of its own, which need correcting and do not reach into frames.
    tags_by_own_roles: bool
    # Whether a font subset's glyphs after the last used one get new ids.
    renumbers_glyphs: bool
