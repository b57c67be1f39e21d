"""The `spec` of a PdfConversion. The CRD is generated from these models."""

from typing import Literal, Self

from pydantic import Field, model_validator

from pagebinder.contract.engine_name import EngineChoice
from pagebinder.contract.spec.base import Duration, Model
from pagebinder.contract.spec.data import Data, Delivery, Each
from pagebinder.contract.spec.layout import Chunking, Contents, MarginText, Page
from pagebinder.contract.spec.lifecycle import Notify, Output, Resources
from pagebinder.contract.spec.location import FILE_RULE
from pagebinder.contract.spec.parts import MOST_PARTS, Part
from pagebinder.contract.spec.pdf import ENCRYPTION_RULE, Pdf, is_archival
from pagebinder.contract.spec.source import Browser, Source

ONE_CONTENTS_RULE = "only one part may have toc"
EACH_RULE = "each needs data"
PRINT_FILE_RULE = "OnePdf cannot hold each record's attachments or facturX: deliver Files or a Zip"
PROTECTION_RULE = "pdf.encryption needs secretRef, permissions or each.password"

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
    data: Data | None = None
    each: Each | None = None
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

    @property
    def delivery(self) -> Delivery | None:
        return self.each.deliver if self.each else None

    @property
    def has_plain_chunks(self) -> bool:
        """Whether its chunks show what the result hides. A record's own file is encrypted in its chunk."""
        return self.pdf.encryption is not None and self.delivery in (None, "OnePdf")

    @model_validator(mode="after")
    def _suits_its_batch(self) -> Self:
        pdf, has_passwords = self.pdf, bool(self.each and self.each.password)
        if self.each and not self.data:
            raise ValueError(EACH_RULE)
        if self.output.s3 and self.output.s3.is_folder and self.delivery != "Files":
            raise ValueError(f"output.s3 {FILE_RULE}")
        if self.delivery == "OnePdf" and (pdf.attachments or pdf.factur_x):
            raise ValueError(PRINT_FILE_RULE)
        if (
            pdf.encryption
            and not (pdf.encryption.secret_ref or has_passwords)
            and pdf.encryption.permissions is None
        ):
            raise ValueError(PROTECTION_RULE)
        if has_passwords and is_archival(pdf.standard):
            raise ValueError(ENCRYPTION_RULE)
        return self

    @model_validator(mode="after")
    def _has_one_contents(self) -> Self:
        if sum(part.toc for part in self.parts) > 1:
            raise ValueError(ONE_CONTENTS_RULE)
        return self
