"""What WeasyPrint does. engines/traits.py explains each fact."""

from pagebinder.engines.traits import RowBreaking, Traits, WindowSizes


def _installed_version() -> str:
    # Slow to import, and only a document that is cut needs it.
    from importlib.metadata import version

    return version("weasyprint")


WEASYPRINT = Traits(
    name="WeasyPrint",
    seen_in="70.0",
    installed_version=_installed_version,
    adapter="pagebinder.engines.weasyprint.adapter",
    is_imported_before_forking=False,
    windows=WindowSizes(
        usual=60, in_long_document=60, in_long_table=60, longest_whole_unbroken=75, elements_per_page=120
    ),
    runs_scripts=False,
    draws_frames=False,
    draws_shadow_trees=False,
    reads_srcset=False,
    shares_svg_definitions=False,
    loads_images_in_svg_files=True,
    asks_for_any_scheme=True,
    has_media_features=False,
    has_supports_rules=False,
    has_footnotes=True,
    places_running_elements=True,
    has_string_set=True,
    has_leaders=True,
    has_nth_page=True,
    has_bookmark_level=True,
    has_break_always=True,
    ranks_page_rules_by_sheet=False,
    counts_lists_by_declarations=True,
    numbers_markers_by_position=False,
    hands_nested_counters_to_siblings=True,
    increments_before_setting=False,
    keeps_page_counter_reset=True,
    adds_blank_page_for_side=True,
    breaks_before_unnamed_page=False,
    gives_empty_inline_a_line=True,
    carries_white_space_across_blocks=True,
    breaks_scrolling_boxes=False,
    rows=RowBreaking(lets_cells_wait=True, gives_up_widows=False, avoids_along_rowspan=False),
    cuts_columns_of=("float",),
    positions_across_pages=False,
    stretches_backgrounds_across_pages=False,
    keeps_first_page_width=False,
    reports_only_flagged_elements=False,
    tags_by_own_roles=False,
    renumbers_glyphs=True,
)
