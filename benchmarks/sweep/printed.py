"""Reads the words of a PDF that can be seen: pdftotext also gives those that are clipped or covered."""

import html
import math
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageChops

from benchmarks.sweep.words import WORD, normalise
from tests.support.pdf import Pdf

_DPI = 72  # so that a pixel is a point
_BOX = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>', re.DOTALL)
# Of 255, between neighbouring pixels. Small pale text has little more.
_MIN_EDGE = 10
# Of 255, within a word. Strokes below the small height fill too little of a pixel to reach it.
_MIN_CONTRAST, _SMALL_HEIGHT = 45, 7
# In points. Digits that WeasyPrint draws with an emoji font also measure less.
_MIN_HEIGHT = 1.5
# A word is checked in slices about this many times as wide as high, so that half of one does not pass.
_SLICE = 1.2


def printed_words(path: Path) -> list[str]:
    # -raw keeps poppler from guessing at columns, and from dropping text that it takes for a shadow.
    command = ["pdftotext", "-raw", "-bbox", path, "-"]
    pages = subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
    words = []
    for page, image in zip(pages.split("<page ")[1:], Pdf(path).images(_DPI), strict=True):
        edges = _edges(image)
        for *box, text in _BOX.findall(page):
            if _is_legible(corners := [float(n) for n in box], image):
                words.extend(_inked_words(normalise(html.unescape(text)), corners, edges))
    return words


def _is_legible(box: list[float], image: Image.Image) -> bool:
    left, top, right, bottom = box
    height = bottom - top
    if height < _SMALL_HEIGHT:
        return height >= _MIN_HEIGHT
    # Black on dark grey has edges, but cannot be read.
    first = math.ceil(left)
    area = image.crop((first, math.ceil(top) + 1, max(math.floor(right), first + 2), math.floor(bottom) - 1))
    return max(lightest - darkest for darkest, lightest in area.getextrema()) >= _MIN_CONTRAST


def _edges(image: Image.Image) -> Image.Image:
    """Marks changes from left to right. Letters have them; a flat colour or a rule has none."""
    changes = ImageChops.difference(image, ImageChops.offset(image, 1, 0))
    return changes.point([255 * (level >= _MIN_EDGE) for level in range(256)] * 3)


def _inked_words(text: str, box: list[float], edges: Image.Image) -> Iterator[str]:
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    # The rest of the box's height is spacing, where the next line may reach in.
    top, bottom = top + height * 0.25, bottom - height * 0.2
    if top < 0 or bottom > edges.height:
        return
    for word in WORD.finditer(text):
        # Poppler gives no box for a part of its word, so this takes all letters to be equally wide.
        start, end = (left + width * offset / len(text) for offset in word.span())
        if start < -1 or end > edges.width + 1:
            continue
        if len(word[0]) < len(text):
            start, end = max(left, min(start, end - height)), min(right, max(end, start + height))
        count = max(1, min(len(word[0]), int((end - start) / max(height * _SLICE, 1))))
        step = (end - start) / count
        slices = ((start + step * n, top, start + step * (n + 1), bottom) for n in range(count))
        if all(_has_ink(edges, *part) for part in slices):
            yield word[0]


def _has_ink(edges: Image.Image, left: float, top: float, right: float, bottom: float) -> bool:
    box = math.floor(left), math.floor(top), math.floor(max(left, right)) + 1, math.ceil(max(top, bottom))
    return edges.crop(box).getbbox() is not None
