"""What Chromium does. engines/traits.py explains each fact."""

from pagebinder.engines.chromium.browser import browser_version
from pagebinder.engines.traits import RowBreaking, Traits, WindowSizes

CHROMIUM = Traits(
    name="Chromium",
    seen_in="156",
    installed_version=browser_version,
    adapter="pagebinder.engines.chromium.adapter",
    is_imported_before_forking=True,
    windows=WindowSizes(
        usual=120,
        # Each window costs a tenth of a second, which adds up.
        in_long_document=300,
        # Its memory for a table grows with the square of the rows.
        in_long_table=180,
        # Without forced breaks, it gains only memory from a cut.
        longest_whole_unbroken=360,
        elements_per_page=60,
    ),
    runs_scripts=True,
    draws_frames=True,
    draws_shadow_trees=True,
    reads_srcset=True,
    shares_svg_definitions=True,
    loads_images_in_svg_files=False,
    asks_for_any_scheme=False,
    has_media_features=True,
    has_supports_rules=True,
    has_footnotes=False,
    places_running_elements=False,
    has_string_set=False,
    has_leaders=False,
    has_nth_page=False,
    has_bookmark_level=False,
    has_break_always=False,
    ranks_page_rules_by_sheet=True,
    counts_lists_by_declarations=False,
    numbers_markers_by_position=True,
    hands_nested_counters_to_siblings=False,
    increments_before_setting=True,
    keeps_page_counter_reset=False,
    adds_blank_page_for_side=False,
    breaks_before_unnamed_page=True,
    gives_empty_inline_a_line=False,
    carries_white_space_across_blocks=False,
    breaks_scrolling_boxes=True,
    rows=RowBreaking(lets_cells_wait=False, gives_up_widows=True, avoids_along_rowspan=True),
    cuts_columns_of=("flex", "grid", "float", "absolute"),
    positions_across_pages=True,
    stretches_backgrounds_across_pages=True,
    keeps_first_page_width=True,
    reports_only_flagged_elements=True,
    tags_by_own_roles=True,
    renumbers_glyphs=False,
)
