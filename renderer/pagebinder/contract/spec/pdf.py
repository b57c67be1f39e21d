"""What is done to the PDF once its pages are laid out."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pagebinder.contract.spec.base import NOT_BLANK, Model, ObjectName
from pagebinder.contract.validation import form

Variant = Literal["PDF/A-2b", "PDF/A-3b", "PDF/UA-1", "PDF/A-2a+PDF/UA-1", "PDF/A-3a+PDF/UA-1"]
Permission = Literal["Print", "Copy", "Modify", "Annotate"]
Relationship = Literal["Source", "Data", "Alternative", "Supplement", "Unspecified"]

LANGUAGE_PATTERN = r"^[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*$"
# The sides that PDF/A allows a page.
PAGE_POINTS = (3, 14_400)
ENCRYPTION_RULE = "PDF/A forbids encryption: drop encryption or variant"
ATTACHMENTS_RULE = "PDF/A-2 cannot hold arbitrary attachments: set variant to PDF/A-3b"
INVOICE_RULE = "facturX needs PDF/A-3: drop variant and encryption, or set variant to PDF/A-3a+PDF/UA-1"
TAGS_RULE = "PDF/UA-1 needs tags: drop tagged, or set it to true"


class Metadata(Model):
    """What a viewer shows about the PDF. A field set here wins over the document's own."""

    title: str | None = Field(None, max_length=1000)
    """Default: the document's title."""
    author: str | None = Field(None, max_length=1000)
    """Default: the document's `author` meta tags."""
    subject: str | None = Field(None, max_length=4000)
    """Default: the document's `description` meta tag."""
    keywords: list[Annotated[str, Field(max_length=100)]] | None = Field(None, max_length=100)
    """Default: the document's `keywords` meta tags."""
    language: str | None = Field(
        None, pattern=form(LANGUAGE_PATTERN, "a language such as en or cs-CZ"), max_length=40
    )
    """Such as en or cs-CZ. Default: the `lang` of the document's root element."""


class Watermark(Model):
    """Translucent text across every page."""

    text: str = Field(pattern=NOT_BLANK, max_length=100)
    """One line of plain text."""


class Attachment(Model):
    """A file embedded in the PDF."""

    url: str = Field(min_length=1, max_length=8192)
    """Its address, which may be relative to the document. It is loaded like an asset."""
    name: str | None = Field(
        None, pattern=form(r"^[^/\\]+$", "a name without a slash or backslash"), max_length=255
    )
    """The file name that readers see. Default: the last part of the address."""
    description: str | None = Field(None, max_length=1000)
    """What readers see beside the name."""
    relationship: Relationship = "Unspecified"
    """What it is to the document, as PDF/A-3 records it."""


class Encryption(Model):
    """AES-256."""

    secret_ref: ObjectName | None = None
    """A Secret with the key userPassword, and optionally ownerPassword. Unset: each.password, or none."""
    permissions: list[Permission] | None = Field(None, max_length=4)
    """What a reader without the owner's password may do. Default: all."""


class FacturX(Model):
    """Makes the PDF an electronic invoice, also known as ZUGFeRD."""

    url: str = Field(min_length=1, max_length=8192)
    """The address of its XML, which may be relative to the source. With `data` it is a template too."""


class Pdf(Model):
    """Metadata, standards, a watermark, attachments and encryption."""

    metadata: Metadata = Field(default_factory=Metadata)
    variant: Variant | None = None
    """A standard that the PDF must meet. The conversion fails if the document prevents that."""
    tagged: bool | None = None
    """Record headings, lists, tables and reading order for screen readers. Default: only for PDF/UA-1."""
    watermark: Watermark | None = None
    attachments: list[Attachment] = Field(default_factory=list, max_length=100)
    """Files to embed."""
    factur_x: FacturX | None = None
    encryption: Encryption | None = None

    @property
    def standard(self) -> Variant | None:
        """The variant that it must meet."""
        return self.variant or ("PDF/A-3b" if self.factur_x else None)

    @property
    def is_tagged(self) -> bool:
        return bool(self.tagged) or is_accessible(self.variant)

    @model_validator(mode="after")
    def _is_allowed_by_variant(self) -> Self:
        if self.encryption and is_archival(self.variant):
            raise ValueError(ENCRYPTION_RULE)
        if self.attachments and (self.variant or "").startswith("PDF/A-2"):
            raise ValueError(ATTACHMENTS_RULE)
        if self.factur_x and (self.encryption or not (self.standard or "").startswith("PDF/A-3")):
            raise ValueError(INVOICE_RULE)
        if self.tagged is False and is_accessible(self.variant):
            raise ValueError(TAGS_RULE)
        return self


def is_archival(variant: Variant | None) -> bool:
    return "PDF/A" in (variant or "")


def is_accessible(variant: Variant | None) -> bool:
    return "PDF/UA" in (variant or "")
