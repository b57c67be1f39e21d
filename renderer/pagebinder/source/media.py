"""What an asset really is, whatever its server or its name says."""

import warnings

from pagebinder.source.download import Download, LoadError

SVG = "image/svg+xml"
HTML = "text/html"
_FONTS = {
    b"wOFF": "font/woff",
    b"wOF2": "font/woff2",
    b"OTTO": "font/otf",
    b"\0\1\0\0": "font/ttf",
    b"true": "font/ttf",
    b"ttcf": "font/collection",
}
# Not all that Pillow knows: it hands EPS to Ghostscript, which runs it.
_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "ICO", "TIFF", "JPEG2000")


def sniff(download: Download) -> str | None:
    """The type of an image, a font, a colour profile or a page."""
    start = download.start(16_384)
    if font := _FONTS.get(start[:4]):
        return font
    if start[36:40] == b"acsp":
        return "application/vnd.iccprofile"
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    if text.startswith(b"<") and not text.startswith(b"<!--"):
        return _markup_type(text, download) or HTML
    return _markup_type(text, download) if text.startswith(b"<") else _raster_type(download)


def _markup_type(text: bytes, download: Download) -> str | None:
    before_svg, svg, _ = text.partition(b"<svg")
    if any(tag in before_svg for tag in (b"<html", b"<!doctype html", b"<body", b"<div", b"<p>")):
        return HTML
    return SVG if svg or download.media_type == SVG else None


def _raster_type(download: Download) -> str | None:
    from PIL import Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(download.path, formats=_IMAGE_FORMATS) as image,
        ):
            # Cameras write JPEGs that Pillow calls MPO.
            return "image/jpeg" if image.format == "MPO" else image.get_format_mimetype()
    except Image.DecompressionBombError:
        raise LoadError("has too many pixels to be drawn safely: scale it down") from None
    except (OSError, ValueError):
        return None
