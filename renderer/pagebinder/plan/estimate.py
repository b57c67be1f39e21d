"""Guesses how much of a page something fills. A wrong guess costs time or memory, never a changed page."""

import re
from math import ceil, log2

from selectolax.lexbor import LexborNode

from pagebinder.css.conditions import pixels
from pagebinder.plan.prepare.document import Document

_LINE_HEIGHT = 1.25
_LETTER_WIDTH = 0.45
_IMAGE_HEIGHT = 200
_TAGS = re.compile(r"<[^>]*>\s*")
_TIGHT_TAGS = {"li", "dd", "dt", "div"}
# An engine holds an image file several times over.
_IMAGE_BYTES_PER_PAGE = 200_000
# A handful of images is no reason to cut, however large.
_HEAVIEST_IMAGE = 8


class Estimator:
    def __init__(self, document: Document) -> None:
        self._cascade = document.cascade
        self._width, self._height = document.geometry.area
        font_size = 16.0
        for node in (document.tree.root, document.tree.body):
            for token in self._cascade.style(node).get("font-size", []) if node is not None else ():
                font_size = pixels(token) or font_size
        self._line = font_size * _LINE_HEIGHT / self._height
        self._letters_per_line = self._width / (font_size * _LETTER_WIDTH)
        images = len(document.tree.css("img")) if document.image_bytes > _IMAGE_BYTES_PER_PAGE else 0
        weight = document.image_bytes / images / _IMAGE_BYTES_PER_PAGE if images else 0
        # In steps of two, so that one changed image seldom moves a cut.
        self._image_weight = min(2 ** round(log2(weight)), _HEAVIEST_IMAGE) if weight > 0.1 else 0

    def of_text(self, text: str) -> float:
        # UTF-8 makes the wide letters of Chinese and Japanese count for more.
        return (len(text) + len(text.encode())) / 2 / self._letters_per_line * self._line

    def of_line(self, letters: int) -> float:
        return max(1, ceil(letters / self._letters_per_line)) * self._line

    def of_leaf(self, node: LexborNode) -> float:
        text = node.text()
        if node.tag == "pre":
            return (text.count("\n") + 2) * self._line
        spacing = 0.5 if node.tag in _TIGHT_TAGS else 1.3
        pages = self.of_text(" ".join(text.split())) + (spacing * self._line if text else 0)
        style = self._cascade.style(node)
        heights = (pixels(token) or 0 for name in ("height", "min-height") for token in style.get(name, ()))
        return max(pages, max(heights, default=0) / self._height)

    def of_whole(self, node: LexborNode) -> float:
        """The pages of an element with all that is in it."""
        return self.of_leaf(node) + self.of_markup(node.html or "", is_row=False)[0]

    def of_markup(self, html: str, is_row: bool) -> tuple[float, float]:
        """The pages that its lines and images add, and the weight of its elements and images."""
        images = html.count("<img")
        pictures = images + html.count("<svg")
        elements = html.count("<") / 2
        weight = elements / self._cascade.engine.windows.elements_per_page + images * self._image_weight
        if is_row:
            lines = max(1.2, len(_TAGS.sub("", html)) / self._letters_per_line)
            if pictures:
                lines += 2
            return lines * self._line, weight
        lines = html.count("<br>") + html.count("<tr") + html.count("<li")
        if html.startswith("<li"):
            lines -= 1
        return lines * self._line + pictures * _IMAGE_HEIGHT / self._height, weight
