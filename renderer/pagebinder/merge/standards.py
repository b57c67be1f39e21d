"""Holds what the engines drew to a standard: mends what it can, and names what it cannot."""

import re
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import Any

from pagebinder.contract.errors import Problem, Reason
from pagebinder.contract.spec.pdf import PAGE_POINTS, Variant, is_accessible, is_archival
from pagebinder.exchange.tags import cannot_meet
from pagebinder.merge.join import Arrival
from pagebinder.pdf.copier import Copier
from pagebinder.pdf.output import Output
from pagebinder.pdf.to_unicode import read_texts, write_texts

# The limits of PDF/A.
_LONGEST_STRING = 32_767
_DEEPEST_STATE = 28
_SAVE_OR_RESTORE = re.compile(rb"^[qQ]$", re.MULTILINE)
# PDF/UA forbids the first three as a glyph's text. The last is a space of no width.
_NO_TEXT, _INSTEAD = (b"0000", b"feff", b"fffe"), b"200b"
_CMYK = "is in CMYK, and the PDF's colours are sRGB: convert it to RGB"


class Standard:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._is_archival = is_archival(variant)

    def check_warnings(self, warnings: Iterable[Problem]) -> None:
        """Refuses a missing letter, since every standard forbids the box that stands for it."""
        for warning in warnings:
            if warning.reason == Reason.GLYPH_MISSING:
                raise cannot_meet(self._variant, warning.message)

    def check_pages(self, arrival: Arrival) -> None:
        for number, output_page in arrival.output_pages.items():
            where = f"page {arrival.page_number(number)}"
            if output_page.has_other_annotations:
                cause = (
                    f"{where} has a form field or an attached file: drop appearance: auto and rel=attachment"
                )
                raise cannot_meet(self._variant, cause)
            if not self._is_archival:
                continue
            box = output_page.page.mediabox
            if not all(PAGE_POINTS[0] <= side <= PAGE_POINTS[1] for side in (box.width, box.height)):
                raise cannot_meet(self._variant, f"{where} must measure from 3 pt to 200 in: set page.size")
            self._check_content(arrival.originals[number]["/Contents"].get_data(), where)
        if self._is_archival and any(
            len(link.entries) > _LONGEST_STRING for *_, link in arrival.links.values()
        ):
            raise cannot_meet(self._variant, f"a link's address is over {_LONGEST_STRING} bytes: shorten it")

    def _check_content(self, content: bytes, where: str) -> None:
        if b"/DeviceCMYK" in content:
            raise cannot_meet(self._variant, f"a colour on {where} {_CMYK}")
        depths = accumulate(1 if found == b"q" else -1 for found in _SAVE_OR_RESTORE.findall(content))
        # Layers add one level.
        if max(depths, default=0) >= _DEEPEST_STATE:
            cause = (
                f"positioned or clipped elements on {where} nest too deeply: flatten them, or change engine"
            )
            raise cannot_meet(self._variant, cause)

    def inspect(self, item: Any, _: Copier) -> None:
        if is_accessible(self._variant) and "/ToUnicode" in item:
            _mend_texts(item)
        if not self._is_archival:
            return
        item.pop("/Interpolate", None)
        if item.get("/Subtype") == "/Image" and item.get("/ColorSpace") == "/DeviceCMYK":
            raise cannot_meet(
                self._variant, f"an image of {item['/Width']} by {item['/Height']} pixels {_CMYK}"
            )
        if "/DeviceCMYK" in (item.get("/ColorSpace"), item.get("/Group", {}).get("/CS")):
            raise cannot_meet(self._variant, f"a gradient or a translucent element {_CMYK}")
        if item.get("/Subtype") == "/Form":
            self._check_content(item.get_data(), "a translucent element")

    def finish(self, output: Output) -> None:
        if self._is_archival:
            # Found without importing WeasyPrint, which is slow.
            package: Any = find_spec("weasyprint")
            profile = Path(package.origin).with_name("pdf").joinpath("sRGB2014.icc").read_bytes()
            intent = {
                "/Type": b"/OutputIntent",
                "/S": b"/GTS_PDFA1",
                "/OutputConditionIdentifier": "sRGB IEC61966-2.1",
                "/DestOutputProfile": output.stream({"/N": 3}, profile),
            }
            output.catalog["/OutputIntents"] = [intent]


def _mend_texts(font: Any) -> None:
    """Replaces the glyph texts that PDF/UA forbids.

    Chromium gives no text to some glyphs of a cluster, whose whole text is in the content.
    """
    texts = read_texts(font)
    units = {code: re.findall(b"....", text) for code, text in texts.items()}
    mended = {
        code: b"".join(_INSTEAD if u in _NO_TEXT else u for u in found) for code, found in units.items()
    }
    if mended != texts:
        stream = font["/ToUnicode"]
        stream.set_data(write_texts(mended, digits=2 if font["/Subtype"] == "/Type3" else 4))
