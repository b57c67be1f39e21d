"""The stable reasons that users see, and the warning and the exception that carry them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar


class Reason(StrEnum):
    INVALID_SPEC = "InvalidSpec"
    REFERENCE_NOT_FOUND = "ReferenceNotFound"
    SECRET_NOT_ALLOWED = "SecretNotAllowed"
    SOURCE_UNREACHABLE = "SourceUnreachable"
    SOURCE_EMPTY = "SourceEmpty"
    SOURCE_NOT_HTML = "SourceNotHtml"
    SOURCE_TOO_LARGE = "SourceTooLarge"
    UNEXPECTED_PAGE = "UnexpectedPage"
    ADDRESS_BLOCKED = "AddressBlocked"
    ASSET_MISSING = "AssetMissing"
    GLYPH_MISSING = "GlyphMissing"
    LINK_BROKEN = "LinkBroken"
    CONTENT_CLIPPED = "ContentClipped"
    CONTENT_SHRUNK = "ContentShrunk"
    NOT_SUPPORTED = "NotSupported"
    SCRIPT_ERROR = "ScriptError"
    WAIT_TIMEOUT = "WaitTimeout"
    RENDER_FAILED = "RenderFailed"
    OUT_OF_MEMORY = "OutOfMemory"
    DEADLINE_EXCEEDED = "DeadlineExceeded"
    STORAGE_UNAVAILABLE = "StorageUnavailable"
    OUTPUT_CONFLICT = "OutputConflict"
    NOT_CONFORMANT = "NotConformant"
    DATA_INVALID = "DataInvalid"
    TEMPLATE_ERROR = "TemplateError"
    RECORDS_FAILED = "RecordsFailed"


# A warning or an error, as a status shows it. It is no model, so that an engine's process needs no pydantic.
@dataclass(frozen=True)
class Problem:
    __pydantic_config__: ClassVar = {"extra": "forbid", "use_attribute_docstrings": True}

    reason: str
    """A stable name for the kind of problem."""
    message: str
    """The cause, and what would mend it."""


class ConversionError(Exception):
    """A failure to show the user. `transient` means that another try may succeed."""

    def __init__(self, reason: Reason, message: str, transient: bool = False) -> None:
        super().__init__(reason, message, transient)
        self.reason = reason
        self.message = message
        self.transient = transient

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}"


@contextmanager
def naming(part: str) -> Iterator[None]:
    """Makes a failure say which part of a book it is about. A lone document has no name."""
    try:
        yield
    except ConversionError as error:
        if not part or error.message.startswith(part):
            raise
        raise ConversionError(error.reason, f"{part}: {error.message}", error.transient) from None
