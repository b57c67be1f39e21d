"""What the merge does to the PDF once its pages are joined."""

from dataclasses import dataclass

from msgspec import Struct

from pagebinder.contract.spec.pdf import Variant


@dataclass(frozen=True)
class AttachedFile:
    name: str
    description: str
    relationship: str
    media_type: str
    # In the assets' folder but not in their index, so that chunks do not depend on it.
    file: str
    # Of a Factur-X invoice: its profile, and its day as YYYYMMDD.
    profile: str = ""
    issued: str = ""


class Description(Struct):
    title: str
    author: str
    subject: str
    keywords: str
    language: str


class Finishing(Struct):
    description: Description
    variant: Variant | None
    watermark: str
    attachments: list[AttachedFile]
    # The spec's, as JSON. It only names the Secret that holds the passwords.
    encryption: str | None
