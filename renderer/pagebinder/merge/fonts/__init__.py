"""Unites the subsets that the windows hold of one font.

Both engines keep a font's own glyph ids. A name does not identify a font, so subsets are united only where
they agree on every glyph that both hold: each page then draws exactly what it drew before.
"""
