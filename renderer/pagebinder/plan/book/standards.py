"""Refuses an inserted PDF that would break `pdf.variant`."""

import re
from typing import Any

from pagebinder.contract.spec.pdf import PAGE_POINTS, Variant, is_accessible, is_archival
from pagebinder.exchange.tags import cannot_meet
from pagebinder.pdf.foreign import ForeignPdf, listed, resolved, value

_CMYK_OPERATOR = re.compile(rb"(?<![^\s])(?:[\d.]+\s+){4}[kK](?![^\s/])|/DeviceCMYK|/CS\s*/CMYK")
_CMYK = "has CMYK colours, and the book's are sRGB: convert it to RGB"
_CONVERT = "convert it to PDF/A first"
_FONT_FILES = ("/FontFile", "/FontFile2", "/FontFile3")
_PRINTED = 4


def check_whole(pdf: ForeignPdf, variant: Variant) -> None:
    if is_accessible(variant):
        # Whether tags say what a page means cannot be checked, so its maker must vouch for them.
        metadata = value(pdf.root_object, "/Metadata")
        is_claimed = metadata is not None and b"pdfuaid:part" in metadata.get_data()
        if not is_claimed or not value(pdf.root_object, "/StructTreeRoot"):
            raise cannot_meet(
                variant, "this PDF is not PDF/UA itself, and needs tags that only its maker can add"
            )
    for number, (sheet, paper) in enumerate(zip(pdf.sheets, pdf.papers, strict=True), 1):
        for note in pdf.notes(sheet):
            is_sound = note.appearance is not None and (value(note.entries, "/F") or 0) & _PRINTED
            if is_accessible(variant) or not is_sound:
                raise cannot_meet(variant, f"its page {number} has a comment or a form field: flatten it")
        if is_archival(variant):
            if not all(PAGE_POINTS[0] <= side <= PAGE_POINTS[1] for side in (paper.width, paper.height)):
                raise cannot_meet(variant, f"its page {number} must measure from 3 pt to 200 in")
            if any(
                _CMYK_OPERATOR.search(resolved(part).get_data()) for part in listed(sheet.get("/Contents"))
            ):
                raise cannot_meet(variant, f"its page {number} {_CMYK}")


def check_object(item: Any, page: int, variant: Variant) -> None:
    if cause := _unembedded(item) or (is_archival(variant) and _not_archival(item)):
        raise cannot_meet(variant, f"its page {page} {cause}")


def _unembedded(item: Any) -> str:
    is_font = value(item, "/Type") == "/Font" and value(item, "/Subtype") not in ("/Type0", "/Type3")
    if is_font and not any(value(item, "/FontDescriptor", key) is not None for key in _FONT_FILES):
        return f"uses the font {str(value(item, '/BaseFont'))[1:80]}, which is not embedded: embed it"
    return ""


def _not_archival(item: Any) -> str:
    names = {name for own in dict.values(item) if not hasattr(own, "idnum") for name in _names(own)}
    names |= {*_names(value(item, "/ColorSpace")), *_names(value(item, "/CS"))}
    draws = hasattr(item, "get_data") and (value(item, "/Subtype") == "/Form" or "/PatternType" in item)
    if "/DeviceCMYK" in names or (draws and _CMYK_OPERATOR.search(item.get_data())):
        return _CMYK
    if "/LZWDecode" in names:
        return f"is compressed with LZW: {_CONVERT}"
    if value(item, "/Subtype") == "/PS" or value(item, "/Subtype2") == "/PS":
        return f"holds PostScript: {_CONVERT}"
    if value(item, "/Type") == "/ExtGState" and (
        "/TR" in item or value(item, "/TR2") not in (None, "/Default")
    ):
        return f"has a transfer function: {_CONVERT}"
    return ""


def _names(item: Any) -> list[str]:
    """Lists the names in a value, also in its arrays."""
    if isinstance(item, list):
        return [name for inner in item for name in _names(inner)]
    return [item] if isinstance(item, str) else []
