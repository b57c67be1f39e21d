"""Bytes to text, and the refusal of what is not HTML."""

from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode, resolve_encoding, to_unicode

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.source.download import Download
from pagebinder.source.files import MARKDOWN_SUFFIXES

_OTHER_FORMATS = {"%PDF-": "a PDF", "{\\rtf": "an RTF document", "%!PS": "PostScript"}
_MAY_BE_HTML = ("", "text/html", "application/xhtml+xml", "text/plain", "application/octet-stream")


def decode(download: Download, override: str | None = None) -> tuple[str, str]:
    """Decodes a file, and returns its encoding and its text."""
    content = download.path.read_bytes()
    if override is None:
        return html_to_unicode(download.header("content-type"), content)
    if (encoding := resolve_encoding(override)) is None:
        raise ConversionError(
            Reason.INVALID_SPEC, f"source.encoding {override!r} is not an encoding such as windows-1250"
        )
    return encoding, to_unicode(content, encoding).removeprefix("\ufeff")


def is_markdown(download: Download) -> bool:
    """Goes by the media type or the name. A server that says HTML has rendered the file already."""
    is_named = urlsplit(download.url).path.lower().endswith(MARKDOWN_SUFFIXES)
    return download.media_type.endswith("markdown") or (is_named and "html" not in download.media_type)


def refuse_unless_text(text: str, name: str, expected: str) -> None:
    if not text or text.isspace():
        raise ConversionError(Reason.SOURCE_EMPTY, f"{name} is empty")
    if kind := _other_format(text[:4096].lstrip()):
        raise ConversionError(Reason.SOURCE_NOT_HTML, f"{name} is not {expected}: it is {kind}")


def refuse_unless_html(text: str, name: str, media_type: str) -> None:
    refuse_unless_text(text, name, "HTML")
    if kind := _other_kind(text, media_type):
        raise ConversionError(Reason.SOURCE_NOT_HTML, f"{name} is not HTML: it is {kind}")


def _other_format(start: str) -> str | None:
    if kind := next((kind for mark, kind in _OTHER_FORMATS.items() if start.startswith(mark)), None):
        return kind
    if sum(letter < "\t" for letter in start) > len(start) / 200:
        return "binary data (for UTF-16 without a byte order mark, set source.encoding)"
    return None


def _other_kind(text: str, media_type: str) -> str | None:
    start = text[:4096].lstrip()
    if start.startswith("<"):
        is_xml = start.startswith("<?xml") or media_type.endswith(("/xml", "svg+xml"))
        return "XML of another kind" if is_xml and "<html" not in text[:100_000].lower() else None
    if media_type not in _MAY_BE_HTML and "<html" not in start.lower():
        return media_type
    if "".join(start[:200].split()).startswith(('{"', '[{"', '["')):
        return "JSON"
    sample = text[text.find("<") :][:100_000]
    return None if LexborHTMLParser(sample).css_first("head *, body *") else "text without a single tag"
