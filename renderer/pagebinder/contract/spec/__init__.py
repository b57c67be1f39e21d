"""The `spec` of a PdfConversion. The CRD is generated from these models."""

from typing import Literal, Self

from pydantic import Field, model_validator

from pagebinder.contract.engine_name import EngineChoice
from pagebinder.contract.spec.base import Duration, Model
from pagebinder.contract.spec.layout import Chunking, Contents, MarginText, Page
from pagebinder.contract.spec.lifecycle import Notify, Output, Resources
from pagebinder.contract.spec.parts import MOST_PARTS, Part
from pagebinder.contract.spec.pdf import Pdf
from pagebinder.contract.spec.source import Browser, Source

ONE_CONTENTS_RULE = "only one part may have toc"

FatalWarning = Literal[
    "All",
    "AddressBlocked",
    "AssetMissing",
    "ContentClipped",
    "ContentShrunk",
    "GlyphMissing",
    "LinkBroken",
    "NotSupported",
    "ScriptError",
]


class ConversionSpec(Model):
    """What to convert, and how."""

    source: Source
    parts: list[Part] = Field(default_factory=list, max_length=MOST_PARTS)
    """Makes a book of several documents, in this order."""
    revision: str | None = Field(None, max_length=253)
    """Free text. Change it to convert again."""
    engine: EngineChoice = "Auto"
    """Auto is WeasyPrint for a document that it draws rightly, and Chromium for any other."""
    css: str | None = None
    """A stylesheet applied after the document's own."""
    page: Page = Field(default_factory=Page)
    page_numbers: bool = False
    """Makes "{page} / {pages}" the default of `footer.center`."""
    header: MarginText | None = None
    footer: MarginText | None = None
    toc: Contents | None = None
    chunking: Chunking = Field(default_factory=Chunking)
    browser: Browser | None = None
    pdf: Pdf = Field(default_factory=Pdf)
    fail_on: list[FatalWarning] = Field(default_factory=list, max_length=10)
    """Warnings that fail the conversion."""
    output: Output = Field(default_factory=Output)
    notify: Notify | None = None
    resources: Resources | None = None
    timeout: Duration = "1h"
    """How long the conversion may take, not counting time in the queue."""
    backoff_limit: int = Field(3, ge=0, le=20)
    """Further tries after a fault that may pass."""
    ttl_seconds_after_finished: int | None = Field(None, ge=0)
    """Delete the resource this long after it finished, as on a Job. Unset: never."""

    @property
    def prints_source(self) -> bool:
        """Whether the source's own document is needed."""
        return not self.parts or any(not part.url and not part.toc for part in self.parts)

    @model_validator(mode="after")
    def _has_one_contents(self) -> Self:
        if sum(part.toc for part in self.parts) > 1:
            raise ValueError(ONE_CONTENTS_RULE)
        return self
