"""The parts of a book."""

from typing import Literal, Self

from pydantic import Field, model_validator

from pagebinder.contract.engine_name import EngineChoice
from pagebinder.contract.spec.base import NOT_BLANK, Model
from pagebinder.contract.spec.layout import MarginText, Paper

MOST_PARTS = 500
CONTENTS_RULE = "a part with toc takes no url, select or follow"

NumberStyle = Literal["Decimal", "LowerRoman", "UpperRoman", "LowerAlpha", "UpperAlpha", "None"]


class PartNumbering(Model):
    """What a part leaves unset runs on from the part before."""

    style: NumberStyle | None = None
    """How numbers are written. None prints no number, and holds for this part alone."""
    start: int | None = Field(None, ge=0, le=1_000_000)
    """The number of the part's first page."""


class PartPage(Paper):
    """The fields of `spec.page` that differ for this part."""

    overflow: Literal["Fit", "Clip"] | None = None
    """Fit grows, wraps or scales down what would be cut off. Clip leaves that to the engine."""


class Part(Model):
    """HTML, Markdown, a PDF or the contents. With neither `url` nor `toc`: the source's own document."""

    url: str | None = Field(None, min_length=1, max_length=8192)
    """Its address, which may be relative to the source."""
    toc: bool = False
    """The table of contents goes here."""
    title: str | None = Field(None, pattern=NOT_BLANK, max_length=200)
    """Its line in the contents and the outline. Its own headings go below that."""
    select: str | None = Field(None, min_length=1, max_length=1024)
    """Print only what matches this CSS selector, with the page's styles."""
    follow: str | None = Field(None, min_length=1, max_length=1024)
    """Also print the pages of the same site that links matching this CSS selector lead to."""
    start_on: Literal["Any", "Right", "Left"] = "Any"
    """The side of its first page. A blank page is added where that takes one."""
    numbering: PartNumbering | None = None
    engine: EngineChoice | None = None
    """In place of `spec.engine`."""
    css: str | None = None
    """In place of `spec.css`."""
    page: PartPage | None = None
    header: MarginText | None = None
    """In place of `spec.header`. {} leaves the header off."""
    footer: MarginText | None = None
    """In place of `spec.footer`. {} leaves the footer off, with the page number."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.toc and (self.url or self.select or self.follow):
            raise ValueError(CONTENTS_RULE)
        return self
