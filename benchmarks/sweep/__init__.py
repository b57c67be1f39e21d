"""Converts real pages and compares each PDF with what a browser shows. See docs/sweep.md."""
