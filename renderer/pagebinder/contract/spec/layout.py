"""What the pages look like, and how the document is cut."""

from typing import Literal, Self

from pydantic import Field, model_validator

from pagebinder.contract.spec.base import Model
from pagebinder.contract.validation import form

_LENGTH = r"(0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px))"
_PAPER = "[Aa][3-6]|[Bb][45]|[Ll]etter|[Ll]egal|[Ll]edger"
_SIZE = form(
    rf"^({_PAPER}|{_LENGTH} {_LENGTH})$",
    "A3 to A6, B4, B5, Letter, Legal, Ledger, or two lengths such as 150mm 200mm",
)
_MARGIN = form(rf"^{_LENGTH}( {_LENGTH}){{0,3}}$", "one to four lengths with units, such as 20mm or 1in 15mm")

HTML_RULE = "html takes the place of left, center and right: drop those"


class Paper(Model):
    size: str | None = Field(None, pattern=_SIZE, max_length=40)
    """A3 to A6, B4, B5, Letter, Legal, Ledger, or a width and a height such as `150mm 200mm`."""
    orientation: Literal["Portrait", "Landscape"] | None = None
    """Which way the page is turned."""
    margin: str | None = Field(None, pattern=_MARGIN, max_length=80)
    """One to four lengths, such as `20mm` or `1in 15mm`."""


class Page(Paper):
    """A field set here wins over the document's own `@page`. With neither: A4 with 20 mm margins."""

    overflow: Literal["Fit", "Clip"] = "Fit"
    """Fit grows, wraps or scales down what would be cut off. Clip leaves that to the engine."""


class MarginText(Model):
    """Plain text or HTML, in which {page}, {pages}, {title}, {chapter} and {date} are filled in."""

    left: str | None = Field(None, max_length=500)
    """The text on the left."""
    center: str | None = Field(None, max_length=500)
    """The text in the middle."""
    right: str | None = Field(None, max_length=500)
    """The text on the right."""
    html: str | None = Field(None, max_length=100_000)
    """HTML with its own styles and images, in place of left, center and right."""
    skip_first_page: bool = False
    """Leave it off the first page."""

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.left, self.center, self.right, self.html) if text]

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.html and len(self.texts) > 1:
            raise ValueError(HTML_RULE)
        return self


class Contents(Model):
    """A table of contents. It goes into the element with a `data-toc` attribute, else at the start."""

    depth: int = Field(3, ge=1, le=6)
    """The deepest heading listed: 3 means h1 to h3."""
    title: str = Field("Contents", max_length=200)
    """Its heading."""


class Chunking(Model):
    """How a large document is cut."""

    enabled: bool = True
    """False lays the whole document out at once."""
    pages: int | None = Field(None, ge=1, le=10_000)
    """About how many pages are laid out at once. Default: chosen for the engine and the document."""
    seams: Literal["Exact", "PageBreak"] = "Exact"
    """Exact gives the pages of one render. With PageBreak a cut may start a new page, so that any
    document runs in parallel."""
    parallelism: int = Field(8, ge=1, le=256)
    """How many chunks are rendered at the same time."""
