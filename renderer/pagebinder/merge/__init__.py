"""The merge stage: chains rendered windows, numbers their pages, and joins them into one PDF."""

# First, since it imports pypdf without its optional libraries.
import pagebinder.pdf  # noqa: F401
