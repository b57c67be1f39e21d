"""Mends the ways in which WeasyPrint 70 draws text with the wrong font.

Fontconfig ranks a family that is installed above the stand-in for one that is not. An emoji font at the end
of `font-family` therefore comes first, and it has digits and a space.

The PDF's fonts are told apart by family and style alone. The files of a family that `unicode-range` splits
then count as one, and the glyph numbers of each are looked up in the first.

A `local()` font is fetched like any address, and our fetcher reads no files.
"""

from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from weasyprint.pdf.fonts import Font
from weasyprint.pdf.stream import Stream
from weasyprint.text import line_break
from weasyprint.text.ffi import ffi, fontconfig, harfbuzz, pango
from weasyprint.text.fonts import FontConfiguration, get_pango_font_key
from weasyprint.urls import URLFetcher, URLFetcherResponse

_EMOJI_NAMES = ("emoji", "joypixels", "openmoji", "blobmoji")
_LAST_LETTER = 0x10FFFF
_ABOVE_REAL_VERSIONS = 1 << 28

_describe_font = line_break.get_font_description
_add_font_face = FontConfiguration.add_font_face

# A process lays out one window and writes one PDF, so nothing is evicted.
_web_faces: list[dict[str, Any]] = []
# By description and the address of the face. Each font holds its face, which keeps that address from reuse.
_fonts: dict[tuple[int, int], Any] = {}


def install() -> None:
    line_break.get_font_description = _describe_without_emoji
    FontConfiguration.add_font_face = _add_web_font
    Stream.add_font = _add_font_by_file


def _add_web_font(configuration: Any, descriptors: dict[str, Any], url_fetcher: Any) -> Any:
    _web_faces.append(descriptors)
    if any("unicode_range" in face for face in _web_faces):
        _rank_next_font(configuration, descriptors.get("unicode_range", ()))
    return _add_font_face(configuration, descriptors, _InstalledFonts(url_fetcher, descriptors["src"]))


def _rank_next_font(configuration: Any, ranges: Any) -> None:
    """Ranks a family's files as CSS does, the last one first, by the version that breaks fontconfig's ties.

    The subset with the space goes before them all: Pango takes a space from the best font beside it, even
    from one that has none.
    """
    has_space = any(part.start <= ord(" ") <= part.end < _LAST_LETTER for part in ranges)
    rank = _ABOVE_REAL_VERSIONS * (2 if has_space else 1) + len(_web_faces)
    edit = f'<edit name="fontversion" mode="assign_replace"><int>{rank}</int></edit>'
    rule = f'<fontconfig><match target="scan">{edit}</match></fontconfig>'
    fontconfig.FcConfigParseAndLoadFromMemory(configuration._config, rule.encode(), True)


class _InstalledFonts(URLFetcher):  # type: ignore[misc]
    """Reads the file that fontconfig found for a `local()`, and none that the document names."""

    def __init__(self, fetcher: Any, sources: list[tuple[str, str]]) -> None:
        self._fail_on_errors = False
        self._fetcher = fetcher
        self._has_local = any(kind == "local" for kind, _ in sources)
        self._written = {address for kind, address in sources if kind != "local"}

    def fetch(self, url: str, headers: Any = None) -> Any:
        if self._has_local and url not in self._written and url.startswith("file://"):
            return URLFetcherResponse(url, Path(url2pathname(url.removeprefix("file://"))).read_bytes())
        return self._fetcher.fetch(url, headers)


def _describe_without_emoji(style: Any) -> Any:
    """Leaves emoji fonts out of the families. Pango turns to the system's for a real emoji by itself."""
    families = style["font_family"]
    kept = [family for family in families if not any(name in family.lower() for name in _EMOJI_NAMES)]
    if len(kept) == len(families):
        return _describe_font(style)
    # A font that the document brings and names first is meant for this very text.
    if families[0] not in kept and any(face["font_family"] == families[0] for face in _web_faces):
        return _describe_font(style)
    return _describe_font(_WithFamilies(style, kept or ["sans-serif"]))


class _WithFamilies:
    def __init__(self, style: Any, families: list[str]) -> None:
        self._style = style
        self._families = families

    def __getitem__(self, name: str) -> Any:
        return self._families if name == "font_family" else self._style[name]


def _add_font_by_file(stream: Any, pango_font: Any) -> tuple[Any, float]:
    key, description, size = get_pango_font_key(pango_font)
    face = harfbuzz.hb_font_get_face(pango.pango_font_get_hb_font(pango_font))
    address = (key, int(ffi.cast("uintptr_t", face)))
    if address not in _fonts:
        _fonts[address] = Font(pango_font, description, size)
    font = _fonts[address]
    first = stream._fonts.setdefault(key, font)
    if first is font or first.file_content == font.file_content:
        return first, size
    if font.hash == first.hash:
        # The six letters are its name among the PDF's resources.
        digest = sha256(font.hash.encode() + font.file_content).digest()
        font.hash = "".join(chr(ord("A") + byte % 26) for byte in digest[:6])
        font.name = b"/" + font.hash.encode() + b"+" + font.name.partition(b"+")[2]
    return stream._fonts.setdefault(font.hash, font), size
